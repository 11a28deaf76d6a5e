import { parseTemplate } from "url-template";

const expression = /\{([+#./?&]?)([^{}]*)\}/g;

export const isTemplate = (uri: string): boolean => uri.includes("{");

export function variablesOf(template: string): string[] {
  const names = [...template.matchAll(expression)].flatMap((match) => (match[2] ?? "").split(","));
  return [...new Set(names.map((name) => name.trim().replace(/\*$/, "")))];
}

/** The variables of a closing `{?a,b}`, which a URI may leave out. */
export const queryVariablesOf = (template: string): string[] =>
  variablesOf(/\{\?[^}]*\}(\{&[^}]*\})*$/.exec(template)?.[0] ?? "");

export const expandTemplate = (template: string, values: Record<string, string>): string =>
  parseTemplate(template).expand(values);

/** Why a fixed or templated URI could never be read from a server on the SDK. */
export function uriFault(uri: string): string | undefined {
  if (/[{}]/.test(uri.replace(expression, ""))) return "has a brace without its partner";
  for (const [whole, operator = "", names = ""] of uri.matchAll(expression)) {
    if (
      !/^[\w.-]+\*?(,\s*[\w.-]+\*?)*$/.test(names) ||
      variablesOf(whole).some((name) => name in Object.prototype)
    ) {
      return `has a variable that the SDK cannot match: ${whole}`;
    }
    if (names.includes(",") && !/[?&]/.test(operator)) {
      return `has several variables in ${whole}, which the SDK matches only in a query`;
    }
  }
  const filled = expandTemplate(
    uri,
    Object.fromEntries(variablesOf(uri).map((name) => [name, "1"])),
  );
  if (URL.canParse(filled)) return undefined;
  return /^[a-z][\w+.-]*:\/\//i.test(filled)
    ? 'is not a valid URI: look for a space, a bracket or a ":" before its path, or a "_" in its scheme'
    : "is not a URI with a scheme, such as notes://today";
}
