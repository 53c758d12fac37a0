package dev.carryover;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// One step of a session, as passed to [ProjectMemory#capture]. Instances are immutable.
public final class Turn {
  /// The type of a turn.
  public enum Act {
    /// The user sent a message.
    PROMPT(Role.USER),
    /// The user rejected a tool call and entered a reason.
    FEEDBACK(Role.USER),
    /// The user typed an answer to the preceding [#QUESTION].
    ANSWER(Role.USER),
    /// The user selected an option of the preceding [#QUESTION], or accepted the preceding [#PLAN].
    /// The choice is the user's, but the wording is the agent's.
    APPROVAL(Role.USER),
    /// The agent replied.
    REPLY(Role.ASSISTANT),
    /// The agent asked the user a question through a tool.
    QUESTION(Role.ASSISTANT),
    /// The agent proposed a plan.
    PLAN(Role.ASSISTANT),
    /// A program sent a message, such as the prompt of a headless run.
    AUTOMATION(Role.AUTOMATION),
    /// The user rewound the session. The text is the id of the first turn that is undone; that turn
    /// and the session's later turns become [#UNDONE]. The rewind itself is not stored.
    REWIND(Role.AUTOMATION),
    /// A turn that a [#REWIND] has undone.
    UNDONE(Role.AUTOMATION),
    /// A command failed.
    FAILURE(Role.TOOL),
    /// A command succeeded. The handoff lists it, and the journal stores it only shortly after a
    /// failure, as a possible fix.
    COMMAND(Role.TOOL),
    /// A file was changed. It is stored like a command, and the handoff lists the file.
    EDIT(Role.TOOL),
    /// The agent's list of open to-dos changed. It is stored only in the handoff.
    TODOS(Role.TOOL);

    private final Role role;

    Act(Role role) {
      this.role = role;
    }
  }

  /// The scope within which a turn's id is unique.
  public enum IdScope {
    /// Within its session.
    SESSION,
    /// Across the agent's sessions: a fork that copies the turn does not add it again.
    AGENT,
    /// A reply whose id is not known yet. The same reply, captured later, replaces it.
    PROVISIONAL
  }

  /// The text that precedes the plan's title in the [Act#APPROVAL] of a plan. The title can become
  /// the session's task.
  public static final String PLAN_APPROVAL_PREFIX = "Approved the plan: ";

  private final String agent;
  private final String session;
  private final String id;
  private final IdScope idScope;
  private final Instant time;
  private final Act act;
  private final String text;
  private final String detail;
  private final String speaker;
  private final String branch;
  private final boolean timeProvisional;

  private Turn(Builder builder) {
    agent = requireNonNull(builder.agent, "agent");
    session = requireNonNull(builder.session, "session");
    id = requireNonNull(builder.id, "id");
    idScope = requireNonNull(builder.idScope, "idScope");
    time = requireNonNull(builder.time, "time");
    act = requireNonNull(builder.act, "act");
    text = requireNonNull(builder.text, "text");
    detail = requireNonNull(builder.detail, "detail");
    speaker = requireNonNull(builder.speaker, "speaker");
    branch = requireNonNull(builder.branch, "branch");
    timeProvisional = builder.timeProvisional;
    if (session.isBlank() || id.isBlank()) {
      throw new IllegalArgumentException(
          "The session and id of a turn must not be blank, but were '"
              + session
              + "' and '"
              + id
              + "'.");
    }
  }

  /// Returns a builder of a turn of the agent `chat`.
  public static Builder builder(String session, String id, Instant time, Act act, String text) {
    return new Builder(session, id, time, act, text);
  }

  /// Returns a builder that is initialized with this instance's values.
  public Builder toBuilder() {
    Builder builder = new Builder(session, id, time, act, text);
    builder.agent = agent;
    builder.idScope = idScope;
    builder.detail = detail;
    builder.speaker = speaker;
    builder.branch = branch;
    builder.timeProvisional = timeProvisional;
    return builder;
  }

  /// Returns the client in which the turn occurred, such as `claude-code`.
  public String agent() {
    return agent;
  }

  /// Returns the id of the session.
  public String session() {
    return session;
  }

  /// Returns the id of the turn in its source; capturing the same id again has no effect.
  public String id() {
    return id;
  }

  /// Returns the scope within which [#id()] is unique.
  public IdScope idScope() {
    return idScope;
  }

  /// Returns when the turn occurred; turns are stored in the order in which they are passed,
  /// regardless of this value.
  public Instant time() {
    return time;
  }

  /// Returns the type of the turn.
  public Act act() {
    return act;
  }

  /// Returns the message, the command, the edited file's path, or the open to-dos, one per line.
  public String text() {
    return text;
  }

  /// Returns a failed command's output, the text that an edit wrote, or for a user's turn the
  /// working directory, which is stored relative to the project's root; otherwise empty.
  public String detail() {
    return detail;
  }

  /// Returns the speaker's name in a session with several users; otherwise empty.
  public String speaker() {
    return speaker;
  }

  /// Returns the git branch that was checked out; empty if unknown.
  public String branch() {
    return branch;
  }

  /// Returns a turn with defaults for all other values.
  public static Turn of(String session, String id, Instant time, Act act, String text) {
    return builder(session, id, time, act, text).build();
  }

  /// Returns a user's message with a new id. The engine's clock sets its time when it is captured.
  public static Turn user(String session, String text) {
    return createUntimedTurn(session, Act.PROMPT, text);
  }

  /// Returns an agent's reply with a new id. The engine's clock sets its time when it is captured.
  public static Turn assistant(String session, String text) {
    return createUntimedTurn(session, Act.REPLY, text);
  }

  /// Returns a successful `command` with a new id. The engine's clock sets its time when it is
  /// captured.
  public static Turn command(String session, String command) {
    return createUntimedTurn(session, Act.COMMAND, command);
  }

  /// Returns a `command` that failed with `output`, with a new id. The engine's clock sets its time
  /// when it is captured.
  public static Turn failure(String session, String command, String output) {
    return createUntimedTurn(session, Act.FAILURE, command).withText(command, output);
  }

  /// Returns a change of the file at `path`, with a new id. The engine's clock sets its time when
  /// it is captured.
  public static Turn edit(String session, String path) {
    return createUntimedTurn(session, Act.EDIT, path);
  }

  /// Like [#edit(String, String)], for a change that wrote `writtenText`.
  public static Turn edit(String session, String path, String writtenText) {
    return edit(session, path).withText(path, writtenText);
  }

  private static Turn createUntimedTurn(String session, Act act, String text) {
    Builder builder = builder(session, UUID.randomUUID().toString(), Instant.now(), act, text);
    builder.timeProvisional = true;
    return builder.build();
  }

  /// Returns the type of the turn's author.
  public Role role() {
    return act.role;
  }

  /// Returns a copy at `time` if this turn was created without an explicit time, and otherwise this
  /// turn.
  public Turn withDefaultTime(Instant time) {
    return timeProvisional ? toBuilder().time(time).build() : this;
  }

  /// Returns a copy with `agent` and `idScope`.
  public Turn withAgent(String agent, IdScope idScope) {
    return toBuilder().agent(agent).idScope(idScope).build();
  }

  /// Returns a copy with `text` and `detail`.
  public Turn withText(String text, String detail) {
    return toBuilder().text(text).detail(detail).build();
  }

  /// Returns a copy with `speaker`.
  public Turn withSpeaker(String speaker) {
    return toBuilder().speaker(speaker).build();
  }

  /// Returns a copy with `branch`.
  public Turn withBranch(String branch) {
    return toBuilder().branch(branch).build();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Turn turn && listValues().equals(turn.listValues());
  }

  @Override
  public int hashCode() {
    return listValues().hashCode();
  }

  @Override
  public String toString() {
    return "Turn" + listValues();
  }

  private List<Object> listValues() {
    return List.of(agent, session, id, idScope, time, act, text, detail, speaker, branch);
  }

  /// Builds a [Turn]. Each method sets the value of the accessor with the same name.
  public static final class Builder {
    private String agent = "chat";
    private String session;
    private String id;
    private IdScope idScope = IdScope.SESSION;
    private Instant time;
    private Act act;
    private String text;
    private String detail = "";
    private String speaker = "";
    private String branch = "";
    private boolean timeProvisional;

    private Builder(String session, String id, Instant time, Act act, String text) {
      this.session = session;
      this.id = id;
      this.time = time;
      this.act = act;
      this.text = text;
    }

    public Builder agent(String agent) {
      this.agent = agent;
      return this;
    }

    public Builder session(String session) {
      this.session = session;
      return this;
    }

    public Builder id(String id) {
      this.id = id;
      return this;
    }

    public Builder idScope(IdScope idScope) {
      this.idScope = idScope;
      return this;
    }

    public Builder act(Act act) {
      this.act = act;
      return this;
    }

    public Builder text(String text) {
      this.text = text;
      return this;
    }

    public Builder detail(String detail) {
      this.detail = detail;
      return this;
    }

    public Builder speaker(String speaker) {
      this.speaker = speaker;
      return this;
    }

    public Builder branch(String branch) {
      this.branch = branch;
      return this;
    }

    public Builder time(Instant time) {
      this.time = time;
      timeProvisional = false;
      return this;
    }

    /// Validates the values and returns the [Turn].
    public Turn build() {
      return new Turn(this);
    }
  }
}
