// Creating a project, without installing it.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { writeSpec } from "../listings.ts";
import {
  atMost,
  bin,
  interleaved,
  repository,
  type Row,
  runNode,
  runNodeWithMemory,
  scratch,
} from "../measure.ts";

export default async function measure(): Promise<Row[]> {
  const folder = scratch();
  const create = (name: string, ...flags: string[]): string[] => [
    bin,
    name,
    "--yes",
    "--no-install",
    "--no-git",
    ...flags,
  ];

  const { bare, scaffold } = await interleaved(41, {
    bare: () => runNode(["-e", "0"], folder).ms,
    scaffold: (round) => runNode(create(`default-${round}`), folder).ms,
  });
  const spec = writeSpec(folder, 117);
  const { small } = await interleaved(3, {
    small: (round) => runNode(create(`small-${round}`, "--from", spec), folder).ms,
  });
  const large = runNodeWithMemory(create("large", "--from", writeSpec(folder, 1170)), folder);
  const bytes = ["bin", "dist", "schema"]
    .flatMap((name) =>
      readdirSync(join(repository, name)).map((file) => join(repository, name, file)),
    )
    .reduce((sum, file) => sum + statSync(file).size, 0);

  return [
    atMost("CLI: install size", bytes / 1e6, 4, " MB"),
    atMost(
      "Default scaffold",
      scaffold / bare,
      2.5,
      "× bare Node",
      `${scaffold.toFixed(0)} ms, ${bare.toFixed(0)} ms`,
    ),
    atMost("Scaffold of 117 tools", small / 1000, 2, " s"),
    atMost("Scaffold of 1,170 tools", large.ms / small, 10, "× that of 117"),
    atMost("The same, peak memory", large.peakMb, 500, " MB"),
  ];
}
