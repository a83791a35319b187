// Real runs of threads and of MPI ranks, on the timeline and against the command line.
// Slow suite: about 30 s.
import assert from "node:assert/strict";
import path from "node:path";
import { ROOT, open, rowsOf, savedBy, suite } from "../harness.js";
import {
  MPIRUN,
  cardOf,
  colourAt,
  legendOf,
  numberOf,
  runShown,
  settledLink,
  tooltipAt,
} from "./support.js";

/** Pixels below the timeline's top, of the middle of one of four rows. */
const rowOfFour = (row) => 71 + 80 * row;

/** A table's exact figures, in a column. */
async function savedColumn(page, name, fromEnd) {
  const csv = await savedBy(page, page.locator(`[data-table="${name}"]`).getByText("Save CSV"));
  return csv
    .trim()
    .split(/\r?\n/)
    .slice(1)
    .map((line) => Number(line.split(",").at(-fromEnd)));
}

function assertClose(actual, expected) {
  assert.equal(actual.length, expected.length);
  actual.forEach((value, at) =>
    assert.ok(Math.abs(value - expected[at]) < 1e-9, `${actual} ${expected}`),
  );
}

await suite(async ({ hotloop, json, run, view, report, test }) => {
  const examples = path.join(ROOT, "traces/workloads/threads/Makefile");
  run("make", "-f", examples, "counter", "readers_writers", "ring");
  hotloop("threads", "-o", "counter.hle", "--", "./counter");
  hotloop("threads", "-o", "ring.hle", "--", ...MPIRUN, "-n", "4", "./ring");
  hotloop("record", "--sync", "-o", "sync.hlt", "--", "./readers_writers");
  const served = `${await view("counter.hle", "ring.hle", "sync.hlt")}#view=timeline`;

  for (const filter of ["", "&thread=3"])
    test(`waits and locks equal the command line's in a range${filter}`, async (page) => {
      await open(page, `${served}&from=50000001&to=900000000${filter}`);
      const { locks } = await runShown(page, "Locks", run);
      assertClose(
        await savedColumn(page, "locks", 1),
        locks.map((lock) => lock.wait_seconds),
      );
      assert.deepEqual(
        await savedColumn(page, "locks", 4),
        locks.map((lock) => lock.acquisitions),
      );
      const { threads, waits } = await runShown(page, "Thread states", run);
      assertClose(
        await savedColumn(page, "threads", 1),
        threads.map((each) => each.running_seconds),
      );
      assertClose(
        await savedColumn(page, "waits", 1),
        waits.map((wait) => wait.seconds),
      );
    });

  test("a report of threads has their states and all 1,000 acquisitions", async (page) => {
    await open(page, `${report("counter.hle")}#view=timeline`);
    assert.match(await page.locator(".card header").first().innerText(), /Clock: real time/);
    assert.ok("on a lock" in (await legendOf(page)));
    assert.equal((await rowsOf(page, "locks"))[0].taken, "1,000");
  });

  test("ranks have a row each, arrows for messages, and a matrix", async (page) => {
    const [late] = json("waits", "ring.hle").late_senders;
    const [from, to] = [late.start_seconds, late.end_seconds].map((time) => Math.round(1e9 * time));
    await open(page, `${served}&input=1&from=${from}&to=${to}`);
    // Rank 1 sleeps through the first fifth of this, while rank 2 waits for it.
    const legend = await legendOf(page);
    assert.equal(await colourAt(page, 0.1, rowOfFour(1) + 30), legend.asleep.colour);
    assert.equal(await colourAt(page, 0.1, rowOfFour(2) + 30), legend["in MPI"].colour);
    assert.match(await tooltipAt(page, 0.1, rowOfFour(2) + 30), /rank 2.*MPI_Recv/s);

    // With just its own time in view, a message's arrow runs from corner to corner.
    const { arrows } = await page.evaluate(async () => (await fetch("api/states?input=1")).json());
    const [sent, received] = arrows.find((arrow) => Math.abs(arrow[0] - to) <= 1);
    await open(page, `${served}&input=1&from=${sent}&to=${received}`);
    assert.match(
      await tooltipAt(page, 0.25, rowOfFour(1.25)),
      /Message.*rank 1.*rank 2.*1\.02 kB/s,
    );

    await open(page, `${served}&input=1`);
    const cells = cardOf(page, "Messages").locator(".matrix span");
    assert.deepEqual(
      await cells.evaluateAll((all) => all.map((cell) => cell.ariaLabel)),
      [0, 1, 2, 3].map((rank) => `rank ${rank} to rank ${(rank + 1) % 4}: 5,120 bytes`),
    );
    await page.locator('[data-table="threads"]').getByText("rank 0").click();
    assert.equal((await settledLink(page)).thread, "rank 0");
    assert.deepEqual(
      (await runShown(page, "Thread states", run)).threads.map(({ who }) => who),
      ["rank 0"],
    );
  });

  test("a trace with events has states and a heap, but no times", async (page) => {
    await open(page, `${served}&input=2&colour=state&from=1000`);
    assert.ok("joining" in (await legendOf(page)));
    assert.match(await page.locator(".caveats").innerText(), /nothing of contention/);
    assert.ok(await cardOf(page, "Thread states").isHidden());
    const { heap } = await runShown(page, "Heap", run);
    const rows = await rowsOf(page, "heap");
    assert.deepEqual(
      rows.map(({ bytes }) => numberOf(bytes)),
      heap.sites.map(({ bytes }) => bytes),
    );
    assert.deepEqual([rows[0].allocations, rows[0].bytes], ["1,000", "64,000"]);
  });
});
