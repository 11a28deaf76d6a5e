// Has Prism, a validator that shares no code with us, judge the requests that a server makes.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { cachedPackages } from "../../scripts/tool-cache.ts";
import type { Received } from "./mock-api.ts";

/** Gives a function that lists what is wrong with a request. Prism needs Node 24. */
export async function startPrism(document: string) {
  process.env.SCARF_ANALYTICS = "false";
  const folder = await cachedPackages("@stoplight/prism-cli@5.16.0");
  const program = join(folder, "node_modules/@stoplight/prism-cli/dist/index.js");
  const args = ["mock", document, "--host=127.0.0.1", "--port=0", "--multiprocess=false"];
  const child = spawn(process.execPath, [program, ...args], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const origin = await new Promise<string>((resolve, reject) => {
    child.on("close", () => reject(new Error("Prism stopped.")));
    createInterface(child.stdout).on("line", (line) => {
      const address = /listening on (http:\/\/[\d.:]+)/.exec(line)?.[1];
      if (address) resolve(address);
    });
  });

  return async ({ method, url, headers, body }: Received): Promise<string[]> => {
    const response = await fetch(origin + url, {
      method,
      headers: headers as Record<string, string>,
      body: body.length > 0 ? new Uint8Array(body) : undefined,
      redirect: "manual",
    });
    const text = await response.text();
    const violations = response.headers.get("sl-violations") ?? "[]";
    // It also judges its own made-up reply, which is not our concern.
    const faults = [
      ...violations.matchAll(/"location":\["request"[^{}]*"severity":"Error"[^{}]*/g),
    ];
    if (faults.length > 0) return faults.map(([fault]) => fault);
    return response.status < 400 ? [] : [`${response.status} ${text.slice(0, 300)}`];
  };
}
