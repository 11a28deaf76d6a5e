// Runs the suites in bench/suites, or those named as arguments, and prints one table.
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { repository, type Row, runNode } from "./measure.ts";

const all = readdirSync(join(import.meta.dirname, "suites")).map((file) =>
  file.replace(/\.ts$/, ""),
);
const wanted = process.argv.slice(2);
const unknown = wanted.find((name) => !all.includes(name));
if (unknown) {
  console.error(`There is no suite ${unknown}. Choose from: ${all.join(", ")}.`);
  process.exit(2);
}

runNode(["--import", "tsx", "scripts/build.ts"], repository);
console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`);
console.log("| Measure | Result | Goal | Met |\n| --- | --- | --- | --- |");
for (const name of wanted.length > 0 ? wanted : all) {
  const suite: { default(): Promise<Row[]> } = await import(`./suites/${name}.ts`);
  for (const row of await suite.default()) {
    console.log(`| ${row.name} | ${row.measured} | ${row.goal} | ${row.met ? "yes" : "no"} |`);
    if (!row.met) process.exitCode = 1;
  }
}
