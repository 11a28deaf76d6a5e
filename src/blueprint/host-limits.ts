// What hosts accept in a listing. `check` judges by these, and what we name ourselves keeps to them.

export const hostLimits = {
  /** With the host's prefix: `mcp__SERVER__TOOL`. */
  toolName: 64,
  argumentKey: 64,
  /** Some models refuse a longer one. */
  description: 1024,
  instructions: 2048,
  /** Past this many, models choose badly and Cursor may drop the rest. */
  comfortableTools: 40,
  /** VS Code refuses a request with more. */
  tools: 128,
} as const;

export const isPortableKey = (key: string): boolean =>
  /^[\w.-]+$/.test(key) && key.length <= hostLimits.argumentKey;

export const isHeaderName = (name: string): boolean => /^[\w!#$%&'*+.^`|~-]+$/.test(name);
