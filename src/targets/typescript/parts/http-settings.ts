// What .env.example says about the settings of an HTTP server.
import type { Choice } from "../../../blueprint/choices.ts";
import type { DocumentedSetting, SettingGroup } from "../../env-example.ts";
import { httpSetting, optional } from "../../http-settings.ts";

const required = (name: string, description: string): DocumentedSetting => ({
  name,
  optional: false,
  description,
});

export const serverSettings: SettingGroup = {
  title: "HTTP",
  settings: [
    httpSetting("HOST", "The address to listen on. 0.0.0.0 is every IPv4 address."),
    httpSetting("PORT", "0 picks a free port."),
    httpSetting(
      "ALLOWED_HOSTS",
      "Names besides localhost by which clients reach this server, such as mcp.example.com.",
    ),
    httpSetting(
      "ALLOWED_ORIGINS",
      "Web pages that may call it, such as https://app.example.com. Unset: pages on localhost.",
    ),
    optional(
      "TRUSTED_PROXIES",
      "0",
      "How many proxies in front add to X-Forwarded-For. With 0, that header is ignored.",
    ),
    optional("RATE_LIMIT", "6000", "Requests a minute for each caller, or 0 for no limit."),
    httpSetting("MAX_BODY_BYTES", "The largest request."),
    optional("MAX_STREAMS", "10000", "Open notification streams in this process."),
    optional("MAX_STREAMS_PER_CALLER", "2500", "How many of those one caller may hold."),
    optional(
      "SLOW_CLIENT_SECONDS",
      "30",
      "How long a client may take to send a request, or leave a response unread.",
    ),
    httpSetting("SHUTDOWN_SECONDS", "How long running calls get to finish after SIGTERM."),
  ],
};

export const sessionSettings: SettingGroup = {
  title: "Sessions of 2025-11-25 clients",
  settings: [
    httpSetting(
      "MAX_SESSIONS",
      "Past this, a new session ends the stalest of whoever holds the most.",
    ),
    httpSetting("SESSION_IDLE_SECONDS", "A session with no open request ends after this."),
    optional(
      "REPLICA_NAME",
      "",
      "Begins each session's ID, so that a proxy can send it back to this replica.",
    ),
  ],
};

export const authSettings: Record<Choice<"auth">, DocumentedSetting[]> = {
  none: [
    httpSetting(
      "ALLOW_UNAUTHENTICATED",
      "There is no authentication, so a HOST beyond loopback needs this to be true.",
    ),
  ],
  bearer: [
    required(
      "MCP_TOKENS",
      "TOKEN, NAME:TOKEN or NAME:TOKEN:SCOPE SCOPE, with commas between entries.",
    ),
  ],
  oauth: [
    required("OAUTH_ISSUER", "The authorization server, exactly as in its tokens' iss claim."),
    required("OAUTH_RESOURCE", "The URL that clients use, such as https://mcp.example.com/mcp."),
    optional("OAUTH_AUDIENCE", "", "The aud claim of tokens, if it is not OAUTH_RESOURCE."),
    optional(
      "OAUTH_JWKS_URL",
      "",
      "The issuer's keys, if its metadata does not say where they are.",
    ),
    optional("OAUTH_SCOPES", "", "Scopes that every request needs. Clients ask for these first."),
  ],
};

export const redisSettings: SettingGroup = {
  title: "Replicas",
  settings: [
    optional(
      "REDIS_URL",
      "",
      "Such as redis://localhost:6379, for Redis 6 or later. It needs MCP_STATE_KEY too.",
    ),
    optional(
      "REDIS_PREFIX",
      "",
      "Keeps deployments that share one Redis apart. Unset: the package's name.",
    ),
  ],
};
