// The test of a tool that calls the API: what the mock must receive for made-up arguments.
import { parseTemplate } from "url-template";
import type { Binding, Body, Operation, Parameter } from "../../blueprint/api.ts";
import { code } from "../templates.ts";
import { literal } from "./literal.ts";
import { templates } from "./templates.ts";
import type { ToolDeclaration } from "./tool-declaration.ts";

type Arguments = Record<string, unknown>;

export function apiTest(
  { input, output, definition }: ToolDeclaration,
  operation: Operation,
): string {
  const args = (input ? input.sample()?.value : {}) as Arguments | undefined;
  const request = args && expectedRequest(operation, args);
  const { method, path, outputField } = operation;
  const reply = output ? {} : { ok: true };
  return templates.text("api-entries/tool.test.ts.hbs", {
    name: definition.name,
    call: request && {
      title: `sends ${method} ${path}`,
      args: code(literal(args)),
      request: code(literal(request)),
      reply: code(literal(reply)),
      text: method === "HEAD" ? "200 OK" : JSON.stringify(reply),
      output: output && !outputField && code(literal(reply)),
    },
  });
}

function expectedRequest({ method, path, parameters, body }: Operation, args: Arguments): object {
  const plainIn = (place: Parameter["in"]): Parameter[] =>
    parameters.filter((parameter) => parameter.in === place && !parameter.json);
  const headers = plainIn("header").map(({ name, key }) => ({ name: name.toLowerCase(), key }));
  return {
    method,
    path: expectedPath(path, plainIn("path"), args),
    query: scalars(plainIn("query"), args),
    headers: scalars(headers, args),
    body: body && expectedBody(body, args),
  };
}

/** OpenAPI's path styles are those of URI templates. Gives nothing for a path beyond those. */
function expectedPath(path: string, parameters: Parameter[], args: Arguments): string | undefined {
  const filled = path.replace(/\{([^{}]+)\}/g, (whole, name: string) => {
    const { key = "", style } = parameters.find((parameter) => parameter.name === name) ?? {};
    const value = args[key];
    if (style || value === undefined || typeof value === "object") return whole;
    return parseTemplate("{value}").expand({ value: String(value) });
  });
  return filled.includes("{") ? undefined : new URL(`http://api${filled}`).pathname;
}

/** The text of the values that are written the same in every style. */
function scalars(bindings: Binding[], args: Arguments): object | undefined {
  const given = bindings.filter(({ key }) => /^(string|number|boolean)$/.test(typeof args[key]));
  const texts = given.map(({ name, key }) => [name, String(args[key])]);
  return texts.length > 0 ? Object.fromEntries(texts) : undefined;
}

function expectedBody({ format, from, encoding = {} }: Body, args: Arguments): unknown {
  if (typeof from === "string")
    return format === "json" || format === "text" ? args[from] : undefined;
  if (format === "json") return Object.fromEntries(from.map(({ name, key }) => [name, args[key]]));
  const plain = from.filter(({ name }) => !encoding[name]?.contentType);
  return format === "form" ? scalars(plain, args) : undefined;
}
