import assert from "node:assert/strict";
import test from "node:test";
import { messages, waiting } from "../packages/greeter/index.js";

for (const language of ["de", "fr"]) {
  test(`${language} has the same messages as en`, () => {
    assert.deepEqual(Object.keys(messages(language)), Object.keys(messages("en")));
  });
}

test("zero is plural in English", () => assert.equal(waiting("en", 0), "0 messages"));

test("zero is singular in French", () => assert.equal(waiting("fr", 0), "0 message"));
