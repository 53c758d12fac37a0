package dev.carryover.cli.viewer;

import dev.carryover.cli.io.Printer;
import java.util.List;
import java.util.function.IntFunction;

/// One page of a list. An offset beyond the end, which remains after the last items were removed,
/// selects the last page.
record PagedList<T>(List<T> items, int offset, int pageSize, boolean hasNextPage) {
  /// Reads up to `limit` items, starting at `offset`.
  interface Loader<T> {
    List<T> loadItems(int offset, int limit);
  }

  /// Loads the page at the offset that `request` specifies.
  static <T> PagedList<T> loadPage(PageRequest request, int pageSize, Loader<T> loader) {
    int offset = request.form().getNonNegativeInt("offset");
    List<T> items = loader.loadItems(offset, pageSize + 1);
    return items.isEmpty() && offset > 0
        ? selectPage(loader.loadItems(0, offset), offset, pageSize)
        : createPage(items, offset, pageSize);
  }

  /// Like [#loadPage], for a `loader` that can only return the first N items.
  static <T> PagedList<T> loadPageFromStart(
      PageRequest request, int pageSize, IntFunction<List<T>> loader) {
    int offset = request.form().getNonNegativeInt("offset");
    return selectPage(loader.apply(offset + pageSize + 1), offset, pageSize);
  }

  /// Returns the page of `allItems` that starts at `offset`.
  static <T> PagedList<T> selectPage(List<T> allItems, int offset, int pageSize) {
    int start =
        offset < allItems.size() ? offset : Math.max(0, allItems.size() - 1) / pageSize * pageSize;
    return createPage(allItems.subList(start, allItems.size()), start, pageSize);
  }

  private static <T> PagedList<T> createPage(List<T> items, int offset, int pageSize) {
    return new PagedList<>(
        items.stream().limit(pageSize).toList(), offset, pageSize, items.size() > pageSize);
  }

  /// Returns the number of search hits, or its lower bound if there is a next page.
  String formatMatchCount() {
    return (hasNextPage ? "More than " : "")
        + Printer.formatCount(offset + (long) items.size(), "match", "matches");
  }

  /// Returns the links to the previous and the next page.
  TemplateModel createPagerModel(PageRequest request) {
    return new TemplateModel()
        .with("previous", offset == 0 ? "" : buildPageLink(request, offset - pageSize))
        .with("next", hasNextPage ? buildPageLink(request, offset + pageSize) : "");
  }

  private static String buildPageLink(PageRequest request, int pageOffset) {
    return request
        .getPageFields()
        .with("turn", "")
        .with("offset", pageOffset > 0 ? pageOffset : "")
        .toLink(request.page());
  }
}
