package dev.carryover;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;

/// Globs in the style of `.gitignore`: a name without a slash matches at any depth, and a directory
/// matches all files below it.
public final class Globs {
  private Globs() {}

  /// Throws an [IllegalArgumentException] if `glob` has a syntax error.
  public static void validateGlob(String glob) {
    if (!containsAny(glob, "[{\\")) {
      return; // Every loaded memory is validated, so this avoids compiling a regex.
    }
    try {
      createMatcher(glob);
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException(
          "The path '" + glob + "' is not a valid glob: " + e.getDescription() + ".", e);
    }
  }

  /// Returns a test for the project-relative files that `glob` matches.
  public static Predicate<Path> compileGlob(String glob) {
    PathMatcher matcher = createMatcher(glob);
    return file -> {
      for (Path path = file; path != null; path = path.getParent()) {
        // Web frameworks use directory names such as [id], which have another meaning in a glob.
        if (matcher.matches(path) || path.toString().equals(glob)) {
          return true;
        }
      }
      return false;
    };
  }

  /// Returns the project-relative path under which every match of `glob` lies; empty for the root.
  public static String getBasePath(String glob) {
    List<String> segments = new ArrayList<>();
    for (String segment : glob.contains("/") ? glob.split("/") : new String[0]) {
      if (containsAny(segment, "*?[{\\")) {
        break;
      }
      if (!segment.isEmpty()) {
        segments.add(segment);
      }
    }
    return String.join("/", segments);
  }

  /// Splits `text` at the commas that are not in a glob's braces, and omits blank values.
  public static List<String> splitGlobList(String text) {
    List<String> globs = new ArrayList<>();
    int start = 0;
    boolean inBraces = false;
    for (int i = 0; i <= text.length(); i++) {
      char c = i < text.length() ? text.charAt(i) : ',';
      inBraces = i < text.length() && (c == '{' || (inBraces && c != '}'));
      if (c == ',' && !inBraces) {
        globs.add(text.substring(start, i).strip());
        start = i + 1;
      }
    }
    globs.removeIf(String::isEmpty);
    return globs;
  }

  private static boolean containsAny(String text, String characters) {
    for (int i = 0; i < characters.length(); i++) {
      if (text.indexOf(characters.charAt(i)) >= 0) {
        return true;
      }
    }
    return false;
  }

  private static PathMatcher createMatcher(String glob) {
    String pattern = glob.replaceAll("^\\.?/|/$", "");
    return FileSystems.getDefault()
        .getPathMatcher(
            "glob:" + (glob.contains("/") ? pattern : "**/" + pattern).replace("**/", "{,**/}"));
  }
}
