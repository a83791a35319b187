// Every view that the page lists, at the widths of a phone, a narrow window and a laptop.
// Only the full run has the last two, and Firefox.
// Slow suite: about 10 s.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { IS_FULL, ROOT, open, screenshot, settle, suite } from "./harness.js";

const WIDTHS = IS_FULL ? [390, 500, 1400] : [390];

const TRACE = "a run with a rather long name.hlt";
const INDEX = fs.readFileSync(path.join(ROOT, "sim/viewer/page/views/index.ts"), "utf8");
const VIEW_COUNT = INDEX.match(/^ {2}\w+View,$/gm).length;

/** Runs in the page. Gives a line for each thing that is wrong. */
function faultsOfPage() {
  const LEAST_CARD = { width: 240, height: 30 };
  const faults = [];
  const tell = (element, what) =>
    faults.push(`${element.localName} "${element.textContent.slice(0, 40)}" ${what}`);
  const boxOf = (element) => element.getBoundingClientRect();
  const shown = (elements) => [...elements].filter((each) => each.checkVisibility());

  /** What a pane scrolls or cuts off is that pane's affair. */
  function keepWithin(parent, bounds, name) {
    for (const child of shown(parent.children)) {
      const box = boxOf(child);
      const beyond = [bounds.left - box.left, box.right - bounds.right, box.bottom - bounds.bottom];
      if (box.width && Math.max(...beyond) > 1) tell(child, `leaves ${name}`);
      else if (child.matches(".card")) keepWithin(child, box, "its card");
      else if (child.localName === "svg") keepWithin(child, box, "its plot");
      else if (getComputedStyle(child).overflowX === "visible") keepWithin(child, bounds, name);
    }
  }

  const main = document.querySelector("main");
  const page = { left: 0, right: innerWidth, bottom: Infinity };
  for (const part of [document.querySelector(".top"), main]) keepWithin(part, page, "the page");
  for (const whole of [document.documentElement, main])
    if (whole.scrollWidth > whole.clientWidth + 1) tell(whole, "scrolls sideways");
  for (const card of shown(main.querySelectorAll(".card"))) {
    const { width, height } = boxOf(card);
    if (width < LEAST_CARD.width || height < LEAST_CARD.height) tell(card, "is a sliver");
    if (card.scrollWidth > card.clientWidth + 1) tell(card, "has text that leaves it");
  }
  for (const table of shown(main.querySelectorAll(".table")))
    if (!table.querySelector("tbody tr, p:not(:empty)")) tell(table, "is empty without a reason");
  for (const [text] of main.innerText.matchAll(/[-−]0\.0+\b|≈<|\bNaN\b|\bundefined\b|\[object/g))
    faults.push(`it prints ${text}`);
  if (!main.querySelector(".card")) tell(main, "has no card");
  if (main.querySelector(".problem:not(:empty)")) tell(main, "has failed");
  return faults;
}

async function follow(page, link) {
  await page.evaluate((hash) => (location.hash = hash), link);
  await settle(page);
}

await suite(async ({ run, hotloop, view, test }) => {
  run(
    "cc",
    "-g",
    "-O1",
    "-pthread",
    path.join(ROOT, "traces/workloads/threads/lock_order.c"),
    "-o",
    "locks",
  );
  const source = path.join(ROOT, "tests/sim/cli/programs/watched.c");
  run("cc", "-g", "-static", source, "-o", "watched");
  run("cc", "-g", "-static", "-O1", source, "-o", "faster");
  hotloop("record", "-o", TRACE, "--", "./watched");
  hotloop("record", "-o", "again.hlt", "--", "./faster");
  hotloop("record", "-o", "shell.hlt", "--", "sh", "-c", "./watched; true");
  hotloop("threads", "-o", "locks.hle", "--", "./locks");
  hotloop("detect", TRACE, "--start-at", "work", "--dump", "table.log");
  const designs = ["entries=8,32", "drain_period=0,4", "seed=1,2"].flatMap((key) => [
    "--vary",
    key,
  ]);
  hotloop("sweep", TRACE, "again.hlt", ...designs, "--db", "study.db");
  const files = [TRACE, "again.hlt", "locks.hle", "study.db", "table.log", "shell.hlt"];
  const url = await view(...files, "--elf", "watched");

  /** Cards that no view shows when it opens. */
  const further = [
    "#view=timeline&input=2",
    "#view=statistics&input=2",
    "#view=results&input=3&cost=drain_rate&points=1.3",
  ];

  async function assertAllFit(page, browser, resize) {
    const sizeOf = (width) => ({ width, height: process.env.HOTLOOP_SCREENSHOTS ? 2000 : 800 });
    await resize(sizeOf(WIDTHS[0]));
    await open(page, url);
    const views = await page.$$eval(".top nav a", (tabs) => tabs.map(({ hash }) => hash));
    assert.equal(views.length, VIEW_COUNT, `a view has no tab with these files: ${views}`);
    const faults = [];
    for (const link of [...views, ...(IS_FULL ? further : [])]) {
      await follow(page, link);
      for (const width of WIDTHS) {
        await resize(sizeOf(width));
        await settle(page);
        const found = await page.evaluate(faultsOfPage);
        faults.push(...found.map((fault) => `${link} at ${width}: ${fault}`));
        await screenshot(page, `${browser} ${width} ${link}`);
      }
    }
    assert.deepEqual(faults, []);
  }

  test("every view fits its window, in Chromium", (page) =>
    assertAllFit(page, "chromium", (size) => page.setViewportSize(size)));

  if (IS_FULL)
    test(
      "every view fits its window, in Firefox",
      (page) => assertAllFit(page, "firefox", (size) => page.setViewport(size)),
      { inFirefox: true },
    );
});
