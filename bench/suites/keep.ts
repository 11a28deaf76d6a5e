// add and upgrade, against a bare Node process.
import { appendFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import { atMost, bin, interleaved, type Row, runNode, scratch } from "../measure.ts";

const ROUNDS = 15;
const GOAL = 6;

const commands = {
  "add tool": [
    "add",
    "tool",
    "get_user(id:integer, fields?:string[]) -> (name:string): Look up a user",
  ],
  "add resource": ["add", "resource", "notes://{id:integer}: A note"],
  "add prompt": ["add", "prompt", "review(id, tone?): Review a note"],
  "upgrade, nothing to do": ["upgrade"],
  "upgrade to HTTP, with edits to merge": [
    "upgrade",
    "--transport",
    "http",
    "--revision",
    "2026-07-28",
  ],
};

export default async function keep(): Promise<Row[]> {
  const folder = scratch();
  runNode([bin, "app", "--yes", "--no-install", "--no-git", "--revision", "2025-11-25"], folder);
  for (const file of ["src/index.ts", "scripts/project.ts"]) {
    appendFileSync(join(folder, "app", file), "// An edit.\n");
  }
  const subjects = Object.entries(commands).map(([name, args], index) => [
    name,
    (round: number): number => {
      const copy = join(folder, `${index}-${round}`);
      cpSync(join(folder, "app"), copy, { recursive: true });
      return runNode([bin, ...args], copy).ms;
    },
  ]);
  const { bare = Number.NaN, ...times } = await interleaved<string>(ROUNDS, {
    bare: () => runNode(["-e", "0"], folder).ms,
    ...Object.fromEntries(subjects),
  });
  return Object.entries(times).map(([name, ms]) =>
    atMost(
      `${name}, over bare Node`,
      ms / bare,
      GOAL,
      "×",
      `${ms.toFixed(0)} ms, ${bare.toFixed(0)} ms`,
    ),
  );
}
