package dev.carryover.cli.team;

import dev.carryover.EnumLabels;
import dev.carryover.MemoryException;
import dev.carryover.cli.command.BaseCommand;
import dev.carryover.cli.command.JsonOption;
import dev.carryover.cli.command.YesOption;
import dev.carryover.cli.io.Printer;
import dev.carryover.cli.io.TextStyle;
import dev.carryover.cli.team.TeamReport.ChangeState;
import dev.carryover.team.TeamChange;
import dev.carryover.team.TeamChangeSet;
import dev.carryover.team.TeamExchange;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// `carryover team`.
@CommandLine.Command(description = "Show, accept and send changes to the team's memories.")
public final class TeamCommand extends BaseCommand {
  private enum Action {
    STATUS,
    ACCEPT,
    IGNORE,
    SYNC,
    DISTRUST
  }

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "ACTION",
      description = {
        "status: list the differences (default).",
        "accept: apply the pending remote changes.",
        "ignore: keep the local version until the remote one changes again.",
        "sync: send the local changes.",
        "distrust: undo --trust."
      })
  private String actionName = "status";

  @Parameters(
      index = "1..*",
      paramLabel = "ID",
      description = "Limit the action to these memories. Required to resolve a conflict.")
  private List<String> ids = List.of();

  @Option(names = "--trust", description = "With accept: accept future changes automatically.")
  private boolean trust;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description =
          "Set this project's name in the team's store (default: derived from its git remote).")
  private @Nullable String remoteProjectName;

  @Mixin private final JsonOption json = new JsonOption();
  @Mixin private final YesOption yes = new YesOption();

  private final List<String> errors = new ArrayList<>();
  private final Set<String> changedIds = new HashSet<>();

  /// Creates the command.
  public TeamCommand() {}

  @Override
  protected void run() {
    Action action = EnumLabels.parse(Action.class, actionName);
    if (trust && action != Action.ACCEPT) {
      throw new MemoryException(
          "--trust requires the action accept, but the action is "
              + actionName
              + ". Run: carryover team accept --trust");
    }
    TeamExchange exchange =
        TeamExchangeFactory.createExchange(getHome(), getEngine(), getProjectMemory());
    TeamReport report = new TeamReport(getStdout(), json.isEnabled());
    if (remoteProjectName != null) {
      exchange.setRemoteProjectName(remoteProjectName);
    }
    if (action == Action.DISTRUST) {
      exchange.setTrusted(false);
    }
    exchange.compareRemotes(ids, changeSet -> runAction(action, changeSet, report));
    if (trust) {
      exchange.setTrusted(true);
    }
    ids.stream()
        .filter(id -> !changedIds.contains(id))
        .forEach(id -> errors.add("Memory " + id + " has no changes. See `carryover team`."));
    report.printSummary(exchange.countSharedMemories(), exchange.isTrusted(), errors);
    for (String error : errors) {
      getStderr().printLine(TextStyle.RED.applyTo("carryover: "), error);
      markFailed();
    }
  }

  private void runAction(Action action, TeamChangeSet changeSet, TeamReport report) {
    changeSet.getPendingChanges().forEach(change -> changedIds.add(change.id()));
    String remoteLabel = changeSet.getRemoteLabel();
    switch (action) {
      case ACCEPT -> report.addChanges(ChangeState.ACCEPTED, remoteLabel, acceptChanges(changeSet));
      case IGNORE -> report.addChanges(ChangeState.IGNORED, remoteLabel, changeSet.ignoreChanges());
      case SYNC -> {
        report.addChanges(
            ChangeState.SENT, remoteLabel, changeSet.sendChanges(confirmRemovals(changeSet)));
        report.addChanges(ChangeState.ACCEPTED, remoteLabel, changeSet.acceptTrustedChanges());
      }
      case STATUS, DISTRUST -> {}
    }
    List<TeamChange> pendingChanges = changeSet.getPendingChanges();
    report.addChanges(
        ChangeState.WAITING,
        remoteLabel,
        pendingChanges.stream().filter(TeamChange::isRemoteChange).toList());
    report.addChanges(
        ChangeState.UNSENT,
        remoteLabel,
        pendingChanges.stream().filter(change -> !change.isRemoteChange()).toList());
    errors.addAll(changeSet.getErrors());
  }

  private List<TeamChange> acceptChanges(TeamChangeSet changeSet) {
    List<TeamChange> changes = changeSet.getIncomingChanges();
    if (getTerminal().interactive() && !yes.isSpecified() && !changes.isEmpty()) {
      changes.forEach(change -> TeamReport.printChange(getStderr(), change));
      yes.requireConfirmation(
          getTerminal(), "Accept " + describeChangeCount(changes) + " into your agent's memory?");
    }
    return changeSet.acceptChanges(message -> getStderr().printLine(message));
  }

  /// Returns true if `changeSet` removes memories from the remote, and the user agrees.
  private boolean confirmRemovals(TeamChangeSet changeSet) {
    List<TeamChange> removals =
        changeSet.getOutgoingChanges().stream().filter(change -> change.local().isEmpty()).toList();
    if (getTerminal().interactive() && !yes.isSpecified()) {
      removals.forEach(change -> TeamReport.printChange(getStderr(), change));
    }
    return !removals.isEmpty()
        && yes.requestConfirmation(
            getTerminal(),
            "Remove "
                + Printer.formatCount(removals.size(), "memory", "memories")
                + " for the whole team?");
  }

  private static String describeChangeCount(List<TeamChange> changes) {
    return changes.size() == 1 ? "this change" : "these " + changes.size() + " changes";
  }
}
