package dev.carryover.tools;

import dev.carryover.AllProjects.Result;
import dev.carryover.Entry;
import dev.carryover.Item;
import dev.carryover.Memory;
import dev.carryover.Owner;
import dev.carryover.Project;
import dev.carryover.ProjectMemory;
import dev.carryover.Source;
import dev.carryover.text.MarkdownEscaper;
import dev.carryover.text.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/// Implements the tool that reads items in full, with their quotes or adjacent turns.
record GetHandler(ToolHost host, ToolCaller caller) {
  private static final int MAX_ID_COUNT = 20;
  private static final int MAX_TURN_LENGTH = 6_000;
  private static final int ADJACENT_TURN_COUNT = 2;
  private static final int MAX_ADJACENT_TURN_LENGTH = 600;
  private static final int MAX_QUOTE_COUNT = 5;
  private static final int MAX_QUOTE_LENGTH = 600;
  private static final int MAX_ID_LENGTH = 40;

  String handleGet(ToolArguments arguments) {
    List<String> ids = arguments.requireIds("ids").stream().distinct().toList();
    if (ids.size() > MAX_ID_COUNT) {
      throw new IllegalArgumentException("Ask for at most " + MAX_ID_COUNT + " ids at a time.");
    }
    List<Item> ownItems = caller.project().fetchAndRecordUse(caller.session(), ids);
    List<Result<Item>> items = new ArrayList<>();
    StringBuilder errors = new StringBuilder();
    for (String id : ids) {
      ownItems.stream()
          .filter(item -> item.id().equals(id))
          .findFirst()
          .map(item -> new Result<>(Optional.empty(), item))
          .or(() -> caller.allProjectsOwner().flatMap(owner -> findInAllProjects(owner, id)))
          .ifPresentOrElse(
              items::add,
              () ->
                  errors
                      .append("There is no '")
                      .append(MarkdownEscaper.escapeInline(Texts.truncate(id, MAX_ID_LENGTH)))
                      .append("' in this project.\n"));
    }
    return ResultFormatter.formatResult(host, items, item -> formatDetails(item) + "\n") + errors;
  }

  private static Optional<Result<Item>> findInAllProjects(Owner owner, String id) {
    return owner.getAllProjects().listProjects().stream()
        .flatMap(project ->
            owner.project(project.id()).findItem(id).map(item -> Result.of(project, item)).stream())
        .findFirst();
  }

  private String formatDetails(Result<Item> item) {
    return switch (item.value()) {
      case Memory memory ->
          ResultFormatter.formatLine(memory, item.project(), memory.text()) + formatQuotes(memory);
      case Entry entry -> formatWithAdjacentTurns(item.project(), entry);
    };
  }

  private static String formatQuotes(Memory memory) {
    return memory.sources().stream()
        .map(Source::quote)
        .filter(quote -> !quote.isBlank() && !quote.equals(memory.text()))
        .distinct()
        .limit(MAX_QUOTE_COUNT)
        .map(quote -> Texts.truncate(quote, MAX_QUOTE_LENGTH))
        .map(quote -> MarkdownEscaper.formatListItem("quoted:", quote, "").indent(2))
        .collect(Collectors.joining());
  }

  private String formatWithAdjacentTurns(Optional<Project> otherProject, Entry requested) {
    ProjectMemory project =
        otherProject
            .map(other -> caller.allProjectsOwner().orElseThrow().project(other.id()))
            .orElse(caller.project());
    StringBuilder lines = new StringBuilder();
    for (Entry entry : project.journal().listAdjacentEntries(requested.id(), ADJACENT_TURN_COUNT)) {
      int maxLength =
          entry.id().equals(requested.id()) ? MAX_TURN_LENGTH : MAX_ADJACENT_TURN_LENGTH;
      lines.append(
          ResultFormatter.formatLine(entry, otherProject, Texts.truncate(entry.text(), maxLength)));
    }
    return lines.toString();
  }
}
