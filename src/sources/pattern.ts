// Validators compile a schema's `pattern` in Unicode mode, which is stricter than most authors know.

/** The pattern itself, or its respelling for Unicode mode. Nothing if it is no regular expression. */
export function unicodePattern(pattern: string): string | undefined {
  if (isRegex(pattern, "u")) return pattern;
  const respelt = isRegex(pattern, "") ? forUnicodeMode(pattern) : undefined;
  return respelt !== undefined && isRegex(respelt, "u") ? respelt : undefined;
}

function isRegex(source: string, flags: string): boolean {
  try {
    return Boolean(RegExp(source, flags));
  } catch {
    return false;
  }
}

/** Unicode mode forbids needless escapes, `[\w-.]`, and brackets that stand for themselves. */
function forUnicodeMode(pattern: string): string {
  const unescape = (text: string, needless: RegExp): string =>
    text.replace(/\\(.)/g, (whole, letter) => (needless.test(letter) ? letter : whole));
  const token = /\[(?:\\.|[^\\\]])*\]|\\[pP]\{[^}]*\}|\\.|\{\d+,?\d*\}|[{}\]]/g;
  return pattern.replace(token, (text) => {
    if (text.length === 1) return `\\${text}`;
    if (!text.startsWith("[")) return unescape(text, /[^a-z\d^$\\.*+?()[\]{}|/]/i);
    const dashed = text.replace(/\\[wds]-(?!\]$)|(?<!^\[\^?)-(?=\\[wds])|\\./gi, (part) =>
      part.endsWith("-") && part !== "\\-" ? `${part.slice(0, -1)}\\-` : part,
    );
    return unescape(dashed, /[^a-z\d^$\\.*+?()[\]{}|/-]/i);
  });
}
