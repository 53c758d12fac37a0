package dev.carryover.rules.lesson;

import dev.carryover.Entry;
import dev.carryover.Kind;
import dev.carryover.Mark;
import dev.carryover.Note;
import dev.carryover.Role;
import dev.carryover.rules.lexicon.Recurrences;
import dev.carryover.spi.Extraction;
import dev.carryover.spi.JournalHistory;
import dev.carryover.spi.Proposal;
import dev.carryover.text.Analyzer;
import dev.carryover.text.Texts;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Extracts a lesson from a failed command and the step that fixed it. A failure that was fixed by
/// editing code, or that did not recur on a retry, yields no lesson.
public final class LessonExtractor {
  private static final int MAX_FIX_STEPS = 3;
  private static final int MAX_ERROR_LENGTH = 110;
  private static final double CONFIDENCE = 0.8;

  /// Bypassing a check is not a fix, and must not be recommended to later sessions.
  private static final Pattern CHECK_BYPASS =
      Pattern.compile(
          "(?i)--no-verify|skipTests|test\\.skip|\\|\\| ?(?:true|:)|--force(?:-with-lease)?(?![\\w-])|(?:push|git add) -f|branch (?-i:-D)|--insecure|curl -k|--trusted-host|--no-check-certificate|strict-ssl|--no-gpg-sign|--break-system-packages|chmod (?:-R )?777|passWithNoTests|HUSKY=0|REJECT_UNAUTHORIZED|sslVerify|\\| ?(?:ba)?sh\\b|\\[redacted");

  /// The host in a module path or an image name, for which a lesson would remain a candidate.
  private static final Pattern HOST_BEFORE_PATH = Pattern.compile("(?:[\\w-]++\\.)++[a-z]++(?=/)");

  /// A command that the error suggests, and that is not known to work.
  private static final Pattern TRAILING_ADVICE =
      Pattern.compile("(?i)[,;.] (?:or |please )?(?:run|try) .*");

  private final Extraction extraction;

  private LessonExtractor(Extraction extraction) {
    this.extraction = extraction;
  }

  /// Returns the lessons whose successful command is among the new turns of `extraction`.
  public static List<Proposal> extractLessons(Extraction extraction) {
    List<Entry> entries =
        Stream.concat(extraction.precedingTurns().stream(), extraction.turns().stream()).toList();
    Set<String> newEntryIds =
        extraction.turns().stream().map(Entry::id).collect(Collectors.toSet());
    Set<List<String>> resolvedErrors = new HashSet<>();
    List<Proposal> proposals = new ArrayList<>();
    for (int index = 0; index < entries.size(); index++) {
      List<Entry> followingEntries = entries.subList(index + 1, entries.size());
      CommandFailure.parse(entries.get(index))
          .flatMap(failure -> Resolution.find(failure, followingEntries))
          .filter(resolution ->
              newEntryIds.contains(resolution.success().id())
                  && resolvedErrors.add(
                      List.of(resolution.failure().signature(), resolution.success().id())))
          .map(new LessonExtractor(extraction)::proposeLesson)
          .ifPresent(proposals::addAll);
    }
    return proposals;
  }

  private List<Proposal> proposeLesson(Resolution resolution) {
    FixDescriber describer = new FixDescriber(resolution);
    List<String> evidentSteps = describer.describeEvidentSteps(extraction.project());
    if (!evidentSteps.isEmpty()) {
      return createProposals(resolution.failure(), evidentSteps, List.of(resolution));
    }
    List<String> possibleSteps = describer.describePossibleSteps();
    if (possibleSteps.isEmpty()) {
      return List.of();
    }
    for (Resolution earlier : findOtherResolutions(resolution)) {
      List<String> sharedSteps = new ArrayList<>(possibleSteps);
      sharedSteps.retainAll(new FixDescriber(earlier).describePossibleSteps());
      if (!sharedSteps.isEmpty()) {
        return createProposals(resolution.failure(), sharedSteps, List.of(earlier, resolution));
      }
    }
    return List.of();
  }

  /// Returns the resolutions of the same error in other sessions.
  private List<Resolution> findOtherResolutions(Resolution resolution) {
    JournalHistory history = extraction.history();
    CommandFailure failure = resolution.failure();
    Set<String> terms = Analyzer.extractDistinctTerms(failure.signature());
    return history.findEntries(Role.TOOL, terms, Math.ceilDiv(terms.size(), 2)).stream()
        .filter(entry -> Recurrences.areIndependent(entry, failure.entry()))
        .flatMap(entry -> CommandFailure.parse(entry).stream())
        .filter(other -> other.signature().equals(failure.signature()))
        .flatMap(other ->
            Resolution.find(
                other, history.listFollowingEntries(other.entry(), Resolution.MAX_TURN_COUNT))
                .stream())
        .toList();
  }

  /// Returns one proposal for each of `resolutions`, so that the lesson cites all of them.
  private List<Proposal> createProposals(
      CommandFailure failure, List<String> fixSteps, List<Resolution> resolutions) {
    if (fixSteps.size() > MAX_FIX_STEPS
        || CHECK_BYPASS.matcher(resolutions.getLast().success().text() + fixSteps).find()) {
      return List.of();
    }
    String commandPrefix = failure.commandLine().findFailedPrefix(failure.getOutput());
    String text =
        "When `%s` fails with \"%s\": %s."
            .formatted(commandPrefix, formatError(failure), String.join(", then ", fixSteps));
    Map<Mark, String> marks = new EnumMap<>(Map.of(Mark.SIGNATURE, failure.signature()));
    if (PublicNames.containsOnlyPublicNames(text, extraction.project())
        && LessonDisclosure.isPublic(text, failure.getOutput())) {
      marks.put(Mark.TRAVELS, "");
    }
    Note note =
        Note.builder(text)
            .kind(Optional.of(Kind.LESSON))
            .paths(resolutions.getLast().listEditedPaths(text))
            .commands(CommandLine.listTriggers(commandPrefix))
            .build();
    return resolutions.stream()
        .map(Resolution::success)
        .map(success ->
            new Proposal(
                Proposal.Effect.CREATE_ACTIVE,
                note,
                success.id(),
                success.text(),
                CONFIDENCE,
                marks))
        .toList();
  }

  private static String formatError(CommandFailure failure) {
    String cause = TRAILING_ADVICE.matcher(failure.excerpt()).replaceFirst("");
    String error = HOST_BEFORE_PATH.matcher(cause).replaceAll("…");
    return truncateError(error.replace('"', '\''));
  }

  /// Truncates `error`, but retains the innermost cause of a chain such as "a: b: cause".
  private static String truncateError(String error) {
    int causeIndex = error.lastIndexOf(": ");
    if (error.length() <= MAX_ERROR_LENGTH || causeIndex < MAX_ERROR_LENGTH / 2) {
      return Texts.truncate(error, MAX_ERROR_LENGTH);
    }
    String cause = Texts.truncate(error.substring(causeIndex), MAX_ERROR_LENGTH / 2);
    return Texts.truncate(error.substring(0, causeIndex), MAX_ERROR_LENGTH - cause.length())
        + cause;
  }
}
