import type { Command } from "commander";

export function defineRemove(_program: Command): void {}
