// What a language must provide. Nothing outside src/targets asks which language a project is in.
import type { Command, GeneratedFile, ReadFile } from "../blueprint/files.ts";
import type { Entry, Kind, Listing, Project } from "../blueprint/types.ts";

export type RenderedEntry = Entry & {
  /** The entry's own files, its code first. `definition` is what that code will list. */
  files: GeneratedFile[];
  /** Shared modules that the code imports: see `Project.support`. */
  support: string[];
};

export interface RenderedExample {
  entries: RenderedEntry[];
  /** Files that the entries share. */
  files: GeneratedFile[];
}

/** An option that a language lacks, and what to do instead. */
export interface Refusal {
  message: string;
  fix: string;
}

/** All but `installCommands` are pure: they read neither the disk nor the machine. */
export interface Target {
  refuse(project: Project, entries: Entry[]): Refusal | undefined;

  /** Where entries of a kind have their files, one each. */
  entryFolder(project: Project, kind: Kind): string;
  /** Source text that holds this is a placeholder. */
  placeholderMarker: string;

  /** `existing` are the paths of the entry files that the project already has. */
  renderEntries(project: Project, entries: Entry[], existing: string[]): Promise<RenderedEntry[]>;
  /** The working code that `project.example` names. */
  renderExample(project: Project): RenderedExample;
  /** Every file that follows from the choices. `entries` only feed the first README. */
  renderProject(project: Project, entries: RenderedEntry[]): Promise<GeneratedFile[]>;
  /** Files other than mcp-manifest.json that follow the listing. `read` gives their last text. */
  deriveFiles(project: Project, listing: Listing, read: ReadFile): GeneratedFile[];

  /** The file that declares dependencies, and the folder that they are installed in. */
  dependencies: { file: string; folder: string };
  /** Each runs in the project's root, in order. */
  installCommands(project: Project): Promise<Command[]>;
  buildCommands(project: Project): Command[];
  /** Starts the built server on stdio only to be listed, whatever its transport and settings. */
  listCommand(project: Project, root: string): Command;
  /** Starts the built server on stdio from any folder, as a host would. */
  hostCommand(project: Project, root: string): Command;
  /** Command lines to show after creation. */
  nextSteps(project: Project, installed: boolean): string[];
}
