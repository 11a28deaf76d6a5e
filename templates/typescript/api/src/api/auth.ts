// Credentials, from the environment.
import { schemes } from "./config.ts";
import { percentEncode } from "./encode.ts";

/** How one credential is sent. `env` names the variables that hold its parts. */
export type Scheme =
  | { type: "apiKey"; in: Credential["in"]; name: string; env: { key: string } }
  | { type: "token"; prefix: string; env: { token: string } }
  | { type: "basic"; env: { username: string; password: string } }
  | ClientCredentials;

interface ClientCredentials {
  type: "clientCredentials";
  tokenUrl: string;
  env: { token: string; clientId: string; clientSecret: string; tokenUrl: string };
}

/** Alternatives, as in OpenAPI. Each maps the schemes that it needs to their scopes. */
export type Security = Record<string, string[]>[];

export interface Credential {
  in: "header" | "query" | "cookie";
  name: string;
  value: string;
}

const setting = (name: string): string => process.env[name]?.trim() ?? "";

/** Any one of these variables lets a scheme be used. */
function variablesOf(name: string): string[] {
  const scheme = schemes[name];
  if (!scheme) throw new Error(`src/api/config.ts has no security scheme named ${name}.`);
  const { env } = scheme;
  return "clientId" in env ? [env.token, env.clientId] : Object.values(env);
}

const firstMet = (security: Security): Security[number] | undefined =>
  security.find((option) => Object.keys(option).every((name) => variablesOf(name).some(setting)));

/** What to tell the user when the API refuses a call that had no credentials. */
export function missingCredentials(security: Security): string | undefined {
  if (security.length === 0 || firstMet(security)) return undefined;
  const options = security.map((option) => Object.keys(option).flatMap(variablesOf).join(", "));
  return `No credentials were sent. See .env.example for ${options.join("; or ")}.`;
}

/** Those of the first alternative whose variables are set. With none, the API decides. */
export function credentialsFor(
  security: Security,
  baseUrl: string,
  signal: AbortSignal,
): Promise<Credential[]> {
  const credentials = Object.entries(firstMet(security) ?? {}).map(async ([name, scopes]) => {
    const scheme = schemes[name] as Scheme;
    switch (scheme.type) {
      case "apiKey":
        return { in: scheme.in, name: scheme.name, value: setting(scheme.env.key) };
      case "token":
        return authorization(`${scheme.prefix} ${setting(scheme.env.token)}`);
      case "basic":
        return authorization(basic(setting(scheme.env.username), process.env[scheme.env.password]));
      case "clientCredentials": {
        const token =
          setting(scheme.env.token) || (await tokenFor(scheme, scopes, baseUrl, signal));
        return authorization(`Bearer ${token}`);
      }
    }
  });
  return Promise.all(credentials);
}

const authorization = (value: string): Credential => ({
  in: "header",
  name: "authorization",
  value,
});

const basic = (username: string, password: string = ""): string =>
  `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}`;

const tokens = new Map<string, { token: string; expires: number }>();
const EXPIRY_MARGIN_MS = 30_000;

/** Forgets a token that the API refused. Returns whether a new one can be asked for. */
export function forgetToken(credentials: Credential[]): boolean {
  const sent = credentials.map(({ value }) => value);
  const refused = [...tokens].find(([, { token }]) => sent.includes(`Bearer ${token}`));
  return refused !== undefined && tokens.delete(refused[0]);
}

async function tokenFor(
  { tokenUrl, env }: ClientCredentials,
  scopes: string[],
  baseUrl: string,
  signal: AbortSignal,
): Promise<string> {
  const url = new URL(setting(env.tokenUrl) || tokenUrl, `${baseUrl}/`);
  const key = [url.href, setting(env.clientId), ...scopes].join(" ");
  const known = tokens.get(key);
  if (known && known.expires > Date.now()) return known.token;

  const body = new URLSearchParams({ grant_type: "client_credentials" });
  if (scopes.length > 0) body.set("scope", scopes.join(" "));
  const client = basic(
    percentEncode(setting(env.clientId)),
    percentEncode(setting(env.clientSecret)),
  );
  const headers = { authorization: client, accept: "application/json" };
  const response = await fetch(url, { method: "POST", headers, body, redirect: "manual", signal });
  const { access_token: token, expires_in, error } = Object(await response.json().catch(() => {}));
  if (!response.ok || typeof token !== "string") {
    const answer = `${response.status} ${error ?? response.statusText}`;
    throw new Error(
      `${url.origin} gave no token (${answer}). Check ${env.clientId} and ${env.clientSecret}.`,
    );
  }
  tokens.set(key, {
    token,
    expires: Date.now() + Number(expires_in ?? 3600) * 1000 - EXPIRY_MARGIN_MS,
  });
  return token;
}
