package dev.carryover.cli.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.MemoryException;
import dev.carryover.ProjectMemory;
import dev.carryover.cli.command.BaseCommand;
import dev.carryover.cli.command.JsonOption;
import dev.carryover.cli.command.YesOption;
import dev.carryover.cli.io.Printer;
import dev.carryover.cli.io.TextStyle;
import dev.carryover.io.AtomicFiles;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// `carryover export`.
@CommandLine.Command(description = "Export all data as JSONL, or the memories as Markdown.")
public final class ExportCommand extends BaseCommand {
  enum ExportFormat {
    JSONL,
    MARKDOWN
  }

  @Option(names = "--format", paramLabel = "FORMAT", description = "jsonl (default) or markdown.")
  private @Nullable ExportFormat format;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "PATH",
      description =
          "The output file, or for Markdown a directory in Claude Code's layout (default: stdout).")
  private Path output = Path.of("-");

  @Option(names = "--all", description = "Export all projects.")
  private boolean exportAll;

  @Mixin private JsonOption json = new JsonOption();
  @Mixin private YesOption yes = new YesOption();

  /// Creates the command.
  public ExportCommand() {}

  @Override
  protected void run() throws IOException {
    List<ProjectMemory> projects = exportAll ? listAllProjects() : List.of(getProjectMemory());
    boolean singleMarkdownFile = output.toString().toLowerCase(Locale.ROOT).endsWith(".md");
    boolean markdown = format == null ? singleMarkdownFile : format == ExportFormat.MARKDOWN;
    StreamExporter exporter =
        markdown ? new MarkdownFileExporter(projects) : new JsonlExporter(projects, exportAll);
    if (output.toString().equals("-")) {
      exporter.writeTo(getTerminal().out());
      if (getTerminal().out().checkError()) {
        throw new MemoryException("The export is truncated: writing to stdout failed.");
      }
      return;
    }
    Path target = getHome().getWorkingDirectory().resolve(output).normalize();
    if (Files.exists(target)
        && Files.exists(getHome().getDatabaseFile())
        && Files.isSameFile(target, getHome().getDatabaseFile())) {
      throw new MemoryException(target + " is the database file. Choose another --output.");
    }
    ExportManifest manifest = new ExportManifest(getHome(), target, projects, exportAll);
    if (markdown && !singleMarkdownFile) {
      confirmReplacement(
          manifest, MarkdownDirectoryExporter.listExportedFiles(projects, exportAll, target));
      List<Path> files = MarkdownDirectoryExporter.writeProjects(projects, exportAll, target);
      manifest.saveChecksums(files);
      printSummary(
          target, files.stream().filter(file -> !MarkdownFileReader.isIndexFile(file)).count(), 0);
      return;
    }
    confirmReplacement(manifest, List.of(target));
    AtomicFiles.writePrivateFile(
        target,
        stream -> {
          Writer writer = new OutputStreamWriter(stream, UTF_8);
          exporter.writeTo(writer);
          writer.flush();
        });
    manifest.saveChecksums(List.of(target));
    printSummary(target, exporter.getMemoryCount(), exporter.getTurnCount());
  }

  private void confirmReplacement(ExportManifest manifest, List<Path> existingFiles)
      throws IOException {
    List<Path> files = manifest.findUnrecognizedFiles(existingFiles);
    if (!files.isEmpty()) {
      String otherFilesSuffix =
          files.size() == 1
              ? ""
              : " and " + Printer.formatCount(files.size() - 1, "other file", "other files");
      yes.requireConfirmation(
          getTerminal(),
          "Replace %s%s? This export did not write that content."
              .formatted(files.getFirst(), otherFilesSuffix));
    }
  }

  private void printSummary(Path target, long memoryCount, long turnCount) {
    if (json.isEnabled()) {
      getStdout()
          .printJson(
              new TreeMap<>(
                  Map.of(
                      "output", target.toString(), "memories", memoryCount, "turns", turnCount)));
    } else {
      getStdout()
          .printLine(
              TextStyle.GREEN.applyTo("Exported "),
              Printer.formatCount(memoryCount, "memory", "memories"),
              turnCount == 0 ? "" : " and " + Printer.formatCount(turnCount, "turn", "turns"),
              " to ",
              target);
    }
  }
}
