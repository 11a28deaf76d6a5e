// Puts this project's server into a host's configuration.
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { Failure, InputError, messageOf, suggest } from "../blueprint/errors.ts";
import { shortName, spellingKey } from "../blueprint/names.ts";
import { portabilityFaults } from "../check/portability.ts";
import { type HostName, hostNames } from "../connect/host-names.ts";
import { type HostEntry, hosts } from "../connect/hosts.ts";
import { type Addition, type Merged, mergeEntry } from "../connect/merge.ts";
import type { Syntax } from "../connect/syntax.ts";
import { type Action, overwrite } from "../plan/plan.ts";
import { localConnection, remoteConnection } from "../project/connection.ts";
import { type OpenProject, openProject } from "../project/open-project.ts";
import { listingIn, readManifest } from "../project/saved-manifest.ts";
import { applyPlan } from "../write/apply.ts";
import { backUp, backupNameFor } from "../write/backup.ts";
import { readerOf } from "../write/disk.ts";

export interface ConnectRequest {
  host: string;
  name?: string;
  /** `true` asks for HTTP at the server's own address. */
  url?: string | true;
  global: boolean;
  /** `print` does not even read the host's file. */
  mode: "write" | "dry-run" | "print";
}

export interface Connected {
  host: HostName;
  title: string;
  name: string;
  file: string;
  entry: HostEntry;
  /** A whole configuration that holds only this server. */
  snippet: string;
  actions: Action[];
  notices: string[];
}

function parseHost(text: string): HostName {
  const host = hostNames.find((name) => spellingKey(name) === spellingKey(text));
  if (host) return host;
  throw new InputError(
    `"${text}" is not a known host.${suggest(text, hostNames)}`,
    `Use one of: ${hostNames.join(", ")}.`,
  );
}

const loadSyntax = async (format: "json" | "toml"): Promise<Syntax> =>
  format === "json"
    ? (await import("../connect/json.ts")).json
    : (await import("../connect/toml.ts")).toml;

export async function connect(request: ConnectRequest): Promise<Connected> {
  const hostName = parseHost(request.host);
  const host = hosts[hostName];
  const project = await openProject();
  const { packageName, transport } = project.state.project;
  const name = request.name ?? shortName(packageName);
  if (!/^[\w-]+$/.test(name) || name === "__proto__") {
    throw new InputError(`Hosts refuse the name "${name}".`, "Use letters, digits, _ and -.");
  }

  const url = request.url === true ? undefined : request.url;
  const { entry, inputs, notices } =
    request.url !== undefined || transport === "http"
      ? remoteConnection(project, host, name, url)
      : await localConnection(project, host, name);
  notices.push(...overlongNames(project, name));
  const addition = { serversKey: host.serversKey, name, entry, inputs };
  const syntax = await loadSyntax(host.format);
  const projectFile = request.global ? undefined : host.projectFile;
  const file = projectFile
    ? join(project.root, projectFile)
    : resolve(host.userFile({ platform: process.platform, home: homedir(), env: process.env }));
  const snippet = mergeEntry("", syntax, addition).text;
  const result = { host: hostName, title: host.title, name, file, entry, snippet, notices };
  if (request.mode === "print") return { ...result, actions: [] };

  const [folder, path] = [dirname(file), basename(file)];
  const read = readerOf(folder);
  const { text, replaced } = mergeInto(file, () => read(path) ?? "", syntax, addition);
  if (replaced.length > 0) {
    notices.push(
      `The entry "${name}" was there already, with another ${replaced.join(", ")}. To keep two, use --name.`,
    );
  }
  const action = overwrite({ path, content: text }, read);
  const backup = !projectFile && action.status === "update" ? backupNameFor(file) : undefined;
  if (request.mode === "write" && action.status !== "identical") {
    if (backup) backUp(file, backup);
    applyPlan(folder, [action]);
  }
  const actions: Action[] = [
    ...(backup ? [{ path: backup, status: "create", note: "backup" } as const] : []),
    { path: projectFile ?? file, status: action.status },
  ];
  return { ...result, actions };
}

/** A host puts the entry's name before each tool's, whatever the server calls itself. */
function overlongNames({ read }: OpenProject, name: string): string[] {
  const [first, ...more] = (listingIn(readManifest(read))?.tools ?? []).flatMap((tool) =>
    [...portabilityFaults(tool, name)]
      .filter(([rule]) => rule === "name-length")
      .map(([, , message]) => `${tool.name} ${message}`),
  );
  if (!first) return [];
  const others = more.length > 0 ? ` (and ${more.length} more)` : "";
  return [`${first}${others}. Claude Code and Cursor refuse that: give a shorter --name.`];
}

function mergeInto(file: string, read: () => string, syntax: Syntax, addition: Addition): Merged {
  try {
    return mergeEntry(read(), syntax, addition);
  } catch (error) {
    throw new Failure(
      `${file} is left as it is: ${messageOf(error).replace(/\.$/, "")}.`,
      "Correct it and run this again, or add the entry by hand: --print shows it.",
    );
  }
}
