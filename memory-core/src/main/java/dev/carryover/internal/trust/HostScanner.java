package dev.carryover.internal.trust;

import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// Finds the hosts that a text names.
final class HostScanner {
  /// A URL's host, an email address's domain, an IP address, or a name that ends in a common
  /// top-level domain. Other country domains resemble file extensions, such as `sh`, and count only
  /// before a path, or if they are widely used and end a name of three or more labels.
  private static final Pattern HOST =
      Pattern.compile(
          """
          (?U)\\b[a-z][a-z+]{1,9}://(?:[^\\s/@]{1,100}@)?([\\w.-]{1,200}\\w)\
          |(?<![\\w.-])((?<=\\w@)(?:[a-z][\\w-]{0,62}\\.){1,6}[a-z]{2,}\\b\
          |(?:\\d{1,3}\\.){3}\\d{1,3}(?!\\.?\\d)\
          |(?<![\\w.-]/)(?:[\\w-]{1,63}\\.){2,6}(?:sh|de|uk|fr|eu|us|nl|jp|kr|br|au|ca|ch|tv|gg|ly|tk|su|ws)(?![\\w(-]|\\.\\w)\
          |(?<![\\w-]/)(?:[\\w-]{1,63}\\.){1,6}\
          (?:(?:com|net|org|io|dev|app|ai|co|xyz|cloud|biz|ru|cn|me|top|site|online|tech|example|invalid|internal)(?![\\w(-]|\\.\\w)\
          |(?!(?:js|ts|md|go|py|rs|rb|kt|cs)/)[a-z]{2}(?=/\\w)))\
          """);

  private static final Pattern OBFUSCATED_DOT =
      Pattern.compile("\\s?[\\[(](?:\\.|dot)[\\])]\\s?| dot (?=(?:com|net|org|io)\\b)");
  private static final Set<String> LOCAL_HOSTS = Set.of("localhost", "127.0.0.1", "0.0.0.0");

  private HostScanner() {}

  /// Returns the remote hosts in the [normalized][Wording#normalizeText] `text`.
  static Set<String> findHosts(String text) {
    return HOST.matcher(OBFUSCATED_DOT.matcher(text).replaceAll("."))
        .results()
        .map(match -> Objects.requireNonNullElse(match.group(1), match.group(2)))
        .filter(host -> !LOCAL_HOSTS.contains(host))
        .collect(Collectors.toSet());
  }
}
