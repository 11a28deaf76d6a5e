// Compares a listed schema with the one that was asked for. It shares no code with the generator.
const resolve = (root: any, ref: string) =>
  ref
    .split("/")
    .slice(1)
    .reduce(
      (node, step) => node[decodeURIComponent(step).replaceAll("~1", "/").replaceAll("~0", "~")],
      root,
    );

/** Follows references, and writes `anyOf` of a type and bare types as a list of types. */
function plain(schema: any, root: any): any {
  if (schema === true) return {};
  if (schema?.$ref) {
    const { $ref, ...rest } = schema;
    return plain({ ...resolve(root, $ref), ...rest }, root);
  }
  const members = schema?.anyOf?.map((member: any) => plain(member, root));
  const rich = members?.filter((member: any) => Object.keys(member).join() !== "type");
  if (!members || schema.type || rich.length > 1 || (rich[0] && !rich[0].type)) return schema;
  const { anyOf: _anyOf, ...rest } = schema;
  return { ...rich[0], ...rest, type: members.flatMap((member: any) => member.type) };
}

/** The places where `listed` no longer says what `asked` says. */
export function lostFacts(asked: any, listed: any): string[] {
  const seen = new Map<any, Set<any>>();
  const sorted = (value: any) => JSON.stringify([...new Set([value ?? []].flat())].sort());

  function compare(before: any, after: any, path: string): string[] {
    if (typeof before !== "object" && before === after) return [];
    if (before === false || after === false || after === undefined) return [path];
    if (seen.get(before)?.has(after)) return [];
    seen.set(before, (seen.get(before) ?? new Set()).add(after));
    const a = plain(before, asked);
    const b = a.anyOf && after.anyOf ? after : plain(after, listed);
    return Object.keys({ required: [], ...a }).flatMap((key) => {
      const here = `${path}.${key}`;
      if (["$schema", "$defs", "definitions"].includes(key)) return [];
      if (key === "type" || key === "required")
        return sorted(a[key]) === sorted(b[key]) ? [] : [here];
      if (["items", "additionalProperties", "propertyNames", "not"].includes(key))
        return compare(a[key], b[key], here);
      if (["properties", "anyOf", "oneOf", "allOf"].includes(key)) {
        return Object.keys(a[key]).flatMap((name) =>
          compare(a[key][name], b[key]?.[name], `${here}.${name}`),
        );
      }
      const now = key === "enum" ? (b.enum ?? [b.const]) : b[key];
      return JSON.stringify(a[key]) === JSON.stringify(now) ? [] : [here];
    });
  }
  return compare(asked, listed, "");
}
