package dev.carryover.examples.ranker;

import dev.carryover.spi.Options;
import dev.carryover.spi.Ranker;
import dev.carryover.testkit.RankerContract;
import java.util.Map;

class TaggedRankerTest extends RankerContract {
  @Override
  protected Ranker ranker() {
    return new TaggedProvider().create(new Options("ranker 'tagged'", Map.of(), false));
  }
}
