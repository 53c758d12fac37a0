package dev.carryover.cli.viewer;

import dev.carryover.Memory;
import dev.carryover.ProjectMemory;
import dev.carryover.Source;
import dev.carryover.cli.io.Printer;
import dev.carryover.cli.review.InstructionDirectoriesFactory;
import dev.carryover.cli.review.ResolutionKeys;
import dev.carryover.io.Json;
import dev.carryover.review.DenyRules;
import dev.carryover.review.Promotion;
import dev.carryover.review.Resolution;
import dev.carryover.review.ReviewFinding;
import dev.carryover.review.ReviewScanner;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// The review queue, and the diff that is shown before a promotion.
final class ReviewPage {
  private static final int PAGE_SIZE = 50;

  private record QueueEntry(ProjectMemory project, ReviewFinding finding) {}

  private ReviewPage() {}

  /// Returns the number of findings, capped at one page, or an empty string if there are none.
  static String formatFindingCount(PageRequest request) {
    int findingCount = ReviewScanner.scanProject(request.project(), PAGE_SIZE + 1).size();
    return findingCount == 0
        ? ""
        : findingCount > PAGE_SIZE ? PAGE_SIZE + "+" : Integer.toString(findingCount);
  }

  static TemplateModel createModel(PageRequest request) {
    List<ProjectMemory> projects = ReviewScanner.listProjects(request.owner(), request.project());
    PagedList<QueueEntry> page =
        PagedList.loadPageFromStart(request, PAGE_SIZE, limit -> listEntries(projects, limit));
    List<TemplateModel> groups = new ArrayList<>();
    for (ProjectMemory project : projects) {
      List<ReviewFinding> findings =
          page.items().stream()
              .filter(entry -> entry.project().equals(project))
              .map(QueueEntry::finding)
              .toList();
      if (!findings.isEmpty()) {
        groups.add(createGroupModel(request.withProject(project), findings));
      }
    }
    return new TemplateModel().with("groups", groups).with("pager", page.createPagerModel(request));
  }

  private static List<QueueEntry> listEntries(List<ProjectMemory> projects, int limit) {
    return ReviewScanner.scanProjects(projects, limit).stream()
        .flatMap(group ->
            group.findings().stream().map(finding -> new QueueEntry(group.project(), finding)))
        .toList();
  }

  private static TemplateModel createGroupModel(PageRequest request, List<ReviewFinding> findings) {
    return new TemplateModel()
        .with("projectId", request.projectId())
        .with("projectName", request.project().getProject().name())
        .with("total", Printer.formatCount(findings.size(), "finding", "findings"))
        .with(
            "resolutions",
            findings.stream()
                .flatMap(finding -> finding.type().getResolutions().stream())
                .distinct()
                .sorted()
                .map(ReviewPage::createResolutionModel)
                .toList())
        .with(
            "findings",
            findings.stream().map(finding -> createFindingCard(request, finding)).toList());
  }

  private static TemplateModel createFindingCard(PageRequest request, ReviewFinding finding) {
    Memory memory = finding.memory();
    String selection = MemorySelection.formatValue(finding.listMemories());
    FormData memoryFields = request.getSubpageFields().with("id", memory.id());
    return new TemplateModel()
        .with("selection", selection)
        .with("id", memory.id())
        .with("type", finding.type())
        .with("heading", finding.type().getTitle())
        .with("reason", finding.reason())
        .with("memory", CardModels.createMemoryCard(request, memory))
        .with(
            "similarMemory",
            finding
                .similarMemory()
                .map(similarMemory -> CardModels.createMemoryCard(request, similarMemory)))
        .with(
            "quote",
            memory.sources().stream()
                .map(Source::quote)
                .filter(quote -> !quote.isEmpty() && !memory.text().contains(quote))
                .findFirst())
        .with("denyRules", formatDenyRules(finding.getDenyRules()))
        .with("promoteUrl", finding.type().isPromotable() ? memoryFields.toLink(Page.PROMOTE) : "")
        .with("editUrl", memoryFields.with("edit", 1).toLink(Page.MEMORY))
        .with("forgetUrl", request.getSubpageFields().with("memory", selection).toLink(Page.FORGET))
        .with(
            "resolutions",
            finding.type().getResolutions().stream()
                .map(ReviewPage::createResolutionModel)
                .toList());
  }

  private static TemplateModel createResolutionModel(Resolution resolution) {
    return new TemplateModel()
        .with("resolution", resolution)
        .with("label", resolution.getTitle())
        .with("key", ResolutionKeys.getKey(resolution));
  }

  static TemplateModel createPromotionModel(PageRequest request) {
    Promotion promotion = planPromotion(request, request.form().getString("id"));
    return CardModels.createMemoryCard(request, promotion.getMemory())
        .with("file", promotion.getFileLabel())
        .with("warnings", promotion.getWarnings())
        .with("denyRules", formatDenyRules(DenyRules.deriveRules(promotion.getMemory().text())))
        .with("fingerprint", computeFingerprint(promotion))
        .with("returnUrl", request.getReturnLink(Page.REVIEW).toUrl())
        .with(
            "diff",
            promotion.computeDiff().stream()
                .skip(2)
                .map(line ->
                    new TemplateModel().with("line", line).with("added", line.startsWith("+")))
                .toList());
  }

  /// Promotes the form's memory, unless the diff differs from the one that the user confirmed.
  static ActionResult applyPromotion(PageRequest request) {
    MemorySelection.parse(request.form()).requireUnchanged(request.project().getMemories());
    String id = request.form().getString("id");
    Promotion promotion = planPromotion(request, id);
    if (!computeFingerprint(promotion).equals(request.form().getString("fingerprint"))) {
      return ActionResult.ofConflict(
          "Nothing was written. %s was changed elsewhere; promote again to see the new diff."
              .formatted(promotion.getFileLabel()),
          id);
    }
    promotion.apply();
    String line =
        ActionResult.formatLine("Moved", promotion.getMemory()) + " to " + promotion.getFileLabel();
    return ActionResult.of(List.of(line), id).withRevert(promotion::revert);
  }

  private static Promotion planPromotion(PageRequest request, String id) {
    return Promotion.createPlan(
        InstructionDirectoriesFactory.createDirectories(request.home()),
        request.project(),
        id,
        Optional.empty());
  }

  private static String computeFingerprint(Promotion promotion) {
    return Json.serialize(List.of(promotion.getFileLabel(), promotion.computeDiff()));
  }

  private static String formatDenyRules(List<String> rules) {
    return rules.isEmpty() ? "" : DenyRules.formatSettings(rules);
  }
}
