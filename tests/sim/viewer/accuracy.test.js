// The Accuracy view: a case that can be worked out by hand, and a real trace against `explain`.
// Slow suite: about 10 s.
import assert from "node:assert/strict";
import { kindsOf, linkOf, open, rowsOf, savedBy, settle, suite } from "./harness.js";

/** A loop of one path that runs so often. Its first back edge only opens the path. */
const loop = (head, count) =>
  `1 0x${(head + 16).toString(16)} taken 0x${head.toString(16)} 9\n`.repeat(count + 1) +
  `1 0x${(head + 32).toString(16)} ret 0x9000 9\n`;

// Two entries that keep the heaviest paths miss the third, and with it a tenth of the weight.
const TRACE = loop(0x100, 600) + loop(0x200, 300) + loop(0x300, 100);
const TWO_ENTRIES = ["--set", "entries=2,ways=2,policy=misra-gries"];

// This table loses most where the 512 heavy loops collide. The light ones find it full, and are
// neither among the heaviest 500 paths nor among the 100 that lose most.
const ONE_WAY = ["--preset", "tiny", "--set", "entries=512"];
const scattered = (at) => 0x100 + 4 * ((at * at * 7 + at) % 16381);
const CROWDED = Array.from({ length: 700 }, (_, at) => loop(scattered(at), at < 520 ? 20 : 2));

const tile = (page, name) => page.locator(`[data-tile="${name}"]`).textContent();

await suite(async ({ run, hotloop, json, write, view, report, test }) => {
  write("three.txt", TRACE);
  hotloop("import", "three.txt", "--format", "text", "-o", "three.hlt");
  hotloop("record", "-o", "real.hlt", "--", "ls", "/");
  const files = ["three.hlt", "real.hlt", ...TWO_ENTRIES];
  const urls = { server: await view(...files), report: report(...files) };
  const [, , missed] = json("profile", "three.hlt").paths.map(({ id }) => id);

  for (const [kind, url] of kindsOf(urls))
    test(`a miss has its cause and cure, and leads to its loop, in a ${kind}`, async (page) => {
      await open(page, `${url}#view=accuracy`);
      assert.equal(await tile(page, "Ceiling"), "0.900");
      const [worst] = await rowsOf(page, "accuracy");
      assert.deepEqual(
        [worst.Path, worst.Cause, worst.True, worst["True share"], worst["Detected share"]],
        [missed.slice(0, 8), "capacity", "100", "10%", "missed"],
      );
      assert.match(await page.locator(".advice").textContent(), /--set entries=4 helps most/);

      await page.locator(`circle[data-path="${missed}"]`).click();
      await page.reload();
      await settle(page);
      assert.equal(await page.locator(".ring").count(), 1);
      await page.getByText("Show it in its loop").click();
      await settle(page);
      assert.deepEqual(await linkOf(page), { view: "loop", input: "0", path: missed });
      assert.equal((await rowsOf(page, "paths"))[0].Head, "0x300");
    });

  const tiny = await view("real.hlt", "--preset", "tiny");
  test("figures, causes and changes are those of the command line", async (page) => {
    await open(page, `${tiny}#view=accuracy`);
    const explained = json("explain", "real.hlt", "--preset", "tiny", "--top", "20");
    const { model } = json("detect", "real.hlt", "--preset", "tiny");
    for (const score of ["Overlap", "Ceiling", "Top weight", "Precision", "Recall", "Aliased"])
      assert.equal(
        await tile(page, score),
        model[score.toLowerCase().replace(" ", "_")].toFixed(3),
      );
    assert.deepEqual(
      (await rowsOf(page, "causes")).map(({ Cause, Lost }) => [Cause, Lost]),
      explained.causes.map(({ cause, lost }) => [cause, lost.toFixed(3)]),
    );
    assert.deepEqual(
      (await rowsOf(page, "accuracy")).map(({ Path, Cause, True }) => [Path, Cause, True]),
      explained.paths.map((p) => [p.id.slice(0, 8), p.cause, p.count.toLocaleString("en-US")]),
    );
    assert.equal((await rowsOf(page, "changes"))[0].Change, explained.best_change.set);
  });

  // The missed path has 3 of 20,003 executions, so catching it gains 0.00015.
  write("slight.txt", loop(0x100, 10000) + loop(0x200, 10000) + loop(0x300, 3));
  hotloop("import", "slight.txt", "--format", "text", "-o", "slight.hlt");
  const slight = await view("slight.hlt", ...TWO_ENTRIES);
  test("a gain that rounds to zero has no sign", async (page) => {
    assert.ok(json("explain", "slight.hlt", ...TWO_ENTRIES).changes[0].gain > 0);
    await open(page, `${slight}#view=accuracy`);
    const [best] = await rowsOf(page, "changes");
    assert.equal(best.Gain, "0.000");
    assert.match(best["More bits"], /^\+\d/);
  });

  write("crowded.txt", CROWDED.join(""));
  hotloop("import", "crowded.txt", "--format", "text", "-o", "crowded.hlt");
  const crowded = await view("crowded.hlt", ...ONE_WAY);
  test("each cause lists the paths that lost most by it, however light", async (page) => {
    const { causes, paths } = json("explain", "crowded.hlt", ...ONE_WAY, "--top", "0");
    assert.ok(paths.findIndex(({ cause }) => cause === "capacity") >= 100);
    for (const { cause } of causes) {
      await open(page, `${crowded}#view=accuracy&cause=${cause}`);
      const worst = paths.find((path) => path.cause === cause);
      if (worst) assert.equal((await rowsOf(page, "accuracy"))[0]?.Path, worst.id.slice(0, 8));
      else assert.equal(await page.getByText("Each path lost more by another cause.").count(), 1);
    }
  });

  test(
    "a cause chosen by keyboard filters the paths, and the plot saves",
    async (page) => {
      await open(page, `${crowded}#view=accuracy`);
      await page.locator('[data-table="causes"] tbody tr').first().focus();
      await page.keyboard.press("ArrowDown");
      await page.keyboard.press("Enter");
      await settle(page);
      const { cause } = await linkOf(page);
      assert.equal(cause, (await rowsOf(page, "causes"))[1].Cause);
      const causes = (await rowsOf(page, "accuracy")).map(({ Cause }) => Cause);
      assert.deepEqual([...new Set(causes)], [cause]);
      write("plot.svg", await savedBy(page, page.getByText("Save SVG").first()));
      assert.match(run("xmllint", "--xpath", "string(/*)", "plot.svg"), new RegExp(cause));
    },
    { colorScheme: "dark" },
  );

  const ample = await view("three.hlt");
  test("an ample table loses nothing", async (page) => {
    await open(page, `${ample}#view=accuracy`);
    assert.equal(await tile(page, "Overlap"), "1.000");
    assert.equal(await page.getByText("Nothing was lost.").count(), 1);
    assert.deepEqual(
      (await rowsOf(page, "accuracy")).map(({ Estimate }) => Estimate),
      ["600", "300", "100"],
    );
  });
});
