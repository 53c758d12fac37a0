package dev.carryover.cli.viewer;

import dev.carryover.Entry;
import dev.carryover.EnumLabels;
import dev.carryover.Injection;
import dev.carryover.Journal;
import dev.carryover.Kind;
import dev.carryover.Mark;
import dev.carryover.Memories;
import dev.carryover.Memory;
import dev.carryover.Scope;
import dev.carryover.Session;
import dev.carryover.Source;
import dev.carryover.Status;
import dev.carryover.cli.io.Printer;
import dev.carryover.io.Dates;
import dev.carryover.text.TextRange;
import dev.carryover.text.Texts;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// The page of one memory: its sources, its earlier versions and its injections.
final class MemoryDetailPage {
  private static final int MAX_SOURCES = 5;
  private static final int MAX_INJECTIONS = 12;
  private static final int MAX_SESSIONS_READ = 200;
  private static final int MAX_TASK_LENGTH = 60;

  private MemoryDetailPage() {}

  static TemplateModel createModel(PageRequest request) {
    Memories memories = request.project().getMemories();
    Memory memory = memories.get(request.form().getString("id"));
    List<Injection> injections = memories.listInjections(memory.id());
    PageLink returnLink = request.getReturnLink(Page.MEMORIES);
    FormData subpageFields = request.getSubpageFields();
    Map<String, Session> sessionsById = new HashMap<>();
    request
        .project()
        .journal()
        .listSessions(0, MAX_SESSIONS_READ)
        .forEach(session -> sessionsById.put(session.id(), session));
    return CardModels.createMemoryCard(request, memory)
        .with("editing", request.form().hasField("edit"))
        .with("returnUrl", returnLink.toUrl())
        .with("returnTitle", returnLink.page().getTitle())
        .with("promoteUrl", subpageFields.with("id", memory.id()).toLink(Page.PROMOTE))
        .with(
            "forgetUrl",
            subpageFields
                .with("memory", MemorySelection.formatValue(List.of(memory)))
                .toLink(Page.FORGET))
        .with("kinds", CardModels.createSelectOptions(Kind.values(), EnumLabels.of(memory.kind())))
        .with(
            "scopes", CardModels.createSelectOptions(Scope.values(), EnumLabels.of(memory.scope())))
        .with("triggers", listTriggers(memory))
        .with("tagText", String.join(", ", memory.tags()))
        .with("pathText", String.join("\n", memory.paths()))
        .with("commandText", String.join("\n", memory.commands()))
        .with("keywordText", String.join("\n", memory.keywords()))
        .with("maxLength", Memory.MAX_LENGTH)
        .with("shared", memory.scope() == Scope.TEAM)
        .with("promoted", memory.hasMark(Mark.PROMOTED))
        .with("promotable", memory.status() == Status.ACTIVE && !memory.hasMark(Mark.PROMOTED))
        .with(
            "successor",
            memory
                .mark(Mark.SUPERSEDED_BY)
                .flatMap(request.project()::findItem)
                .map(successor -> CardModels.createMemoryCard(request, (Memory) successor)))
        .with("details", listDetails(memory))
        .with(
            "sources",
            memory.sources().stream()
                .limit(MAX_SOURCES)
                .map(source -> createSourceModel(request, source))
                .toList())
        .with(
            "history",
            memories.listHistory(memory.id()).stream()
                .filter(earlierVersion -> !earlierVersion.text().equals(memory.text()))
                .map(earlierVersion -> CardModels.createMemoryCard(request, earlierVersion))
                .toList())
        .with(
            "injections",
            injections.stream()
                .limit(MAX_INJECTIONS)
                .map(injection ->
                    createInjectionModel(
                        request,
                        injection,
                        Optional.ofNullable(sessionsById.get(injection.session()))))
                .toList());
  }

  private static List<Map.Entry<String, String>> listDetails(Memory memory) {
    Map<String, String> details = new LinkedHashMap<>();
    details.put("Id", memory.id());
    details.put(
        "Author",
        switch (memory.origin()) {
          case PERSON -> "You";
          case AGENT -> "Your agent";
          case TEAMMATE -> "A teammate";
          case IMPORT -> "An import";
        });
    memory.mark(Mark.EXTRACTOR).ifPresent(name -> details.put("Extractor", name));
    details.put("Status", CardModels.getLabel(memory.status()));
    details.put("Scope", CardModels.getLabel(memory.scope()));
    details.put("Created", Dates.formatDateTime(memory.time()));
    if (memory.confirmations() > 0) {
      details.put("Confirmed", formatCountAndLastTime(memory.confirmations(), memory.confirmed()));
    }
    details.put(
        "Used",
        memory
            .used()
            .map(lastTime -> formatCountAndLastTime(memory.uses(), lastTime))
            .orElse("Not yet"));
    details.put("Confidence", Math.round(memory.confidence() * 100) + "%");
    memory.until().ifPresent(until -> details.put("Expires", Dates.formatDateTime(until)));
    memory.mark(Mark.ARCHIVED_BECAUSE).ifPresent(reason -> details.put("Archived", reason));
    memory.mark(Mark.MISSING).ifPresent(missingNames -> details.put("Missing", missingNames));
    return List.copyOf(details.entrySet());
  }

  private static List<Map.Entry<String, String>> listTriggers(Memory memory) {
    String briefs = memory.alwaysApply() ? "always applies" : "";
    return Stream.of(
            Map.entry("Brief", memory.pinned() ? "pinned" : briefs),
            Map.entry("Keywords", String.join(", ", memory.keywords())),
            Map.entry("Paths", String.join("\n", memory.paths())),
            Map.entry("Commands", String.join("\n", memory.commands())),
            Map.entry("Error", memory.mark(Mark.SIGNATURE).orElse("")))
        .filter(trigger -> !trigger.getValue().isEmpty())
        .toList();
  }

  private static String formatCountAndLastTime(int count, Instant lastTime) {
    return Printer.formatCount(count, "time", "times") + ", last " + CardModels.formatAge(lastTime);
  }

  private static TemplateModel createSourceModel(PageRequest request, Source source) {
    Journal journal = request.project().journal();
    Optional<Entry> entry = journal.findEntry(source);
    String id = entry.map(Entry::id).orElse("");
    List<TemplateModel> turns =
        entry.map(_ -> journal.listAdjacentEntries(id, 2)).orElse(List.of()).stream()
            .map(turn ->
                CardModels.createTurnCard(
                        request,
                        turn,
                        turn.id().equals(id) ? findQuote(turn, source.quote()) : List.of())
                    .with("selected", turn.id().equals(id)))
            .toList();
    return new TemplateModel()
        .with("agent", source.agent())
        .with("quote", source.quote())
        .with(
            "sessionUrl",
            entry.map(_ -> CardModels.buildSessionLink(request, source.session(), id)))
        .with("turns", turns);
  }

  private static List<TextRange> findQuote(Entry entry, String quote) {
    int offset = quote.isEmpty() ? -1 : entry.text().indexOf(quote);
    return offset < 0 ? List.of() : List.of(new TextRange(offset, offset + quote.length()));
  }

  private static TemplateModel createInjectionModel(
      PageRequest request, Injection injection, Optional<Session> session) {
    String triggerLabel =
        switch (injection.trigger()) {
          case START -> "In a brief";
          case RESUME -> "On resuming";
          case PROMPT -> "For a prompt";
          case PATH -> "For a file";
          case COMMAND -> "For a command";
          case FAILURE -> "After a failure";
          case SUBAGENT -> "For a subagent";
          case REWIND -> "Rewound";
          case FETCH, OFF, ON -> "Fetched";
        };
    return CardModels.createTimestampModel(injection.time())
        .with("trigger", triggerLabel)
        .with("tokens", injection.tokens())
        .with(
            "conversation",
            Texts.truncate(
                session
                    .map(known -> known.agent() + ": " + known.handoff().getTitleOrTask())
                    .orElse("Conversation " + injection.session()),
                MAX_TASK_LENGTH))
        .with("href", CardModels.buildSessionLink(request, injection.session(), ""));
  }
}
