// Adding entries to a project that exists.
import { isDeepStrictEqual } from "node:util";
import { version } from "../../package.json";
import { fitToolNames } from "../blueprint/api-names.ts";
import { checkEntries, uriOf } from "../blueprint/entries.ts";
import { InputError } from "../blueprint/errors.ts";
import { spellingKey } from "../blueprint/names.ts";
import {
  type Draft,
  type Entry,
  type Kind,
  kindOf,
  listingOf,
  type Project,
  type Setting,
} from "../blueprint/types.ts";
import { type Action, changesDisk } from "../plan/plan.ts";
import type { Reconciled } from "../plan/reconcile.ts";
import { entryRecord, fingerprintOf, hashOf, operationOf, recordOf } from "../plan/state.ts";
import { draftFromSource, type SourceFlags } from "../sources/index.ts";
import { targetFor } from "../targets/index.ts";
import { newSettings, unenforcedScopes } from "./advice.ts";
import { carryOut, type Change, openForChange, type Workspace } from "./change.ts";
import { withSupport } from "./generate.ts";
import {
  type EntryName,
  entryName,
  idOf,
  type Inventory,
  kinds,
  type Known,
  relisted,
  takeInventory,
} from "./inventory.ts";

export interface AddRequest {
  kind: Kind | undefined;
  signatures: string[];
  source: SourceFlags;
  interactive: boolean;
  dryRun: boolean;
}

export interface Added extends Change {
  added: EntryName[];
  /** In the source, and already in the project. */
  skipped: EntryName[];
  /** Those of `skipped` that the source now declares otherwise. */
  changed: EntryName[];
  /** Tools whose operations the API no longer has. */
  removed: EntryName[];
}

const knownAs = (entry: Entry): Known => ({
  kind: entry.kind,
  name: entry.definition.name,
  uri: uriOf(entry),
});

export async function addEntries(request: AddRequest): Promise<Added> {
  const workspace = await openForChange(request.dryRun);
  const inventory = takeInventory(workspace);
  const existing = finderFor(inventory);
  const { name, api } = workspace.state.project;
  const source = await draftFromSource(request.source, { interactive: request.interactive, api });
  if (source) source.entries = fitToolNames(source.entries, name);
  if (source && request.signatures.length > 0) {
    throw new InputError("Give a signature or a source, not both.", "Run add once for each.");
  }

  const offered = source?.entries.filter(
    (entry) => !request.kind || kindOf(entry) === request.kind,
  );
  const fresh =
    offered?.filter((entry) => !existing(entry)) ?? (await declared(request, inventory));
  const skipped = offered?.flatMap((entry) => {
    const known = existing(entry);
    return known ? [{ entry, known }] : [];
  });
  const changed = skipped?.filter(
    ({ entry, known: { record } }) =>
      record?.fingerprint && record.fingerprint !== fingerprintOf(entry),
  );
  const removed = source?.operations ? removedOperations(inventory, source) : [];
  const change = await write(workspace, inventory, fresh, source);
  return {
    actions: change.actions,
    notices: [...(source?.notices ?? []), ...change.notices],
    added: fresh.map(knownAs).map(entryName),
    skipped: skipped?.map(({ entry }) => entryName(knownAs(entry))) ?? [],
    changed: changed?.map(({ known }) => entryName(known)) ?? [],
    removed: removed.map(entryName),
  };
}

/** Returns a function that finds what the project already has in an entry's place. */
function finderFor({ entries }: Inventory): (entry: Entry, byName?: boolean) => Known | undefined {
  const nameKey = (known: Known): string => `${kindOf(known)} ${spellingKey(known.name)}`;
  // Templates that differ only in their variables' names match the same URIs.
  const uriKey = ({ uri }: Known): string | undefined =>
    uri?.replace(/\{([+#./]?)[\w.-]+\}/g, "{$1}");
  const index = (key: (known: Known) => string | undefined): Map<unknown, Known> =>
    new Map(entries.filter(key).map((known) => [key(known), known]));
  const [ids, names, uris] = [index(idOf), index(nameKey), index(uriKey)];
  const operations = index((known) => known.record?.operation);

  return (entry, byName = false) => {
    const wanted = knownAs(entry);
    const namesake = names.get(nameKey(wanted));
    // In a listing, fixed resources may share a name.
    const nameCounts = byName || entry.kind !== "resource" || namesake?.unlisted;
    return (
      operations.get(operationOf(entry)) ??
      ids.get(idOf(wanted)) ??
      uris.get(uriKey(wanted)) ??
      (nameCounts ? namesake : undefined)
    );
  };
}

/** The entries that the command line or the wizard declares. None may exist already. */
async function declared(request: AddRequest, inventory: Inventory): Promise<Entry[]> {
  const refuseExisting = (entry: Entry, entries: Known[] = inventory.entries): void => {
    const known = finderFor({ ...inventory, entries })(entry, true);
    if (!known) return;
    const kind = kindOf(entry);
    const place = known.file ? `, in ${known.file}` : "";
    throw new InputError(
      `There is already a ${kind} ${JSON.stringify(known.name)}${known.uri ? ` at ${known.uri}` : ""}${place}.`,
      `Choose another ${kind === "resource" ? "URI and name" : "name"}, or remove that ${kind} first.`,
    );
  };

  let { kind, signatures } = request;
  if (!kind || signatures.length === 0) {
    if (!request.interactive) {
      throw new InputError(
        kind ? `The ${kind}'s signature is missing.` : "Say what to add.",
        "For example: add tool 'get_user(id:integer): Look up a user', add resource 'notes://{id}', or add --from FILE.",
      );
    }
    const { select } = await import("@inquirer/prompts");
    kind ??= await select({
      message: "What do you want to add?",
      choices: kinds.map((value) => ({ value })),
    });
    const { askSignature } = await import("../sources/wizard/entry.ts");
    signatures = [await askSignature(kind, (entry) => refuseExisting(entry))];
  }
  const { parseSignature } = await import("../sources/signature/index.ts");
  const entries = signatures.map((text) => parseSignature(kind, text, `add ${kind}`));
  checkEntries(entries);
  for (const [index, entry] of entries.entries()) {
    refuseExisting(entry, [...inventory.entries, ...entries.slice(0, index).map(knownAs)]);
  }
  return entries;
}

function removedOperations({ entries }: Inventory, { operations }: Draft): Known[] {
  const offered = new Set(operations);
  return entries.filter(({ record }) => record?.operation && !offered.has(record.operation));
}

async function write(
  workspace: Workspace,
  inventory: Inventory,
  entries: Entry[],
  source: Draft | undefined,
): Promise<Change> {
  const { state, read, listing } = workspace;
  if (entries.length === 0) return { actions: [], notices: [] };
  const settings =
    source?.project.env?.filter(
      ({ name }) => !state.project.env.some((old) => old.name === name),
    ) ?? [];
  const callsApi = entries.some(operationOf);
  const widened: Project = {
    ...state.project,
    env: [...state.project.env, ...settings],
    ...(callsApi && { api: source?.project.api }),
  };
  const target = await targetFor(widened, entries);
  const rendered = await target.renderEntries(widened, entries, inventory.paths);
  const project = withSupport(widened, rendered);
  const shared = await supportFor(workspace, project, settings);

  const own = rendered.flatMap((entry) => entry.files);
  const actions = own.map(({ path, content }): Action => {
    const [current, record] = [read(path), state.files[path]];
    if (current === undefined) return { path, status: "create", content };
    if (current === content) return { path, status: "identical" };
    // The test of an entry whose code was deleted by hand.
    const isLeftOver = record?.owner === "seeded" && record.hash === hashOf(current);
    return isLeftOver
      ? { path, status: "update", content }
      : { path, status: "skip", note: "yours" };
  });

  const records = rendered.map((entry, index) => entryRecord(entry, entries[index]));
  const taken = new Set(records.flatMap((record) => [idOf(record), ...record.files]));
  const replaced = inventory.gone.filter(
    (known) => taken.has(idOf(known)) || known.record?.files.some((path) => taken.has(path)),
  );
  const next = {
    ...state,
    project,
    entries: [
      ...state.entries.filter((record) => !replaced.some((known) => known.record === record)),
      ...records,
    ],
    files: {
      ...shared.files,
      ...Object.fromEntries(own.map((file) => [file.path, recordOf(file)])),
    },
  };
  const { hostErrors } = await import("../check/notices.ts");
  const notices = [
    ...shared.notices,
    ...unenforcedScopes(project, entries),
    ...hostErrors({ name: listing?.name ?? project.name, ...listingOf(rendered) }),
  ];
  const change = { actions: [...shared.actions, ...actions], notices };
  return carryOut(workspace, change, next, listing && relisted(listing, replaced, rendered));
}

/** The shared files that the new entries need. */
async function supportFor(
  workspace: Workspace,
  project: Project,
  settings: Setting[],
): Promise<Reconciled> {
  const { state, read } = workspace;
  const nothing = { actions: [], files: state.files, notices: [] };
  const isSame = isDeepStrictEqual(JSON.parse(JSON.stringify(project)), state.project);
  if (isSame && state.release === version) return nothing;

  const renderings = await (await import("./rerender.ts")).rerender(workspace, project);
  const isBehind =
    state.release !== version &&
    renderings.before.some(
      (file) =>
        "base" in recordOf(file) && !isDeepStrictEqual(recordOf(file), state.files[file.path]),
    );
  const behind = `The project's shared files are from create-mcp-server ${state.release}, and this is ${version}.`;
  if (isSame) {
    const notice = `${behind} The new code may need this release's: run \`create-mcp-server upgrade\`.`;
    return { ...nothing, notices: isBehind ? [notice] : [] };
  }
  if (isBehind) {
    throw new InputError(
      `${behind} What you are adding needs this release's.`,
      "Run `create-mcp-server upgrade`, then this again.",
    );
  }
  const reconciled = (await import("../plan/reconcile.ts")).reconcile(state, renderings, read);
  const before = new Map(renderings.before.map((file) => [file.path, file.content]));
  const after = new Map(renderings.after.map((file) => [file.path, file.content]));
  const matters = (action: Action): boolean =>
    changesDisk(action) || before.get(action.path) !== after.get(action.path);
  const notices = [...reconciled.notices, ...newSettings(settings, renderings, read)];
  return { ...reconciled, actions: reconciled.actions.filter(matters), notices };
}
