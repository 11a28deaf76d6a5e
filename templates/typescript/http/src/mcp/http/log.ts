// JSON lines on stderr. The lines of one turn of the event loop leave in one write.
let lines: string[] = [];

function flush(): void {
  if (lines.length > 0) console.error(lines.join("\n"));
  lines = [];
}
process.on("exit", flush);

export function log(level: "info" | "warn" | "error", message: string, fields?: object): void {
  const line = JSON.stringify({ time: new Date().toISOString(), level, message, ...fields });
  if (lines.push(line) === 1) setImmediate(flush);
}
