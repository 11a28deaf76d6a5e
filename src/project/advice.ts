// What a change leaves for the user to do, in files that are theirs or outside the project.
import { ENV_EXAMPLE_FILE, type GeneratedFile, type ReadFile } from "../blueprint/files.ts";
import type { Entry, Project, Setting } from "../blueprint/types.ts";
import { settingsIn } from "../connect/settings.ts";
import type { Renderings } from "../plan/reconcile.ts";

const listedIn = (files: GeneratedFile[]): Setting[] =>
  settingsIn(files.find(({ path }) => path === ENV_EXAMPLE_FILE)?.content ?? "");

/** The code that declares settings is the user's, so they get the lines that we would have written. */
export function newSettings(settings: Setting[], { after }: Renderings, read: ReadFile): string[] {
  const code = after.find(({ owner, path }) => owner === "seeded" && /\/settings\.\w+$/.test(path));
  const current = (code && read(code.path)) ?? "";
  return settings.map(({ name }) => {
    const declaration = new RegExp(`^[ \\t]*(${name}:.*)`, "m");
    const line = code && !declaration.test(current) && declaration.exec(code.content)?.[1];
    const advice = line ? ` To have it checked at start, add to ${code.path}: ${line}` : "";
    return `${name} is a new setting: see ${ENV_EXAMPLE_FILE}.${advice}`;
  });
}

export function unenforcedScopes({ auth }: Project, entries: Entry[]): string[] {
  const names = entries.filter(({ scopes }) => scopes?.length).map((each) => each.definition.name);
  if (auth !== "none" || names.length === 0) return [];
  return [
    `Without authentication, scopes keep nobody from ${names.join(", ")}. They count over HTTP, with --auth bearer or oauth, which \`upgrade\` can add.`,
  ];
}

export function afterUpgrade(old: Project, next: Project, { before, after }: Renderings): string[] {
  const known = new Set(listedIn(before).map(({ name }) => name));
  const needed = listedIn(after).filter(({ name, optional }) => !optional && !known.has(name));
  const notices: string[] = [];
  if (needed.length > 0) {
    const names = needed.map(({ name }) => name).join(" and ");
    notices.push(`Over HTTP, the server does not start without ${names}: see ${ENV_EXAMPLE_FILE}.`);
  }
  const lostTransport = next.transport !== "both" && next.transport !== old.transport;
  if (lostTransport || (old.transport !== "stdio" && old.auth !== next.auth)) {
    notices.push("Hosts reach the server differently now: build it, and run `connect` again.");
  }
  if (old.transport === "http" && next.transport === "both") {
    notices.push("The server now starts on stdio. Where it is to serve HTTP, give it --http.");
  }
  return notices;
}
