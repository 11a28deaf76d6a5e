import type { Command } from "commander";

export function defineUpgrade(_program: Command): void {}
