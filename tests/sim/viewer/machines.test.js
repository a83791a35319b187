// The Loop view, on a program that is built for other machines and recorded under QEMU.
import assert from "node:assert/strict";
import { IS_FULL, ROOT, open, suite } from "./harness.js";

const PROGRAM = `volatile int common, rare;
int main(void) {
    for (int i = 0; i < 400; i++)
        if (i % 4 == 0)
            rare++;
        else
            common++;
}
`;
const BUILD = `. "$0/tests/support/cross.bash" && cross_cc "$1" -O0 -g sift.c -o "$1"`;
const MACHINES = IS_FULL ? ["aarch64", "arm", "thumb", "riscv64"] : ["thumb"];

await suite(async ({ run, hotloop, json, write, view, test }) => {
  write("sift.c", PROGRAM);
  for (const machine of MACHINES) {
    run("bash", "-c", BUILD, ROOT, machine);
    hotloop("record", "-o", `${machine}.hlt`, "--", `./${machine}`);
  }
  const url = await view(...MACHINES.map((machine) => `${machine}.hlt`));

  MACHINES.forEach((machine, input) => {
    const [{ head }] = json("loops", `${machine}.hlt`, "--function", "main").loops;
    test(`a loop in ${machine} code has its trips, its graph and its source`, async (page) => {
      const textOf = (selector) => page.locator(selector).first().textContent();
      await open(page, `${url}#view=loop&input=${input}&loop=${head}`);
      assert.equal(await textOf('[data-tile="Mean trips"]'), "400.0");
      assert.ok((await page.locator(".block").count()) >= 4);
      assert.equal((await textOf('[data-line="7"] code')).trim(), "common++;");
    });
  });
});
