package dev.carryover.jdbc;

import dev.carryover.spi.Partition;
import dev.carryover.spi.PartitionSize;
import dev.carryover.spi.Postings;
import dev.carryover.store.TermIndex;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/// The inverted index of one partition, stored as rows of encoded postings.
///
/// Each write appends a segment, so its cost does not grow with the partition. Segments of similar
/// size are merged, which limits a lookup to a few dozen index probes; large segments are never
/// merged again, which bounds the transaction duration. A removal rewrites the rows that contained
/// the document.
final class SegmentIndex implements TermIndex {
  private static final int MERGE_FACTOR = 8;
  private static final long FINAL_SEGMENT_POSTINGS = 1_500_000;
  private static final int BATCH_SIZE = 2_000;

  private static final int TERMS_PER_QUERY = 6;
  private static final String FREQUENCY_QUERY =
      "SELECT term, documents FROM posting WHERE project = ? AND term IN (?, ?, ?, ?, ?, ?) AND part = 0 AND segment IN";

  /// Segment ids are unique within a project: the id modulo this stride identifies the partition.
  private static final int SEGMENT_ID_STRIDE = 4;

  private final SqlConnection connection;
  private final long projectNumber;
  private final Partition partition;
  private final PostingCodec codec = new PostingCodec();

  /// The number of postings in each segment, by segment id.
  private final TreeMap<Long, Long> postingCountsBySegment = new TreeMap<>();

  private PartitionSize size = new PartitionSize(0, 0);

  SegmentIndex(SqlConnection connection, long projectNumber, Partition partition) {
    this.connection = connection;
    this.projectNumber = projectNumber;
    this.partition = partition;
    connection.forEachRow(
        "SELECT documents, length, segments FROM shelf WHERE project = ? AND shelf = ?",
        row -> {
          size = new PartitionSize(row.getLong(1), row.getLong(2));
          for (ByteBuffer buffer = ByteBuffer.wrap(row.getBytes(3)); buffer.hasRemaining(); ) {
            postingCountsBySegment.put(buffer.getLong(), buffer.getLong());
          }
        },
        projectNumber,
        partition.name());
  }

  @Override
  public PartitionSize getSize() {
    return size;
  }

  @Override
  public Postings getPostings(String term) {
    Postings postings = new Postings(64);
    connection.forEachRowIn(
        "SELECT data FROM posting WHERE project = ? AND term = ? AND segment IN",
        row -> codec.decodePostings(row.getBytes(1), postings),
        listSegmentIds(),
        projectNumber,
        term);
    return postings;
  }

  @Override
  public int[] getDocumentFrequencies(List<String> terms) {
    Map<String, Integer> frequenciesByTerm = new HashMap<>();
    List<String> distinctTerms = List.copyOf(new HashSet<>(terms));
    List<Long> segmentIds = listSegmentIds();
    for (int start = 0; start < distinctTerms.size(); start += TERMS_PER_QUERY) {
      Object[] parameters = new Object[1 + TERMS_PER_QUERY];
      parameters[0] = projectNumber;
      for (int i = 0; i < TERMS_PER_QUERY; i++) {
        // The last term pads the list, so that every query has the same statement.
        parameters[1 + i] = distinctTerms.get(Math.min(start + i, distinctTerms.size() - 1));
      }
      connection.forEachRowIn(
          FREQUENCY_QUERY,
          row -> frequenciesByTerm.merge(row.getString(1), row.getInt(2), Integer::sum),
          segmentIds,
          parameters);
    }
    int[] frequencies = new int[terms.size()];
    for (int i = 0; i < frequencies.length; i++) {
      frequencies[i] = frequenciesByTerm.getOrDefault(terms.get(i), 0);
    }
    return frequencies;
  }

  /// The range is correct only if the database compares terms by their bytes.
  @Override
  public List<String> findTermsByPrefix(String prefix, int limit) {
    Map<String, Integer> frequencies = new TreeMap<>();
    connection.forEachRowIn(
        "SELECT term, documents FROM posting WHERE project = ? AND term >= ? AND term < ? AND part = 0 AND segment IN",
        row -> frequencies.merge(row.getString(1), row.getInt(2), Integer::sum),
        listSegmentIds(),
        projectNumber,
        prefix,
        prefix + Character.toString(Character.MAX_CODE_POINT));
    return frequencies.entrySet().stream()
        .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
        .limit(limit)
        .map(Map.Entry::getKey)
        .toList();
  }

  @Override
  public void addDocuments(Iterable<Document> documents) {
    Map<String, Postings> postingsByTerm = new HashMap<>();
    long addedCount = 0;
    long addedLength = 0;
    for (Document document : documents) {
      addedCount++;
      addedLength += document.length();
      document
          .termFrequencies()
          .forEach((term, count) ->
              postingsByTerm
                  .computeIfAbsent(term, _ -> new Postings(1))
                  .add(document.doc(), count, document.length()));
    }
    if (addedCount == 0) {
      return;
    }
    ProjectNumbers.requireKnown(projectNumber);
    SegmentWriter writer = new SegmentWriter(getNextSegmentId());
    List<Map.Entry<String, Postings>> postingLists = new ArrayList<>(postingsByTerm.entrySet());
    postingLists.sort(Map.Entry.comparingByKey());
    postingLists.forEach(entry -> writer.writePostingList(entry.getKey(), entry.getValue()));
    writer.finishSegment();
    for (List<Long> segmentIds = selectSegmentsToMerge();
        !segmentIds.isEmpty();
        segmentIds = selectSegmentsToMerge()) {
      mergeSegments(segmentIds);
    }
    savePartitionRow(addedCount, addedLength);
  }

  @Override
  public void removeDocuments(List<Document> documents) {
    if (documents.isEmpty() || projectNumber == ProjectNumbers.UNKNOWN) {
      return;
    }
    long[] removedDocs = documents.stream().mapToLong(Document::doc).sorted().toArray();
    Set<String> terms = new TreeSet<>();
    documents.forEach(document -> terms.addAll(document.termFrequencies().keySet()));
    for (String term : terms) {
      Map<Long, List<PostingListPart>> partsBySegment = new HashMap<>();
      connection.forEachRowIn(
          "SELECT segment, part, data FROM posting WHERE project = ? AND term = ? AND segment IN",
          row ->
              partsBySegment
                  .computeIfAbsent(row.getLong(1), _ -> new ArrayList<>())
                  .add(decodePart(row.getInt(2), row.getBytes(3))),
          listSegmentIds(),
          projectNumber,
          term);
      partsBySegment.forEach(
          (segmentId, parts) -> removeDocsFromPostingList(segmentId, term, parts, removedDocs));
    }
    savePartitionRow(-documents.size(), -documents.stream().mapToLong(Document::length).sum());
  }

  /// One row of a posting list.
  private record PostingListPart(int number, Postings postings) {}

  private PostingListPart decodePart(int number, byte[] data) {
    // A posting takes at least three bytes.
    Postings postings = new Postings(data.length / 3 + 1);
    codec.decodePostings(data, postings);
    return new PostingListPart(number, postings);
  }

  /// Rewrites only the parts that contain one of `sortedDocs`, and the list's document count.
  private void removeDocsFromPostingList(
      long segmentId, String term, List<PostingListPart> parts, long[] sortedDocs) {
    String listCondition = " WHERE project = ? AND segment = ? AND term = ?";
    int retainedCount = 0;
    long removedCount = 0;
    for (PostingListPart part : parts) {
      Postings postings = part.postings();
      Postings retained = excludeDocs(postings, sortedDocs);
      retainedCount += retained.size();
      if (retained.size() == postings.size()) {
        continue;
      }
      removedCount += postings.size() - retained.size();
      if (retained.size() == 0 && part.number() > 0) {
        connection.execute(
            "DELETE FROM posting" + listCondition + " AND part = ?",
            projectNumber,
            segmentId,
            term,
            part.number());
      } else {
        // A subset of a part fits in one part. Part 0 is retained even if empty: it stores the
        // count.
        byte[] data =
            retained.size() == 0 ? new byte[0] : codec.encodePostings(retained).getFirst();
        connection.execute(
            "UPDATE posting SET data = ?" + listCondition + " AND part = ?",
            data,
            projectNumber,
            segmentId,
            term,
            part.number());
      }
    }
    if (removedCount == 0) {
      return;
    }
    if (retainedCount == 0) {
      connection.execute("DELETE FROM posting" + listCondition, projectNumber, segmentId, term);
    } else {
      connection.execute(
          "UPDATE posting SET documents = ?" + listCondition + " AND part = 0",
          retainedCount,
          projectNumber,
          segmentId,
          term);
    }
    if (postingCountsBySegment.merge(segmentId, -removedCount, Long::sum) == 0) {
      postingCountsBySegment.remove(segmentId);
    }
  }

  private static Postings excludeDocs(Postings postings, long[] sortedDocs) {
    Postings retained = new Postings(postings.size() + 1);
    for (int i = 0; i < postings.size(); i++) {
      if (Arrays.binarySearch(sortedDocs, postings.getDoc(i)) < 0) {
        retained.add(
            postings.getDoc(i), postings.getTermFrequency(i), postings.getDocumentLength(i));
      }
    }
    return retained;
  }

  private List<Long> selectSegmentsToMerge() {
    Map<Integer, List<Long>> segmentIdsByTier = new HashMap<>();
    for (Map.Entry<Long, Long> segment : postingCountsBySegment.entrySet()) {
      if (segment.getValue() < FINAL_SEGMENT_POSTINGS) {
        int tier = (Long.SIZE - Long.numberOfLeadingZeros(segment.getValue() >> 6)) / 3;
        List<Long> segmentIds = segmentIdsByTier.computeIfAbsent(tier, _ -> new ArrayList<>());
        segmentIds.add(segment.getKey());
        if (segmentIds.size() == MERGE_FACTOR
            || segmentIds.stream().mapToLong(postingCountsBySegment::get).sum()
                >= 2 * FINAL_SEGMENT_POSTINGS) {
          return segmentIds;
        }
      }
    }
    return List.of();
  }

  private void mergeSegments(List<Long> segmentIds) {
    PostingMerger merger = new PostingMerger(new SegmentWriter(getNextSegmentId()));
    List<Object> parameters = new ArrayList<>();
    segmentIds.forEach(segmentId -> Collections.addAll(parameters, projectNumber, segmentId));
    // Each subquery is read in primary key order, so the database merges them without sorting.
    String segmentQuery = "SELECT term, data FROM posting WHERE project = ? AND segment = ?";
    connection.forEachRow(
        String.join(" UNION ALL ", Collections.nCopies(segmentIds.size(), segmentQuery))
            + " ORDER BY term",
        merger,
        parameters.toArray());
    merger.finishMerge();
    for (long segmentId : segmentIds) {
      connection.execute(
          "DELETE FROM posting WHERE project = ? AND segment = ?", projectNumber, segmentId);
      postingCountsBySegment.remove(segmentId);
    }
  }

  /// Concatenates the posting lists of each term. The rows must be ordered by term.
  private final class PostingMerger implements SqlConnection.RowVisitor {
    private final SegmentWriter writer;
    private String term = "";
    private Postings postings = new Postings(0);

    PostingMerger(SegmentWriter writer) {
      this.writer = writer;
    }

    @Override
    public void visitRow(ResultSet row) throws SQLException {
      String nextTerm = row.getString(1);
      if (!nextTerm.equals(term)) {
        writer.writePostingList(term, postings);
        term = nextTerm;
        postings = new Postings(8);
      }
      codec.decodePostings(row.getBytes(2), postings);
    }

    void finishMerge() {
      writer.writePostingList(term, postings);
      writer.finishSegment();
    }
  }

  /// Writes posting lists to one segment. Part 0 of a list stores the list's total document count.
  private final class SegmentWriter {
    private final long segmentId;
    private final List<@Nullable Object[]> rows = new ArrayList<>();
    private long postingCount;

    SegmentWriter(long segmentId) {
      this.segmentId = segmentId;
    }

    void writePostingList(String term, Postings postings) {
      int partNumber = 0;
      for (byte[] data : codec.encodePostings(postings)) {
        rows.add(
            new Object[] {projectNumber, segmentId, term, partNumber++, postings.size(), data});
      }
      postingCount += postings.size();
      if (rows.size() >= BATCH_SIZE) {
        flushRows();
      }
    }

    void finishSegment() {
      flushRows();
      if (postingCountsBySegment.merge(segmentId, postingCount, Long::sum) == 0) {
        postingCountsBySegment.remove(segmentId);
      }
    }

    private void flushRows() {
      connection.executeBatch("INSERT INTO posting VALUES (?, ?, ?, ?, ?, ?)", rows);
      rows.clear();
    }
  }

  private List<Long> listSegmentIds() {
    return new ArrayList<>(postingCountsBySegment.keySet());
  }

  private long getNextSegmentId() {
    if (!postingCountsBySegment.isEmpty()) {
      return postingCountsBySegment.lastKey() + SEGMENT_ID_STRIDE;
    }
    return switch (partition) {
      case MEMORIES -> 0;
      case HISTORY -> 1;
      case JOURNAL -> 2;
    };
  }

  private void savePartitionRow(long documentCountDelta, long totalLengthDelta) {
    size =
        new PartitionSize(
            size.documentCount() + documentCountDelta, size.totalLength() + totalLengthDelta);
    ByteBuffer buffer = ByteBuffer.allocate(2 * Long.BYTES * postingCountsBySegment.size());
    postingCountsBySegment.forEach(
        (segmentId, postingCount) -> buffer.putLong(segmentId).putLong(postingCount));
    connection.execute(
        """
        INSERT INTO shelf VALUES (?, ?, ?, ?, ?) ON CONFLICT (project, shelf) DO UPDATE
        SET documents = excluded.documents, length = excluded.length, segments = excluded.segments
        """,
        projectNumber,
        partition.name(),
        size.documentCount(),
        size.totalLength(),
        buffer.array());
  }
}
