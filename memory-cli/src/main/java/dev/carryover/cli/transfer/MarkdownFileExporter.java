package dev.carryover.cli.transfer;

import dev.carryover.EnumLabels;
import dev.carryover.Filter;
import dev.carryover.Kind;
import dev.carryover.ProjectMemory;
import dev.carryover.Status;
import dev.carryover.cli.io.Printer;
import dev.carryover.text.Texts;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;

/// Exports the active memories as one Markdown document, with a heading per kind and a list item
/// per memory.
final class MarkdownFileExporter implements StreamExporter {
  private final List<ProjectMemory> projects;
  private long memoryCount;

  MarkdownFileExporter(List<ProjectMemory> projects) {
    this.projects = projects;
  }

  @Override
  public void writeTo(Writer writer) throws IOException {
    PrintWriter stream = new PrintWriter(writer);
    Printer out = new Printer(stream, false);
    for (ProjectMemory project : projects) {
      out.printLine("# ", Texts.collapseWhitespace(project.getProject().name()), "\n");
      for (Kind kind : Kind.values()) {
        Filter filter = Filter.ALL.withStatuses(Status.ACTIVE).withKinds(kind);
        long count = project.getMemories().count(filter);
        if (count > 0) {
          out.printLine("## ", formatHeading(kind), "\n");
          project
              .getMemories()
              .forEach(
                  filter,
                  memory ->
                      out.printLine(
                          "- ",
                          memory.text().replace("\n", "\n  "),
                          TriggerFields.formatComment(memory)));
          out.printLine();
          memoryCount += count;
        }
      }
    }
    if (stream.checkError()) {
      throw new IOException("the Markdown output is incomplete");
    }
  }

  @Override
  public long getMemoryCount() {
    return memoryCount;
  }

  private static String formatHeading(Kind kind) {
    String label = EnumLabels.of(kind);
    return Character.toUpperCase(label.charAt(0))
        + label.substring(1)
        + (kind == Kind.PENDING ? "" : "s");
  }
}
