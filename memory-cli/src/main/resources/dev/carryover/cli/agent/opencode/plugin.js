// Carryover's plugin for OpenCode. `carryover init` writes it and `carryover uninstall` removes it.
// It converts OpenCode's events to payloads for: carryover {{command}}
import { spawn } from "node:child_process";

const HOOK = [];
const TIMEOUT_MS = 10_000;
const HOOKED_TOOLS = new Set(["bash", "read", "edit", "multiedit", "write", "apply_patch"]);

/** The events that the MCP server handles. Without a server, a tool call starts no JVM. */
const RELAY_OPTIONS = { UserPromptSubmit: ["--relay"], SubagentStart: ["--relay"], PostToolUse: ["--relay-only"] };

/** Runs the hook command, and resolves to its response, or to an empty object on any failure. */
const runHookCommand = (payload) =>
  new Promise((resolve) => {
    let output = "";
    const args = [...HOOK.slice(1), ...(RELAY_OPTIONS[payload.hook_event_name] ?? [])];
    const child = spawn(HOOK[0], args, { stdio: ["pipe", "pipe", "ignore"], timeout: TIMEOUT_MS });
    child.on("error", () => resolve("")).on("close", () => resolve(output));
    child.stdout.setEncoding("utf8").on("data", (chunk) => (output += chunk));
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  })
    .then(JSON.parse)
    .catch(() => ({}));

/** Removes what Carryover does not store: attached files, diffs and the output of most tools. */
const trimMessage = ({ info: { id, role, time, summary }, parts }) => ({
  info: { id, role, time, summary: summary === true },
  parts: parts
    .filter(({ type }) => type === "text" || type === "tool")
    .map((part) => {
      if (!part.state) return part;
      const { status, input, error, output, metadata } = part.state;
      const exit = metadata?.exit;
      return { ...part, state: { status, input, error, output: exit ? output : "", metadata: { exit } } };
    }),
});

export const Carryover = async ({ client, directory }) => {
  const sessions = new Map();
  const pendingTasks = new Set();

  const sendEvent = async (hook_event_name, session_id, fields) => {
    const response = await runHookCommand({ hook_event_name, session_id, cwd: directory, ...fields });
    if (response.systemMessage) {
      client.tui.showToast({ body: { message: response.systemMessage, variant: "info" } }).catch(() => {});
    }
    return response.hookSpecificOutput?.additionalContext ?? "";
  };

  /** Returns the state of session `id`: its parent, its brief, and which messages were sent and removed. */
  const getSession = (id) => {
    if (!sessions.has(id)) {
      const parent = client.session.get({ path: { id } }).then(({ data }) => data.parentID);
      // If the lookup fails, assume a subagent, whose prompts are not user-authored.
      sessions.set(id, { parent: parent.catch(() => id), sentCount: 0, removedIds: [] });
    }
    return sessions.get(id);
  };

  /** Returns the fields of session `id` that show a headless run or a pending /undo. */
  const readSessionInfo = (id) =>
    client.session.get({ path: { id } }).then(({ data: { permission, revert } }) => ({
      permission,
      revert: { messageID: revert?.messageID },
    }));

  const getBrief = (id) =>
    (getSession(id).brief ??= getSession(id).parent.then((parent) =>
      parent ? sendEvent("SubagentStart", parent, { agent_id: id }) : sendEvent("SessionStart", id, { source: "startup" }),
    ));

  const captureSession = async (event, id) => {
    const state = getSession(id);
    if (await state.parent) return;
    const { data } = await client.session.messages({ path: { id } });
    const removedIds = state.removedIds.splice(0);
    const session = await readSessionInfo(id);
    // The last message that was sent may have changed since.
    const startIndex = removedIds.length === 0 && state.sentCount <= data.length ? Math.max(0, state.sentCount - 1) : 0;
    // Capture skips the messages of a pending /undo, which /redo can restore.
    state.sentCount = session.revert.messageID ? 0 : data.length;
    await sendEvent(event, id, { session, removed_messages: removedIds, messages: data.slice(startIndex).map(trimMessage) });
  };

  const trackTask = (task) => {
    const settled = task.catch(() => {}).finally(() => pendingTasks.delete(settled));
    pendingTasks.add(settled);
  };

  return {
    config: async (config) => {
      config.mcp = { carryover: { type: "local", command: [HOOK[0], "mcp"] }, ...config.mcp };
    },
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      const text = sessionID && (await getBrief(sessionID));
      // Some back ends reject a request with a second system message, so extend the last one.
      if (text) output.system.push([...output.system.splice(-1), text].join("\n\n"));
    },
    "command.execute.before": async (input, { parts }) => {
      // The parts contain the command's template; only its arguments are user-authored.
      for (const part of parts.filter(({ type }) => type === "text")) {
        part.metadata = { ...part.metadata, carryover: { command: input.command, arguments: input.arguments } };
      }
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      await getBrief(sessionID);
      const userParts = parts.filter((part) => part.type === "text" && !part.synthetic);
      if (userParts.length === 0 || (await getSession(sessionID).parent)) return;
      const prompt = userParts[0].metadata?.carryover?.arguments ?? userParts.map((part) => part.text).join("\n");
      const session = await readSessionInfo(sessionID).catch(() => ({}));
      const text = await sendEvent("UserPromptSubmit", sessionID, { session, prompt });
      if (text) {
        parts.push({ id: parts.at(-1).id + "c", sessionID, messageID: message.id, type: "text", synthetic: true, text });
      }
    },
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (!HOOKED_TOOLS.has(tool)) return;
      const parent = await getSession(sessionID).parent;
      const { command, filePath, patchText } = args;
      const text = await sendEvent("PostToolUse", parent ?? sessionID, {
        agent_id: parent && sessionID,
        tool_name: tool,
        tool_input: { command, filePath, patchText },
        error: result.metadata?.exit ? result.output : "",
      });
      // The element prevents the context from being captured as the tool's output.
      if (text) result.output += `\n\n<hook_context>${text}</hook_context>`;
    },
    event: async ({ event: { type, properties } }) => {
      const id = properties?.sessionID;
      if (type === "session.idle") trackTask(captureSession("Stop", id));
      else if (type === "message.removed") getSession(id).removedIds.push(properties.messageID);
      else if (type === "session.compacted") getSession(id).brief = undefined;
      else if (type === "permission.asked") trackTask(sendEvent("PermissionRequest", id));
    },
    dispose: async () => {
      await Promise.all(pendingTasks);
      await Promise.allSettled([...sessions.keys()].map((id) => captureSession("SessionEnd", id)));
    },
  };
};
