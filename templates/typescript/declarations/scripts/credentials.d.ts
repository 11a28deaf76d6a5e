export * from "./credentials.none.ts";
