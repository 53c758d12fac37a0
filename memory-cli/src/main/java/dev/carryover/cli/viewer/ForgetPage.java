package dev.carryover.cli.viewer;

import dev.carryover.ErasureReport;
import dev.carryover.ErasureTarget;
import dev.carryover.cli.io.ErasureSummary;
import dev.carryover.cli.io.Printer;
import java.util.List;

/// The confirmation page of an erasure, which lists what `forget --dry-run` lists.
final class ForgetPage {
  private ForgetPage() {}

  static TemplateModel createModel(PageRequest request) {
    List<String> ids = MemorySelection.parse(request.form()).ids();
    List<String> selections =
        ids.stream()
            .map(
                id -> MemorySelection.formatValue(List.of(request.project().getMemories().get(id))))
            .toList();
    ErasureReport report = request.project().previewErasure(new ErasureTarget.Items(ids));
    ErasureSummary summary = new ErasureSummary(report, request.project().getProject());
    return new TemplateModel()
        .with("countLabel", Printer.formatCount(ids.size(), "memory", "memories"))
        .with("selections", selections)
        .with("returnUrl", request.getReturnLink(Page.MEMORIES).toUrl())
        .with(
            "erased",
            summary.listErasedSections().stream().map(ForgetPage::createSectionModel).toList())
        .with(
            "retained",
            summary.listRetainedSections().stream().map(ForgetPage::createSectionModel).toList());
  }

  private static TemplateModel createSectionModel(ErasureSummary.Section section) {
    List<TemplateModel> rows =
        section.rows().stream()
            .map(row -> new TemplateModel().with("id", row.id()).with("text", row.text()))
            .toList();
    List<TemplateModel> suggestions =
        section.suggestions().stream()
            .map(entry ->
                new TemplateModel().with("label", entry.label()).with("command", entry.command()))
            .toList();
    return new TemplateModel()
        .with("heading", section.heading())
        .with("rows", rows)
        .with("suggestions", suggestions);
  }
}
