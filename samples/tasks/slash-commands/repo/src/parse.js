/** Splits `/remind me "at noon"` into its command and arguments. Plain text gives null. */
export function parse(line) {
  if (!line.startsWith("/")) return null;
  const [name, ...args] = line.slice(1).split(" ");
  return { name, args };
}
