// The frame: links, keys, themes, empty views, and what a report says of its bounds.
// Slow suite: about 20 s.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { EXAMPLE, HOTLOOP, kindsOf, linkOf, open, rowsOf, settle, suite } from "./harness.js";

async function press(page, key) {
  await page.keyboard.press(key);
  await settle(page);
}

const groundOf = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
const isDark = async (page) => Number(/\d+/.exec(await groundOf(page))) < 128;

await suite(async ({ folder, hotloop, view, report, test }) => {
  hotloop("import", EXAMPLE, "-o", "a.hlt");
  hotloop("sweep", "a.hlt", "--vary", "entries=8,16", "--db", "two.db");
  hotloop("sweep", "a.hlt", "--vary", "entries=8,16,32", "--db", "three.db");
  const files = ["a.hlt", "two.db", "three.db"];
  const served = await view(...files);

  test("the file that the browser is given leads to the page, at the link", async (page) => {
    const script = '#!/bin/sh\ncp "$1" part && mv part given.html\n';
    fs.writeFileSync(path.join(folder, "browser"), script, { mode: 0o700 });
    const env = { ...process.env, BROWSER: "./browser" };
    const words = ["view", "two.db", "--link", 'view=results&is.entries=8&copy="é"'];
    const server = spawn(HOTLOOP, words, { cwd: folder, env, stdio: "ignore" });
    const ended = once(server, "close");
    try {
      const given = path.join(folder, "given.html");
      for (let tries = 0; tries < 1200 && !fs.existsSync(given); tries++)
        await page.waitForTimeout(50);
      await page.goto(`file://${given}`, { waitUntil: "commit" });
      await page.waitForURL(/^http:/);
      await settle(page);
      assert.equal((await rowsOf(page, "designs")).length, 1);
      assert.equal((await linkOf(page)).copy, '"é"');
    } finally {
      server.kill();
      await ended;
    }
  });

  for (const [kind, url] of kindsOf({ server: served, report: report(...files) }))
    test(`the link holds the view and the file, through reload and back, in a ${kind}`, async (page) => {
      await open(page, `${url}#view=results&is.entries=8`);
      assert.deepEqual(await linkOf(page), { view: "results", "is.entries": "8", input: "1" });
      assert.equal((await rowsOf(page, "designs")).length, 1);

      await press(page, "]");
      await page.reload();
      await settle(page);
      assert.deepEqual(await linkOf(page), { view: "results", input: "2" });
      assert.equal(await page.title(), "three.db · Results · hotloop");
      assert.equal((await rowsOf(page, "designs")).length, 3);

      await page.goBack();
      await settle(page);
      assert.equal((await rowsOf(page, "designs")).length, 1);
    });

  test("each file keeps its own filters", async (page) => {
    await open(page, `${served}#view=results&is.entries=8`);
    await press(page, "]");
    await press(page, "[");
    assert.deepEqual(await linkOf(page), { view: "results", "is.entries": "8", input: "1" });
  });

  test("digits go to the views, and one with nothing to show names a command", async (page) => {
    await open(page, report("two.db"));
    const tabs = page.locator("nav a");
    for (const [at, title] of (await tabs.allTextContents()).entries()) {
      await press(page, String(at + 1));
      assert.equal(await page.locator("nav [aria-current]").textContent(), title);
      assert.equal(await page.locator(".problem").textContent(), "");
      if ((await tabs.nth(at).getAttribute("class")) === "idle")
        assert.match(await page.locator(".empty code").first().textContent(), /^hotloop /);
    }
    await open(page, `${report("a.hlt")}#view=results`);
    assert.match(await page.locator(".empty code").first().textContent(), /^hotloop sweep /);
  });

  test("a link that makes no sense still shows something", async (page) => {
    await open(page, `${served}#view=results&input=99&score=constructor&pick=%00-x.&x=%ff`);
    assert.equal((await rowsOf(page, "designs")).length, 2);
  });

  test("the help lists the view's keys, and keeps them from acting", async (page) => {
    await open(page, `${served}#view=results`);
    await press(page, "?");
    assert.match(await page.getByRole("dialog").textContent(), /Clear the filters.*Light or dark/);
    await press(page, "]");
    await press(page, "Escape");
    assert.equal(await page.getByRole("dialog").count(), 0);
    assert.equal((await linkOf(page)).input, "1");
  });

  test(
    "the theme is the system's, until the reader chooses",
    async (page) => {
      await open(page, `${served}#view=results`);
      assert.ok(await isDark(page));
      const mark = () => page.locator(".on-front").first().getAttribute("fill");
      const inDark = await mark();
      await press(page, "t");
      assert.notEqual(await mark(), inDark);
      await page.reload();
      await settle(page);
      assert.ok(!(await isDark(page)));
    },
    { colorScheme: "dark" },
  );

  test(
    "a server that has gone is named as the cause",
    async (page) => {
      await open(page, `${served}#view=results`);
      await page.route("**/api/*", (route) => route.abort());
      await press(page, "]");
      assert.match(await page.getByRole("alert").textContent(), /Is 'hotloop view' still running/);
    },
    { expectedErrors: /ERR_FAILED/ },
  );

  test("a report keeps within its size, and says what it left out", async (page) => {
    const grid = ["seed=1..40", "entries=8..64:x2", "counter_bits=8..17"].flatMap((axis) => [
      "--vary",
      axis,
    ]);
    hotloop("sweep", "a.hlt", ...grid, "--db", "big.db", "-j1");
    const sizeOf = (url) => fs.statSync(path.join(folder, path.basename(url))).size;
    const limit = sizeOf(report("two.db")) + 16_000;
    const url = report("big.db", "--max-size", String(limit));
    assert.ok(sizeOf(url) < limit);

    await open(page, `${url}#view=results`);
    assert.match(await page.locator(".notice").textContent(), /Only the first [\d,]+ runs/);
    await page.getByText("Report, detail bounded").click();
    assert.match(await page.getByRole("dialog").textContent(), /Only the first \d+ runs are here/);
  });
});
