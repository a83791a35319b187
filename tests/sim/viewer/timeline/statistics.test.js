// The statistics of a real program against the commands that the cards show.
// Slow suite: about 30 s.
import assert from "node:assert/strict";
import { open, rowsOf, settle, suite } from "../harness.js";
import { cardOf, legendOf, numberOf, press, runShown, settledLink } from "./support.js";

const PROGRAM = `
volatile long sink;
__attribute__((noinline)) void odd(int n) { for (int i = 0; i < n; i++) if (i % 3) sink += i; }
__attribute__((noinline)) void even(int n) { for (int i = 0; i < n; i++) sink ^= i; }
int main(void) { for (int i = 0; i < 3000; i++) odd(300), even(i % 200); }
`;

const SHOWN_ROWS = 10;

await suite(async ({ hotloop, json, run, write, view, report, test }) => {
  write("p.c", PROGRAM);
  run("cc", "-O1", "-g", "p.c", "-o", "p");
  const trace = "it's a run.hlt";
  hotloop("record", "-o", trace, "--", "./p");
  const served = `${await view(trace)}#view=statistics`;

  async function assertRanking(page, title, name, inside) {
    const expected = await runShown(page, title, run);
    const rows = await rowsOf(page, name);
    assert.ok(rows.length > 0);
    assert.deepEqual(
      rows.map((row) => numberOf(row.instructions)),
      expected[name].slice(0, SHOWN_ROWS).map((row) => row.instructions),
    );
    const summary = await cardOf(page, title).locator(".summary").innerText();
    assert.deepEqual(summary.match(/[\d,]+/g).map(numberOf), [
      inside(expected),
      expected.instructions,
    ]);
  }

  async function assertEqualsCommands(page) {
    await assertRanking(page, "Hottest paths", "paths", (all) => all.path_instructions);
    await assertRanking(page, "Hottest loops", "loops", (all) =>
      Math.round(all.coverage * all.instructions),
    );
    const { nodes } = await runShown(page, "Calls", run);
    const odd = nodes
      .filter(({ label }) => label === "odd")
      .sort((a, b) => b.inclusive - a.inclusive);
    await page.locator(".flame button", { hasText: /^odd$/ }).first().hover();
    const [, inclusive] = /inclusive\s+([\d,]+)/.exec(await page.getByRole("tooltip").innerText());
    assert.equal(numberOf(inclusive), odd[0].inclusive);
  }

  for (const range of ["&select=5000000-99999999999&thread=1", "&to=3000000&function=o*&module=p"])
    test(`totals equal the command line's for the link #${range}`, async (page) => {
      await open(page, served + range);
      await assertEqualsCommands(page);
    });

  test("a report's totals for the whole run equal the command line's", async (page) => {
    await open(page, `${report(trace)}#view=statistics`);
    await assertEqualsCommands(page);
  });

  test("the statistics follow a zoom", async (page) => {
    await open(page, served);
    await press(page, "+");
    const { from, to } = await settledLink(page);
    assert.ok(Math.abs(to - from - json("info", trace).instructions / 2) < 100);
    const command = await cardOf(page, "Hottest loops").locator("code").innerText();
    assert.ok(command.includes(`--skip ${from} --count ${to - from} `), command);
    await assertEqualsCommands(page);
  });

  test("a frame of the flame graph filters by its function", async (page) => {
    await open(page, served);
    await page.locator(".flame button", { hasText: /^even$/ }).click();
    await settle(page);
    assert.equal(await page.getByLabel("Function").inputValue(), "even");
    assert.deepEqual(
      (await rowsOf(page, "loops")).map(({ loop }) => loop),
      ["even p.c:4"],
    );
    assert.deepEqual(Object.keys(await legendOf(page)), [
      "even p.c:4",
      "filtered out, or in no path",
    ]);
    assert.deepEqual(await page.locator(".flame button").allInnerTexts(), ["thread 1", "even"]);
  });
});
