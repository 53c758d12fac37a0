package dev.carryover.examples.plugins;

import dev.carryover.spi.Extractor;
import dev.carryover.testkit.ExtractorContract;
import java.util.List;

class RunbookExtractorTest extends ExtractorContract {
  @Override
  protected Extractor extractor() {
    return new RunbookExtractor();
  }

  @Override
  protected List<String> examples() {
    return List.of("RUNBOOK: to roll back, see wiki/rollback", "Hi.\r\nRUNBOOK: wiki/oncall\r\n");
  }
}
