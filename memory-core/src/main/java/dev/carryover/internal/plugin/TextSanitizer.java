package dev.carryover.internal.plugin;

import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.MemoryException;
import dev.carryover.Role;
import dev.carryover.Settings;
import dev.carryover.Source;
import dev.carryover.Triggers;
import dev.carryover.Turn;
import dev.carryover.internal.util.Diagnostics;
import dev.carryover.internal.util.Lazy;
import dev.carryover.internal.util.Timestamps;
import dev.carryover.secrets.SecretFiles;
import dev.carryover.secrets.WordMask;
import dev.carryover.spi.Redactor;
import dev.carryover.text.MarkupStripper;
import dev.carryover.text.Texts;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Prepares text for storage: replaces invalid characters, redacts, and only then truncates.
public final class TextSanitizer {
  /// The maximum stored length of a message; a longer one is truncated in the middle.
  static final int MAX_MESSAGE_LENGTH = 256_000;

  private static final int MAX_OUTPUT_LENGTH = 6_000;
  private static final int MAX_COMMAND_LENGTH = 1_000;
  private static final int MAX_EDIT_LENGTH = 400;
  private static final int MAX_LABEL_LENGTH = 500;

  /// The marks whose value is an id or a timestamp, which redaction must not corrupt.
  private static final List<Mark> UNREDACTED_MARKS =
      List.of(
          Mark.SUPERSEDED_BY,
          Mark.RESEMBLES,
          Mark.WOULD_REPLACE,
          Mark.ARCHIVED_AT,
          Mark.PREVIOUS_STATUS,
          Mark.AGES_FROM,
          Mark.EDITED_AT,
          Mark.UNUSED_BRIEFS,
          Mark.SESSION_TURNS);

  private final ActivePlugins plugins;
  private final Settings settings;
  private @Nullable Redactor privateWordMask;

  public TextSanitizer(ActivePlugins plugins, Settings settings) {
    this.plugins = plugins;
    this.settings = settings;
  }

  /// Returns false if a redactor cannot be created, so that no text can be stored.
  public boolean canRedact() {
    return plugins.canCreateRedactors();
  }

  public String redactText(String text) {
    if (text.isEmpty()) {
      return text;
    }
    String redacted = replaceInvalidCharacters(text);
    for (Map.Entry<String, Lazy<Redactor>> entry : plugins.redactors().entrySet()) {
      Redactor redactor = entry.getValue().get();
      try {
        redacted = Objects.requireNonNull(redactor.redact(redacted));
      } catch (RuntimeException | Error e) {
        String redactorName = "The redactor '" + entry.getKey() + "'";
        Diagnostics.logFailure(redactorName, e);
        throw new MemoryException(
            redactorName + " failed (" + e.getClass().getName() + "), so nothing was stored.", e);
      }
    }
    return settings.privateWords().isEmpty() && settings.privatePatterns().isEmpty()
        ? redacted
        : getPrivateWordMask().redact(redacted);
  }

  /// Returns `query` as rankers may receive it. With only built-in rankers it is unchanged, so that
  /// a prompt hook does not load the redactors.
  public String redactQuery(String query) {
    return plugins.hasOnlyBuiltInRankers() ? query : redactText(query);
  }

  /// Returns the redacted start of the text that `edit` wrote; empty for a secret file.
  private String redactEditDetail(Turn edit) {
    if (SecretFiles.isSecretFile(edit.text())) {
      return "";
    }
    // Only a prefix is redacted. It ends at whitespace, so that it contains no partial token.
    String detail = edit.detail();
    int end = Math.min(detail.length(), 10 * MAX_EDIT_LENGTH);
    while (end > 0 && end < detail.length() && !Character.isWhitespace(detail.charAt(end))) {
      end--;
    }
    return Texts.truncate(redactText(detail.substring(0, end)), MAX_EDIT_LENGTH);
  }

  private synchronized Redactor getPrivateWordMask() {
    if (privateWordMask == null) {
      privateWordMask = new WordMask(settings.privateWords(), settings.privatePatterns());
    }
    return privateWordMask;
  }

  List<String> redactTexts(List<String> texts) {
    return texts.stream()
        .map(text -> redactText(text).strip())
        .filter(text -> !text.isEmpty())
        .toList();
  }

  public Turn sanitizeTurn(Turn turn) {
    String text =
        turn.role() == Role.TOOL
            ? redactText(turn.text())
            : MarkupStripper.stripInjectedContext(redactText(turn.text()));
    String detail =
        switch (turn.act()) {
          case FAILURE -> truncateOutput(redactText(turn.detail()));
          case EDIT -> redactEditDetail(turn);
          case PROMPT, FEEDBACK, ANSWER, APPROVAL -> sanitizeLabel(redactText(turn.detail()));
          default -> "";
        };
    boolean isCommand = turn.act() == Turn.Act.FAILURE || turn.act() == Turn.Act.COMMAND;
    return Turn.builder(
            sanitizeLabel(turn.session()),
            sanitizeLabel(turn.id()),
            Timestamps.truncateToMillis(turn.time()),
            turn.act(),
            isCommand
                ? Texts.truncate(SecretFiles.maskWriteCommand(text), MAX_COMMAND_LENGTH)
                : Texts.truncateMiddle(text, MAX_MESSAGE_LENGTH))
        .agent(sanitizeLabel(turn.agent()))
        .idScope(turn.idScope())
        .detail(detail)
        .speaker(sanitizeLabel(redactText(turn.speaker())))
        .branch(sanitizeLabel(redactText(turn.branch())))
        .build();
  }

  /// Returns `memory` as it may be stored, or empty if all of its text is redacted.
  public Optional<Memory> sanitizeMemory(Memory memory) {
    String text = redactText(memory.text()).strip();
    if (text.isEmpty()) {
      return Optional.empty();
    }
    Memory.Builder sanitized =
        memory.toBuilder()
            .text(text)
            .tags(redactTexts(memory.tags()))
            .paths(redactTexts(memory.paths()))
            .keywords(Triggers.retainValid(redactTexts(memory.keywords())))
            .commands(Triggers.retainValid(redactTexts(memory.commands())))
            .time(Timestamps.truncateToMillis(memory.time()))
            .confirmed(Timestamps.truncateToMillis(memory.confirmed()), memory.confirmations())
            .until(memory.until().map(Timestamps::truncateToMillis))
            .sources(memory.sources().stream().map(this::sanitizeSource).toList());
    memory
        .marks()
        .forEach((mark, value) ->
            sanitized.mark(
                mark, UNREDACTED_MARKS.contains(mark) ? sanitizeLabel(value) : redactText(value)));
    return Optional.of(sanitized.build());
  }

  private Source sanitizeSource(Source source) {
    return new Source(
        sanitizeLabel(source.agent()),
        sanitizeLabel(source.session()),
        sanitizeLabel(source.turn()),
        redactText(source.quote()));
  }

  /// Like [#sanitizeMemory], but throws if `memory` cannot be stored.
  public Memory sanitizeMemoryOrThrow(Memory memory) {
    Memory sanitized =
        sanitizeMemory(memory)
            .orElseThrow(
                () -> new MemoryException("Nothing was saved: all of the text is private."));
    if (sanitized.text().length() > Memory.MAX_LENGTH) {
      throw new MemoryException(
          "Nothing was saved: the text has %s characters, but a memory has at most %s. Split it into several."
              .formatted(sanitized.text().length(), Memory.MAX_LENGTH));
    }
    return sanitized;
  }

  /// Returns the part of a failed command's `output` that is stored.
  public static String truncateOutput(String output) {
    return Texts.truncateMiddle(output, MAX_OUTPUT_LENGTH);
  }

  public static String sanitizeLabel(String text) {
    return Texts.truncate(replaceInvalidCharacters(text), MAX_LABEL_LENGTH);
  }

  /// Replaces unpaired surrogates, which model APIs reject, and NUL, which PostgreSQL rejects.
  private static String replaceInvalidCharacters(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) == 0 || Character.isSurrogate(text.charAt(i))) {
        StringBuilder valid = new StringBuilder(text.length());
        text.codePoints()
            .forEach(c ->
                valid.appendCodePoint(
                    c == 0 || Character.getType(c) == Character.SURROGATE ? 0xFFFD : c));
        return valid.toString();
      }
    }
    return text;
  }
}
