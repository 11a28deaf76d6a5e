// Linting a large saved listing.
import { writeSpec } from "../listings.ts";
import { atMost, bin, interleaved, type Row, runNode, scratch } from "../measure.ts";

export default async function measure(): Promise<Row[]> {
  const folder = scratch();
  const checkOf = (count: number): (() => number) => {
    const args = [bin, "check", writeSpec(folder, count), "--json"];
    return () => {
      const { ms, stdout } = runNode(args, folder, [0, 1]);
      if (JSON.parse(stdout).server?.tools !== count) throw new Error(stdout.slice(0, 500));
      return ms;
    };
  };
  const { small, large } = await interleaved(5, { small: checkOf(117), large: checkOf(1170) });
  return [
    atMost("check, 1,170 tools", large / 1000, 2, " s"),
    atMost("check, 1,170 tools against 117", large / small, 10, "×"),
  ];
}
