import type { Scheme, Security } from "./auth.ts";

export const baseUrl: string | undefined;
export const schemes: Record<string, Scheme>;
export const defaultSecurity: Security;
