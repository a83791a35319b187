// A link from a whole run's figures reaches a process that ran its loop.
import assert from "node:assert/strict";
import { IS_FULL, linkOf, open, settle, suite } from "./harness.js";
import { click } from "./runs.js";

// The parent is the busiest, and only its child runs `rare`.
const PROGRAM = `#include <sys/wait.h>
#include <unistd.h>
volatile int sum;
static void common(int i) { do sum += i; while (--i); }
static void rare(int i) { do sum ^= i; while (--i); }
int main(int argc, char **argv) {
    if (!fork())
        return rare(argc * 20000), 0;
    common(90000);
    wait(0);
}
`;

// The browser logs each request for what a process did not run.
const REFUSALS = { expectedErrors: /status of [45]00/ };

const tripsIn = (page) => page.locator('[data-tile="Most trips"]').textContent();

await suite(async ({ run, hotloop, write, view, report, test }) => {
  write("two.c", PROGRAM);
  run("gcc", "-g", "-static", "two.c", "-o", "two");
  hotloop("record", "-o", "old.hlt", "--", "./two");
  hotloop("record", "-o", "new.hlt", "--", "./two", "more");
  const urls = { server: await view("old.hlt", "new.hlt") };
  if (IS_FULL) urls.report = report("old.hlt", "new.hlt");

  for (const [kind, url] of Object.entries(urls))
    test(
      `a row of Compare opens in the process that ran it, in a ${kind}`,
      async (page) => {
        await open(page, `${url}#view=compare`);
        for (const name of ["loops", "paths"]) {
          await click(page, page.locator(`[data-table=${name}] tbody tr a`).nth(1));
          assert.equal(await page.title(), "new.1.hlt · Loops · hotloop");
          assert.equal(await tripsIn(page), "40,000");
          await page.goBack();
          await settle(page);
          assert.equal((await linkOf(page)).view, "compare");
        }
      },
      REFUSALS,
    );

  test(
    "a loop that no process ran is refused",
    async (page) => {
      await open(page, `${urls.server}#view=loop&input=0&loop=0x10`);
      assert.match(await page.locator(".problem").textContent(), /^no loop of this trace/);
      assert.match(await page.locator(".forest").textContent(), /common/);
    },
    REFUSALS,
  );

  test(
    "the command of a finding opens the process that ran its loop",
    async (page) => {
      const screen = hotloop("diagnose", "new.hlt", "--no-detector");
      const [, words, link] = / in rare\n[^]*?See: hotloop view (.*) --link '(.*)'/.exec(screen);
      await open(page, (await view(...words.split(" "))) + link);
      assert.equal(await tripsIn(page), "40,000");
    },
    REFUSALS,
  );
});
