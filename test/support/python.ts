// Creates, checks and starts Python projects. They share one virtual environment.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import type { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, expect } from "vitest";
import { cachedEnvironment } from "../../scripts/python-cache.ts";
import { cli, createProject, repository, run } from "./cli.ts";

const stops: (() => unknown)[] = [];
afterAll(() => stops.splice(0).forEach((stop) => stop()));

export async function pythonProject(...args: string[]): Promise<string> {
  const project = await createProject("--language", "python", "--name", "app", ...args);
  symlinkSync(await cachedEnvironment(), join(project, ".venv"), "junction");
  return project;
}

export const pythonOf = (project: string) =>
  join(project, ".venv", process.platform === "win32" ? "Scripts/python.exe" : "bin/python");

/** The shared environment has the dependencies, but not the project itself. */
const findable = (project: string) => ({ PYTHONPATH: join(project, "src") });

export const python = (project: string, args: string[], env = {}, input?: string) =>
  run(pythonOf(project), args, project, { env: { ...findable(project), ...env }, input });

/** All that a generated project promises to pass. */
export async function expectHealthyPython(project: string): Promise<void> {
  const mypyCache = join(repository, ".cache/mypy", basename(expect.getState().testPath!));
  const checks = [
    ["-m", "ruff", "format", "--diff"],
    ["-m", "ruff", "check"],
    ["-m", "mypy", "--cache-dir", mypyCache],
    ["-m", "pytest", "-q", "-x", "--tb=short", "-W", "error"],
    ["scripts/manifest.py", "--check"],
  ];
  for (const args of checks) {
    const { exitCode, output } = await run(pythonOf(project), args, project);
    expect(exitCode, `${args.join(" ")}:\n${output.slice(-4000)}`).toBe(0);
  }
}

export async function expectCli(project: string, ...args: string[]): Promise<string> {
  const { exitCode, output, stdout } = await cli(args, project);
  expect(exitCode, `${args.join(" ")}:\n${output.slice(-4000)}`).toBe(0);
  return stdout;
}

export async function overPythonStdio(client: Client, project: string, env = {}): Promise<Client> {
  const server = { command: pythonOf(project), args: ["-m", "app"], stderr: "ignore" as const };
  await client.connect(
    new StdioClientTransport({ ...server, env: { ...findable(project), ...env } }),
  );
  return client;
}

/** Starts a project on a free loopback port. `log` gains each line of its stderr. */
export async function startPythonHttp(project: string, env = {}) {
  const child = spawn(pythonOf(project), ["-m", "app", "--http"], {
    env: { ...process.env, ...findable(project), PORT: "0", ...env },
    stdio: ["ignore", "ignore", "pipe"],
  });
  stops.push(() => child.kill("SIGKILL"));
  const log: string[] = [];
  const lines = createInterface(child.stderr).on("line", (line) => log.push(line));
  await new Promise((resolve) => lines.once("line", resolve).once("close", resolve));
  expect(log[0]).toMatch(/^Listening on /);
  const stop = async () => {
    child.kill("SIGTERM");
    const [exitCode] = await once(child, "close");
    return exitCode;
  };
  return { url: log[0]!.replace("Listening on ", ""), log, stop };
}
