package dev.carryover.cli.viewer;

import dev.carryover.cli.command.BaseCommand;
import dev.carryover.cli.command.JsonOption;
import dev.carryover.cli.io.TextStyle;
import dev.carryover.review.ReviewScanner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/// `carryover ui`.
@CommandLine.Command(description = "View, edit and review memories in a browser.")
public final class UiCommand extends BaseCommand {
  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The TCP port (default: any free port).")
  private int port;

  @Option(names = "--no-open", description = "Print the URL without opening a browser.")
  private boolean noOpen;

  @CommandLine.Mixin private final JsonOption json = new JsonOption();

  /// Creates the command.
  public UiCommand() {}

  @Override
  protected void run() throws InterruptedException {
    Path projectDirectory = findProjectOption().orElse(getHome().getWorkingDirectory());
    try (ViewerServer server = ViewerServer.start(getHome(), getEngine(), projectDirectory, port)) {
      if (json.isEnabled()) {
        getStdout().printJson(Map.of("url", server.getUrl()));
      } else {
        getStdout().printLine("The viewer is running at ", TextStyle.CYAN.applyTo(server.getUrl()));
        getStdout()
            .printLine(
                TextStyle.DIM.applyTo(
                    "The URL contains this run's access token. Ctrl+C stops the viewer."));
      }
      getStdout().flush();
      if (getTerminal().interactive() && !noOpen) {
        openBrowser(server.getOneTimeUrl());
      }
      ReviewScanner.runMaintenance(getProjectMemory());
      new CountDownLatch(1).await();
    }
  }

  private void openBrowser(String url) {
    boolean isMacOs = System.getProperty("os.name").startsWith("Mac");
    String browser = getHome().findVariable("BROWSER").orElse(isMacOs ? "open" : "xdg-open");
    ProcessBuilder builder = new ProcessBuilder(browser, url);
    // The browser needs the user's locale, not the one that the launcher sets for the JVM.
    builder.environment().clear();
    builder.environment().putAll(getHome().getEnvironment());
    try {
      builder
          .redirectOutput(ProcessBuilder.Redirect.DISCARD)
          .redirectError(ProcessBuilder.Redirect.DISCARD)
          .start()
          .getOutputStream()
          .close();
    } catch (IOException e) {
      getStderr().printLine("Cannot start ", browser, ". Open the URL manually.");
    }
  }
}
