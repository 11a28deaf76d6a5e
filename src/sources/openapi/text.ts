// The document's prose, as tools carry it.

/** The value if it is text, trimmed and cut to a length. */
export function prose(value: unknown, longest: number): string | undefined {
  if (typeof value !== "string") return undefined;
  const text = value.trim();
  if (text.length <= longest) return text || undefined;
  const head = text.slice(0, longest - 1).replace(/[\ud800-\udbff]$/, "");
  const space = head.lastIndexOf(" ");
  return `${space > longest * 0.8 ? head.slice(0, space) : head}…`;
}

/** Joins the parts that exist, ending each but the last as a sentence. */
export function sentences(...parts: (string | false | undefined)[]): string | undefined {
  const given = parts.filter((part): part is string => Boolean(part));
  const ended = given.map((part, index) =>
    index === given.length - 1 || /[.!?:…。]$/.test(part) ? part : `${part}.`,
  );
  return ended.join(" ") || undefined;
}
