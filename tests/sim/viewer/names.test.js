// A real program whose names look like markup, SQL, shell and formulas: they all stay text.
// Slow suite: about 20 s.
import assert from "node:assert/strict";
import { open, rowsOf, savedBy, settle, suite } from "./harness.js";

const FUNCTION = `=1+1</script><script>ran=1</script><img/src="x"/onerror="ran=1">');--`;
const SOURCE = `=<b id=ran>it's "a".c`;
const TRACE = `=<script>ran=1;'$(touch ran)' "<b id=ran>.hlt`;
const DATABASE = `<!--<script> it's "a".db`;
const VARIANT = `=<b id=ran>'x" & co`;

const PROGRAM = `
volatile int sum;
void hot(void) {
    for (int i = 0; i < 200000; i++) /* </script><b id=ran> */
        if (i % 3) sum += i;
}
int main(void) { hot(); }
`;

async function assertNothingRan(page) {
  assert.equal(await page.evaluate(() => typeof ran), "undefined"); // an id would define it too
  assert.equal(await page.locator("script").count(), 2);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.locator(".problem").textContent(), "");
}

await suite(async ({ run, hotloop, write, view, report, test }) => {
  write(SOURCE, PROGRAM);
  run("gcc", "-g", `./${SOURCE}`, "-o", "plain");
  // objcopy's own option would split the name at its "=".
  write("names.txt", `hot ${FUNCTION}\n`);
  run("objcopy", "--redefine-syms=names.txt", "plain", "program");
  hotloop("record", "-o", TRACE, "--", "./program", "</script><b id=ran>");
  write(
    "study.ini",
    `[vary]\nentries = 8, 16\n[variant ${VARIANT}]\n[variant lru]\npolicy = lru\n`,
  );
  hotloop("sweep", TRACE, "--study", "study.ini", "--db", DATABASE);
  const urls = { server: await view(TRACE, DATABASE), report: report(TRACE, DATABASE) };

  for (const [kind, url] of Object.entries(urls))
    test(`no name becomes markup in any view of a ${kind}`, async (page) => {
      await open(page, url);
      let seen = "";
      for (const tab of await page.locator("nav a").all()) {
        await tab.click();
        await settle(page);
        await assertNothingRan(page);
        seen += await page.locator("main").textContent();
      }
      for (const name of [FUNCTION, SOURCE, TRACE, VARIANT]) assert.ok(seen.includes(name), name);

      await page.locator(".corner > button").first().click();
      assert.ok((await page.getByRole("dialog").textContent()).includes(DATABASE));
      await assertNothingRan(page);
    });

  test("names stay text in a saved table, a saved plot and a command", async (page) => {
    await open(page, `${urls.server}#view=results`);
    await page.getByLabel("variant", { exact: true }).selectOption(VARIANT);
    await settle(page);
    assert.deepEqual(
      (await rowsOf(page, "runs")).map(({ trace }) => trace),
      [TRACE, TRACE],
    );

    write("runs.csv", await savedBy(page, page.getByText("Save CSV").last()));
    const read = run("sqlite3", "-json", ":memory:", ".import --csv runs.csv t", "SELECT * FROM t");
    const [{ trace, variant }] = JSON.parse(read);
    assert.deepEqual([trace, variant], [`'${TRACE}`, `'${VARIANT}`]);

    write("front.svg", await savedBy(page, page.getByText("Save SVG").first()));
    const texts = run("xmllint", "--xpath", "string(/*/*[1])", "front.svg");
    assert.ok(texts.includes(TRACE) && texts.includes(VARIANT), texts);
    const line = (back) => run("xmllint", "--xpath", `string(/*/*[last() - ${back}])`, "front.svg");
    assert.deepEqual([line(1), line(0)], [`${VARIANT}\n`, `${TRACE} (no window)\n`]);

    await page.locator(".on-front").first().click();
    const command = await page.locator(".lists code").textContent();
    const words = run("sh", "-c", `printf '%s\\n' ${command}`).split("\n");
    assert.ok(words[2].endsWith(`/${TRACE}`), words[2]);
  });
});
