import * as z from "zod";
import { readSettings } from "../env.ts";

export const httpSettings = readSettings(
  z.object({
    HOST: z.string().default("127.0.0.1"),
    PORT: z.coerce.number().int().min(0).max(65_535).default(3000),
    MAX_BODY_BYTES: z.coerce.number().int().positive().default(4_194_304),
    MAX_SESSIONS: z.coerce.number().int().positive().default(1000),
    SESSION_IDLE_SECONDS: z.coerce.number().positive().default(1800),
  }),
);
