package dev.carryover.examples.plugins;

import dev.carryover.spi.Redactor;
import dev.carryover.testkit.RedactorContract;
import java.util.List;

class CustomerRedactorTest extends RedactorContract {
  @Override
  protected Redactor redactor() {
    return new CustomerRedactor();
  }

  @Override
  protected List<String> secrets() {
    return List.of("CUST-123456");
  }
}
