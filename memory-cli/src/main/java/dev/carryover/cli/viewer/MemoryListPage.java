package dev.carryover.cli.viewer;

import dev.carryover.EnumLabels;
import dev.carryover.Filter;
import dev.carryover.Kind;
import dev.carryover.Memories;
import dev.carryover.Memory;
import dev.carryover.Query;
import dev.carryover.Scope;
import dev.carryover.Status;
import dev.carryover.cli.io.Printer;
import dev.carryover.text.QueryMatcher;
import java.util.List;

/// The list of memories, one page at a time, with search and filters.
final class MemoryListPage {
  private static final int PAGE_SIZE = 50;
  private static final int MAX_EXCERPT_LENGTH = 400;

  private MemoryListPage() {}

  static TemplateModel createModel(PageRequest request) {
    FormData form = request.form();
    Memories memories = request.project().getMemories();
    Filter filter = parseFilter(form);
    String query = form.getString("q");
    PagedList<TemplateModel> page =
        query.isBlank()
            ? PagedList.loadPage(
                request,
                PAGE_SIZE,
                (offset, limit) ->
                    memories.list(filter, offset, limit).stream()
                        .map(memory -> CardModels.createMemoryCard(request, memory))
                        .toList())
            : PagedList.loadPageFromStart(
                request, PAGE_SIZE, limit -> searchMemories(request, filter, limit));
    return new TemplateModel()
        .with("query", query)
        .with("tag", form.getString("tag"))
        .with(
            "urlWithoutTag",
            request.getPageFields().with("tag", "").with("offset", "").toLink(Page.MEMORIES))
        .with("onlyPinned", form.hasField("pinned"))
        .with("onlyProject", form.hasField("onlyProject"))
        .with("statuses", CardModels.createSelectOptions(Status.values(), form.getString("status")))
        .with("anyStatus", form.getString("status").equals("any"))
        .with("kinds", CardModels.createSelectOptions(Kind.values(), form.getString("kind")))
        .with("scopes", CardModels.createSelectOptions(Scope.values(), form.getString("scope")))
        .with("filtered", !query.isBlank() || !filter.equals(Filter.LIVE))
        .with(
            "journalSearchUrl", query.isBlank() ? "" : request.buildLink(Page.TIMELINE, "q", query))
        .with(
            "total",
            query.isBlank()
                ? Printer.formatCount(memories.count(filter), "memory", "memories")
                : page.formatMatchCount())
        .with("pager", page.createPagerModel(request))
        .with("memories", page.items());
  }

  private static List<TemplateModel> searchMemories(PageRequest request, Filter filter, int limit) {
    Query query = request.createSearchQuery(Query.In.MEMORIES).withFilter(filter).withLimit(limit);
    if (request.project().findItem(query.text().strip()).orElse(null) instanceof Memory memory) {
      return List.of(CardModels.createMemoryCard(request, memory));
    }
    QueryMatcher matcher = query.createMatcher();
    return request.searchItems(query).stream()
        .map(hit -> {
          String text = hit.item().text();
          return CardModels.createMemoryCard(hit.request(), (Memory) hit.item())
              .with("otherProject", hit.otherProjectName())
              .with(
                  "segments",
                  TextModels.createExcerpt(text, matcher.findMatches(text), MAX_EXCERPT_LENGTH));
        })
        .toList();
  }

  private static Filter parseFilter(FormData form) {
    Filter filter =
        switch (form.getString("status")) {
          case "" -> Filter.LIVE;
          case "any" -> Filter.ALL.withStatuses(Status.values());
          default ->
              Filter.ALL.withStatuses(EnumLabels.parse(Status.class, form.getString("status")));
        };
    if (form.hasField("kind")) {
      filter = filter.withKinds(EnumLabels.parse(Kind.class, form.getString("kind")));
    }
    if (form.hasField("scope")) {
      filter = filter.withScopes(EnumLabels.parse(Scope.class, form.getString("scope")));
    }
    if (form.hasField("tag")) {
      filter = filter.withTags(form.getString("tag"));
    }
    return form.hasField("pinned") ? filter.withPinnedOnly() : filter;
  }
}
