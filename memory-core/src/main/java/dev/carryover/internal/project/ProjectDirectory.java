package dev.carryover.internal.project;

import dev.carryover.MemoryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/// A directory and its checkout. The repository's files are read directly, since starting git would
/// take longer than the rest of a hook.
///
/// @param path the directory, with the symbolic links of its existing part resolved
/// @param exists true if the directory exists
/// @param checkout the work tree that contains the directory or its nearest existing ancestor
/// @param formerRemoteKey the remote of the checkout that was at `path`, according to a transcript
public record ProjectDirectory(
    Path path, boolean exists, Optional<Checkout> checkout, Optional<String> formerRemoteKey) {
  ProjectDirectory(Path path, boolean exists, Optional<Checkout> checkout) {
    this(path, exists, checkout, Optional.empty());
  }

  public static ProjectDirectory inspectPath(Path requested) {
    Path absolute = requested.toAbsolutePath();
    Path existing = absolute;
    while (!Files.isDirectory(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    try {
      Path realPath = existing.toRealPath();
      Path path = realPath.resolve(existing.relativize(absolute)).normalize();
      return new ProjectDirectory(path, existing.equals(absolute), findCheckout(realPath, path));
    } catch (IOException e) {
      throw new MemoryException(
          "Cannot resolve the project of the directory " + requested + ": " + e, e);
    }
  }

  private static Optional<Checkout> findCheckout(Path existing, Path path) throws IOException {
    for (Path root = existing; root != null; root = root.getParent()) {
      Optional<Checkout> checkout = Checkout.findCheckoutAt(root);
      if (checkout.isPresent()) {
        // A repository at the home directory does not make all of its subdirectories one project.
        return !root.equals(path) && isHomeDirectory(root) ? Optional.empty() : checkout;
      }
    }
    return Optional.empty();
  }

  private static boolean isHomeDirectory(Path directory) throws IOException {
    String home = System.getenv("HOME");
    return home != null
        && Files.isDirectory(Path.of(home))
        && Files.isSameFile(Path.of(home), directory);
  }
}
