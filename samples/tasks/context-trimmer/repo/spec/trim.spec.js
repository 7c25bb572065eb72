"use strict";
const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { test } = require("node:test");
const { clip, newest } = require("../lib/trim.js");

const table = (path) => readFileSync(path, "utf8").trim().split("\n").map((line) => line.split("\t"));

test("the newest messages are kept", () => assert.deepEqual(newest(["aaa", "bb", "c"], 3), ["bb", "c"]));

test("a character is never cut in half", () => assert.equal(clip("ok\u{1F44D}!", 3), "ok\u{1F44D}"));

test("each model fits the columns", () => {
  for (const row of table("data/models.tsv")) {
    table("data/models.columns").forEach(([name, pattern], n) => assert.match(row[n], new RegExp(pattern), name));
  }
});
