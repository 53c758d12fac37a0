package dev.carryover.rank;

import dev.carryover.Entry;
import dev.carryover.Item;
import dev.carryover.Memory;
import dev.carryover.Role;
import dev.carryover.Turn;
import dev.carryover.spi.Corpus;
import dev.carryover.spi.Options;
import dev.carryover.spi.Partition;
import dev.carryover.spi.PartitionSize;
import dev.carryover.spi.Postings;
import dev.carryover.spi.RankerProvider;
import dev.carryover.spi.Score;
import dev.carryover.spi.Search;
import dev.carryover.store.DerivedTable;
import dev.carryover.text.Analyzer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/// A corpus without a store, in which every calendar day is a working day.
final class InMemoryCorpus implements Corpus {
  private static final int SESSION_SHIFT = 24;
  static final Instant NOW = Instant.parse("2026-06-15T12:00:00Z");

  private final Partition partition;
  private final Map<Long, Item> itemsByDoc = new TreeMap<>();
  private final Set<String> speakerNames = new HashSet<>();

  InMemoryCorpus(Partition partition) {
    this.partition = partition;
  }

  /// Returns a corpus in which the memory with `texts[i]` has the doc `i`.
  static InMemoryCorpus ofMemories(String... texts) {
    InMemoryCorpus corpus = new InMemoryCorpus(Partition.MEMORIES);
    for (String text : texts) {
      corpus.itemsByDoc.put((long) corpus.itemsByDoc.size(), Memory.builder(text, NOW).build());
    }
    return corpus;
  }

  /// Adds a turn to the journal, and returns its doc.
  long addTurn(int sessionNumber, int index, String speaker, Instant time, String text) {
    long doc = ((long) sessionNumber << SESSION_SHIFT) + index;
    Turn turn = Turn.of("s" + sessionNumber, "t" + index, time, Turn.Act.PROMPT, text);
    itemsByDoc.put(doc, new Entry("e" + doc, turn.withSpeaker(speaker)));
    speakerNames.add(speaker);
    return doc;
  }

  /// Appends a turn to the journal's session 1, and returns its doc.
  long appendTurn(Turn.Act act, String text) {
    long doc = (1L << SESSION_SHIFT) + itemsByDoc.size();
    itemsByDoc.put(doc, new Entry("e" + doc, Turn.of("s1", "t" + doc, NOW, act, text)));
    return doc;
  }

  @Override
  public SortedMap<Long, Role> getTurnRoles(long doc) {
    SortedMap<Long, Role> rolesByDoc = new TreeMap<>();
    itemsByDoc.forEach((turnDoc, item) -> {
      if (getSessionNumber(turnDoc) == getSessionNumber(doc) && item instanceof Entry entry) {
        rolesByDoc.put(turnDoc, entry.turn().role());
      }
    });
    return rolesByDoc;
  }

  Search createSearch(Search.Purpose purpose, String query, String... paths) {
    return Search.builder(purpose, this, Clock.fixed(NOW, ZoneOffset.UTC))
        .text(query)
        .terms(List.copyOf(Analyzer.extractDistinctTerms(query)))
        .paths(List.of(paths))
        .build();
  }

  /// Returns the `keyword` ranker's score of one doc.
  Score scoreByKeywords(Search.Purpose purpose, String query, long doc) {
    RankerProvider provider = new KeywordProvider();
    return provider
        .create(new Options("keyword", Map.of(), false))
        .rank(createSearch(purpose, query))
        .score(doc, itemsByDoc.get(doc));
  }

  @Override
  public String key() {
    return "test";
  }

  @Override
  public Partition getPartition() {
    return partition;
  }

  @Override
  public PartitionSize getSize() {
    return new PartitionSize(
        itemsByDoc.size(),
        itemsByDoc.values().stream()
            .mapToLong(item -> Analyzer.extractTerms(item.text()).size())
            .sum());
  }

  @Override
  public int[] getDocumentFrequencies(List<String> terms) {
    return terms.stream().mapToInt(term -> getPostings(term).size()).toArray();
  }

  @Override
  public Postings getPostings(String term) {
    Postings postings = new Postings(0);
    itemsByDoc.forEach((doc, item) -> {
      List<String> terms = Analyzer.extractTerms(item.text());
      if (terms.contains(term)) {
        postings.add(doc, Collections.frequency(terms, term), terms.size());
      }
    });
    return postings;
  }

  @Override
  public boolean allows(long doc) {
    return true;
  }

  @Override
  public long[] findDocsBetween(Instant since, Instant until) {
    return itemsByDoc.keySet().stream()
        .filter(doc -> !itemsByDoc.get(doc).time().isBefore(since))
        .filter(doc -> itemsByDoc.get(doc).time().isBefore(until))
        .mapToLong(doc -> doc)
        .toArray();
  }

  @Override
  public long getSessionNumber(long doc) {
    return doc >>> SESSION_SHIFT;
  }

  @Override
  public Set<String> getSpeakers() {
    return speakerNames;
  }

  @Override
  public int countWorkingDaysSince(Instant time) {
    return (int) Duration.between(time, NOW).toDays();
  }

  @Override
  public String derived(String position, Runnable reset, DerivedTable.Reader reader) {
    return position;
  }
}
