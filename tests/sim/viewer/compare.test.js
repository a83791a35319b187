// The Compare view: every figure is that of the `diff` command that it shows.
// Slow suite: about 6 s.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { IS_FULL, linkOf, open, rowsOf, savedBy, settle, suite } from "./harness.js";
import { WORKERS, choose, click, commandIn, count, overflowOf, resultOf } from "./runs.js";

const MEASURES = ["instructions", "taken", "mispredictions", "cache_lines", "pages"];

const signed = (value) => `${value > 0 ? "+" : value < 0 ? "−" : ""}${count(Math.abs(value))}`;

/** Worked out from the two counts, and not from the command's own difference and growth. */
function figuresOf(before, after, change) {
  const percent = (100 * Math.abs(after - before)) / before;
  const grown = percent < 0.05 ? "<0.1%" : `${after > before ? "+" : "−"}${percent.toFixed(1)}%`;
  const factor =
    after < 99.95 * before ? (after / before).toFixed(1) : count(Math.round(after / before));
  const changed = !before ? "new" : after >= 10 * before ? `×${factor}` : grown;
  const growth = change === "went" ? "gone" : before === after ? "same" : changed;
  return { before: count(before), after: count(after), difference: signed(after - before), growth };
}

const figuresIn = ({ before, after, difference, growth }) => ({
  before,
  after,
  difference,
  growth,
});

/** All the rows of a table, shown or not. */
async function allRows(page, name) {
  const whole = page.locator(`[data-table=${name}]`);
  for (const more = whole.getByText("Show more"); await more.count();) await more.click();
  return (await whole.count()) ? rowsOf(page, name) : [];
}

await suite(async ({ folder, run, hotloop, json, view, report, test }) => {
  /** Gives the command's result. */
  async function assertTrue(page) {
    const diff = resultOf(run, await commandIn(page));
    const { measure = "instructions" } = await linkOf(page);
    const tiles = await page.$$eval("[data-measure]", (all) =>
      all.map((tile) =>
        [...tile.querySelectorAll("[data-figure]")].map((e) => [e.dataset.figure, e.textContent]),
      ),
    );
    assert.deepEqual(
      tiles.map(Object.fromEntries),
      MEASURES.map((name) => figuresOf(diff.measures[name].before, diff.measures[name].after)),
    );
    for (const name of ["functions", "loops"])
      assert.deepEqual(
        (await allRows(page, name)).map(figuresIn),
        diff[name].map((row) =>
          figuresOf(row[`${measure}_before`], row[`${measure}_after`], row.change),
        ),
      );
    assert.deepEqual(
      (await allRows(page, "paths")).map((row) => [row.path, figuresIn(row)]),
      diff.paths.map((row) => [row.id.slice(0, 8), figuresOf(row.before, row.after, row.change)]),
    );
    const { grew, shrank, came, went, same } = diff.changes;
    const counts = await page.locator("[data-figure=changes]").textContent();
    assert.deepEqual(
      counts.match(/\d[\d,]*/g).slice(-5),
      [grew, shrank, came, went, same].map(count),
    );
    return diff;
  }

  // Two builds of one program. The later has replaced the earlier, of which there is a copy.
  run("gcc", "-O1", "-g", "-static", WORKERS, "-o", "workers");
  hotloop("record", "-o", "old.hlt", "--", "./workers", "20000", "90000");
  fs.renameSync(path.join(folder, "workers"), path.join(folder, "workers.old"));
  run(
    "gcc",
    "-O1",
    "-g",
    "-static",
    "-fno-inline",
    "-Wl,-Ttext-segment=0x500000",
    WORKERS,
    "-o",
    "workers",
  );
  hotloop("record", "-o", "new.hlt", "--", "./workers", "150000", "15000");
  const words = ["old.hlt", "new.hlt", "--binary", "workers.old"];
  const served = await view(...words);

  test("two runs, and any two of their processes, have the figures of their command", async (page) => {
    await open(page, `${served}#view=compare`);
    assert.equal(await commandIn(page), `hotloop diff ${words.join(" ")} --top 50`);
    await assertTrue(page);

    // A loop that is tested at its bottom takes its branch on all trips but the last.
    await click(page, page.locator("[data-measure=taken]"));
    const [loop] = await rowsOf(page, "loops");
    assert.match(loop.loop, /^work workers\.c:/);
    assert.deepEqual(figuresIn(loop), figuresOf(19999 + 89999, 149999 + 14999));

    // new.hlt alone would be the whole run, and has no use for that binary.
    await choose(page, "Before", "new.hlt, 0 workers");
    await choose(page, "After", "new.hlt, 2 workers");
    await choose(page, "By", "count");
    await click(page, page.getByLabel("Swap"));
    await page.reload();
    await settle(page);
    const { before, after, by } = await assertTrue(page);
    assert.deepEqual([before.trace, after.processes.length, by], ["new.2.hlt", 1, "count"]);
    await choose(page, "After", "new.hlt, 1 workers");
    assert.equal((await rowsOf(page, "paths"))[0].growth, "×10.0"); // 14,998 to 149,998
    await page.setViewportSize({ width: 390, height: 800 });
    assert.equal(await overflowOf(page), 0);
  });

  if (!IS_FULL) return;

  test("a filter applies before the rows are cut", async (page) => {
    const all = json("diff", "new.hlt", "new.2.hlt", "--top", "0").functions;
    const { function: name } = all.slice(50).find((row) => row.function);
    await open(page, `${served}#view=compare&before=all-1`);
    await choose(page, "After", "new.hlt, 2 workers");
    await page.getByLabel("Function", { exact: true }).fill(name);
    await page.keyboard.press("Enter");
    await settle(page);
    assert.equal((await rowsOf(page, "functions"))[0].function, name);
    await assertTrue(page);
  });

  test("a row's figures lead to it in the Loops view of either side", async (page) => {
    const sides = [
      [0, "old.2.hlt", "90,000"],
      [1, "new.1.hlt", "150,000"],
    ];
    for (const name of ["loops", "paths"])
      for (const [at, file, trips] of sides) {
        await open(page, `${served}#view=compare`);
        await click(page, page.locator(`[data-table=${name}] tbody tr a`).nth(at));
        assert.equal(await page.title(), `${file} · Loops · hotloop`);
        assert.equal(await page.locator(".problem").textContent(), "");
        assert.match(await page.locator("main").textContent(), new RegExp(trips));
        assert.ok((await linkOf(page))[name.slice(0, -1)]);
      }
  });

  test("a click on a function narrows all to it, and a saved table has its counts", async (page) => {
    await open(page, `${served}#view=compare`);
    await click(page, page.locator("[data-table=functions] tbody tr").first());
    const { functions } = await assertTrue(page);
    assert.deepEqual(
      functions.map(({ label }) => label),
      ["work"],
    );
    const csv = await savedBy(page, page.locator("[data-table=functions]").getByText("Save CSV"));
    assert.match(csv, RegExp(`,${functions[0].instructions_before},\\d+\n$`));
    await click(page, page.getByRole("link", { name: "Timeline" }));
    assert.equal((await linkOf(page)).function, undefined);
  });

  test("one run starts with its two heaviest processes, and one process has no tab", async (page) => {
    await open(page, `${await view("new.hlt")}#view=compare`);
    const { before, after } = await assertTrue(page);
    assert.deepEqual([before.trace, after.trace], ["new.1.hlt", "new.2.hlt"]);
    await open(page, await view("new.1.hlt"));
    assert.doesNotMatch(await page.locator("nav").textContent(), /Compare|Processes/);
  });

  test("a report holds both directions, and gives the command for what it lacks", async (page) => {
    await open(page, `${report(...words)}#view=compare`);
    await assertTrue(page);
    await choose(page, "By", "count");
    await click(page, page.getByLabel("Swap"));
    assert.equal((await assertTrue(page)).before.trace, "new.hlt");
    await click(page, page.locator("[data-table=functions] tbody tr").first());
    await assertTrue(page);
    assert.match(await page.locator(".command code").last().textContent(), / --function work /);
    await choose(page, "Before", "old.hlt, 2 workers");
    assert.equal(resultOf(run, await commandIn(page.locator(".empty"))).before.trace, "old.2.hlt");
  });

  test("a reading goes in turns, and one that is abandoned can begin again", async () => {
    hotloop("record", "-o", "long.hlt", "--", "./workers", "30000000", "20000000", "3000");
    const url = await view("long.hlt");
    const ask = async (query) => (await fetch(`${url}api/diff?${query}`)).json();
    const pairs = ["before=0&after=1", "before=1&after=0", "before=0&after=2", "before=2&after=0"];
    for (const pair of pairs) await ask(`${pair}&turn=0`);
    let answer = { progress: 0 };
    for (let done = 0; "progress" in answer; answer = await ask(`${pairs[0]}&turn=1`)) {
      assert.ok(answer.progress >= done && answer.progress <= 1);
      done = answer.progress;
    }
    assert.deepEqual(answer.measures, json("diff", "long.1.hlt", "long.2.hlt").measures);
    await ask(`${pairs[1]}&turn=0`);
    for (const bad of ["before=0", "before=0&after=all-1", "before=0&after=4", `${pairs[0]}&by=x`])
      assert.ok((await ask(bad)).error);
  });
});
