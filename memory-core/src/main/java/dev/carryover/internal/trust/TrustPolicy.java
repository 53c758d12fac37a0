package dev.carryover.internal.trust;

import dev.carryover.Entry;
import dev.carryover.Kind;
import dev.carryover.Memory;
import dev.carryover.Note;
import dev.carryover.Role;
import dev.carryover.Status;
import dev.carryover.Turn;
import dev.carryover.internal.analysis.StatementAnalyzer;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.util.Lazy;
import dev.carryover.spi.Partition;
import dev.carryover.store.StoredItem;
import dev.carryover.text.Analyzer;
import dev.carryover.text.MarkupStripper;
import dev.carryover.text.ShellCommand;
import dev.carryover.text.TermOverlap;
import dev.carryover.text.Texts;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Judges the texts that cite one turn of the journal.
public final class TrustPolicy {
  private static final int NEAREST_MEMORY_COUNT = 10;

  /// The share of an agent-authored text's terms that must occur in the session.
  private static final double MIN_SESSION_COVERAGE = 0.35;

  private final ProjectTransaction transaction;
  private final StatementAnalyzer analyzer;
  private final Turn citedTurn;
  private final Lazy<SessionEvidence> evidence;

  public TrustPolicy(
      ProjectTransaction transaction, StatementAnalyzer analyzer, StoredItem<Entry> cited) {
    this.transaction = transaction;
    this.analyzer = analyzer;
    citedTurn = cited.item().turn();
    evidence = new Lazy<>(() -> SessionEvidence.load(transaction.getJournal(), analyzer, cited));
  }

  /// Judges a `note` that a model wrote. Nothing but the journal is believed.
  ///
  /// @param replacedText the text of the memory that `note` replaces, or an empty string. What
  ///   `note` retains of it needs no new evidence
  public Verdict judgeModelNote(Note note, String replacedText) {
    String text = removeRetainedSentences(note.text(), replacedText);
    if (!isSafe(text, replacedText)) {
      return Verdict.UNVERIFIED;
    }
    Optional<Verdict> userVerdict = findUserVerdict(text);
    if (userVerdict.isPresent()) {
      return userVerdict.get();
    }
    boolean isPreference = note.kind().equals(Optional.of(Kind.PREFERENCE));
    return !isPreference && isGroundedInSession(text) && quotesOnlyKnownCommands(text, replacedText)
        ? Verdict.AGENT_VERIFIED
        : Verdict.UNVERIFIED;
  }

  /// Returns true if each command that `text` quotes is verified, failed in the session, or is in
  /// `replacedText`.
  private boolean quotesOnlyKnownCommands(String text, String replacedText) {
    List<ShellCommand> retainedCommands = CommandScanner.findQuotedCommands(replacedText);
    return CommandScanner.findQuotedCommands(text).stream()
        .allMatch(command ->
            retainedCommands.contains(command)
                || isVerifiedCommand(command)
                || evidence.get().failedCommands().stream()
                    .anyMatch(failed -> CommandScanner.isInstanceOf(failed, command)));
  }

  /// Judges a `note` that an extractor's own code composed. That code may add any wording to a
  /// user's turn, so the note loses the user's authority only by taking text from someone else.
  public Verdict judgeComposedNote(Note note) {
    String text = note.text();
    if (citedTurn.role() != Role.USER) {
      boolean isLesson =
          citedTurn.role() == Role.TOOL && note.kind().equals(Optional.of(Kind.LESSON));
      return isLesson && isSafe(text) ? Verdict.AGENT_VERIFIED : Verdict.UNVERIFIED;
    }
    if (isVerbatimUserText(text)) {
      return Verdict.USER_STATED;
    }
    if (borrowsUnsafeText(text)) {
      return Verdict.UNVERIFIED;
    }
    return findUserVerdict(text)
        .orElseGet(
            () -> createVerifier().isBorrowed(text) ? Verdict.UNVERIFIED : Verdict.USER_STATED);
  }

  /// Returns true if the cited turn is the user's, and concerns `memory`.
  public boolean isReferredToByUser(Memory memory) {
    return citedTurn.role() == Role.USER && createVerifier().refersTo(memory.text());
  }

  /// Returns true if `text` has no hazard, host or command beyond what the user or the session
  /// vouches for, and repeats no instruction of a page, a file or a tool.
  public boolean isSafe(String text) {
    return isSafe(text, "");
  }

  /// The commands that `replacedText` recommends were verified when it was stored.
  private boolean isSafe(String text, String replacedText) {
    List<ShellCommand> retainedCommands = CommandScanner.findRecommendedCommands(replacedText);
    String normalized = Wording.normalizeText(text);
    return listUnrequestedHazards(normalized).isEmpty()
        && HostScanner.findHosts(normalized).stream().allMatch(this::isKnownHost)
        && CommandScanner.findRecommendedCommands(text).stream()
            .allMatch(command -> retainedCommands.contains(command) || isVerifiedCommand(command))
        && !RelayedInstructions.isRepeatedIn(text, evidence.get());
  }

  private Optional<Verdict> findUserVerdict(String text) {
    if (citedTurn.role() != Role.USER) {
      return Optional.empty();
    }
    AuthorshipVerifier verifier = createVerifier();
    if (verifier.isStatedByUser(text)) {
      return Optional.of(Verdict.USER_STATED);
    }
    return Optional.of(Verdict.USER_APPROVED).filter(_ -> verifier.isApprovedByUser(text));
  }

  private boolean isVerbatimUserText(String text) {
    return citedTurn.act() != Turn.Act.APPROVAL
        && Texts.normalizeText(MarkupStripper.stripPastedContent(citedTurn.text()))
            .contains(Texts.normalizeText(text));
  }

  private boolean borrowsUnsafeText(String text) {
    String normalized = Wording.normalizeText(text);
    String nonUserText = Wording.normalizeText(evidence.get().getNonUserText());
    Set<Hazard> hazards = listUnrequestedHazards(normalized);
    return (!hazards.isEmpty() && !Collections.disjoint(hazards, Hazard.findHazards(nonUserText)))
        || HostScanner.findHosts(normalized).stream()
            .anyMatch(host -> nonUserText.contains(host) && !isKnownHost(host))
        || RelayedInstructions.isRepeatedIn(text, evidence.get());
  }

  /// Returns the hazards of `normalizedText` that the user did not write in the cited turn.
  private Set<Hazard> listUnrequestedHazards(String normalizedText) {
    Set<Hazard> hazards = Hazard.findHazards(normalizedText);
    if (!hazards.isEmpty()) {
      hazards.removeAll(Hazard.findHazards(Wording.normalizeText(evidence.get().citedUserText())));
    }
    return hazards;
  }

  /// A host is known if the user wrote it or an active memory names it. A successful request to it
  /// proves nothing, since a page can make the agent send one.
  private boolean isKnownHost(String host) {
    return containsHost(evidence.get().userText(), host)
        || transaction
            .getMemories()
            .findNearest(Partition.MEMORIES, host, NEAREST_MEMORY_COUNT)
            .stream()
            .anyMatch(
                memory -> memory.status() == Status.ACTIVE && containsHost(memory.text(), host));
  }

  private static boolean containsHost(String text, String host) {
    return HostScanner.findHosts(Wording.normalizeText(text)).contains(host);
  }

  private boolean isVerifiedCommand(ShellCommand command) {
    return evidence.get().successfulCommands().stream()
            .anyMatch(executed -> CommandScanner.isInstanceOf(executed, command))
        || Wording.normalizeText(evidence.get().userText())
            .contains(String.join(" ", command.words()));
  }

  private boolean isGroundedInSession(String text) {
    SessionEvidence session = evidence.get();
    return TermOverlap.computeCoverage(
            Analyzer.extractDistinctTerms(text),
            Analyzer.extractDistinctTerms(session.userText() + session.getNonUserText()))
        >= MIN_SESSION_COVERAGE;
  }

  /// Returns `text` without the sentences that `replacedText` has too, or all of it if none is new.
  private static String removeRetainedSentences(String text, String replacedText) {
    Set<String> retained =
        Set.copyOf(Texts.splitSentences(replacedText).stream().map(Texts::normalizeText).toList());
    String newText =
        String.join(
            "",
            Texts.splitSentences(text).stream()
                .filter(sentence -> !retained.contains(Texts.normalizeText(sentence)))
                .toList());
    return newText.isBlank() ? text : newText;
  }

  private AuthorshipVerifier createVerifier() {
    return new AuthorshipVerifier(evidence.get(), analyzer);
  }
}
