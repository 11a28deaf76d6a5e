import { join } from "node:path";
import { readText, scratch, writeFiles } from "./cli.ts";

/** A tool about which `check` has nothing to say. */
export const goodTool = (fields: object = {}): any => ({
  name: "weigh_crate",
  description: "Weigh a crate in kilograms. Use it when the user asks how heavy a delivery is.",
  annotations: { readOnlyHint: true },
  inputSchema: { type: "object" },
  ...fields,
});

/** See scripted-server.mjs for the options. */
export function scriptedServer(options: object) {
  const folder = scratch();
  writeFiles(folder, {
    "my options.json": JSON.stringify({ ...options, log: join(folder, "log") }),
    log: "",
  });
  const args = [join(import.meta.dirname, "scripted-server.mjs"), join(folder, "my options.json")];
  const lines = () => readText(folder, "log").split("\n").filter(Boolean);
  return {
    command: { file: process.execPath, args },
    commandLine: [process.execPath, ...args].map((word) => `"${word}"`).join(" "),
    methods: () => lines().filter((line) => !line.startsWith("pid ")),
    pids: () => lines().flatMap((line) => (line.startsWith("pid ") ? Number(line.slice(4)) : [])),
  };
}
