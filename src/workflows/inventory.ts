// The entries that a project has now, found without running it: those that we wrote, those in the
// manifest, and the files that the user put in the entry folders.
import { posix } from "node:path";
import { spellingKey } from "../blueprint/names.ts";
import { type Entry, type Kind, kindOf, type Listing, listNames } from "../blueprint/types.ts";
import type { EntryRecord } from "../plan/state.ts";
import { filesIn } from "../write/disk.ts";
import type { Workspace } from "./change.ts";

export interface Known {
  kind: Entry["kind"];
  name: string;
  uri?: string;
  /** Its code, if that could be found. */
  file?: string;
  /** Absent for an entry that was written by hand. */
  record?: EntryRecord;
  /** Only its file's name is known. */
  unlisted?: boolean;
}

export interface Inventory {
  entries: Known[];
  /** Entries that we wrote, and whose code the user has deleted. */
  gone: Known[];
  /** Every file in the entry folders. */
  paths: string[];
}

/** An entry as commands report it. */
export interface EntryName {
  kind: Kind;
  name: string;
  uri?: string;
}

export const entryName = ({ kind, name, uri }: Known): EntryName => ({
  kind: kindOf({ kind }),
  name,
  uri,
});

export const kinds: Kind[] = ["tool", "resource", "prompt"];

/** A resource is known by its URI, anything else by its name. */
export const idOf = ({ kind, name, uri }: Pick<Known, "kind" | "name" | "uri">): string =>
  `${kind} ${uri ?? name}`;

function identify(kind: Entry["kind"], item: Entry["definition"]): Known {
  const { name, uri, uriTemplate } = item as { name: string; uri?: string; uriTemplate?: string };
  return { kind, name, uri: uri ?? uriTemplate };
}

const entryKinds = Object.keys(listNames) as Entry["kind"][];
const stemOf = (path: string): string => posix.parse(path).name;
/** Helpers start with "_", and tests and declarations have a second extension. */
const isEntryFile = (path: string): boolean => /^(?![_.])(?!.*\.(test|spec|d)$)/.test(stemOf(path));

export function takeInventory({ root, state, target, read, listing }: Workspace): Inventory {
  const folderOf = (kind: Kind): string => target.entryFolder(state.project, kind);
  const paths = kinds.flatMap((kind) => filesIn(root, folderOf(kind)));
  const present = new Set(paths);
  const records = new Map(state.entries.map((record) => [idOf(record), record]));
  const claimed = new Set(state.entries.flatMap((record) => record.files));
  const listed = entryKinds.flatMap((kind) =>
    (listing?.[listNames[kind]] ?? []).map((item) => identify(kind, item)),
  );
  const listedIds = new Set(listed.map(idOf));
  const inventory: Inventory = { entries: [], gone: [], paths };

  // Code has the extension that ours has. Other files, such as notes, are not entries.
  const extensions = new Set(Object.keys(state.files).map((path) => posix.extname(path)));
  const isCode = (path: string): boolean =>
    extensions.has(posix.extname(path)) && !/\.(md|json|ya?ml|toml)$|^[^.]*$/.test(path);
  const ownFiles = paths.filter((path) => isEntryFile(path) && isCode(path) && !claimed.has(path));
  const unlistedFiles = state.entries.flatMap((record) =>
    listing && !listedIds.has(idOf(record)) ? record.files.slice(0, 1) : [],
  );
  const texts = new Map<string, string>();
  const mentions = (path: string, text: string): boolean => {
    if (!texts.has(path)) texts.set(path, read(path) ?? "");
    return [`"${text}"`, `'${text}'`].some((quoted) => texts.get(path)?.includes(quoted));
  };
  /** By the file's name, or else the only file that spells the entry out. */
  const fileOf = ({ kind, name, uri }: Known): string | undefined => {
    const folder = folderOf(kindOf({ kind }));
    const candidates = [...ownFiles, ...unlistedFiles].filter(
      (path) => posix.dirname(path) === folder && present.has(path),
    );
    const named = candidates.filter((path) => spellingKey(stemOf(path)) === spellingKey(name));
    const found =
      named.length === 1 ? named : candidates.filter((path) => mentions(path, uri ?? name));
    return found.length === 1 ? found[0] : undefined;
  };

  for (const entry of listed.filter((known) => !records.has(idOf(known)))) {
    inventory.entries.push({ ...entry, file: fileOf(entry) });
  }
  // The user renamed the entry in a file of ours.
  const renamed = new Set(inventory.entries.map((entry) => entry.file));
  for (const record of state.entries) {
    const {
      kind,
      name,
      uri,
      files: [code = ""],
    } = record;
    const file = present.has(code) ? code : fileOf(record);
    const known = { kind, name, uri, record, file: renamed.has(file) ? undefined : file };
    inventory[known.file ? "entries" : "gone"].push(known);
  }
  const explained = new Set(inventory.entries.map((entry) => entry.file));
  for (const file of ownFiles.filter((path) => !explained.has(path))) {
    const kind = kinds.find((each) => folderOf(each) === posix.dirname(file)) ?? "tool";
    inventory.entries.push({ kind, name: stemOf(file), file, unlisted: true });
  }
  return inventory;
}

/** A listing without some entries, and with others. */
export function relisted(listing: Listing, dropped: Known[], added: Entry[] = []): Listing {
  const ids = new Set(
    [...dropped, ...added.map((entry) => identify(entry.kind, entry.definition))].map(idOf),
  );
  const lists = entryKinds.map((kind) => [
    listNames[kind],
    [
      ...listing[listNames[kind]].filter((item) => !ids.has(idOf(identify(kind, item)))),
      ...added.filter((entry) => entry.kind === kind).map((entry) => entry.definition),
    ],
  ]);
  return { ...listing, ...Object.fromEntries(lists) };
}
