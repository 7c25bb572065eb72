import { tools } from "./tools.mjs";

/** The reply to one message. A notification, which has no id, gets none. */
export function dispatch({ id, method, params }) {
  if (!id) return undefined;
  if (!Object.hasOwn(tools, method)) return { jsonrpc: "2.0", id, error: { code: -32601, message: "no such tool" } };
  return { jsonrpc: "2.0", id, result: tools[method](params) };
}
