export * from "./handler.both.ts";
