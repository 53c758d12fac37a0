package dev.carryover.internal.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.internal.util.Diagnostics;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.zip.ZipFile;

/// Explains why [java.util.ServiceLoader] cannot load a provider of `service`. Its errors name the
/// provider's class, but not the jar that the user must replace.
record LoadErrorDescriber(Class<?> service, ClassLoader loader) {
  String describeError(String pluginType, Error error) {
    String message = String.valueOf(error.getMessage());
    Throwable reason = error.getCause() == null ? error : error.getCause();
    return "The %s plugin in %s cannot be loaded (%s). %s"
        .formatted(
            pluginType,
            findJar(message).orElse("an unknown jar"),
            reason,
            reason instanceof UnsupportedClassVersionError
                ? "Rebuild it for Java %d, or remove the jar."
                    .formatted(Runtime.version().feature())
                : "Rebuild it, add its missing dependencies, or remove the jar.");
  }

  /// Returns a message for each jar of `loader` that is not a zip file. A class loader silently
  /// ignores such a jar.
  static List<String> describeUnreadableJars(ClassLoader loader) {
    List<String> errors = new ArrayList<>();
    for (URL url : loader instanceof URLClassLoader urlLoader ? urlLoader.getURLs() : new URL[0]) {
      File jar = new File(decodePath(url));
      if (url.getProtocol().equals("file") && jar.isFile()) {
        try {
          new ZipFile(jar).close();
        } catch (IOException e) {
          errors.add(
              "The plugin jar %s cannot be read (%s). Replace or remove it."
                  .formatted(jar, e.getMessage()));
        }
      }
    }
    return errors;
  }

  private static String decodePath(URL url) {
    return URLDecoder.decode(url.getPath().replace("+", "%2B"), UTF_8);
  }

  /// Returns the class path entry that declares a provider that `errorMessage` names.
  private Optional<String> findJar(String errorMessage) {
    String resourceName = "META-INF/services/" + service.getName();
    List<String> words = List.of(errorMessage.replace('/', '.').split("[\\s:]+"));
    try {
      for (URL serviceFile : Collections.list(loader.getResources(resourceName))) {
        if (errorMessage.contains(serviceFile.toString())
            || !Collections.disjoint(readClassNames(serviceFile), words)) {

          return Optional.of(
              decodePath(serviceFile).replace("/" + resourceName, "").replaceAll("^file:|!$", ""));
        }
      }
    } catch (IOException e) {
      Diagnostics.logFailure("Reading " + resourceName, e);
    }
    return Optional.empty();
  }

  private static List<String> readClassNames(URL serviceFile) throws IOException {
    URLConnection connection = serviceFile.openConnection();
    // A cached jar would stay open, and hide its replacement.
    connection.setUseCaches(false);
    try (InputStream input = connection.getInputStream()) {
      return new String(input.readAllBytes(), UTF_8)
          .lines()
          .map(line -> line.replaceFirst("#.*", "").strip())
          .toList();
    }
  }
}
