// Lets a handler `await` a question. The question ends the call with `input_required`, and the
// handler starts again once it is answered (the SDK plays that out for 2025-11-25 clients).
//
// - What comes before a question RUNS AGAIN. Ask first, change things afterwards, and keep the
//   question's text the same on each run: an answer counts only for the very question it was for.
// - Earlier answers travel in `requestState`, which is signed but READABLE BY THE CLIENT.
import { createHash, randomBytes } from "node:crypto";
import * as mcp from "@modelcontextprotocol/server";
import * as z from "zod";
import { readSettings } from "./env.ts";

export type Answer<T> = { action: "accept"; content: T } | { action: "decline" | "cancel" };
type Visit = { action: "accept" | "decline" | "cancel" };

/** `fallback` stands in when the client cannot be asked. Without it, the call fails and says why. */
type Options<T> = { fallback?: T };

export interface Asking {
  /** Shows the user a form of flat fields. Never ask for a secret this way: use `askToVisit`. */
  ask<S extends z.ZodObject>(
    message: string,
    schema: S,
    options?: Options<Answer<z.output<S>>>,
  ): Promise<Answer<z.output<S>>>;
  /** Sends the user to a web page. "accept" means that they agreed to open it, not that they finished. */
  askToVisit(message: string, url: string, options?: Options<Visit>): Promise<Visit>;
  /** @deprecated Sampling is being retired: call a model provider's API instead. */
  sample(
    params: mcp.CreateMessageRequestParamsBase,
    options?: Options<mcp.CreateMessageResult>,
  ): Promise<mcp.CreateMessageResult>;
  /** @deprecated Roots are being retired: take paths as arguments or settings instead. */
  roots(options?: Options<mcp.Root[]>): Promise<mcp.Root[]>;
}

interface State {
  call: string;
  answers: Record<string, unknown>;
}

const { MCP_STATE_KEY } = readSettings(z.object({ MCP_STATE_KEY: z.string().min(32).optional() }));

export const stateCodec = mcp.createRequestStateCodec<State>({
  key: MCP_STATE_KEY ?? randomBytes(32),
  ttlSeconds: 600,
  bind: ({ mcpReq, http }) =>
    JSON.stringify([mcpReq.method, http?.authInfo?.clientId, http?.authInfo?.extra?.subject]),
});

const digest = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("base64url").slice(0, 22);

/** Forms may carry only these keywords. The others, such as `pattern`, are checked on the answer. */
function formOf(schema: z.ZodObject): mcp.ElicitRequestFormParams["requestedSchema"] {
  const { properties, required } = z.toJSONSchema(schema, {
    io: "input",
    override({ jsonSchema: field }) {
      if (!["email", "uri", "date", "date-time"].includes(field.format ?? "")) delete field.format;
      for (const key of ["pattern", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"]) {
        delete field[key];
      }
    },
  });
  return { type: "object", properties, required } as mcp.ElicitRequestFormParams["requestedSchema"];
}

export async function withAsking<T>(
  server: mcp.McpServer,
  sdk: mcp.ServerContext,
  call: unknown,
  handler: (asking: Asking) => Promise<T>,
): Promise<T | mcp.InputRequiredResult> {
  const state = sdk.mcpReq.requestState<State>();
  if (state && state.call !== digest(call)) {
    throw new mcp.ProtocolError(mcp.INVALID_PARAMS, "This requestState belongs to another call");
  }
  const received = state ? { ...sdk.mcpReq.inputResponses, ...state.answers } : {};
  const answers: State["answers"] = {};
  const pending: mcp.InputRequests = {};
  const can = (): mcp.ClientCapabilities =>
    (sdk.mcpReq.envelope as Record<string, mcp.ClientCapabilities> | undefined)?.[
      mcp.CLIENT_CAPABILITIES_META_KEY
    ] ??
    server.server.getClientCapabilities() ??
    {};
  let position = 0;

  /** `read` gives `undefined` for a missing or invalid answer, and the question is put (again). */
  async function put<A>(
    request: mcp.InputRequest,
    supported: unknown,
    options: Options<A> | undefined,
    read: (response: mcp.InputResponseView) => A | undefined,
  ): Promise<A> {
    const key = digest([position++, request]);
    if (!supported) {
      if (options?.fallback !== undefined) return options.fallback;
      throw new Error(`This needs input, but the client does not support ${request.method}.`);
    }
    const answer = read(mcp.inputResponse(received, key));
    if (answer === undefined) {
      pending[key] = request;
      throw new Error("Waiting for an answer. The handler will run again.");
    }
    answers[key] = received[key];
    return answer;
  }

  const asking: Asking = {
    ask(message, schema, options) {
      const request = mcp.inputRequired.elicit({ message, requestedSchema: formOf(schema) });
      const { elicitation } = can();
      const supported = elicitation && (elicitation.form ?? !elicitation.url);
      return put(request, supported, options, (response) => {
        if (response.kind !== "elicit") return undefined;
        if (response.action !== "accept") return { action: response.action };
        const parsed = schema.safeParse(response.content ?? {});
        return parsed.success ? { action: "accept", content: parsed.data } : undefined;
      });
    },
    askToVisit: (message, url, options) =>
      put(
        mcp.inputRequired.elicitUrl({ message, url }),
        can().elicitation?.url,
        options,
        (reply) => (reply.kind === "elicit" ? { action: reply.action } : undefined),
      ),
    sample: (params, options) =>
      put(mcp.inputRequired.createMessage(params), can().sampling, options, (reply) =>
        reply.kind === "sampling" && mcp.isSpecType.CreateMessageResult(reply.result)
          ? reply.result
          : undefined,
      ),
    roots: (options) =>
      put(mcp.inputRequired.listRoots(), can().roots, options, (reply) =>
        reply.kind === "roots" && reply.roots.every(mcp.isSpecType.Root) ? reply.roots : undefined,
      ),
  };

  // An open question outranks whatever the handler does next, so its own try/catch cannot lose one.
  const waiting = (): boolean => Object.keys(pending).length > 0;
  try {
    const result = await handler(asking);
    if (!waiting()) return result;
  } catch (error) {
    if (!waiting()) throw error;
  }
  const requestState = await stateCodec.mint({ call: digest(call), answers }, sdk);
  return mcp.inputRequired({ inputRequests: pending, requestState });
}
