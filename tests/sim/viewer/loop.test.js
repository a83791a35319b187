// The Loop view, on a program whose counts can be worked out by hand.
// Slow suite: about 20 s.
import assert from "node:assert/strict";
import { EXAMPLE, kindsOf, linkOf, open, rowsOf, savedBy, settle, suite } from "./harness.js";

// The inner loop is entered 200 times, for 40 or 8 trips. All trips but the first and the last of
// an entry are paths of its own: 100 * 38 + 100 * 6, of which those with i = 4, 8, ... 36 are rare.
const PROGRAM = `volatile int common, rare;
static void sift(int n) {
    int i = 0;
    do {
        if (i % 4 == 0)
            rare++; /* <b id=ran> & "rare" */
        else
            common++;
    } while (++i < n);
}
int main(void) {
    int round = 0;
    do
        sift(round % 2 ? 40 : 8);
    while (++round < 200);
}
`;
const [TEST, RARE, COMMON, LATCH] = [5, 6, 8, 9];
const RARE_COUNT = 100 * 9 + 100 * 1;
const COMMON_COUNT = 100 * 38 + 100 * 6 - RARE_COUNT;

// A loop with six arms, which run 1 to 6 times after a first trip: the top four make 18 of 21.
const trip = (arm) => `1 0x104 ijump 0x1${arm}0 2\n1 0x1${arm}8 taken 0x100 2\n`;
const ARMS = trip(1) + [1, 2, 3, 4, 5, 6].map((arm) => trip(arm).repeat(arm)).join("");

const linesOf = (page, selector) =>
  page
    .locator(`.pane.source [data-line]${selector}`)
    .evaluateAll((lines) => lines.map((line) => Number(line.dataset.line)));
const textOf = (page, selector) => page.locator(selector).first().textContent();

async function press(page, key) {
  await page.keyboard.press(key);
  await settle(page);
}

await suite(async ({ run, hotloop, json, write, view, report, test }) => {
  function record(name, ...flags) {
    write(`${name}.c`, PROGRAM);
    run("gcc", "-O0", ...flags, `${name}.c`, "-o", name);
    hotloop("record", "-o", `${name}.hlt`, "--", `./${name}`);
    return json("loops", `${name}.hlt`, "--module", name).loops.map(({ head }) => head);
  }
  const [inner, outer] = record("sift", "-g");
  const [stripped] = record("bare", "-s");
  const [edited] = record("edited", "-g");
  run("sh", "-c", "mkdir kept && cp edited.c kept/");
  write("edited.c", `\n\n${PROGRAM}`);
  write("straight.txt", "1 0x10 jump 0x20 1\n");
  hotloop("import", "straight.txt", "--format", "text", "-o", "straight.hlt");
  hotloop("import", EXAMPLE, "-o", "example.hlt");
  write("arms.txt", ARMS);
  hotloop("import", "arms.txt", "--format", "text", "-o", "arms.hlt");
  const [common, rare] = json("profile", "sift.hlt", "--function", "sift").paths.map((p) => p.id);
  const served = await view(
    "sift.hlt",
    "bare.hlt",
    "edited.hlt",
    "straight.hlt",
    "example.hlt",
    "arms.hlt",
  );
  const urls = { server: served, report: report("sift.hlt") };

  for (const [kind, url] of kindsOf(urls)) {
    test(`a chosen loop has its paths and trip counts, in a ${kind}`, async (page) => {
      await open(page, `${url}#view=loop&loop=${outer}`);
      assert.equal(await textOf(page, '[data-tile="Mean trips"]'), "200.0");
      await page.locator('[data-table="loops"] tr', { hasText: "sift.c:9" }).click();
      await settle(page);
      assert.equal((await linkOf(page)).loop, inner);
      assert.equal(await textOf(page, '[data-tile="Entries"]'), "200");
      assert.deepEqual(
        (await rowsOf(page, "paths")).map(({ Path, Count }) => [Path, Count]),
        [
          [common.slice(0, 8), COMMON_COUNT.toLocaleString("en-US")],
          [rare.slice(0, 8), RARE_COUNT.toLocaleString("en-US")],
        ],
      );
      const trips = await page.locator(".trips").getAttribute("aria-label");
      assert.equal(trips, "100 entries of 8 trips, 100 entries of 33–40 trips");
    });

    test(`a chosen path is drawn through graph and source, and reloads, in a ${kind}`, async (page) => {
      await open(page, `${url}#view=loop&loop=${inner}`);
      assert.deepEqual(await linesOf(page, `:has([data-path="${rare}"])`), [TEST, RARE, LATCH]);
      assert.deepEqual(await linesOf(page, `:has([data-path="${common}"])`), [TEST, COMMON, LATCH]);
      assert.deepEqual(await page.locator(".flow .count").allTextContents(), ["T 3.4k", "N 1k"]);
      await page.getByText(rare.slice(0, 8)).click();
      await page.reload();
      await settle(page);
      assert.equal((await linkOf(page)).path, rare);
      assert.deepEqual(await linesOf(page, ".run"), [TEST, RARE, LATCH]);
      assert.equal(await page.locator(".strand:not(.faint)").count(), 3);
      assert.match(await textOf(page, ".block.faint"), /common\+\+/);
      assert.match(await textOf(page, `[data-line="${RARE}"] code`), /<b id=ran> & "rare"/);
    });

    test(`a link that names only a path finds its loop, in a ${kind}`, async (page) => {
      await open(page, `${url}#view=loop&path=${rare.slice(0, 8)}`);
      assert.match(await textOf(page, '[data-table="loops"] [aria-selected]'), /sift\.c:9/);
      assert.deepEqual(await linesOf(page, ".run"), [TEST, RARE, LATCH]);
    });
  }

  test("a path's share is of its loop's, and a way's is of those that leave its block", async (page) => {
    await open(page, `${served}#view=loop&loop=${inner}`);
    assert.deepEqual(
      (await rowsOf(page, "paths")).map(({ Share }) => Share),
      ["77.3%", "22.7%"],
    );
    await page.locator(".block.head").hover();
    assert.match(
      await page.getByRole("tooltip").innerText(),
      /3,400 \(77\.3%\)[^]*1,000 \(22\.7%\)/,
    );
    await page.locator(".trips .unsaved").first().hover();
    assert.match(await page.getByRole("tooltip").innerText(), /100 \(50\.0%\)/);
  });

  test("a graph of a loop's hottest paths says how much of the loop they are", async (page) => {
    await open(page, `${served}#view=loop&input=5&paths=4`);
    const caption = /These 4 of 6 paths make up 85\.7% of the executions/;
    assert.match(await textOf(page, ".drawings .card"), caption);
  });

  test("the keyboard chooses loops, paths and blocks", async (page) => {
    await open(page, `${served}#view=loop&loop=${inner}`);
    await press(page, "n");
    await press(page, "n");
    assert.equal((await linkOf(page)).path, rare);
    await press(page, "Escape");
    await page.locator(".block").first().focus();
    await press(page, "ArrowDown");
    await press(page, "Enter");
    assert.deepEqual(await linesOf(page, ".chosen"), [RARE]);
    assert.match(await textOf(page, ".block:focus"), /rare\+\+/);
    await press(page, "j");
    assert.notEqual((await linkOf(page)).loop, inner);
    await press(page, "k");
    assert.deepEqual(await linkOf(page), { view: "loop", input: "0", loop: inner });
  });

  test("the graph and the trip counts save as SVG, with source as text", async (page) => {
    await open(page, `${served}#view=loop&loop=${inner}`);
    write("trips.svg", await savedBy(page, page.getByText("Save SVG").first()));
    write("loop.svg", await savedBy(page, page.getByText("Save SVG").last()));
    assert.match(run("xmllint", "--xpath", "string(/*)", "trips.svg"), /%8≤40/);
    assert.match(
      run("xmllint", "--xpath", "string(/*)", "loop.svg"),
      /rare\+\+; \/\* <b id=ran> &/,
    );
  });

  test("a stripped program has its graph, and says how to get source", async (page) => {
    await open(page, `${served}#view=loop&input=1&loop=${stripped}`);
    assert.equal(await page.locator(".block").count(), 4);
    assert.match(await textOf(page, ".pane.source"), /bare has no debug information.* -g/);
  });

  const withFolder = await view("edited.hlt", "--source-dir", "kept");
  test("a changed file's text is withheld, until a true copy is named", async (page) => {
    await open(page, `${served}#view=loop&input=2&loop=${edited}`);
    assert.match(await textOf(page, ".withheld"), /edited\.c: it has changed/);
    assert.doesNotMatch(await textOf(page, "main"), /rare|common\+\+/);
    await open(page, `${withFolder}#view=loop&loop=${edited}`);
    assert.equal((await textOf(page, `[data-line="${COMMON}"] code`)).trim(), "common++;");
  });

  test("an imported trace has graphs, and one without loops says what to do", async (page) => {
    await open(page, `${served}#view=loop&input=4`);
    assert.ok((await page.locator(".strand").count()) > 0);
    await open(page, `${served}#view=loop&input=3`);
    assert.match(await textOf(page, ".empty code"), /^hotloop record /);
  });

  const refused = { expectedErrors: /status of 400/ };
  test(
    "a link to no loop says so, and the list still works",
    async (page) => {
      await open(page, `${served}#view=loop&loop=0x1`);
      assert.equal(await textOf(page, ".problem"), "no loop of this trace has its head at 0x1");
      await page.locator('[data-table="loops"] tr', { hasText: "sift.c:9" }).click();
      await settle(page);
      assert.equal(await textOf(page, ".problem"), "");
      assert.equal(await page.locator(".block").count(), 4);
    },
    refused,
  );
});
