// What all of a document's operations share: the address and the credentials.
import type { Api, ApiChoices } from "../../blueprint/api.ts";
import { InputError } from "../../blueprint/errors.ts";
import type { Setting } from "../../blueprint/types.ts";
import { isSwagger } from "./endpoints.ts";
import { Unsupported } from "./faults.ts";
import type { References } from "./references.ts";
import { readSchemes, readSecurity, UNDECLARED } from "./security.ts";
import { type Address, addressOf } from "./servers.ts";
import { upgradeRoot } from "./swagger.ts";
import { prose } from "./text.ts";

export interface Shared {
  api: Api;
  /** The address that this document gives. */
  baseUrl: string | undefined;
  env: Setting[];
}

/** `known` is the project's API so far. Its tools rely on its address and schemes, so those stay. */
export function readApi(
  references: References,
  choices: ApiChoices,
  known: Api | undefined,
): Shared {
  const { root } = references;
  const { servers, securitySchemes } = isSwagger(references)
    ? upgradeRoot(references)
    : {
        servers: references.list(root, "servers"),
        securitySchemes: references.object(
          references.object(root, "components"),
          "securitySchemes",
        ),
      };
  const title = prose(references.object(root, "info").title, 60)?.replace(/\s+/g, " ") ?? "HTTP";
  const address = addressOf(references, servers);
  if (known && known.title !== title && originOf(known.baseUrl) !== originOf(address.url)) {
    throw new InputError(
      `This project calls ${known.title}, and the document describes another API, ${title}.`,
      "Create a project for each, so that one API's credentials cannot reach the other.",
    );
  }

  const declaresNone = Object.keys(securitySchemes).length === 0;
  const declared = declaresNone ? UNDECLARED : securitySchemes;
  const { schemes, settings } = readSchemes(references, declared, known?.schemes);
  let security: Api["security"] = declaresNone ? [{ token: [] }] : [];
  try {
    if (root.security !== undefined) security = readSecurity(references, root, schemes);
  } catch (error) {
    // Each operation that relies on it is named when it is read.
    if (!(error instanceof Unsupported)) throw error;
  }
  const baseUrl = known ? known.baseUrl : address.url;
  return {
    api: { title, baseUrl, schemes, security, choices },
    baseUrl: address.url,
    env: [baseUrlSetting({ ...address, url: baseUrl }), ...settings],
  };
}

const originOf = (url: string | undefined): string | undefined => url && new URL(url).origin;

function baseUrlSetting({ url, template }: Address): Setting {
  const hint = template.includes("{")
    ? ` Its form is ${template}`
    : !url && /^\/./.test(template)
      ? ` It ends in ${template}`
      : "";
  const description = url ? `The API's address, if not ${url}` : "The API's address";
  return {
    name: "API_BASE_URL",
    optional: url !== undefined,
    description: `${description}.${hint}`,
  };
}
