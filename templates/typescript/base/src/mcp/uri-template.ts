// Matches a URI to a template. The SDK's own matcher leaves values encoded, wants every query
// parameter and in order, and knows no list such as `{/path*}` or `{?tag*}`.
import { unescape } from "node:querystring";
import * as mcp from "@modelcontextprotocol/server";
import type * as z from "zod";

export function matcherFor(template: string, { shape }: z.ZodObject): mcp.UriTemplate {
  const query = /\{\?[^}]*\}(\{&[^}]*\})*$/.exec(template)?.[0] ?? "";
  const parameters = new mcp.UriTemplate(query).variableNames;
  const path = new mcp.UriTemplate(
    template.slice(0, template.length - query.length).replace(/\{\/([^}]+)\*\}/g, "/{+$1}"),
  );

  /** A variable is a list where its schema is an array, and otherwise one text. */
  function value(name: string, items: string[], separator: string): string | string[] {
    let schema = shape[name];
    while (schema?.def.innerType ?? schema?.def.in) schema = schema.def.innerType ?? schema.def.in;
    return schema?.def.type === "array" ? items : items.join(separator);
  }

  function match(uri: string): mcp.Variables | null {
    const [start = "", search = ""] = query ? uri.split(/\?(.*)/) : [uri];
    const found = path.match(start);
    if (!found) return null;
    for (const [name, text] of Object.entries(found)) {
      const separator = template.includes(`{/${name}*}`) ? "/" : ",";
      found[name] = value(
        name,
        String(text)
          .split(separator)
          .map((item) => unescape(item)),
        separator,
      );
    }
    const given = new URLSearchParams(search);
    for (const name of new Set(given.keys())) {
      if (!parameters.includes(name)) return null;
      const exploded = query.includes(`${name}*`);
      found[name] = value(
        name,
        given.getAll(name).flatMap((text) => (exploded ? text : text.split(","))),
        ",",
      );
    }
    return found;
  }

  return Object.assign(new mcp.UriTemplate(template), { match });
}
