// The loop forest and the named loops: on a nest that is worked out by hand, and on a seeded walk
// through real traces, where every figure must be in the output of the command that its card shows.
// Slow suite: about 10 s.
import assert from "node:assert/strict";
import { IS_FULL, kindsOf, linkOf, open, rowsOf, savedBy, settle, suite } from "./harness.js";
import { cardOf, numberOf, press, runShown } from "./timeline/support.js";

const lines = (...branches) => branches.map((branch) => `1 ${branch}\n`).join("");
const hex = (address) => `0x${address.toString(16)}`;

/** One entry of a loop whose trips each run `body`, and then so many instructions to its latch. */
const loop = (head, latch, trips, length, body = "") =>
  (body + lines(`${hex(latch)} taken ${hex(head)} ${length}`)).repeat(trips - 1) +
  (body + lines(`${hex(latch)} not-taken ${hex(latch + 1)} ${length}`));
const enter = (from, head) => lines(`${hex(from)} jump ${hex(head)} 1`);

// The loop at 0x100 makes 3 trips. Each enters the loop at 0x110 for 2 trips, which each enter that
// at 0x120 for 500; and then the loop at 0x160 for 100. Afterwards the one at 0x200 makes 1,500.
const MIDDLE = loop(0x110, 0x140, 2, 2, enter(0x110, 0x120) + loop(0x120, 0x130, 500, 10));
const OUTER = enter(0x100, 0x110) + MIDDLE + enter(0x141, 0x160) + loop(0x160, 0x170, 100, 10);
const NEST =
  enter(0x10, 0x100) +
  loop(0x100, 0x180, 3, 2, OUTER) +
  enter(0x181, 0x200) +
  loop(0x200, 0x210, 1500, 10);

// An ample table counts each arrival at a header. At 0x200, the 1,024th ends the 1,023rd trip.
const BEFORE_LAST = 1 + 3 * (1 + 2 * (1 + 5000 + 2) + 1 + 1000 + 2) + 1;
const LAST_NAMED_AFTER = BEFORE_LAST + 10 * 1023;

// More loops than the forest lists, and then one whose outer loop is the lightest of all.
const LIGHT_OUTER = 0x100000;
const MANY =
  Array.from({ length: 510 }, (_, at) => 0x1000 + 0x100 * at)
    .map((head) => enter(head - 0xef, head) + loop(head, head + 0x10, 3, 10))
    .join("") +
  enter(0x1000 + 0x100 * 509 + 0x11, LIGHT_OUTER) +
  loop(
    LIGHT_OUTER,
    LIGHT_OUTER + 0x30,
    2,
    1,
    enter(LIGHT_OUTER, LIGHT_OUTER + 0x10) + loop(LIGHT_OUTER + 0x10, LIGHT_OUTER + 0x20, 50, 10),
  );

/** Park and Miller's generator. Gives a whole number below the bound. */
const randomFrom = (seed) => (bound) => (seed = (seed * 48271) % 2147483647) % bound;

const count = (value) => value?.toLocaleString("en-US") ?? "–";
const percent = (share) =>
  share == null ? "–" : share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`;
const marked = (isEstimate, text) => (isEstimate ? `~${text}` : text);
const mean = (value) => (value < 1000 ? value.toFixed(1) : count(Math.round(value)));
const predicted = (row, history) =>
  marked(
    history >= (row.predicted_estimated_from ?? Infinity),
    percent(row[`predicted_from_${history}`]),
  );

const tile = (page, name) => page.locator(`[data-tile="${name}"]`).textContent();
const forestRows = (page) => page.locator('[data-table="loops"] tbody tr');

/** Each row's head, indented by its level, and marked if it is collapsed. */
const outlineOf = (page) =>
  forestRows(page).evaluateAll((rows) =>
    rows.map(
      (row) =>
        " ".repeat(row.getAttribute("aria-level") - 1) +
        row.dataset.key +
        (row.getAttribute("aria-expanded") === "false" ? "+" : ""),
    ),
  );

async function showAll(page) {
  const more = page.locator('[data-table="loops"]').getByText("Show more");
  while (await more.count()) await more.click();
}

/** Gives the command's loops. */
async function assertForest(page, run) {
  await showAll(page);
  const { loops, coverage, instructions } = await runShown(page, /^[\d,]+ loops?$/, run);
  const heading = await page.locator(".forest > header").innerText();
  for (const figure of [`${count(loops.length)} loop`, percent(coverage), count(instructions)])
    assert.ok(heading.includes(figure), heading);
  const [rows, outline] = [await rowsOf(page, "loops"), await outlineOf(page)];
  const heads = outline.map((line) => line.trimStart());
  assert.equal(new Set(heads).size, loops.length);
  const around = [];
  rows.forEach((shown, at) => {
    const own = loops.find(({ head }) => head === heads[at]);
    assert.equal(outline[at], " ".repeat(own.depth - 1) + own.head);
    assert.equal(around[own.depth - 1] ?? null, own.parent);
    around[own.depth] = own.head;
    assert.ok(shown.Loop.includes(own.line ? own.where : own.offset), shown.Loop);
    delete shown.Loop;
    assert.deepEqual(shown, {
      Share: percent(own.share),
      Inclusive: percent(own.inclusive_share),
      "Own instructions": count(own.instructions),
      "All instructions": count(own.inclusive),
      Entries: count(own.entries),
      Iterations: count(own.iterations),
      "Mean trips": mean(own.mean_trips),
      "Top 1": marked(own.estimated, percent(own.top_one)),
      "Top 2": marked(own.estimated, percent(own.top_two)),
      "From 1": predicted(own, 1),
      "From 8": predicted(own, 8),
    });
  });
  return loops;
}

async function assertLoop(page, run) {
  const [own] = (await runShown(page, / at /, run)).loops;
  assert.equal(own.head, (await linkOf(page)).loop);
  for (const [name, expected] of Object.entries({
    Share: percent(own.share),
    Inclusive: percent(own.inclusive_share),
    Entries: count(own.entries),
    Trips: count(own.trips),
    "Fewest trips": count(own.min_trips),
    "Mean trips": mean(own.mean_trips),
    "Most trips": count(own.max_trips),
    Entropy: `${own.entropy.toFixed(1)} bits`,
  }))
    assert.equal(await tile(page, name), expected, name);
  const [alone, withCalls] = await rowsOf(page, "iterations");
  assert.deepEqual(
    [alone.Ways, alone["Top 1"], alone["Top 2"], withCalls["Top 1"], withCalls["Top 2"]],
    [
      ...[count(own.distinct_iterations), percent(own.top_one), percent(own.top_two)].map((text) =>
        marked(own.estimated, text),
      ),
      ...[own.top_one_with_calls, own.top_two_with_calls].map((share) =>
        marked(own.with_calls_estimated, percent(share)),
      ),
    ],
  );
  const predictions = [1, 2, 4, 8].map((history) => predicted(own, history)).join(", ");
  assert.equal(await page.getByText(`of its own: ${predictions}.`).count(), 1);
  const buckets = await page.locator(".trips").getAttribute("aria-label");
  assert.deepEqual(
    buckets.split(", ").map((text) => parseInt(text)),
    own.histogram.map(({ entries }) => entries),
  );
}

const iterationsOf = (named) =>
  (named?.top_iterations ?? []).map((each) => (each.count ? percent(each.share) : "?"));

/** Gives how many of the loops have a moment. */
async function assertNamedLoops(page, run) {
  const { loops, model, threshold } = await runShown(page, "Named loops", run);
  assert.equal(await tile(page, "Loop recall"), model.loop_recall.toFixed(3));
  assert.equal(await tile(page, "Top two named"), model.top_two_named.toFixed(3));
  const rows = await rowsOf(page, "named-loops");
  for (const row of rows) {
    delete row.Loop;
    for (const heading of ["True top two", "Named top two"])
      row[heading] = row[heading].match(/(?<= )(<?[\d.]+%|\?)/g) ?? [];
  }
  assert.deepEqual(
    rows,
    loops.map((own) => ({
      "True share": percent(own.share),
      "Named share": percent(own.model?.share),
      "True instructions": count(own.instructions),
      "Named instructions": count(own.model?.instructions),
      "True trips": count(own.trips),
      "Named trips": count(own.model?.trips),
      "True top two": iterationsOf(own),
      "Named top two": iterationsOf(own.model),
      Right: !own.model ? "–" : own.model.names_top_two ? "yes" : "no",
      "Named after":
        own.crossed_at !== null
          ? count(own.crossed_at)
          : own.model
            ? `never reached ${count(threshold)}`
            : "not named",
    })),
  );
  const moments = loops.map((own) => own.crossed_at).filter((at) => at !== null);
  assert.deepEqual(
    await page
      .locator("[data-crossed]")
      .evaluateAll((marks) => marks.map((mark) => Number(mark.dataset.crossed))),
    moments,
  );
  const others = model.loops.filter(({ head }) => loops.every((own) => own.model?.head !== head));
  assert.deepEqual(
    (await page.locator(".others").textContent()).match(/(?<=\()<?[\d.]+%(?=\))/g) ?? [],
    others.map(({ share }) => percent(share)),
  );
  return moments.length;
}

async function assertChanges(page, run) {
  const { causes, changes, storage_bits: bits } = await runShown(page, "overlap was lost", run);
  if (!causes.length) return;
  assert.deepEqual(
    (await rowsOf(page, "causes")).map((row) => [row.Cause, row["Of the loss"]]),
    causes.map(({ cause, share_of_loss: share }) => [cause, percent(share)]),
  );
  assert.deepEqual(
    (await rowsOf(page, "changes")).map((row) => [row.Change, numberOf(row["More bits"])]),
    changes.slice(0, 5).map(({ set, storage_bits: other }) => [set, other - bits]),
  );
}

await suite(async ({ run, hotloop, write, view, report, test }) => {
  for (const [name, text] of Object.entries({ nest: NEST, many: MANY })) {
    write(`${name}.txt`, text);
    hotloop("import", `${name}.txt`, "--format", "text", "-o", `${name}.hlt`);
  }
  hotloop("record", "-o", "real.hlt", "--", "sort", "nest.txt", "-o", "sorted.txt");
  const served = await view("nest.hlt", "many.hlt", "real.hlt");
  const urls = { server: served, report: report("nest.hlt") };
  const WHOLE = ["0x100", " 0x110", "  0x120", " 0x160", "0x200"];

  for (const [kind, url] of kindsOf(urls)) {
    test(`the forest nests loops, and the keyboard folds and walks it, in a ${kind}`, async (page) => {
      await open(page, `${url}#view=loop`);
      assert.deepEqual(await outlineOf(page), WHOLE);
      assert.deepEqual(
        (await rowsOf(page, "loops")).map((row) => `${row.Entries} ${row.Iterations}`),
        ["1 3", "3 6", "6 3,000", "3 300", "1 1,500"],
      );
      await forestRows(page).nth(2).focus();
      await press(page, "ArrowLeft", "ArrowLeft");
      assert.deepEqual(await outlineOf(page), ["0x100", " 0x110+", " 0x160", "0x200"]);
      await press(page, "ArrowDown", "ArrowLeft", "ArrowLeft");
      assert.deepEqual(await outlineOf(page), ["0x100+", "0x200"]);
      await press(page, "ArrowRight", "ArrowRight", "Enter");
      assert.equal((await linkOf(page)).loop, "0x110");
      assert.deepEqual(await outlineOf(page), ["0x100", " 0x110+", " 0x160", "0x200"]);
      await page.goBack();
      await settle(page);
      assert.deepEqual(await outlineOf(page), WHOLE);
    });

    test(`a named loop leads to its loop and to its moment, in a ${kind}`, async (page) => {
      await open(page, `${url}#view=accuracy`);
      const [, last, light] = await rowsOf(page, "named-loops");
      assert.deepEqual(
        [last.Loop, last["True trips"], last["Named after"], light["Named after"]],
        ["0x200", "1,500", count(LAST_NAMED_AFTER), "never reached 1,024"],
      );
      await page.getByRole("link", { name: count(LAST_NAMED_AFTER) }).click();
      await settle(page);
      const { view: name, at, from, to, loop: head } = await linkOf(page);
      assert.deepEqual([name, Number(at), head], ["timeline", LAST_NAMED_AFTER, "0x200"]);
      assert.ok(Number(from) < LAST_NAMED_AFTER && LAST_NAMED_AFTER < Number(to));
      await page.goBack();
      await page.getByRole("link", { name: "0x200" }).click();
      await settle(page);
      assert.equal(await tile(page, "Trips"), "1,500");
    });
  }

  test("each card of a real trace has the figures of its command", async (page) => {
    const random = randomFrom(20_011);
    await open(page, `${served}#view=loop&input=2`);
    const loops = await assertForest(page, run);
    assert.ok(loops.some(({ depth }) => depth > 1));
    for (let step = 0; step < (IS_FULL ? 8 : 1); step++) {
      await open(page, `${served}#view=loop&input=2&loop=${loops[random(loops.length)].head}`);
      await assertLoop(page, run);
    }
    await open(page, `${served}#view=accuracy&input=2`);
    assert.ok((await assertNamedLoops(page, run)) > 0);
  });

  if (!IS_FULL) return;

  const saved = report("real.hlt", "--preset", "tiny");
  test("so has each card of a report, whose views share their loops", async (page) => {
    await open(page, `${saved}#view=loop`);
    await assertForest(page, run);
    await open(page, `${saved}#view=accuracy`);
    assert.ok((await assertNamedLoops(page, run)) > 0);
    await assertChanges(page, run);
  });

  test("sorting keeps the nesting, and a collapsed forest still saves whole", async (page) => {
    await open(page, `${served}#view=loop`);
    await page.getByRole("button", { name: "Mean trips" }).click();
    assert.deepEqual(await outlineOf(page), ["0x200", ...WHOLE.slice(0, -1)]);
    await page.getByRole("button", { name: "Collapse", exact: true }).last().click();
    assert.deepEqual(await outlineOf(page), ["0x200", "0x100", " 0x110+", " 0x160"]);
    await page.getByText("Expand all").click();
    await page.getByText("Collapse all").click();
    assert.deepEqual(await outlineOf(page), ["0x200", "0x100+"]);
    const csv = await savedBy(page, page.locator(".forest").getByText("Save CSV"));
    assert.equal(csv.trimEnd().split("\n").length, 1 + WHOLE.length);
  });

  test("a loop too light to be listed is there if a listed one lies in it", async (page) => {
    await open(page, `${served}#view=loop&input=1`);
    const [outer, inner] = await outlineOf(page);
    assert.deepEqual([outer, inner], [hex(LIGHT_OUTER), ` ${hex(LIGHT_OUTER + 0x10)}`]);
    assert.match(await page.locator(".forest").innerText(), /^512 loops[^]* of 501 rows/);
  });

  test("the moments lie in proportion on a linear axis, and save as SVG", async (page) => {
    await open(page, `${served}#view=accuracy`);
    await page.getByLabel("Axis").selectOption("linear");
    await settle(page);
    const mark = page.locator(`[data-crossed="${LAST_NAMED_AFTER}"]`);
    const at = async (part, name) => Number(await part.getAttribute(name));
    const [start, middle] = [
      await at(mark.locator("line"), "x1"),
      await at(mark.locator("circle"), "cx"),
    ];
    const end = await at(page.locator(".crossings .end"), "x1");
    const error = (middle - start) / (end - start) - LAST_NAMED_AFTER / (BEFORE_LAST + 15_000);
    assert.ok(Math.abs(error) < 1e-6, String(error));
    write("named.svg", await savedBy(page, cardOf(page, "Named loops").getByText("Save SVG")));
    assert.match(run("xmllint", "--xpath", "string(/*)", "named.svg"), /0x160never reached 1,024/);
  });

  for (const detector of [
    ["--preset", "tiny"],
    ["--preset", "drained"],
    ["--preset", "layout"],
    ["--set", "entries=4,ways=2,weight=instructions"],
  ]) {
    const url = await view("real.hlt", ...detector);
    test(`the named loops are those of detect ${detector.join(" ")}`, async (page) => {
      await open(page, `${url}#view=accuracy`);
      await assertNamedLoops(page, run);
      await assertChanges(page, run);
    });
  }
});
