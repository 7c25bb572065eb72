import { readFileSync } from "node:fs";

export function messages(language) {
  return JSON.parse(readFileSync(new URL(`../locales/${language}.json`, import.meta.url), "utf8"));
}

export function waiting(language, count) {
  const form = count === 1 ? "one" : "other";
  return messages(language).waiting[form].replace("{count}", count);
}
