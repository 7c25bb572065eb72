import { createInterface } from "node:readline";
import { dispatch } from "./dispatch.mjs";

for await (const line of createInterface({ input: process.stdin })) {
  const reply = dispatch(JSON.parse(line));
  if (reply) console.log(JSON.stringify(reply));
}
