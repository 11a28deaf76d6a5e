/** A text without line breaks or control characters. */
export const oneLine = (text: string): string => text.replace(/[\s\0-\x1f\x7f-\x9f]+/g, " ").trim();
