// Starts the server on a free loopback port, for the Inspector and for tests.
import { type ChildProcess, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { trialCredentials } from "./credentials.ts";

export interface Credentials {
  /** Settings for the server. */
  env: Record<string, string>;
  /** What a client sends to be let in. */
  headers: Record<string, string>;
}

/** `entry` is Node's arguments. The server's log goes to this process's stderr. */
export async function startHttp(
  ...entry: string[]
): Promise<{ server: ChildProcess; url: string; headers: Credentials["headers"] }> {
  const { env, headers } = await trialCredentials();
  const server = spawn(process.execPath, [...entry, "--http"], {
    stdio: ["ignore", "inherit", "pipe"],
    env: { ...process.env, ...env, HOST: "127.0.0.1", PORT: "0" },
  });
  process.on("exit", () => server.kill());

  return new Promise((resolve, reject) => {
    server.on("close", () => reject(new Error("The server stopped before it listened.")));
    createInterface(server.stderr).on("line", (line) => {
      console.error(line);
      const url = /Listening on (http:[^\s"]+)/.exec(line)?.[1];
      if (url) resolve({ server, url, headers });
    });
  });
}
