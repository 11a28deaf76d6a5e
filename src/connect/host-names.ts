// Apart from hosts.ts, because --help needs the names at every start.
export const hostNames = [
  "claude-desktop",
  "claude-code",
  "cursor",
  "vscode",
  "codex",
  "gemini",
] as const;

export type HostName = (typeof hostNames)[number];
