// Where the API is.
import type { Node, References } from "./references.ts";

export interface Address {
  /** Absent when the document does not give all of it. */
  url: string | undefined;
  /** As the document writes it, with its variables. */
  template: string;
}

/** The first server that has a full address, with each variable at its default. */
export function addressOf(references: References, servers: Node[], base?: string): Address {
  const addresses = (servers.length > 0 ? servers : [{ url: "/" }]).map((server) => {
    const template = String(server.url ?? "/").trim();
    const variables = references.object(server, "variables");
    const filled = template.replace(/\{([^{}]*)\}/g, (whole, name: string) => {
      const variable = Object(variables[name]);
      return String(variable.default ?? variable.enum?.[0] ?? whole);
    });
    const against = references.url.protocol === "file:" ? base : references.url.href;
    const absolute = filled.startsWith("//") && !against ? `https:${filled}` : filled;
    const url = URL.canParse(absolute, against) ? new URL(absolute, against) : undefined;
    const isUsable = url && /^https?:$/.test(url.protocol) && !filled.includes("{");
    // A user name, a password and a query are left behind, since they may be secrets.
    return { url: isUsable ? url.origin + url.pathname.replace(/\/+$/, "") : undefined, template };
  });
  return addresses.find(({ url }) => url) ?? (addresses[0] as Address);
}
