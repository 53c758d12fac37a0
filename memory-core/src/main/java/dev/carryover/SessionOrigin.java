package dev.carryover;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// Where a session was started. Retain it until the session's last turn has been captured: a path
/// alone is ambiguous when containers mount different repositories at it.
///
/// @param directory the directory in which the agent was launched
/// @param repositoryKeys opaque identifiers of the repository that contained `directory` during the
///   session; empty if there was none or it is unknown
public record SessionOrigin(Path directory, List<String> repositoryKeys) {
  private static final String REMOTE_URL_PREFIX = "remote-url:";

  /// Rejects null values, and copies `repositoryKeys`.
  public SessionOrigin {
    requireNonNull(directory, "directory");
    repositoryKeys = List.copyOf(requireNonNull(repositoryKeys, "repositoryKeys"));
  }

  /// Returns the origin of a past session whose repository was not recorded.
  public static SessionOrigin of(Path directory) {
    return new SessionOrigin(directory, List.of());
  }

  /// Returns the origin of a past session whose transcript names the `url` of its git remote. If
  /// `directory` is no longer a checkout, the session belongs to the project of that remote.
  public static SessionOrigin ofRemote(Path directory, String url) {
    return url.isBlank()
        ? of(directory)
        : new SessionOrigin(directory, List.of(REMOTE_URL_PREFIX + url));
  }

  /// Returns the URL that was passed to [#ofRemote].
  public Optional<String> findRemoteUrl() {
    return repositoryKeys.size() == 1 && repositoryKeys.getFirst().startsWith(REMOTE_URL_PREFIX)
        ? Optional.of(repositoryKeys.getFirst().substring(REMOTE_URL_PREFIX.length()))
        : Optional.empty();
  }
}
