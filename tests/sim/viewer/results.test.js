// The Results view, against what the command line says of the same database.
// Slow suite: about 10 s.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import {
  HOTLOOP,
  IS_FULL,
  ROOT,
  kindsOf,
  linkOf,
  open,
  rowsOf,
  savedBy,
  settle,
  suite,
} from "./harness.js";

const STUDY = `
[study]
traces = sort.hlt, it's "gzip" $x.hlt
[vary]
entries = 8, 16, 32
ways = 1, 4
seed = 1, 2
[variant admit]
[variant lru]
policy = lru
`;

// Figures as `synth --db` stores them. The largest design is the fastest, so that it alone is on the
// front against Fmax; the middle one takes the most LUTs, so that it is off the front against those.
const FIGURES = `
INSERT INTO syntheses SELECT id, 'hx8k rvfi axi-lite yosys-0.23', 'ice40', 'iCE40 HX8K', 'rvfi',
  'axi-lite', '', '0.23', iif(entries = 16, 9000, 100 * entries), 1, 1, 1, 50 + entries, '0.4', 3, 5
FROM designs WHERE seed = 1 AND ways = 4 AND policy = 'admit'`;

async function choose(page, label, value) {
  await page.getByLabel(label, { exact: true }).selectOption(value);
  await settle(page);
}

async function click(page, locator, options) {
  await locator.click(options);
  await settle(page);
}

/** Sorted, as "variant entries ways". */
async function frontOf(page) {
  const labels = await page
    .locator(".on-front")
    .evaluateAll((all) => all.map((mark) => mark.ariaLabel));
  return labels
    .map((label) => /^variant (\w+), entries (\d+), ways (\d+)/.exec(label).slice(1).join(" "))
    .sort();
}

const rowIn = (page, table, at) => page.locator(`[data-table="${table}"] tbody tr`).nth(at);

await suite(async ({ folder, run, hotloop, json, write, view, report, test }) => {
  write("study.ini", STUDY);
  hotloop("record", "-o", "sort.hlt", "--", "sort", "study.ini");
  hotloop("record", "-o", `it's "gzip" $x.hlt`, "--", "gzip", "-k", "study.ini");
  hotloop("sweep", "--study", "study.ini", "--skip", "1000", "--db", "study.db", "-j1");
  const copyAs = (name) => fs.copyFileSync(path.join(folder, "study.db"), path.join(folder, name));
  copyAs("mixed.db");
  hotloop("sweep", "--study", "study.ini", "--skip", "2000", "--db", "mixed.db", "-j1");
  copyAs("figures.db");
  run("sqlite3", "figures.db", FIGURES);

  copyAs("targets.db");
  const otherTarget = FIGURES.replaceAll("hx8k", "up5k").replace("9000", "7777");
  run("sqlite3", "targets.db", `${FIGURES}; ${otherTarget}`);

  const served = await view("study.db", "mixed.db", "figures.db", "targets.db");
  const query = (sql) => JSON.parse(run("sqlite3", "-json", "study.db", sql));
  const shell = (line) =>
    run("env", `PATH=${path.dirname(HOTLOOP)}:${process.env.PATH}`, "sh", "-c", line);
  const pareto = (...args) =>
    json("pareto", ...args)
      .front.map((row) => `${row.variant} ${row.entries} ${row.ways}`)
      .sort();

  for (const [kind, url] of kindsOf({ server: served, report: report("study.db") }))
    test(`fronts are those of pareto, whatever the filters, in a ${kind}`, async (page) => {
      await open(page, url);
      assert.equal(await page.locator(".on-front, .beaten").count(), 3 * 2 * 2);
      assert.deepEqual(await frontOf(page), pareto("study.db"));

      await choose(page, "ways", "4");
      await choose(page, "Trace", { label: "sort.hlt" });
      await choose(page, "Score", "count_error");
      const where = ["--where", "ways = 4 AND trace = 'sort.hlt'"];
      const expected = pareto("study.db", "--score", "count_error", ...where);
      assert.deepEqual(await frontOf(page), expected);
      assert.equal((await rowsOf(page, "designs")).length, 3 * 2);
      assert.equal((await rowsOf(page, "runs")).length, 3 * 2 * 2);

      await page.reload();
      await settle(page);
      assert.deepEqual(await frontOf(page), expected);
    });

  test("few LUTs and a high Fmax are what is good", async (page) => {
    await open(page, `${served}#input=2&cost=luts`);
    assert.deepEqual(await frontOf(page), ["admit 32 4", "admit 8 4"]);
    assert.match(
      await page.locator('[data-plot="Pareto front"]').textContent(),
      /Left out: 9 designs/,
    );
    await choose(page, "Against", "fmax_mhz");
    assert.deepEqual(await frontOf(page), ["admit 32 4"]);
    await click(page, page.locator(".on-front"));
    assert.match(
      await page.locator(".lists code").last().textContent(),
      /^hotloop synth --target ice40 --part hx8k --seed 3 --adapter rvfi --bus axi-lite --set entries=32,/,
    );
  });

  if (IS_FULL)
    test("the front against bytes drained is pareto's, and 0 has a place on its axis", async (page) => {
      await open(page, served);
      assert.deepEqual(await page.getByLabel("Against").locator("option").allInnerTexts(), [
        "Storage (bits)",
      ]);

      const keys = ["drain_period=0,1,16,256", "entries=8,32", "ways=4", "seed=1..4"];
      const drains = keys.flatMap((key) => ["--vary", key]);
      hotloop("sweep", "sort.hlt", ...drains, "--db", "drains.db", "-j1");
      await open(page, `${await view("drains.db")}#cost=drain_rate`);
      const marks = await page
        .locator(".on-front")
        .evaluateAll((all) =>
          all.map((mark) => ({ label: mark.ariaLabel, x: mark.transform.baseVal[0].matrix.e })),
        );
      const { front } = json("pareto", "drains.db", "--cost", "drain_rate");
      assert.equal(front[0].drain_rate, 0);
      assert.ok(front.length > 2);
      assert.deepEqual(
        marks.map(({ label }) => label),
        front.map(
          (row) =>
            `entries ${row.entries}, drain_period ${row.drain_period}, ` +
            `drain_rate ${Math.trunc(row.drain_rate).toLocaleString("en-US")}, overlap ${row.overlap.toFixed(3)}`,
        ),
      );
      const zero = page.locator('[data-plot="Pareto front"] .tick', { hasText: /^0$/ });
      assert.equal(marks[0].x.toFixed(1), Number(await zero.getAttribute("x")).toFixed(1));
      assert.ok(marks.every(({ x }, at) => !at || x > marks[at - 1].x));
    });

  test("designs that were scored on different windows never share a front", async (page) => {
    await open(page, `${served}#input=1`);
    assert.match(await page.locator(".notice").first().textContent(), /differ in setup/);
    assert.equal(await page.locator(".front").count(), 2 * 2);
    await choose(page, "setup", "skip=1000,top_k=16");
    assert.equal(await page.locator(".notice").count(), 0);
    assert.deepEqual(await frontOf(page), pareto("study.db"));
  });

  test("each synthesis target has its row", async (page) => {
    await open(page, `${served}#input=3&is.variant=admit&is.entries=16&is.ways=4`);
    const luts = (await rowsOf(page, "designs")).map((row) => row.LUTs);
    assert.deepEqual(luts.sort(), ["7,777", "9,000"]);
  });

  test("one trace's command does not share a database with the mean's", async (page) => {
    await open(page, served);
    await click(page, rowIn(page, "designs", 0));
    const database = async () =>
      /--db (\S+)/.exec(await page.locator(".lists code").textContent())[1];
    const ofMean = await database();
    await choose(page, "Trace", { label: "sort.hlt" });
    assert.notEqual(await database(), ofMean);
  });

  if (IS_FULL)
    test("a report that lacks a trace's own figures does not show the mean for it", async (page) => {
      const url = report("study.db");
      const whole = fs.readFileSync(fileURLToPath(url), "utf8");
      const bounded = whole.replace(/,\["designs",\{[^}]*"trace"[^}]*\},"[^"]*"\]/g, "");
      assert.notEqual(bounded.length, whole.length);
      fs.writeFileSync(fileURLToPath(url), bounded);
      await open(page, url);
      await choose(page, "Trace", { label: "sort.hlt" });
      assert.equal(await page.locator('[data-table="designs"]').count(), 0);
      assert.match(await page.locator(".empty").textContent(), /no room for that trace/);
    });

  test("a cell of the heat map is the best of its designs", async (page) => {
    await open(page, `${served}#x=ways&y=variant`);
    const best = query("SELECT max(overlap) AS best FROM means GROUP BY ways, variant");
    const shown = await page.locator(".cell text").allTextContents();
    assert.deepEqual(shown.sort(), best.map((row) => row.best.toFixed(3)).sort());
  });

  test("the commands of a design and of a run give their scores again", async (page) => {
    await open(page, `${served}#is.variant=admit&is.entries=16&is.ways=4`);
    await click(page, page.locator(".on-front"));
    const design = "variant = 'admit' AND entries = 16 AND ways = 4";
    const again = shell(`${await page.locator(".lists code").textContent()} --json`);
    const [mean] = query(`SELECT overlap FROM means WHERE ${design}`);
    assert.ok(
      Math.abs(JSON.parse(again.slice(again.search(/^[[{]/m))).rows[0].overlap - mean.overlap) <
        1e-9,
    );

    await click(page, rowIn(page, "runs", 2));
    const [stored] = query(`SELECT * FROM results WHERE point = ${(await linkOf(page)).run}`);
    assert.equal(stored.trace, `it's "gzip" $x.hlt`);
    const detected = JSON.parse(
      shell(`${await page.locator(".command code").last().textContent()} --json`),
    );
    assert.ok(Math.abs(detected.model.overlap - stored.overlap) < 1e-9);
    assert.equal(detected.model.cycles, stored.cycles);
  });

  test("designs are picked and compared by keyboard, and the back button undoes that", async (page) => {
    await open(page, `${served}#is.variant=lru&is.ways=4`);
    await page.getByRole("button", { name: "entries" }).first().press("Enter");
    await rowIn(page, "designs", 0).focus();
    for (const key of ["Enter", "End", "Shift+Enter"]) {
      await page.keyboard.press(key);
      await settle(page);
    }
    const lines = await rowsOf(page, "comparison");
    assert.deepEqual(
      lines.find(({ name }) => name === "entries"),
      { name: "entries", A: "32", B: "8" },
    );
    const [{ mean }] = query(
      "SELECT avg(overlap) AS mean FROM results WHERE variant = 'lru' AND ways = 4 AND entries = 32 AND trace = 'sort.hlt'",
    );
    assert.equal(lines.find(({ name }) => name === "overlap on sort.hlt").A, mean.toFixed(3));

    await page.goBack();
    await settle(page);
    assert.equal(await page.locator('[data-table="designs"] [aria-selected]').count(), 1);
    await page.keyboard.press("Escape");
    await page.keyboard.press("c");
    assert.deepEqual(await linkOf(page), { view: "results", input: "0" });
  });

  test("a database of the first version opens", async (page) => {
    const saved = path.join(ROOT, "tests/sim/study/saved-1.db");
    await open(page, report(saved));
    const [expected] = run("sqlite3", "-readonly", saved, "SELECT count(*) FROM means").split("\n");
    const counted = page.locator('[data-table="designs"] footer span');
    assert.match(await counted.textContent(), new RegExp(`\\b${expected} rows`));
  });

  if (IS_FULL) {
    test("saved files name their trace and window, have the spread, and lack the selection", async (page) => {
      await open(page, served);
      await choose(page, "Trace", { label: "sort.hlt" });
      const savePlots = async () => [
        await savedBy(page, page.getByText("Save SVG").first()),
        await savedBy(page, page.getByText("Save SVG").last()),
      ];
      const plots = await savePlots();
      for (const plot of plots) assert.match(plot, /<text[^>]*>sort\.hlt \(skip=1000\)/);
      assert.match(plots[0], /standard deviation/);
      await click(page, rowIn(page, "designs", 0));
      assert.equal(await page.locator(".ring").count(), 1);
      assert.deepEqual(await savePlots(), plots);

      const saving = page.waitForEvent("download");
      write("saved.csv", await savedBy(page, page.getByText("Save CSV").first()));
      assert.equal((await saving).suggestedFilename(), "study.db_sort.hlt_skip=1000_designs.csv");
      const sql = "SELECT * FROM saved WHERE variant = 'admit' AND entries = '8' AND ways = '1'";
      const [row] = JSON.parse(
        run("sqlite3", "-json", ":memory:", ".import --csv saved.csv saved", sql),
      );
      assert.deepEqual([row.trace, row.setup], ["sort.hlt", "skip=1000,top_k=16"]);
      const [a, b] = query(`${sql.replace("saved", "results")} AND trace = 'sort.hlt'`);
      for (const score of ["overlap", "top_weight"])
        assert.ok(Math.abs(row[`${score}_sd`] - Math.abs(a[score] - b[score]) / Math.SQRT2) < 1e-6);
    });

    test("error bars stay inside the plot, however long", async (page) => {
      copyAs("spread.db");
      const seed = "(SELECT seed FROM designs WHERE id = design)";
      run("sqlite3", "spread.db", `UPDATE points SET overlap = iif(${seed} = 1, 0.1, 0.9)`);
      await open(page, await view("spread.db"));
      const boxOf = (part) =>
        page
          .locator(part)
          .first()
          .evaluate((path) => {
            const { y, height } = path.getBBox();
            return { top: y, bottom: y + height };
          });
      const [frame, bars] = [await boxOf(".frame"), await boxOf(".front")];
      assert.ok(bars.top >= frame.top && bars.bottom <= frame.bottom);
      assert.ok(bars.bottom - bars.top > 0.9 * (frame.bottom - frame.top));
    });

    test("where paths are cut, signatures of different widths never share a front", async (page) => {
      const keys = ["--set", "cut_paths=true", "--vary", "signature_bits=4,8"];
      hotloop("sweep", "sort.hlt", ...keys, "--db", "cut.db");
      await open(page, await view("cut.db"));
      assert.match(await page.locator(".notice").first().textContent(), /differ in signature_bits/);
      assert.equal(await page.locator(".on-front").count(), 2);
    });

    test("a row that is picked in the plot comes into sight in its table", async (page) => {
      await open(page, `${served}#input=1`);
      const labels = await page
        .locator(".on-front")
        .evaluateAll((all) => all.map((mark) => mark.ariaLabel));
      const worst = labels.sort((a, b) => a.split(" ").at(-1) - b.split(" ").at(-1))[0];
      await page.getByLabel(worst).press("Enter");
      await settle(page);
      const row = page.locator('[data-table="designs"] [aria-selected]');
      assert.ok((await row.evaluate((each) => each.sectionRowIndex)) >= 12);
      const pane = await page.locator('[data-table="designs"] .scroll').boundingBox();
      const { y, height } = await row.boundingBox();
      assert.ok(y >= pane.y && y + height <= pane.y + pane.height + 1 && pane.height < 14 * height);
    });
  }

  test("a saved plot stands alone", async (page) => {
    await open(page, served);
    write("front.svg", await savedBy(page, page.getByText("Save SVG").first()));
    const find = (xpath) => run("xmllint", "--xpath", xpath, "front.svg").trim();
    assert.equal(find("namespace-uri(/*)"), "http://www.w3.org/2000/svg");
    assert.equal(find("count(//@class | //@style | //@*[contains(., 'var(')])"), "0");
    assert.equal(find("count(//*[@fill = 'rgb(0, 114, 178)'])"), String(3 * 2 + 1)); // marks, legend
    assert.equal(find("count(//*[text() = 'Storage (bits)' or text() = 'lru'])"), "2");
  });
});
