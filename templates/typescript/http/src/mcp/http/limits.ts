// How much one caller may ask for. Each function gives a refusal, or nothing if all is well.
import { finished } from "node:stream";
import type { Exchange } from "./exchange.ts";
import type { Usage } from "./options.ts";
import { refusal } from "./refusal.ts";
import { replicas } from "./replicas.ts";
import { httpSettings } from "./settings.ts";

const { RATE_LIMIT, MAX_STREAMS, MAX_STREAMS_PER_CALLER } = httpSettings;

const usages = new Map<string, Usage>();

function countHere(caller: string): Usage {
  let usage = usages.get(caller);
  if (!usage) {
    usages.set(caller, (usage = { count: 0, endsAt: Date.now() + 60_000 }));
    setTimeout(() => usages.delete(caller), 60_000).unref();
  }
  usage.count += 1;
  return { ...usage };
}

export async function limitRate({ caller }: Exchange): Promise<Response | undefined> {
  if (RATE_LIMIT === 0) return undefined;
  const here = countHere(caller);
  const { count, endsAt } = (here.count <= RATE_LIMIT && (await replicas?.count(caller))) || here;
  if (count <= RATE_LIMIT) return undefined;
  const wait = Math.max(1, Math.ceil((endsAt - Date.now()) / 1000));
  return refusal(429, `The limit is ${RATE_LIMIT} requests a minute. Try again in ${wait} s.`, {
    headers: { "Retry-After": String(wait) },
  });
}

const streams = new Map<string, number>();
let allStreams = 0;

export function limitStreams({ caller, authInfo, outgoing }: Exchange): Response | undefined {
  const headers = { "Retry-After": "30" };
  if ((streams.get(caller) ?? 0) >= MAX_STREAMS_PER_CALLER) {
    return refusal(429, `The limit is ${MAX_STREAMS_PER_CALLER} open streams.`, { headers });
  }
  if (allStreams >= MAX_STREAMS) return refusal(503, "Too many streams are open.", { headers });

  function add(change: number): void {
    const held = (streams.get(caller) ?? 0) + change;
    if (held > 0) streams.set(caller, held);
    else streams.delete(caller);
    allStreams += change;
  }
  add(1);
  // A stream does not outlive the token that opened it.
  const validFor = (authInfo?.expiresAt ?? Infinity) * 1000 - Date.now();
  const expiry = validFor < 2 ** 31 ? setTimeout(() => outgoing.destroy(), validFor) : undefined;
  finished(outgoing, () => {
    add(-1);
    clearTimeout(expiry);
  });
  return undefined;
}
