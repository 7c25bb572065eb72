import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { dispatch } from "../server/dispatch.mjs";
import { tools } from "../server/tools.mjs";

const manifest = JSON.parse(readFileSync("manifest.json", "utf8"));

describe("the manifest", () => {
  it("declares the tools that are served", () => assert.deepEqual(manifest.tools, ["add", "count_words"]));
  it("matches the server", () => assert.deepEqual(Object.keys(tools), ["add", "count_words"]));
  it("has its public reference page", () => assert.ok(existsSync("docs/tools.md")));
});

describe("dispatch", () => {
  it("is silent on a notification", () => assert.equal(dispatch({ method: "add", params: { a: 1, b: 2 } }), undefined));
  it("answers request 0", () => assert.equal(dispatch({ id: 0, method: "add", params: { a: 1, b: 2 } })?.result, 3));
});
