import type { Command } from "commander";

export function defineManifest(_program: Command): void {}
