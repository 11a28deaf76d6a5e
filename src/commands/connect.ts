import type { Command } from "commander";

export function defineConnect(_program: Command): void {}
