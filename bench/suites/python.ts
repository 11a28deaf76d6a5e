// A generated Python server against one written by hand, with the same tools on the same SDK.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { cachedEnvironment } from "../../scripts/python-cache.ts";
import { atMost, bin, env, interleaved, median, type Row, runNode, scratch } from "../measure.ts";

const ROUNDS = 7;

const signature = (name: string): string =>
  `${name}(repo:string, title:string, limit?:integer, labels?:string[]): Open an issue`;

const byHand = (names: string[]): string => `
from mcp.server.mcpserver import MCPServer

server = MCPServer("app")
${names
  .map(
    (name) => `
@server.tool(structured_output=False)
async def ${name}(repo: str, title: str, limit: int | None = None, labels: list[str] | None = None) -> str:
    """Open an issue"""
    return repo
`,
  )
  .join("")}
server.run()
`;

const listRequest = JSON.stringify({
  jsonrpc: "2.0",
  id: 1,
  method: "tools/list",
  params: {
    _meta: {
      "io.modelcontextprotocol/protocolVersion": "2026-07-28",
      "io.modelcontextprotocol/clientCapabilities": {},
    },
  },
});

/** Runs the package `app` as `python -m` would, and ends with its peak memory on stderr. */
const launcher = `import resource, runpy, sys
runpy.run_module("app", run_name="__main__")
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, file=sys.stderr)`;

interface Start {
  ms: number;
  memory: number;
}

/** From spawning the server to its list of tools. */
async function start(python: string, source: string, tools: number): Promise<Start> {
  const began = performance.now();
  const child = spawn(python, ["-c", launcher], {
    env: { ...env, PYTHONPATH: source, PYTHONDONTWRITEBYTECODE: undefined },
  });
  let errors = "";
  child.stderr.on("data", (chunk: Buffer) => (errors += chunk));
  child.stdin.write(`${listRequest}\n`);
  const { value: line } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  const ms = performance.now() - began;
  if (!line || JSON.parse(line).result.tools.length !== tools) throw new Error(errors);
  child.stdin.end();
  await once(child, "close");
  return { ms, memory: Number(errors.trim().split("\n").at(-1)) };
}

async function compare(python: string, count: number): Promise<Row[]> {
  const folder = scratch();
  const names = Array.from({ length: count }, (_, index) => `tool_${index}`);
  writeFileSync(join(folder, "spec.json"), JSON.stringify({ tools: names.map(signature) }));
  const flags = ["--yes", "--no-install", "--no-git", "--language", "python"];
  runNode([bin, "app", ...flags, "--from", "spec.json"], folder);
  mkdirSync(join(folder, "hand/app"), { recursive: true });
  writeFileSync(join(folder, "hand/app/__main__.py"), byHand(names));

  const memory = { "app/src": [] as number[], hand: [] as number[] };
  const subject = (source: keyof typeof memory) => async (): Promise<number> => {
    const result = await start(python, join(folder, source), count);
    memory[source].push(result.memory);
    return result.ms;
  };
  const { ours, theirs } = await interleaved(ROUNDS, {
    ours: subject("app/src"),
    theirs: subject("hand"),
  });
  const subjectName = `Python server with ${count} ${count === 1 ? "tool" : "tools"}`;
  const times = `${ours.toFixed(0)} ms against ${theirs.toFixed(0)} ms`;
  const memoryRatio = median(memory["app/src"]) / median(memory.hand);
  return [
    atMost(`${subjectName}: start-up against hand-written`, ours / theirs, 1.1, "×", times),
    atMost(`${subjectName}: peak memory against hand-written`, memoryRatio, 1.1, "×"),
  ];
}

export default async function run(): Promise<Row[]> {
  const python = join(await cachedEnvironment(), "bin", "python");
  return [...(await compare(python, 1)), ...(await compare(python, 117))];
}
