// An operation's path, and the parameters that fill it.
import { spellingKey } from "../../blueprint/names.ts";
import type { Node, References } from "./references.ts";

const inPath = (declared: Node[]): Node[] => declared.filter((node) => node.in === "path");

export const variablesIn = (path: string): Set<string> =>
  new Set([...path.matchAll(/\{([^{}]+)\}/g)].map(([, name = ""]) => name));

/** Documents written beside a router often keep its `/users/:id` or `/users/<int:id>`. */
export function withBraces(path: string, declared: Node[]): string {
  const braced = variablesIn(path);
  const names = inPath(declared)
    .map(({ name }) => String(name))
    .filter((name) => /^[\w-]{1,100}$/.test(name) && !braced.has(name))
    .sort((a, b) => b.length - a.length)
    .join("|");
  if (!names) return path;
  const variable = new RegExp(
    `(?<=[/.-]):(${names})\\b(?:\\?(?=/|$))?|<(?:\\w+:)?(${names})>`,
    "g",
  );
  return path.replace(variable, "{$1$2}");
}

/** One for each variable. One that the document forgot to declare is still needed for the address. */
export function pathParameters(references: References, path: string, declared: Node[]): Node[] {
  const names = variablesIn(path);
  const strays = new Set(inPath(declared).filter(({ name }) => !names.has(String(name))));
  const parameters = [...names].map((name) => {
    const exact = inPath(declared).find((node) => String(node.name) === name);
    if (exact) return exact;
    const alike = [...strays].find((node) => spellingKey(String(node.name)) === spellingKey(name));
    if (!alike) return { name, in: "path" };
    strays.delete(alike);
    return references.standIn({ ...alike, name }, alike);
  });
  for (const node of strays) {
    references.warn(node, ["name"], `left out, since ${path} has no {${node.name}}.`);
  }
  return parameters;
}
