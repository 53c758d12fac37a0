package dev.carryover.transcripts.internal;

/// The invocation of a custom command or a skill. Its template is not the user's text.
///
/// @param name the command's name, with its slash
/// @param arguments the text that the user typed after the name
public record SlashCommand(String name, String arguments) {
  /// Shorter arguments, such as a number or a path, have no meaning without the name.
  private static final int MIN_STATEMENT_LENGTH = 12;

  /// Parses a `line` such as `/release minor`.
  public static SlashCommand parse(String line) {
    String[] fields = line.strip().split("\\s+", 2);
    return new SlashCommand(fields[0], fields.length > 1 ? fields[1] : "");
  }

  /// Returns the arguments if they are a statement by themselves, and otherwise the invocation.
  public String toPromptText() {
    boolean hasSeveralWords =
        arguments.codePoints().anyMatch(c -> Character.isWhitespace(c) || c >= 0x2E80);
    return hasSeveralWords && arguments.length() >= MIN_STATEMENT_LENGTH
        ? arguments
        : (name + " " + arguments).strip();
  }
}
