/** One argument as the user would type it: for a POSIX shell, or on Windows for PowerShell. */
export function shellWord(text: string): string {
  if (/^[\w@%+=:./-]+$/.test(text)) return text;
  return `'${text.replaceAll("'", process.platform === "win32" ? "''" : String.raw`'\''`)}'`;
}
