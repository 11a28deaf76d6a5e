// Drives the CLI in a real pseudo-terminal.
import { setTimeout } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { spawn } from "@lydell/node-pty";
import { onTestFinished, vi } from "vitest";
import { bin } from "./cli.ts";

export const DOWN = "\u001b[B";
export const CLEAR = "\u0015";

export function terminal(args: string[], cwd: string) {
  const env = { ...process.env, npm_config_user_agent: "" };
  const child = spawn(process.execPath, [bin, ...args], { cwd, cols: 1000, rows: 60, env });
  let raw = "";
  let read = 0;
  let running = true;
  child.onData((data) => (raw += data));
  const exit = new Promise<number>((resolve) => child.onExit(({ exitCode }) => resolve(exitCode)));
  void exit.then(() => (running = false));
  onTestFinished(() => void (running && child.kill()));
  const screen = () => stripVTControlCharacters(raw);

  /** Waits for text that has appeared since the last key. */
  const see = (text: string) =>
    vi.waitFor(
      () => {
        if (!stripVTControlCharacters(raw.slice(read)).includes(text))
          throw new Error(`Never saw "${text}" in:\n${screen().slice(-1500)}`);
      },
      { timeout: 30_000, interval: 10 },
    );

  return {
    exit,
    screen,
    see,
    press: (keys: string) => child.write(keys),
    /** Waits for a question, types the keys and presses Enter. */
    async answer(question: string, keys = "") {
      await see(question);
      // A question is drawn a moment before it listens.
      await setTimeout(60);
      if (keys) {
        child.write(keys);
        await setTimeout(60);
      }
      read = raw.length;
      child.write("\r");
    },
  };
}
