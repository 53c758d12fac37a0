package dev.carryover.transcripts.internal;

import dev.carryover.MemoryException;
import dev.carryover.Role;
import dev.carryover.Turn;
import dev.carryover.Turn.Act;
import dev.carryover.Turn.IdScope;
import dev.carryover.io.Dates;
import dev.carryover.text.Texts;
import dev.carryover.transcripts.format.InvalidRecordException;
import dev.carryover.transcripts.format.SessionHeader;
import dev.carryover.transcripts.format.TranscriptSink;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiConsumer;

/// Builds turns from the current session, timestamp and speaker, and passes them to a consumer. A
/// turn with blank text is skipped.
public final class TurnEmitter {
  private static final Set<String> CLOSED_STATUSES = Set.of("completed", "cancelled", "deleted");

  private final String agentName;
  private final BiConsumer<Turn, String> turnConsumer;
  private boolean headlessTrusted;
  private boolean headless;
  private IdScope idScope = IdScope.SESSION;
  private String session = "";
  private String cwd = "";
  private String branch = "";
  private String remoteUrl = "";
  private String timestamp = "";
  private String speaker = "";
  private Optional<SessionHeader.Fork> fork = Optional.empty();

  /// Creates an emitter that passes each turn and its working directory to `turnConsumer`.
  public TurnEmitter(String agentName, BiConsumer<Turn, String> turnConsumer) {
    this.agentName = agentName;
    this.turnConsumer = turnConsumer;
  }

  /// Returns an emitter that passes the turns of `agentName` to `sink`.
  public static TurnEmitter of(String agentName, TranscriptSink sink) {
    return new TurnEmitter(agentName, sink::addTurn).setHeadlessTrusted(sink.isHeadlessTrusted());
  }

  /// Sets whether the prompts of a headless run count as the user's. The default is false.
  public TurnEmitter setHeadlessTrusted(boolean headlessTrusted) {
    this.headlessTrusted = headlessTrusted;
    return this;
  }

  /// Sets whether a script, and not a user, drives the client during the following turns.
  public TurnEmitter setHeadless(boolean headless) {
    this.headless = headless;
    return this;
  }

  /// Sets the session of the following turns. `cwd` and `branch` may be empty.
  public TurnEmitter setSession(String session, String cwd, String branch) {
    this.session = session;
    this.cwd = cwd;
    this.branch = branch;
    return this;
  }

  /// Sets the URL of the git remote of the session's repository, which may be empty.
  public TurnEmitter setRemoteUrl(String remoteUrl) {
    this.remoteUrl = remoteUrl;
    return this;
  }

  /// Records that the session is a fork of `parentSession`, made at the current timestamp.
  public void setParentSession(String parentSession) {
    fork = Optional.of(new SessionHeader.Fork(parentSession, parseTimestamp()));
  }

  /// Returns the current directory as a header, once a record has named a valid one.
  Optional<SessionHeader> getHeader() {
    return cwd.isEmpty() || cwd.indexOf('\0') >= 0
        ? Optional.empty()
        : Optional.of(new SessionHeader(cwd, fork, headless, remoteUrl));
  }

  /// Sets the unparsed `timestamp` of the following turns.
  public TurnEmitter setTimestamp(String timestamp) {
    this.timestamp = timestamp;
    return this;
  }

  /// Sets the scope in which the ids of the following turns are unique. The default is the session.
  public TurnEmitter setIdScope(IdScope idScope) {
    this.idScope = idScope;
    return this;
  }

  /// Sets the speaker of the following turns, for sessions with several users.
  public TurnEmitter setSpeaker(String speaker) {
    this.speaker = speaker;
    return this;
  }

  /// Emits a message. In a headless run, a message in the user's role becomes automation.
  public void emitMessage(String id, Act act, String text) {
    emitTurn(id, act, text, "");
  }

  /// Emits a rewind that undoes the turn `firstUndoneId` and all turns since.
  public void emitRewind(String firstUndoneId) {
    emitTurn("rewind-" + firstUndoneId, Act.REWIND, firstUndoneId, "");
  }

  /// Emits a finished command. `output` is retained only if `failed` is true.
  public void emitCommand(String id, String command, boolean failed, String output) {
    emitTurn(id, failed ? Act.FAILURE : Act.COMMAND, command, failed ? output : "");
  }

  /// Emits an edit that wrote `writtenText` to the file at `path`.
  public void emitEdit(String id, String path, String writtenText) {
    emitTurn(id, Act.EDIT, path, writtenText);
  }

  /// Emits the open items of `todos`, each of which has a `status` and a `textField`.
  public void emitTodos(String id, List<JsonObject> todos, String textField) {
    List<String> openTodos = new ArrayList<>();
    for (JsonObject todo : todos) {
      if (!isTodoClosed(todo)) {
        openTodos.add(todo.getString(textField));
      }
    }
    emitOpenTodos(id, openTodos);
  }

  /// Emits the list of open to-dos, which may be empty.
  public void emitOpenTodos(String id, Collection<String> openTodos) {
    StringJoiner lines = new StringJoiner("\n");
    for (String todo : openTodos) {
      lines.add(Texts.collapseWhitespace(todo));
    }
    emitTurn(id, Act.TODOS, lines.toString(), "");
  }

  /// Returns true if `todo` is completed, cancelled or deleted.
  public static boolean isTodoClosed(JsonObject todo) {
    return CLOSED_STATUSES.contains(todo.getString("status"));
  }

  private void emitTurn(String id, Act act, String text, String detail) {
    if (text.isBlank() && act != Act.TODOS) {
      return;
    }
    if (session.isBlank() || id.isBlank()) {
      throw new InvalidRecordException("the record has no " + (id.isBlank() ? "id" : "session"));
    }
    Turn turn =
        Turn.builder(session, id, parseTimestamp(), act, text)
            .agent(agentName)
            .idScope(idScope)
            .detail(detail)
            .speaker(speaker)
            .branch(branch)
            .build();
    boolean isScripted = headless && !headlessTrusted && turn.role() == Role.USER;
    turnConsumer.accept(isScripted ? turn.toBuilder().act(Act.AUTOMATION).build() : turn, cwd);
  }

  private Instant parseTimestamp() {
    try {
      return timestamp.endsWith("Z") && timestamp.indexOf('T') == 10 && timestamp.length() >= 20
          ? Instant.parse(timestamp)
          : Dates.parseRangeStart(timestamp, Clock.system(ZoneId.systemDefault()));
    } catch (DateTimeException | MemoryException _) {
      throw new InvalidRecordException(
          (timestamp.isEmpty() ? "the record has no time" : "the time is not an unambiguous date")
              + "; write one such as 2026-03-01T14:05:00Z");
    }
  }
}
