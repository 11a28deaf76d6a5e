// The state file: a project's choices, and what each file looked like when we last wrote it.
import { createHash } from "node:crypto";
import { version } from "../../package.json";
import { InputError } from "../blueprint/errors.ts";
import { type GeneratedFile, STATE_FILE } from "../blueprint/files.ts";
import { isObject } from "../blueprint/schema.ts";
import type { Project } from "../blueprint/types.ts";

export const STATE_FORMAT = 1;

export type FileRecord =
  /** `base` is the common ancestor for the next merge. */
  | { owner: "managed" | "structured"; base: string }
  /** `hash` tells whether the user has edited it. */
  | { owner: "seeded"; hash: string }
  | { owner: "derived" };

export interface EntryRecord {
  kind: "tool" | "resource" | "template" | "prompt";
  name: string;
  /** A resource's URI or URI template. */
  uri?: string;
  files: string[];
}

export interface State {
  format: typeof STATE_FORMAT;
  /** The release that last wrote the managed files. */
  release: string;
  project: Project;
  entries: EntryRecord[];
  files: Record<string, FileRecord>;
}

export const hashOf = (text: string): string =>
  createHash("sha256").update(text).digest("hex").slice(0, 16);

export function recordOf({ owner, content }: GeneratedFile): FileRecord {
  if (owner === "derived") return { owner };
  return owner === "seeded" ? { owner, hash: hashOf(content) } : { owner, base: content };
}

export function newState(project: Project, entries: EntryRecord[], files: GeneratedFile[]): State {
  const records = Object.fromEntries(files.map((file) => [file.path, recordOf(file)]));
  return { format: STATE_FORMAT, release: version, project, entries, files: records };
}

export function stateFile(state: State): GeneratedFile {
  const files = Object.fromEntries(
    Object.entries(state.files).sort(([a], [b]) => (a < b ? -1 : 1)),
  );
  const $comment =
    "Rewritten by create-mcp-server, which needs it for add and upgrade. Commit it; do not edit it.";
  const content = `${JSON.stringify({ $comment, ...state, files }, null, 2)}\n`;
  return { path: STATE_FILE, content, owner: "derived" };
}

export function parseState(text: string): State {
  const restore = "Restore it from version control.";
  let state: unknown;
  try {
    state = JSON.parse(text);
  } catch {
    throw new InputError(`${STATE_FILE} is not valid JSON.`, restore);
  }
  if (isObject(state) && Number(state.format) > STATE_FORMAT) {
    throw new InputError(
      `${STATE_FILE} has format ${state.format}, from create-mcp-server ${state.release}. This is ${version}.`,
      "Update create-mcp-server.",
    );
  }
  if (
    !isObject(state) ||
    state.format !== STATE_FORMAT ||
    !isObject(state.project) ||
    !isObject(state.files)
  ) {
    throw new InputError(`${STATE_FILE} is incomplete.`, restore);
  }
  return state as unknown as State;
}
