package dev.carryover.cli.viewer;

import dev.carryover.ContextExplainer;
import dev.carryover.ContextExplainer.Decision;
import dev.carryover.ContextExplainer.Explanation;
import dev.carryover.ContextRequest;
import dev.carryover.Entry;
import dev.carryover.EnumLabels;
import dev.carryover.InjectedContext;
import dev.carryover.Item;
import dev.carryover.ToolCall;
import dev.carryover.cli.hook.ContextRequestFactory;
import dev.carryover.cli.io.Printer;
import dev.carryover.text.Texts;
import dev.carryover.transcripts.internal.UserTextExtractor;
import java.util.List;

/// Shows the exact text that would be injected, and the engine's reason for including or omitting
/// each item. A preview records nothing.
final class PreviewPage {
  private static final int MAX_OMITTED_ITEMS = 30;
  private static final int MAX_ITEM_TEXT_LENGTH = 400;

  /// What the text of the form is.
  private enum Event {
    PROMPT,
    PATH,
    COMMAND,
    ERROR
  }

  private PreviewPage() {}

  static TemplateModel createModel(PageRequest request) {
    FormData form = request.form();
    String text = form.getString("q");
    Event event =
        form.hasField("event")
            ? EnumLabels.parse(Event.class, form.getString("event"))
            : Event.PROMPT;
    Explanation explanation = explainEvent(request, event, text);
    InjectedContext context = explanation.context();
    List<Decision> omitted =
        explanation.decisions().stream().filter(decision -> !decision.included()).toList();
    return new TemplateModel()
        .with("query", text)
        .with("eventLabel", text.isBlank() ? "" : EnumLabels.of(event))
        .with("events", CardModels.createSelectOptions(Event.values(), EnumLabels.of(event)))
        .with("markdown", context.markdown())
        .with("itemCount", Printer.formatCount(context.hits().size(), "item", "items"))
        .with("tokens", Printer.formatNumber(context.tokens()))
        .with(
            "included",
            explanation.decisions().stream()
                .filter(Decision::included)
                .map(decision -> createDecisionModel(request, decision))
                .toList())
        .with(
            "omitted",
            omitted.stream()
                .limit(MAX_OMITTED_ITEMS)
                .map(decision -> createDecisionModel(request, decision))
                .toList())
        .with(
            "unlistedCount",
            omitted.size() > MAX_OMITTED_ITEMS
                ? Printer.formatNumber(omitted.size() - MAX_OMITTED_ITEMS)
                : "");
  }

  private static Explanation explainEvent(PageRequest request, Event event, String text) {
    ContextExplainer explainer =
        request
            .project()
            .getExplainer(ContextRequest.PREVIEW.withRecallTool(ContextRequestFactory.RECALL_TOOL));
    if (text.isBlank()) {
      return explainer.explainBrief();
    }
    return switch (event) {
      case PROMPT -> explainer.explainPromptContext(UserTextExtractor.extractUserText(text));
      case PATH -> explainer.explainToolContext(ToolCall.read(text.strip()));
      case COMMAND -> explainer.explainToolContext(ToolCall.command(text));
      case ERROR -> explainer.explainFailureContext(text);
    };
  }

  private static TemplateModel createDecisionModel(PageRequest request, Decision decision) {
    Item item = decision.item();
    return new TemplateModel()
        .with("text", Texts.truncate(item.text(), MAX_ITEM_TEXT_LENGTH))
        .with(
            "href",
            item instanceof Entry entry
                ? CardModels.buildSessionLink(request, entry.turn().session(), entry.id())
                : request.buildMemoryLink(item.id()))
        .with("reason", decision.reason());
  }
}
