export * from "./replicas.none.ts";
