import type { Command } from "commander";

export function defineAdd(_program: Command): void {}
