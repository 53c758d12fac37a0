package dev.carryover.cli.viewer;

import dev.carryover.Entry;
import dev.carryover.EnumLabels;
import dev.carryover.Handoff;
import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Origin;
import dev.carryover.Scope;
import dev.carryover.Session;
import dev.carryover.Status;
import dev.carryover.Turn;
import dev.carryover.cli.io.Printer;
import dev.carryover.io.Dates;
import dev.carryover.text.TextRange;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// Creates the template models of memories, turns and sessions, which all pages share.
final class CardModels {
  private static final int MAX_TURN_EXCERPT_LENGTH = 1_000;

  private CardModels() {}

  static TemplateModel createMemoryCard(PageRequest request, Memory memory) {
    List<TemplateModel> flags = new ArrayList<>();
    if (memory.status() != Status.ACTIVE) {
      flags.add(createFlagModel(getLabel(memory.status()), memory.status().isLive()));
    }
    if (memory.scope() != Scope.PROJECT) {
      flags.add(createFlagModel(getLabel(memory.scope()), false));
    }
    if (memory.origin() == Origin.TEAMMATE || memory.origin() == Origin.AGENT) {
      flags.add(
          createFlagModel(
              memory.origin() == Origin.AGENT ? "by the agent" : "by a teammate", false));
    }
    memory.mark(Mark.MISSING).ifPresent(_ -> flags.add(createFlagModel("stale", true)));
    memory.mark(Mark.BRANCH).ifPresent(branch -> flags.add(createFlagModel("on " + branch, false)));
    memory
        .mark(Mark.PROMOTED)
        .ifPresent(file -> flags.add(createFlagModel("moved to " + file, false)));
    return createTimestampModel(memory.time())
        .with("id", memory.id())
        .with("text", memory.text())
        .with("segments", TextModels.createSegments(memory.text(), List.of()))
        .with("selection", MemorySelection.formatValue(List.of(memory)))
        .with("otherProject", "")
        .with("kind", memory.kind())
        .with("href", request.buildMemoryLink(memory.id()))
        .with(
            "editUrl",
            request.getSubpageFields().with("id", memory.id()).with("edit", 1).toLink(Page.MEMORY))
        .with("pinned", memory.pinned())
        .with("live", memory.status().isLive())
        .with("candidate", memory.status() == Status.CANDIDATE)
        .with("flags", flags)
        .with("paths", memory.paths())
        .with("commands", memory.commands())
        .with("alwaysApply", memory.alwaysApply())
        .with(
            "tags",
            memory.tags().stream()
                .map(tag ->
                    new TemplateModel()
                        .with("tag", tag)
                        .with("href", request.buildLink(Page.MEMORIES, "tag", tag)))
                .toList());
  }

  private static TemplateModel createFlagModel(String label, boolean warning) {
    return new TemplateModel().with("label", label).with("warning", warning);
  }

  /// Returns the words for a status, a scope or a kind, which rows and menus share.
  static String getLabel(Enum<?> constant) {
    return switch (constant) {
      case Status status when status == Status.CANDIDATE -> "unconfirmed";
      case Scope scope -> EnumLabels.of(scope) + " scope";
      default -> EnumLabels.of(constant);
    };
  }

  /// Returns the model of `entry`, with `matches` highlighted. A long text also has an excerpt,
  /// which is shown until the user expands it.
  static TemplateModel createTurnCard(PageRequest request, Entry entry, List<TextRange> matches) {
    Turn turn = entry.turn();
    String speaker =
        switch (turn.act()) {
          case PROMPT, FEEDBACK, ANSWER, APPROVAL ->
              turn.speaker().isEmpty() ? "You" : turn.speaker();
          case REPLY, QUESTION, PLAN -> "Agent";
          case AUTOMATION -> "Automation";
          case REWIND -> "Rewind";
          case UNDONE -> "Undone";
          case FAILURE -> "Failed command";
          case COMMAND -> "Command";
          case EDIT -> "Edit";
          case TODOS -> "To-dos";
        };
    String text = entry.text();
    return createTimestampModel(turn.time())
        .with("id", entry.id())
        .with("role", turn.role())
        .with("speaker", speaker)
        .with("href", buildSessionLink(request, turn.session(), entry.id()))
        .with("selected", false)
        .with("otherProject", "")
        .with("indirect", false)
        .with("length", Printer.formatNumber(text.length()))
        .with("segments", TextModels.createSegments(text, matches))
        .with(
            "excerpt",
            text.length() > MAX_TURN_EXCERPT_LENGTH
                ? TextModels.createExcerpt(text, matches, MAX_TURN_EXCERPT_LENGTH)
                : List.of());
  }

  static TemplateModel createSessionCard(PageRequest request, Session session) {
    Handoff handoff = session.handoff();
    return createTimestampModel(session.last())
        .with("href", buildSessionLink(request, session.id(), ""))
        .with("agent", session.agent())
        .with("branch", session.branch())
        .with("promptCount", Printer.formatCount(session.prompts(), "prompt", "prompts"))
        .with(
            "task",
            handoff.getTitleOrTask().isEmpty() ? "A conversation" : handoff.getTitleOrTask())
        .with("latest", handoff.latest())
        .with("stopped", handoff.stopped())
        .with("todos", handoff.todos())
        .with("files", handoff.files());
  }

  /// Returns the link to a session, scrolled to `entryId` unless that is empty.
  static String buildSessionLink(PageRequest request, String sessionId, String entryId) {
    return request
        .getProjectFields()
        .with(
            "returnUrl",
            request.page() == Page.SESSION
                ? request.form().getString("returnUrl")
                : request.getCurrentUrl())
        .with("q", request.form().getString("q"))
        .with("session", sessionId)
        .with("turn", entryId)
        .toLink(Page.SESSION);
  }

  /// Returns a new model with `time` in absolute and in relative form.
  static TemplateModel createTimestampModel(Instant time) {
    return new TemplateModel()
        .with("time", Dates.formatDateTime(time))
        .with("age", formatAge(time));
  }

  static String formatAge(Instant time) {
    long days = ChronoUnit.DAYS.between(toLocalDate(time), toLocalDate(Instant.now()));
    if (days < 0 || days > 30) {
      return Dates.formatDate(time);
    }
    return days == 0 ? "today" : days == 1 ? "yesterday" : days + " days ago";
  }

  static LocalDate toLocalDate(Instant time) {
    return LocalDate.ofInstant(time, ZoneId.systemDefault());
  }

  /// Returns the options of a `<select>` element.
  static List<TemplateModel> createSelectOptions(Enum<?>[] constants, String selectedValue) {
    return Stream.of(constants)
        .map(constant ->
            new TemplateModel()
                .with("value", constant)
                .with("label", getLabel(constant))
                .with("selected", EnumLabels.of(constant).equals(selectedValue)))
        .toList();
  }
}
