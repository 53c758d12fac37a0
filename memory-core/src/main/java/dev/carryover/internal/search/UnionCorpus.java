package dev.carryover.internal.search;

import dev.carryover.Role;
import dev.carryover.spi.Corpus;
import dev.carryover.spi.Partition;
import dev.carryover.spi.PartitionSize;
import dev.carryover.spi.Postings;
import dev.carryover.store.DerivedTable;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// The same partition of several scopes as one [Corpus], so that one set of term statistics ranks
/// all their items. The high bits of a doc contain the index of its member.
final class UnionCorpus implements Corpus {
  private static final String POSITION_SEPARATOR = "|";

  private final List<? extends Corpus> members;
  private final DocMapping mapping;
  private final Instant now;

  /// Converts between the docs of the members and those of the union.
  ///
  /// @param shift the number of low bits that contain a member's doc
  record DocMapping(int shift) {
    static DocMapping ofMemberCount(int memberCount) {
      return new DocMapping(Long.numberOfLeadingZeros(memberCount) - 1);
    }

    long toUnionDoc(int memberIndex, long memberDoc) {
      return ((long) memberIndex << shift) | memberDoc;
    }

    int getMemberIndex(long doc) {
      return (int) (doc >>> shift);
    }

    long getMemberDoc(long doc) {
      return doc & ((1L << shift) - 1);
    }
  }

  /// `members` must not be empty.
  UnionCorpus(List<? extends Corpus> members, Instant now) {
    this.members = members;
    this.now = now;
    mapping = DocMapping.ofMemberCount(members.size());
  }

  @Override
  public String key() {
    return members.stream().map(Corpus::key).collect(Collectors.joining("\0", "union\0", ""));
  }

  @Override
  public Partition getPartition() {
    return members.getFirst().getPartition();
  }

  @Override
  public PartitionSize getSize() {
    long documentCount = 0;
    long totalLength = 0;
    for (Corpus member : members) {
      PartitionSize size = member.getSize();
      documentCount += size.documentCount();
      totalLength += size.totalLength();
    }
    return new PartitionSize(documentCount, totalLength);
  }

  @Override
  public int[] getDocumentFrequencies(List<String> terms) {
    int[] totals = new int[terms.size()];
    for (Corpus member : members) {
      int[] frequencies = member.getDocumentFrequencies(terms);
      Arrays.setAll(totals, index -> totals[index] + frequencies[index]);
    }
    return totals;
  }

  @Override
  public Postings getPostings(String term) {
    Postings merged = new Postings(members.size());
    for (int memberIndex = 0; memberIndex < members.size(); memberIndex++) {
      Postings postings = members.get(memberIndex).getPostings(term);
      for (int i = 0; i < postings.size(); i++) {
        merged.add(
            mapping.toUnionDoc(memberIndex, postings.getDoc(i)),
            postings.getTermFrequency(i),
            postings.getDocumentLength(i));
      }
    }
    return merged;
  }

  @Override
  public boolean allows(long doc) {
    int memberIndex = mapping.getMemberIndex(doc);
    return memberIndex < members.size()
        && members.get(memberIndex).allows(mapping.getMemberDoc(doc));
  }

  @Override
  public long[] findDocsBetween(Instant since, Instant until) {
    return IntStream.range(0, members.size())
        .boxed()
        .flatMapToLong(memberIndex ->
            LongStream.of(members.get(memberIndex).findDocsBetween(since, until))
                .map(doc -> mapping.toUnionDoc(memberIndex, doc)))
        .toArray();
  }

  @Override
  public long getSessionNumber(long doc) {
    return mapping.toUnionDoc(
        mapping.getMemberIndex(doc),
        members.getFirst().getSessionNumber(mapping.getMemberDoc(doc)));
  }

  @Override
  public SortedMap<Long, Role> getTurnRoles(long doc) {
    int memberIndex = mapping.getMemberIndex(doc);
    SortedMap<Long, Role> roles = new TreeMap<>();
    members
        .get(memberIndex)
        .getTurnRoles(mapping.getMemberDoc(doc))
        .forEach((memberDoc, role) -> roles.put(mapping.toUnionDoc(memberIndex, memberDoc), role));
    return roles;
  }

  @Override
  public Set<String> getSpeakers() {
    Set<String> speakers = new TreeSet<>();
    members.forEach(member -> speakers.addAll(member.getSpeakers()));
    return speakers;
  }

  /// Counts calendar days, since the working days of two projects are not comparable.
  @Override
  public int countWorkingDaysSince(Instant time) {
    return Math.clamp(Duration.between(time, now).toDays(), 0, Integer.MAX_VALUE);
  }

  @Override
  public String derived(String position, Runnable onReset, DerivedTable.Reader reader) {
    List<String> positions =
        position.isEmpty()
            ? Collections.nCopies(members.size(), "")
            : List.of(position.split(Pattern.quote(POSITION_SEPARATOR), -1));
    AtomicBoolean isReset = new AtomicBoolean();
    StringJoiner nextPosition = new StringJoiner(POSITION_SEPARATOR);
    for (int index = 0; index < members.size(); index++) {
      int memberIndex = index;
      nextPosition.add(
          members
              .get(memberIndex)
              .derived(
                  positions.get(memberIndex),
                  () -> isReset.set(true),
                  (doc, data) -> reader.accept(mapping.toUnionDoc(memberIndex, doc), data)));
    }
    if (isReset.get()) {
      // onReset discards the data of all members, so all of them must be read again.
      onReset.run();
      return derived("", onReset, reader);
    }
    return nextPosition.toString();
  }
}
