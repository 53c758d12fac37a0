package dev.carryover.tools;

import dev.carryover.AllProjects;
import dev.carryover.AllProjects.Result;
import dev.carryover.Digest;
import dev.carryover.EnumLabels;
import dev.carryover.Item;
import dev.carryover.Memory;
import dev.carryover.Owner;
import dev.carryover.ProjectMemory;
import dev.carryover.Query;
import dev.carryover.text.QueryMatcher;
import dev.carryover.text.Snippets;
import dev.carryover.text.Texts;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/// Implements one call of `recall`: a search, or the list of the conversations in a date range.
record RecallHandler(ToolHost host, ToolCaller caller, ToolArguments arguments) {
  private static final int DEFAULT_HIT_COUNT = 8;
  private static final int DEFAULT_CONVERSATION_COUNT = 30;
  private static final int MAX_RESULT_COUNT = 50;
  private static final int MAX_HIT_LENGTH = 240;
  private static final int MAX_CONVERSATION_LENGTH = 400;

  String handleRecall() {
    Optional<LocalDate> since = arguments.findDate("since");
    Optional<LocalDate> until = arguments.findDate("until");
    if (since.isPresent() && until.isPresent() && until.get().isBefore(since.get())) {
      throw new IllegalArgumentException(
          "The argument 'until' (%s) must not precede 'since' (%s)."
              .formatted(until.get(), since.get()));
    }
    return arguments.findString("query").isEmpty() && since.isPresent()
        ? listConversations(
            since.get(), until.orElseGet(() -> LocalDate.now(ZoneId.systemDefault())))
        : searchItems(createQuery(since, until));
  }

  private Query createQuery(Optional<LocalDate> since, Optional<LocalDate> until) {
    Query query =
        Query.of(arguments.requireString("query"))
            .withLimit(arguments.getInt("limit", DEFAULT_HIT_COUNT, MAX_RESULT_COUNT))
            .withIn(
                arguments
                    .findString("in")
                    .map(searchTarget -> EnumLabels.parse(Query.In.class, searchTarget))
                    .orElse(Query.In.ALL));
    return query.withFilter(
        query.filter().toBuilder()
            .since(since.map(RecallHandler::getStartOfDay))
            .until(until.map(day -> getStartOfDay(day.plusDays(1))))
            .build());
  }

  private static Instant getStartOfDay(LocalDate day) {
    return day.atStartOfDay(ZoneId.systemDefault()).toInstant();
  }

  private String searchItems(Query query) {
    List<Result<Item>> items =
        readProjects(project -> project.recall(query), projects -> projects.recall(query)).stream()
            .map(hit -> new Result<>(hit.project(), hit.value().item()))
            .toList();
    if (items.isEmpty()) {
      return "Nothing matches. Try other words.";
    }
    QueryMatcher matcher = query.createMatcher();
    return ResultFormatter.formatResult(
        host,
        items,
        item ->
            ResultFormatter.formatLine(
                item.value(),
                item.project(),
                item.value() instanceof Memory memory
                    ? Texts.truncate(memory.text(), MAX_HIT_LENGTH)
                    : Snippets.extractExcerpt(item.value().text(), matcher, MAX_HIT_LENGTH)));
  }

  private String listConversations(LocalDate since, LocalDate until) {
    List<Result<Digest.Conversation>> conversations =
        readProjects(
            project -> project.journal().listConversations(since, until),
            projects -> projects.listConversations(since, until));
    if (conversations.isEmpty()) {
      return "There is no conversation from %s to %s.".formatted(since, until);
    }
    int limit =
        Math.max(1, arguments.getInt("limit", DEFAULT_CONVERSATION_COUNT, MAX_RESULT_COUNT));
    return conversations.stream()
        .limit(limit)
        .map(conversation ->
            ResultFormatter.formatListItem(
                ResultFormatter.formatDate(conversation.value().session().last()),
                conversation.project(),
                Texts.truncate(conversation.value().formatLine(), MAX_CONVERSATION_LENGTH)))
        .collect(
            Collectors.joining(
                "",
                ResultFormatter.RESULT_HEADER,
                conversations.size() > limit
                    ? "Earlier conversations omitted: %s. Pass an earlier until.\n"
                        .formatted(conversations.size() - limit)
                    : ""));
  }

  /// Reads the caller's project, or all projects if the call asks for them.
  private <T> List<Result<T>> readProjects(
      Function<ProjectMemory, List<T>> projectReader,
      Function<AllProjects, List<Result<T>>> allProjectsReader) {
    if (!arguments.getBoolean("all_projects")) {
      return projectReader.apply(caller.project()).stream()
          .map(value -> new Result<>(Optional.empty(), value))
          .toList();
    }
    Owner owner =
        caller
            .allProjectsOwner()
            .orElseThrow(() ->
                new IllegalArgumentException(
                    "The argument 'all_projects' is not allowed in this project. Omit it."));
    return allProjectsReader.apply(owner.getAllProjects());
  }
}
