package dev.carryover.internal.inject;

import dev.carryover.Entry;
import dev.carryover.Hit;
import dev.carryover.Injection;
import dev.carryover.internal.search.PartitionIndex;
import dev.carryover.internal.storage.JournalRepository;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.spi.Partition;
import dev.carryover.spi.Postings;
import dev.carryover.store.StoredItem;
import dev.carryover.text.Analyzer;
import dev.carryover.text.MarkupStripper;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Quotes what the user stated in earlier sessions about a rare identifier or file that a prompt
/// names. It finds a decision that was worked out over several turns and never became a memory.
record ExcerptSelector(
    ProjectTransaction transaction, InjectionHistory history, ContextSelection selection) {
  private static final int MAX_EXCERPT_TOKENS = 400;

  /// An identifier that more sessions mention is part of the project's everyday vocabulary.
  private static final int MAX_SESSION_COUNT = 4;

  /// A prompt with more identifiers is pasted output, and is about none of them in particular.
  private static final int MAX_IDENTIFIER_COUNT = 5;

  private static final int MAX_SCANNED_TURN_COUNT = 300;

  /// Offers the statements about the first identifier of `prompt` that has any, newest first.
  void offerExcerpt(String prompt) {
    Set<String> identifiers =
        IdentifierScanner.findIdentifiers(MarkupStripper.stripPastedContent(prompt));
    for (String identifier :
        identifiers.size() > MAX_IDENTIFIER_COUNT ? Set.<String>of() : identifiers) {
      // A prompt names a document as a place to write to, not as the subject of a decision.
      List<StatementFinder.Statement> statements =
          identifier.endsWith(".md") ? List.of() : findStatements(identifier);
      if (!statements.isEmpty()) {
        offerStatements(identifier, statements);
        return;
      }
    }
  }

  private List<StatementFinder.Statement> findStatements(String identifier) {
    List<StatementFinder.Statement> statements = new ArrayList<>();
    for (long firstDoc : findFirstMentions(identifier)) {
      List<Entry> entries = new ArrayList<>();
      for (StoredItem<Entry> stored :
          transaction.getJournal().listAdjacentEntries(firstDoc, 0, MAX_SCANNED_TURN_COUNT)) {
        entries.add(stored.item());
      }
      if (!entries.isEmpty()
          && !entries.getFirst().turn().session().equals(history.getSessionId())) {
        statements.addAll(new StatementFinder(identifier).findStatements(entries));
      }
    }
    // The sort is stable, so turns with equal times also end up in reverse order.
    statements.sort((first, second) -> first.entry().time().compareTo(second.entry().time()));
    return statements.reversed();
  }

  /// Returns the first doc with `identifier` in each session, or none if it is not rare.
  private Collection<Long> findFirstMentions(String identifier) {
    List<String> terms = Analyzer.extractTerms(identifier);
    if (terms.isEmpty()) {
      return List.of();
    }
    Postings postings =
        new PartitionIndex(transaction, Partition.JOURNAL).getPostings(terms.getLast());
    Map<Integer, Long> firstDocs = new LinkedHashMap<>();
    for (int i = 0; i < postings.size() && firstDocs.size() <= MAX_SESSION_COUNT; i++) {
      firstDocs.merge(
          JournalRepository.getSessionNumber(postings.getDoc(i)), postings.getDoc(i), Math::min);
    }
    return firstDocs.size() > MAX_SESSION_COUNT ? List.of() : firstDocs.values();
  }

  private void offerStatements(String identifier, List<StatementFinder.Statement> statements) {
    selection.getRenderer().lowerTokenLimit(MAX_EXCERPT_TOKENS);
    String heading = "What the user said about " + identifier + ", newest first";
    String reason =
        "the user stated it about "
            + identifier
            + ", which the prompt names and at most "
            + MAX_SESSION_COUNT
            + " sessions mention";
    boolean isCurrent = true;
    for (StatementFinder.Statement statement : statements) {
      Entry entry = statement.entry();
      // An older statement without the newer ones could have been amended by them.
      if (!isCurrent || history.isRedundant(entry, Injection.Trigger.PROMPT)) {
        selection.excludeItem(
            entry,
            reason
                + (isCurrent
                    ? ", but this session has already received it"
                    : ", but a newer statement was left out"));
        isCurrent = false;
        continue;
      }
      String quote =
          StaleSentenceFilter.loadFilter(
                  transaction.getMemories(), entry.turn().session(), statement.text())
              .removeStaleSentences(statement.text());
      if (quote.isEmpty()) {
        selection.excludeItem(entry, reason + ", but a memory records or supersedes it");
      } else {
        isCurrent = selection.offerQuote(heading, new Hit(entry, 1, 1, Map.of()), quote, reason);
      }
    }
  }
}
