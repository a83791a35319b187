// The Table view: a dump's counts, loops, entries and source, and nothing that needs a trace.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import {
  IS_FULL,
  ROOT,
  kindsOf,
  linkOf,
  open,
  rowsOf,
  screenshot,
  settle,
  suite,
} from "./harness.js";

const tile = (page, name) => page.locator(`[data-tile="${name}"]`).textContent();
const lines = async (page) => (await rowsOf(page, "path")).map(({ Source }) => Source);

await suite(async ({ run, hotloop, write, view, report, test }) => {
  write("watched.c", fs.readFileSync(path.join(ROOT, "tests/sim/cli/programs/watched.c")));
  run("gcc", "-g", "-O0", "-static", "watched.c", "-o", "watched");
  hotloop("record", "-o", "watched.hlt", "--", "./watched");
  const detect = ["detect", "watched.hlt", "--start-at", "work", "--stop-at", "print"];
  hotloop(...detect, "--dump", "plain.log");
  hotloop(...detect, "--set", "counter_bits=6,drain_period=4,key_bits=20", "--dump", "hashed.log");
  const files = ["plain.log", "hashed.log", "--elf", "watched"];
  const urls = { server: await view(...files), report: report(...files) };

  if (IS_FULL)
    test("the entry that a link or a key selects is in sight", async (page) => {
      hotloop("detect", "watched.hlt", "--dump", "whole.log");
      await page.setViewportSize({ width: 1000, height: 600 });
      await open(page, `${await view("whole.log", "--elf", "watched")}#view=dump&entry=60`);
      for (const rank of [60, 61, 62]) {
        const row = page.locator('[data-table="entries"] [aria-selected]');
        const seen = await row.evaluate((each) => {
          const { left, top, bottom } = each.getBoundingClientRect();
          const ends = [top + 2, bottom - 2].map((y) => document.elementFromPoint(left + 5, y));
          return ends.map((end) => end?.closest("tr")?.sectionRowIndex);
        });
        assert.deepEqual(seen, [rank, rank]);
        await page.keyboard.press("j");
        await settle(page);
      }
    });

  for (const [kind, url] of kindsOf(urls)) {
    test(`a dump opens at its loop, its entries and their source, in a ${kind}`, async (page) => {
      await open(page, url);
      assert.equal((await linkOf(page)).view, "dump");
      assert.equal(await tile(page, "Paths"), "999");
      assert.equal(await tile(page, "Entries used"), "2 of 256");
      assert.equal(await tile(page, "Accounted for"), "100.0%");
      const [loop] = await rowsOf(page, "loops");
      assert.deepEqual([loop.Function, loop.Where], ["work", "watched.c:16"]);
      const entries = await rowsOf(page, "entries");
      assert.deepEqual(
        entries.map(({ Executions }) => Executions),
        ["750", "249"],
      );
      assert.ok((await lines(page)).includes("common++; /* <b>usual</b> */"));
      await screenshot(page, "dump");
      await page.keyboard.press("j");
      await settle(page);
      assert.ok((await lines(page)).includes("rare++;"));
    });

    test(`drained hashes add up, and are given no names, in a ${kind}`, async (page) => {
      await open(page, `${url}#input=1`);
      assert.equal(await tile(page, "Records lost"), "0");
      assert.equal(await tile(page, "Decoded"), "0.0%");
      const [{ Executions, Note }] = await rowsOf(page, "entries");
      assert.deepEqual([Executions, Note], ["750", "a hash"]);
      assert.equal(await page.locator('[data-table="loops"], [data-table="path"]').count(), 0);
    });

    test(`a finding leads to its loop, and no other view takes a dump, in a ${kind}`, async (page) => {
      await open(page, `${url}#view=findings`);
      const busy = await page.locator("nav a:not(.idle)").allTextContents();
      assert.deepEqual(busy, ["Table", "Findings"]);
      await page.locator('[data-rule="dump-two-paths"] .way').click();
      await settle(page);
      assert.equal((await linkOf(page)).view, "dump");
    });
  }
});
