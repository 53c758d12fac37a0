package dev.carryover.cli.commands.memory;

import dev.carryover.ContextExplainer;
import dev.carryover.ContextExplainer.Decision;
import dev.carryover.ContextExplainer.Explanation;
import dev.carryover.ContextRequest;
import dev.carryover.InjectedContext;
import dev.carryover.ProjectMemory;
import dev.carryover.ToolCall;
import dev.carryover.cli.agent.registry.Agents;
import dev.carryover.cli.command.BaseCommand;
import dev.carryover.cli.command.JsonOption;
import dev.carryover.cli.hook.ContextRequestFactory;
import dev.carryover.cli.io.JsonViews;
import dev.carryover.cli.io.Printer;
import dev.carryover.text.Texts;
import dev.carryover.transcripts.internal.UserTextExtractor;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// Previews the hooks for a new session. It records no injection.
@CommandLine.Command(
    description = "Print the brief that a new session would receive, or preview another hook.")
public final class LoadCommand extends BaseCommand {
  private static final int MAX_EXCERPT_LENGTH = 70;

  /// The event to preview instead of the start of a session.
  static final class EventOptions {
    @Option(names = "--prompt", paramLabel = "TEXT", description = "Preview this prompt.")
    @Nullable String prompt;

    @Option(names = "--path", paramLabel = "FILE", description = "Preview a read of this file.")
    @Nullable Path path;

    @Option(names = "--command", paramLabel = "TEXT", description = "Preview this shell command.")
    @Nullable String command;

    @Option(
        names = "--error",
        paramLabel = "TEXT",
        description = "Preview a command that failed with this output.")
    @Nullable String error;
  }

  @ArgGroup private EventOptions event = new EventOptions();

  @Option(
      names = "--agent",
      paramLabel = "NAME",
      description = "Omit what this agent's instruction files contain.")
  private @Nullable String agentName;

  @Option(names = "--explain", description = "Show why each item is in or out.")
  private boolean explain;

  @Mixin private JsonOption json = new JsonOption();

  @Override
  protected void run() {
    ProjectMemory project = getProjectMemory();
    boolean enabled = !getHome().isMemoryDisabled() && project.isEnabled();
    Explanation explanation =
        enabled ? previewEvent(project) : new Explanation(InjectedContext.EMPTY, List.of());
    InjectedContext context = explanation.context();
    if (json.isEnabled()) {
      printJson(explanation);
      return;
    }
    if (!enabled) {
      getStderr().printLine("Memory is off for this project or process.");
    } else if (context.isEmpty()) {
      getStderr().printLine(isBrief() ? "The brief is empty." : "Nothing would be injected.");
    } else {
      getStdout().printLine(context.markdown().stripTrailing());
    }
    if (explain) {
      explanation.decisions().forEach(this::printDecision);
    }
  }

  private boolean isBrief() {
    return event.prompt == null
        && event.path == null
        && event.command == null
        && event.error == null;
  }

  private Explanation previewEvent(ProjectMemory project) {
    Path directory = findProjectOption().orElse(getHome().getWorkingDirectory());
    ContextRequest request =
        agentName == null
            ? ContextRequest.PREVIEW.withRecallTool(ContextRequestFactory.RECALL_TOOL)
            : new ContextRequestFactory(getHome())
                .createPreview(Agents.getByName(agentName), directory, project);
    ContextExplainer explainer = project.getExplainer(request);
    if (event.prompt != null) {
      return explainer.explainPromptContext(UserTextExtractor.extractUserText(event.prompt));
    } else if (event.path != null) {
      return explainer.explainToolContext(
          ToolCall.read(directory.resolve(event.path).normalize().toString()));
    } else if (event.command != null) {
      return explainer.explainToolContext(ToolCall.command(event.command));
    } else if (event.error != null) {
      return explainer.explainFailureContext(event.error);
    }
    // Explaining the brief loads every memory that it omits.
    return explain ? explainer.explainBrief() : new Explanation(project.brief(request), List.of());
  }

  private void printDecision(Decision decision) {
    getStdout()
        .printLine(
            Printer.padRight(decision.included() ? "in" : "out", 4),
            decision.item().id(),
            "  ",
            Texts.truncate(Texts.collapseWhitespace(decision.item().text()), MAX_EXCERPT_LENGTH));
    getStdout().printLine("    ", decision.reason());
  }

  private void printJson(Explanation explanation) {
    InjectedContext context = explanation.context();
    Map<String, Object> view = new LinkedHashMap<>();
    view.put("markdown", context.markdown());
    view.put("tokens", context.tokens());
    view.put("items", context.hits().stream().map(hit -> JsonViews.of(hit, explain)).toList());
    if (explain) {
      view.put("decisions", explanation.decisions().stream().map(LoadCommand::toJsonView).toList());
    }
    getStdout().printJson(view);
  }

  private static Map<String, Object> toJsonView(Decision decision) {
    Map<String, Object> view = JsonViews.of(decision.item());
    view.put("included", decision.included());
    view.put("reason", decision.reason());
    return view;
  }
}
