// How long a server may take to start and list.
export const DEFAULT_SECONDS = 30;
export const LONGEST_SECONDS = 3600;

export const millisecondsOf = (seconds: number = DEFAULT_SECONDS): number =>
  Math.ceil(seconds * 1000);
