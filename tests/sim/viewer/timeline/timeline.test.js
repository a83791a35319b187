// The timeline of a made-up trace, of which every figure is known.
// Slow suite: about 60 s.
import assert from "node:assert/strict";
import { IS_FULL, kindsOf, open, rowsOf, settle, suite } from "../harness.js";
import { cardOf, colourAt, legendOf, pointAt, press, settledLink, tooltipAt } from "./support.js";

// Thread 1 spends 600,000 instructions in a loop at 0x1000, on one path of 10 instructions. Then
// thread 2 spends 400,000 in one at 0x2000, on the paths NT (6 + 9) and T (5) in turn.
const TRACE =
  "1 0x1040 taken 0x1000 10\n".repeat(60_000) +
  "2 0x2010 not-taken 0x2012 6\n2 0x2040 taken 0x2000 9\n2 0x2010 taken 0x2000 5\n".repeat(20_000);

// Pixels below the timeline's top.
const [AXIS, FIRST_ROW, SECOND_ROW, OVERLAP] = [15, 70, 190, 300];

await suite(async ({ hotloop, write, view, report, test }) => {
  write("two.txt", TRACE);
  hotloop("import", "two.txt", "-o", "two.hlt");
  const served = `${await view("two.hlt")}#view=timeline`;
  const reported = `${report("two.hlt")}#view=timeline`;

  for (const [kind, url] of kindsOf({ server: served, report: reported })) {
    test(`each thread's row has its loop's colour while it runs, in a ${kind}`, async (page) => {
      await open(page, url);
      const legend = await legendOf(page);
      assert.deepEqual([legend["0x1000"].share, legend["0x2000"].share], ["≈60.0%", "≈40.0%"]);
      assert.equal(await colourAt(page, 0.55, FIRST_ROW), legend["0x1000"].colour);
      assert.equal(await colourAt(page, 0.65, FIRST_ROW), null);
      assert.equal(await colourAt(page, 0.55, SECOND_ROW), null);
      assert.equal(await colourAt(page, 0.65, SECOND_ROW), legend["0x2000"].colour);
      assert.match(
        await tooltipAt(page, 0.7, SECOND_ROW),
        /thread 2.*\n(.+ instructions)\n0x2000\n\1\nin all/,
      );
      assert.match(await page.locator(".card header").first().innerText(), /Clock: instructions/);
    });

    test(`filters leave a thread or a loop, in a ${kind}`, async (page) => {
      await open(page, url);
      await page.getByLabel("Loop", { exact: true }).fill("0x2000");
      await press(page, "Enter");
      assert.deepEqual(Object.keys(await legendOf(page)), [
        "0x2000",
        "filtered out, or in no path",
      ]);
      if (kind === "report")
        assert.match(await cardOf(page, "Hottest paths").innerText(), /without filters.*--loop/s);
      else
        assert.deepEqual(
          (await rowsOf(page, "paths")).map(({ path }) => path),
          ["NT 0x2000", "T 0x2000"],
        );
      await page.goBack();
      await page.getByLabel("Thread", { exact: true }).selectOption("thread 2");
      assert.equal((await settledLink(page)).thread, "2");
      assert.equal(await colourAt(page, 0.7, FIRST_ROW), (await legendOf(page))["0x2000"].colour);
    });
  }

  test("the wheel zooms about the pointer, down to single branches", async (page) => {
    await open(page, `${served}&colour=path`);
    await page.mouse.move(...(await pointAt(page, 0.8, SECOND_ROW)));
    for (let turn = 0; turn < 20; turn++) await page.mouse.wheel(0, -500);
    const { from, to } = await settledLink(page);
    assert.equal(to - from, 16);
    assert.ok(Math.abs(from - 800_000) < 3000, from);
    assert.match(await tooltipAt(page, 0.5, SECOND_ROW), /branch\s+(not-)?taken at 0x20[14]0/);
  });

  test("a drag pans", async (page) => {
    await open(page, `${served}&from=100000&to=200000`);
    await page.mouse.move(...(await pointAt(page, 0.75, FIRST_ROW)));
    await page.mouse.down();
    await page.mouse.move(...(await pointAt(page, 0.25, FIRST_ROW)), { steps: 4 });
    await page.mouse.up();
    const { from, to, at } = await settledLink(page);
    assert.ok(Math.abs(from - 150_000) < 300, from);
    assert.deepEqual([to - from, at], [100_000, undefined]);
  });

  test("what is held is redrawn while finer detail is on its way", async (page) => {
    await open(page, served);
    const { colour } = (await legendOf(page))["0x1000"];
    await page.route("**/api/timeline?*", () => {});
    for (const key of "++") await page.keyboard.press(key);
    // 375,000 to 625,000 are now in view.
    while ((await colourAt(page, 0.85, FIRST_ROW)) !== colour) await page.waitForTimeout(20);
  });

  test("a selection along the axis is what the statistics count, and z zooms to it", async (page) => {
    await open(page, served);
    await page.mouse.move(...(await pointAt(page, 0.1, AXIS)));
    await page.mouse.down();
    await page.mouse.move(...(await pointAt(page, 0.3, AXIS)), { steps: 4 });
    await page.mouse.up();
    const [from, to] = (await settledLink(page)).select.split("-").map(Number);
    assert.ok(Math.abs(from - 100_000) < 3000 && Math.abs(to - 300_000) < 3000);
    // Every latch in the range but the first ends a path that began in it.
    const count = Math.floor(to / 10) - Math.floor(from / 10) - 1;
    const rows = await rowsOf(page, "paths");
    assert.deepEqual(
      rows.map((row) => row.count),
      [count.toLocaleString("en-US")],
    );
    await press(page, "z");
    const link = await settledLink(page);
    assert.deepEqual([link.from, link.to, link.select], [`${from}`, `${to}`, undefined]);
  });

  test("keys zoom, pan, select, step from branch to branch, and open a loop", async (page) => {
    await open(page, served);
    await press(page, "+", "+", "ArrowRight", "-", ">", ">");
    const link = await settledLink(page);
    assert.deepEqual([link.from, link.to, link.select], ["312500", "812500", "562500-582500"]);

    await open(page, `${served}&from=600100&to=600140&at=600100`);
    await press(page, "j", ".");
    assert.match(
      await page.getByRole("tooltip").innerText(),
      /not-taken at 0x2010.*6 instructions/s,
    );
    await press(page, ".");
    assert.match(await page.getByRole("tooltip").innerText(), /\staken at 0x2040.*9 instructions/s);
    await press(page, "Enter");
    const opened = await settledLink(page);
    assert.deepEqual([opened.view, opened.loop], ["loop", "0x2000"]);
  });

  test("the detector's lane and table follow the run", async (page) => {
    await open(page, `${served}&at=300000`);
    assert.deepEqual(
      (await rowsOf(page, "detector")).map((row) => row.share),
      ["100.0%"],
    );
    assert.match(await tooltipAt(page, 0.3, OVERLAP), /so far \(line\)\s+100\.0%.*admissions\s+0/s);
    await open(page, `${served}&from=600000&to=600040`);
    // Its first latch, at 15, only opens a path. T is admitted at 20, and NT at 35.
    assert.match(await tooltipAt(page, 19.5 / 40, OVERLAP), /admissions\s+1/);
    assert.match(await tooltipAt(page, 20.5 / 40, OVERLAP), /admissions\s+0/);
    assert.match(await cardOf(page, "detector's table").innerText(), /3 of 256 entries in use/);
  });

  test("play moves the cursor, changes the table, and pauses", async (page) => {
    await open(page, `${served}&at=560000`);
    assert.equal((await rowsOf(page, "detector")).length, 1);
    await page.getByRole("button", { name: "Play" }).click();
    await page.locator('[data-table="detector"] tbody tr').nth(2).waitFor();
    await page.evaluate(
      () =>
        document.querySelector(".play:not(:empty)").textContent === "Pause" &&
        document.querySelector(".play").click(),
    );
    const { at } = await settledLink(page);
    assert.ok(at > 590_000, at);
    assert.equal((await settledLink(page)).at, at);
  });

  test("a reloaded link shows the same", async (page) => {
    await open(page, served);
    await press(page, "+", "c", ">", "ArrowRight");
    await page.getByLabel("Thread", { exact: true }).selectOption("thread 2");
    const seen = async () => [
      await settledLink(page),
      await page.locator(".card h2").first().innerText(),
      await page.locator(".selection").boundingBox(),
      Object.entries(await legendOf(page)).map(([name, { share }]) => [name, share]),
      await page.locator(".command code").allInnerTexts(),
    ];
    const before = await seen();
    assert.deepEqual(Object.keys(before[0]).sort(), [
      "at",
      "colour",
      "from",
      "input",
      "select",
      "thread",
      "to",
      "view",
    ]);
    await page.reload();
    assert.deepEqual(await seen(), before);
  });

  test("a link that makes no sense shows the whole run", async (page) => {
    await open(page, `${served}&from=9e99&to=-4&select=x-&at=y&thread=77&colour=state`);
    assert.match(await page.locator(".card h2").first().innerText(), /^The whole run/);
    assert.equal(await page.getByRole("alert").count(), 0);
  });

  const turns = Array.from({ length: 100 }, (_, at) => (0x1000 + 0x100 * at).toString(16));
  write("flat.txt", turns.map((head) => `1 0x${head} taken 0x${head} 10\n`.repeat(50)).join(""));
  hotloop("import", "flat.txt", "-o", "flat.hlt");
  const flat = await view("flat.hlt");
  test("a picture of a hundred equal loops says why it is grey", async (page) => {
    await open(page, flat);
    assert.match(await page.locator(".caveats").innerText(), /the 8 heaviest hold (7\.\d|8\.0)%/);
  });

  if (IS_FULL)
    test("a share too small to print is not also called approximate", async (page) => {
      await open(page, `${served}&to=600100`);
      const legend = await legendOf(page);
      assert.deepEqual([legend["0x1000"].share, legend["0x2000"].share], ["≈100.0%", "<0.1%"]);
    });

  test("a path leads to the Loop view", async (page) => {
    await open(page, served);
    await page.locator('[data-table="paths"]').getByText("NT 0x2000").click();
    await settle(page);
    const { view: name, path } = await settledLink(page);
    const profile = JSON.parse(hotloop("profile", "two.hlt", "--json"));
    assert.deepEqual(
      [name, path],
      ["loop", profile.paths.find((each) => each.outcomes === "NT").id],
    );
  });

  test("a report zooms, and says where its detail ends", async (page) => {
    await open(page, `${reported}&from=590000&to=610000`);
    assert.equal(await colourAt(page, 0.49, FIRST_ROW), (await legendOf(page))["0x1000"].colour);
    assert.equal(await colourAt(page, 0.51, FIRST_ROW), null);
    assert.equal(await page.locator(".caveats").innerText(), "");
    assert.equal((await legendOf(page))["0x1000"].share, "", "no shares are stored for this range");
    await open(page, `${reported}&from=700000&to=700100`);
    assert.match(await page.locator(".caveats").innerText(), /nothing finer than 32 instructions/);
  });

  test("a report shows the stored range that is nearest, and says so", async (page) => {
    await open(page, `${reported}&from=70000&to=100000`);
    // Stretches are 32,768 long. The first latch in one ends no path.
    const count = Math.floor(98_304 / 10) - Math.floor(65_536 / 10) - 1;
    assert.equal((await rowsOf(page, "paths"))[0].count, count.toLocaleString("en-US"));
    const text = await cardOf(page, "Hottest paths").innerText();
    assert.match(text, /nearest in this report.*--skip 65536 --count 32768/s);
  });
});
