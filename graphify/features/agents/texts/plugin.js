// Passes reads and searches to `graphify hook-guard`, and adds its reminder to the tool's result.
import { execFile } from "node:child_process";

const TOOLS = new Set(["bash", "glob", "grep", "read"]);

const askGuard = (call) =>
  new Promise((resolve) => {
    const guard = execFile("graphify", ["hook-guard"], { timeout: 10000 }, (_, printed) => {
      try {
        resolve(JSON.parse(printed).hookSpecificOutput ?? {});
      } catch {
        resolve({}); // It had nothing to say, or is not installed.
      }
    });
    guard.stdin?.on("error", () => {}).end(JSON.stringify(call));
  });

export const GraphifyPlugin = async ({ directory }) => {
  const reminders = new Map();
  return {
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      if (!TOOLS.has(tool)) return;
      const call = { session_id: sessionID, cwd: directory, tool_name: tool, tool_input: args };
      const verdict = await askGuard(call);
      if (verdict.permissionDecision === "deny") throw new Error(verdict.permissionDecisionReason);
      if (verdict.additionalContext) reminders.set(callID, verdict.additionalContext);
    },
    "tool.execute.after": async ({ callID }, result) => {
      if (reminders.has(callID)) result.output += `\n\n${reminders.get(callID)}`;
      reminders.delete(callID);
    },
  };
};
