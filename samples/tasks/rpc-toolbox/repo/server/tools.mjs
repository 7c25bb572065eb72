export const tools = {
  add: ({ a, b }) => a + b,
  count_words: ({ text }) => text.split(/\s+/).filter(Boolean).length,
};
