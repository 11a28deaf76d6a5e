export * from "./auth.none.ts";
