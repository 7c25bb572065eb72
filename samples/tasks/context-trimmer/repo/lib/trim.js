"use strict";

/** The first `limit` characters of `text`. */
function clip(text, limit) {
  return text.slice(0, limit);
}

/** The newest messages that fit in `limit` characters, oldest first. */
function newest(messages, limit) {
  const kept = [];
  for (const message of [...messages].reverse()) {
    limit -= [...message].length;
    if (limit < 0) break;
    kept.unshift(message);
  }
  return kept;
}

module.exports = { clip, newest };
