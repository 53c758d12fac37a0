package dev.carryover.cli.viewer;

import dev.carryover.Memory;
import dev.carryover.Status;
import dev.carryover.cli.review.UserFixture;
import dev.carryover.cli.testing.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/// Starts a viewer over a new store for each test. All tests share one Chromium.
abstract class BrowserTestBase {
  static final String ROW_SELECTOR = ".list .text";

  HeadlessBrowser browser;
  UserFixture user;
  ViewerServer server;

  /// JUnit closes the values of the root store after the last test.
  @RegisterExtension
  final BeforeEachCallback browserProvider =
      context ->
          browser =
              context
                  .getRoot()
                  .getStore(ExtensionContext.Namespace.GLOBAL)
                  .computeIfAbsent(
                      HeadlessBrowser.class, _ -> startBrowser(), HeadlessBrowser.class);

  private static HeadlessBrowser startBrowser() {
    try {
      Path buildDirectory = Files.createDirectories(Path.of("target").toAbsolutePath());
      return new HeadlessBrowser(Files.createTempDirectory(buildDirectory, "browser"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @BeforeEach
  void startServer(@TempDir Path tempDirectory) {
    Sandbox sandbox = Sandbox.createInProcess(tempDirectory);
    user =
        new UserFixture(
            sandbox.withDirectory(sandbox.createRepository("../home/code/webshop").normalize()));
    server =
        ViewerServer.start(
            user.getSandbox().getHome(),
            user.getEngine(),
            user.getSandbox().getWorkingDirectory(),
            0);
    browser.setViewport(1280, 860, "light");
  }

  @AfterEach
  void stopServer() {
    server.close();
    user.close();
  }

  void openPage(String page) {
    browser.openUrl(server.getUrl() + page);
  }

  void waitForRows(String... expectedTexts) {
    browser.waitUntil(
        () -> Set.copyOf(browser.getTexts(ROW_SELECTOR)).equals(Set.of(expectedTexts)));
  }

  void enterQuery(String text) {
    browser.findElement("[name=q]").clear();
    browser.findElement("[name=q]").sendKeys(text);
  }

  /// Stores "Note 0" to "Note N", newest first, and returns their ids.
  List<String> addNotes(int count, Status status) {
    Instant now = Instant.now();
    List<Memory> notes =
        IntStream.range(0, count)
            .mapToObj(i ->
                Memory.builder("Note " + i, now.minusSeconds(i))
                    .id("n%07d".formatted(i))
                    .status(status)
                    .build())
            .toList();
    user.getProjectMemory().getDataTransfer().importMemories(notes, false);
    return notes.stream().map(Memory::id).toList();
  }

  static String getRowSelector(String id) {
    return "[data-row-id='" + id + "']";
  }

  Status getStatus(String id) {
    return user.getMemory(id).status();
  }

  List<String> getResultLines() {
    return browser.getTexts(".toast.result li");
  }
}
