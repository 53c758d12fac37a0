package dev.carryover.cli.viewer;

import dev.carryover.Digest;
import dev.carryover.Entry;
import dev.carryover.Filter;
import dev.carryover.Journal;
import dev.carryover.Memory;
import dev.carryover.Query;
import dev.carryover.Session;
import dev.carryover.cli.io.Printer;
import dev.carryover.text.QueryMatcher;
import dev.carryover.text.TextRange;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/// The sessions by day with their digests and handoffs, and the turns of one session.
final class TimelinePage {
  private static final int DAYS_PER_PAGE = 7;
  private static final int HITS_PER_PAGE = 20;
  private static final int MAX_MEMORIES_PER_SESSION = 20;
  private static final int TURNS_PER_PAGE = 100;
  private static final int MAX_MEMORIES_PER_DAY = 4;
  private static final DateTimeFormatter DAY_FORMAT =
      DateTimeFormatter.ofPattern("EEEE, d MMMM uuuu", Locale.ENGLISH);

  private TimelinePage() {}

  static TemplateModel createModel(PageRequest request) {
    String query = request.form().getString("q");
    return (query.isBlank() ? createDayListModel(request) : createSearchModel(request))
        .with("query", query)
        .with("onlyProject", request.form().hasField("onlyProject"))
        .with("searching", !query.isBlank());
  }

  private static TemplateModel createSearchModel(PageRequest request) {
    Query query = request.createSearchQuery(Query.In.JOURNAL);
    QueryMatcher matcher = query.createMatcher();
    PagedList<PageRequest.SearchHit> page =
        PagedList.loadPageFromStart(
            request, HITS_PER_PAGE, limit -> request.searchItems(query.withLimit(limit)));
    List<TemplateModel> turns = new ArrayList<>();
    for (PageRequest.SearchHit hit : page.items()) {
      List<TextRange> matches = matcher.findMatches(hit.item().text());
      turns.add(
          CardModels.createTurnCard(hit.request(), (Entry) hit.item(), matches)
              .with("otherProject", hit.otherProjectName())
              .with("indirect", matches.isEmpty()));
    }
    return new TemplateModel()
        .with("turns", turns)
        .with("total", page.formatMatchCount())
        .with("pager", page.createPagerModel(request));
  }

  private static TemplateModel createDayListModel(PageRequest request) {
    Journal journal = request.project().journal();
    NavigableMap<LocalDate, Set<Session>> sessionsByDay = new TreeMap<>(Comparator.reverseOrder());
    for (Session session : journal.listSessions(0, Integer.MAX_VALUE)) {
      for (Instant time : List.of(session.started(), session.last())) {
        sessionsByDay
            .computeIfAbsent(CardModels.toLocalDate(time), _ -> new HashSet<>())
            .add(session);
      }
    }
    PagedList<LocalDate> page =
        PagedList.loadPageFromStart(
            request, DAYS_PER_PAGE, _ -> List.copyOf(sessionsByDay.keySet()));
    List<TemplateModel> days = new ArrayList<>();
    if (!page.items().isEmpty()) {
      LocalDate newestDay = page.items().getFirst();
      LocalDate nextPageDay = sessionsByDay.higherKey(page.items().getLast());
      LocalDate oldestDay = nextPageDay == null ? page.items().getLast() : nextPageDay.plusDays(1);
      // The digests add the days between a session's first and last on which it had a turn.
      Map<LocalDate, Digest> digestsByDay = new HashMap<>();
      for (Digest digest : journal.listDigests(oldestDay, newestDay, false)) {
        digestsByDay.put(digest.day(), digest);
        sessionsByDay.computeIfAbsent(digest.day(), _ -> new HashSet<>()).addAll(digest.sessions());
      }
      sessionsByDay
          .subMap(newestDay, true, oldestDay, true)
          .forEach((day, sessions) ->
              days.add(
                  createDayModel(
                      request, day, sessions, Optional.ofNullable(digestsByDay.get(day)))));
    }
    return new TemplateModel().with("days", days).with("pager", page.createPagerModel(request));
  }

  private static TemplateModel createDayModel(
      PageRequest request, LocalDate day, Set<Session> sessions, Optional<Digest> digest) {
    List<Memory> learnedMemories = digest.map(Digest::learned).orElse(List.of());
    return new TemplateModel()
        .with("day", DAY_FORMAT.format(day))
        .with(
            "sessions",
            sessions.stream()
                .sorted(Comparator.comparing(Session::last).reversed())
                .map(session -> CardModels.createSessionCard(request, session))
                .toList())
        .with("summary", digest.map(Digest::summary))
        .with("hasMoreMemories", learnedMemories.size() > MAX_MEMORIES_PER_DAY)
        .with(
            "memories",
            learnedMemories.stream()
                .limit(MAX_MEMORIES_PER_DAY)
                .map(memory -> CardModels.createMemoryCard(request, memory))
                .toList());
  }

  static TemplateModel createSessionModel(PageRequest request) {
    Filter filter = Filter.ALL.withSession(request.form().getString("session"));
    List<Entry> entries = new ArrayList<>();
    request.project().journal().forEach(filter, entries::add);
    String selectedEntryId = request.form().getString("turn");
    int selectedIndex = entries.stream().map(Entry::id).toList().indexOf(selectedEntryId);
    int offset =
        selectedIndex < 0
            ? request.form().getNonNegativeInt("offset")
            : selectedIndex / TURNS_PER_PAGE * TURNS_PER_PAGE;
    PagedList<Entry> page = PagedList.selectPage(entries, offset, TURNS_PER_PAGE);
    QueryMatcher matcher = request.createSearchQuery(Query.In.JOURNAL).createMatcher();
    PageLink returnLink = request.getReturnLink(Page.TIMELINE);
    return new TemplateModel()
        .with("returnUrl", returnLink.toUrl())
        .with("returnTitle", returnLink.page().getTitle())
        .with(
            "firstTurn",
            entries.stream()
                .findFirst()
                .map(entry ->
                    CardModels.createTimestampModel(entry.time())
                        .with("agent", entry.turn().agent())))
        .with("turnCount", Printer.formatCount(entries.size(), "turn", "turns"))
        .with("pager", page.createPagerModel(request))
        .with(
            "turns",
            page.items().stream()
                .map(entry ->
                    CardModels.createTurnCard(request, entry, matcher.findMatches(entry.text()))
                        .with("selected", entry.id().equals(selectedEntryId)))
                .toList())
        .with(
            "memories",
            request.project().getMemories().list(filter, 0, MAX_MEMORIES_PER_SESSION).stream()
                .map(memory -> CardModels.createMemoryCard(request, memory))
                .toList());
  }
}
