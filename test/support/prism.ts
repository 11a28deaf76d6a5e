// Has Prism, a validator that shares no code with us, judge the requests that a server makes. These
// are the checks of its mock server, without the made-up replies that take most of its time.
import { createRequire } from "node:module";
import { join } from "node:path";
import { parse } from "node:querystring";
import { cachedPackages } from "../../scripts/tool-cache.ts";
import type { Received } from "./mock-api.ts";

/** Gives a function that lists what is wrong with a request. Prism needs Node 24. */
export async function prismFor(document: string) {
  // One of its dependencies reports each installation unless told not to.
  process.env.SCARF_ANALYTICS = "false";
  const folder = await cachedPackages("@stoplight/prism-http@5.16.0");
  const load = (path: string) =>
    createRequire(join(folder, "package.json"))(`@stoplight/prism-http/dist/${path}`);
  const resources = await load("index.js").getHttpOperationsFromSpec(document);
  const { validateInput, validateSecurity } = load("validator/index.js");
  const route = load("router/index.js").default;

  return ({ method, url, headers, body }: Received): string[] => {
    const [path, search = ""] = url.split("?");
    const isJson = /json/.test(headers["content-type"] ?? "");
    const element = {
      method: method.toLowerCase(),
      url: { path, query: { ...parse(search) } },
      headers,
      body: body.length === 0 ? null : isJson ? JSON.parse(String(body)) : String(body),
    };
    const { left: unrouted, right: resource } = route({ resources, input: element });
    if (unrouted) return [unrouted.message];
    return [validateInput, validateSecurity]
      .flatMap((validate) => validate({ resource, element }).left ?? [])
      .filter(({ severity }) => severity === 0)
      .map((fault) => `${fault.path?.join(".") ?? ""} ${fault.message}`);
  };
}
