// What comes along with text from a chat, a web page or a merge. Parsers name only the symptom.
const marks: [RegExp, string][] = [
  [/^\s*(```|~~~)/, "a Markdown code fence"],
  [/^(<{7}|={7}|>{7})/, "a merge conflict's marker"],
  [/(^\s*|[:,=[{] ?)[“”‘]/, "curly quotes in place of straight ones"],
  [/[\u00a0\u2007\u202f\u200b]/, "a no-break or zero-width space"],
  [/\r(?!$)/, "a carriage return without a line feed"],
];

/** The probable cause of a syntax error on a line, which counts from 1. */
export function strayMarkOn(text: string, line: number): string | undefined {
  const content = text.split("\n", line)[line - 1] ?? "";
  return marks.find(([pattern]) => pattern.test(content))?.[1];
}
