package dev.carryover.cli.hook;

import dev.carryover.ContextRequest;
import dev.carryover.ProjectMemory;
import dev.carryover.cli.agent.Agent;
import dev.carryover.cli.agent.HookEvent.EventType;
import dev.carryover.cli.agent.InstructionCollector;
import dev.carryover.cli.home.CarryoverHome;
import java.nio.file.Path;

/// Creates the [ContextRequest] of a hook, with the instruction text that the agent loads
/// automatically. That text is read again after `TTL_NANOS`, but never for a tool call.
public final class ContextRequestFactory {
  /// How the brief names the agent's search tool.
  public static final String RECALL_TOOL = "the carryover recall tool";

  private static final long TTL_NANOS = 5_000_000_000L;

  private final CarryoverHome home;
  private String cachedKey = "";
  private String cachedInstructions = "";
  private long loadedAtNanos;

  /// Creates a factory that finds the agents' files through `home`.
  public ContextRequestFactory(CarryoverHome home) {
    this.home = home;
  }

  /// Returns the request of a new session of `agent` in `cwd`, for which nothing is recorded.
  public ContextRequest createPreview(Agent agent, Path cwd, ProjectMemory project) {
    return new ContextRequest("", readInstructions(agent, cwd, project))
        .withRecallTool(RECALL_TOOL);
  }

  synchronized ContextRequest createRequest(HookRequest request, ProjectMemory project) {
    String key = request.agent().getName() + request.cwd();
    if (!key.equals(cachedKey)
        || (request.event().type() != EventType.TOOL_CALL
            && System.nanoTime() - loadedAtNanos > TTL_NANOS)) {
      cachedInstructions = readInstructions(request.agent(), request.cwd(), project);
      cachedKey = key;
      loadedAtNanos = System.nanoTime();
    }
    return new ContextRequest(request.getSession(), cachedInstructions)
        .withRecallTool(RECALL_TOOL)
        .withSubagent(request.payload().getString("agent_id"));
  }

  private String readInstructions(Agent agent, Path cwd, ProjectMemory project) {
    InstructionCollector collector = new InstructionCollector();
    agent.collectInstructions(home, cwd, project.getProject().root().orElse(cwd), collector);
    return collector.getText();
  }
}
