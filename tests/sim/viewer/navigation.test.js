// Finding one's way: files with one name, the back button, menus and failures.
// Slow suite: about 15 s.
import assert from "node:assert/strict";
import { test as nodeTest } from "node:test";
import { IS_FULL, linkOf, open, rowsOf, settle, suite } from "./harness.js";
import { cardOf, press, settledLink } from "./timeline/support.js";

const PROGRAM = `volatile int sum;
int main(int argc, char **argv) {
    for (int i = 0; i < 100000 * argc; i++) sum += i;
}
`;

if (!IS_FULL) nodeTest("finding one's way", { skip: "only in the full run" });
else
  await suite(async ({ run, hotloop, json, write, view, test }) => {
    write("p.c", PROGRAM);
    run("cc", "-g", "p.c", "-o", "p");
    run("mkdir", "a", "b");
    hotloop("record", "-o", "a/run.hlt", "--", "./p");
    hotloop("record", "-o", "b/run.hlt", "--", "./p", "again");
    hotloop("diagnose", "a/run.hlt", "--db", "s.db");
    const sizes = ["--vary", "entries=16,128,256", "--vary", "ways=2,4"];
    hotloop("sweep", "a/run.hlt", "b/run.hlt", ...sizes, "--db", "s.db");
    hotloop(
      "sweep",
      "a/run.hlt",
      "b/run.hlt",
      "--count",
      "50k",
      "--set",
      "entries=16,ways=2",
      "--db",
      "windows.db",
    );
    hotloop("sweep", "a/run.hlt", "b/run.hlt", ...sizes, "--db", "windows.db");
    const url = await view("a/run.hlt", "b/run.hlt", "s.db", "windows.db");
    const [{ head }] = json("loops", "a/run.hlt").loops;

    test("files of one name are told apart, and a stored finding is not listed twice", async (page) => {
      await open(page, `${url}#view=findings&rule=two-paths`);
      const places = await page.locator(".finding .words > .muted").allTextContents();
      assert.deepEqual(places.map((text) => text.split(" · ")[1]).sort(), [
        "a/run.hlt",
        "b/run.hlt",
      ]);
      await open(page, `${url}#view=results&input=2`);
      const traces = (await rowsOf(page, "runs")).map(({ trace }) => trace);
      assert.deepEqual([...new Set(traces)].sort(), ["a/run.hlt", "b/run.hlt"]);
    });

    test("a heat map has one window, and says which", async (page) => {
      await open(page, `${url}#view=results&input=3`);
      assert.match(
        await cardOf(page, "Heat map").innerText(),
        /Only the designs with setup top_k=16 /,
      );
      assert.doesNotMatch(await cardOf(page, "Heat map").innerText(), /Each cell shows the best/);
    });

    test("an opened loop is no filter on the other tabs, and a loop can be typed by its line", async (page) => {
      await open(page, `${url}#view=loop&loop=${head}`);
      await press(page, "1");
      assert.deepEqual(await linkOf(page), { view: "timeline", input: "0" });
      await page.getByLabel("Loop", { exact: true }).fill("p.c:3");
      await press(page, "Enter");
      assert.equal((await linkOf(page)).loop, head);
    });

    test("the back button undoes a zoom, and returns to where the page was scrolled", async (page) => {
      await page.setViewportSize({ width: 900, height: 500 });
      await open(page, `${url}#view=statistics`);
      await press(page, "+");
      await settledLink(page);
      await page.goBack();
      assert.deepEqual(await settledLink(page), { view: "statistics", input: "0" });
      await page.locator("main").evaluate((main) => main.scrollTo(0, 300));
      // Not waitForFunction, which polls by eval: the page's policy forbids that.
      while ((await page.evaluate(() => history.state?.scrolled)) !== 300) await settle(page);
      await press(page, "1");
      await page.goBack();
      await settle(page);
      assert.equal(await page.locator("main").evaluate((main) => main.scrollTop), 300);
    });

    test("a menu takes a typed number, and leaves other keys to the page", async (page) => {
      await open(page, `${url}#view=results&input=2`);
      await page.getByLabel("entries", { exact: true }).focus();
      await page.keyboard.type("128");
      await settle(page);
      assert.equal((await linkOf(page))["is.entries"], "128");
      await page.getByLabel("ways", { exact: true }).focus();
      await press(page, "c");
      assert.equal((await linkOf(page))["is.entries"], undefined);
    });

    test(
      "a failure stays in sight for as long as requests fail",
      async (page) => {
        await open(page, `${url}#view=statistics`);
        await page.route("**/api/*", (route) => route.abort());
        await press(page, "+");
        await press(page, ".");
        assert.match(await page.getByRole("alert").textContent(), /does not answer/);
        assert.match(
          await cardOf(page, "Hottest paths").innerText(),
          /not counted.*does not answer/s,
        );
        await page.unroute("**/api/*");
        await press(page, ".");
        assert.equal(await page.locator(".problem").textContent(), "");
        assert.ok((await rowsOf(page, "paths")).length);
      },
      { expectedErrors: /ERR_FAILED|does not answer/ },
    );

    test("a saved file names its trace and its range", async (page) => {
      await open(page, `${url}#view=statistics&from=1000&to=300000`);
      const saving = page.waitForEvent("download");
      await page.locator('[data-table="loops"]').getByText("Save CSV").click();
      assert.equal((await saving).suggestedFilename(), "run.hlt_1000-300000_loops.csv");
    });
  });
