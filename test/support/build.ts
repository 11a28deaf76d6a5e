import { execa } from "execa";

/** Tests run the bundle that users get, so it is built first. */
export default async function setup() {
  await execa("tsx", ["scripts/build.ts"], { preferLocal: true });
}
