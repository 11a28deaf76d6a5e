// The settings that an HTTP server reads under the same names, with the same defaults, in every language.
import type { DocumentedSetting } from "./env-example.ts";

const presets = {
  HOST: "127.0.0.1",
  PORT: "3000",
  ALLOWED_HOSTS: "",
  ALLOWED_ORIGINS: "",
  ALLOW_UNAUTHENTICATED: "false",
  MAX_BODY_BYTES: "4194304",
  MAX_SESSIONS: "1000",
  SESSION_IDLE_SECONDS: "1800",
  SHUTDOWN_SECONDS: "25",
};

export const optional = (
  name: string,
  preset: string,
  description?: string,
): DocumentedSetting => ({
  name,
  optional: true,
  preset,
  description,
});

/** The description is the target's own, since what a server does at a limit differs by SDK. */
export const httpSetting = (name: keyof typeof presets, description?: string): DocumentedSetting =>
  optional(name, presets[name], description);
