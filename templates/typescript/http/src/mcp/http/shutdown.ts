// On SIGTERM or SIGINT: stop accepting, let running calls finish, end the streams, exit.
import type { Server, ServerResponse } from "node:http";
import { Server as TcpServer } from "node:net";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { openExchanges } from "./exchange.ts";
import { closeMcp } from "./handler.ts";
import { log } from "./log.ts";
import { replicas } from "./replicas.ts";
import { httpSettings } from "./settings.ts";

export function shutDownOnSignal(server: Server): void {
  let stopping = false;
  for (const signal of ["SIGTERM", "SIGINT"]) {
    process.on(signal, async () => {
      if (stopping) return;
      stopping = true;
      log("info", `Stopping on ${signal}`);
      const deadline = sleep(httpSettings.SHUTDOWN_SECONDS * 1000, "late");
      const late = (await Promise.race([drain(server), deadline])) === "late";
      if (late) log("error", `SHUTDOWN_SECONDS passed with ${runningCalls()} calls still running`);
      await closeMcp();
      // A moment for the streams' last messages to leave.
      const flushed = Promise.all([until(() => openExchanges.size === 0), replicas?.close()]);
      await Promise.race([flushed, sleep(1000)]);
      process.exit(late ? 1 : 0);
    });
  }
}

const runningCalls = (): number =>
  [...openExchanges.values()].filter(({ listening }) => !listening).length;

async function until(done: () => boolean): Promise<void> {
  while (!done()) await sleep(20);
}

function lastOnConnection(outgoing: ServerResponse): void {
  if (!outgoing.headersSent) outgoing.setHeader("Connection", "close");
}

/** A proxy cannot safely repeat a POST, so nothing that it may already have sent is cut off. */
async function drain(server: Server): Promise<void> {
  // Closing the port resets the connections that still wait there: pick a lull.
  let arriving = true;
  server.on("connection", () => (arriving = true));
  for (let tries = 0; arriving && tries < 50; tries += 1) {
    arriving = false;
    await sleep(20);
    await nextTurn();
  }
  // `server.close()` would also drop idle connections, on which a request may be under way.
  const closed = new Promise((resolve) => TcpServer.prototype.close.call(server, resolve));
  server.prependListener("request", (_, outgoing) => lastOnConnection(outgoing));
  for (const outgoing of openExchanges.keys()) lastOnConnection(outgoing);
  await Promise.race([closed, sleep(1000)]);
  await until(() => runningCalls() === 0);
}
