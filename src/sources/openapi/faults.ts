/** An operation that is sound, but that no tool can be made for. The message is the reason. */
export class Unsupported extends Error {}
