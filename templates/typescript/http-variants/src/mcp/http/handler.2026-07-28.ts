// Answers 2026-07-28 only, so the server keeps no state between requests.
import { createMcpHandler } from "@modelcontextprotocol/server";
import { createServer } from "../../server.ts";
import { bus } from "../changes.ts";

export const handleMcp = createMcpHandler(createServer, { legacy: "reject", bus }).fetch;
