import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { parse } from "../src/parse.js";

const read = (path) => JSON.parse(readFileSync(path, "utf8"));

test("plain text is no command", () => assert.equal(parse("hello"), null));

test("quotes hold an argument together", () => {
  assert.deepEqual(parse('/remind  me "at noon"'), { name: "remind", args: ["me", "at noon"] });
});

test("every audience is one that the schema knows", () => {
  const known = read("commands.schema.json").items.properties.audience.enum;
  for (const command of read("commands.json")) assert.ok(known.includes(command.audience), command.name);
});
