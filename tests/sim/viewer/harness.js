// What every browser test uses: a scratch folder, the real hotloop, and one browser per file.
//
//   await suite(async ({ hotloop, view, test }) => {
//     hotloop("import", EXAMPLE, "-o", "a.hlt");
//     const url = await view("a.hlt");
//     test("a claim", async (page) => { await open(page, `${url}#view=results`); ... });
//   });
//
// With HOTLOOP_SCREENSHOTS set to a folder, each test leaves a picture of its last state there.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { test as nodeTest } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { launchChromium, launchFirefox } from "./browsers.js";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const EXAMPLE = path.join(ROOT, "tests/support/example.txt");
const BUILD = process.env.HOTLOOP_BUILD ?? path.join(ROOT, "build");
export const IS_FULL = Boolean(process.env.HOTLOOP_TEST_FULL);
const PROGRAM = IS_FULL ? "san/hotloop" : "hotloop";
export const HOTLOOP = process.env.HOTLOOP ?? path.join(BUILD, PROGRAM);
const TIMEOUT = 60_000; // milliseconds; a loaded machine must not fail a test

/** For claims about both a server and a report. Only the full run repeats them on the server. */
export const kindsOf = (urls) => Object.entries(IS_FULL ? urls : { report: urls.report });

/** Waits until the page has its answers and has drawn them. */
export async function settle(page) {
  await page.evaluate(async (timeout) => {
    const deadline = performance.now() + timeout;
    for (let calm = 0; calm < 3; calm = document.body.ariaBusy === "false" ? calm + 1 : 0) {
      if (performance.now() > deadline) throw new Error("the page stays busy");
      await new Promise(requestAnimationFrame);
    }
  }, TIMEOUT);
}

export async function open(page, url) {
  await page.goto(url);
  await settle(page);
}

/** The state in the page's link, as an object. */
export async function linkOf(page) {
  return Object.fromEntries(new URLSearchParams(await page.evaluate(() => location.hash.slice(1))));
}

/** The rows that a table of parts/table.ts shows, each as an object by heading. */
export function rowsOf(page, name) {
  return page.locator(`[data-table="${name}"] table`).evaluate((table) => {
    const [headings, ...rows] = [...table.rows].map((row) =>
      [...row.cells].map((cell) => cell.textContent),
    );
    return rows.map((row) => Object.fromEntries(row.map((text, at) => [headings[at], text])));
  });
}

/** Clicks something that saves a file, and gives the file's text. */
export async function savedBy(page, locator) {
  const [download] = await Promise.all([page.waitForEvent("download"), locator.click()]);
  return fs.readFileSync(await download.path(), "utf8");
}

/** Does nothing unless HOTLOOP_SCREENSHOTS is set. */
export async function screenshot(page, name) {
  const folder = process.env.HOTLOOP_SCREENSHOTS;
  if (folder)
    await page.screenshot({ path: path.join(folder, `${name.replace(/\W+/g, "-")}.png`) });
}

/** A test fails on an error in the console, and on any request that leaves its own server. */
async function inFreshPage(page, name, body, { expectedErrors }) {
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
  page.on("request", (request) => {
    if (!/^(http:\/\/127\.0\.0\.1:|file:|data:|blob:)/.test(request.url()))
      errors.push(request.url());
  });
  try {
    await body(page);
  } finally {
    await screenshot(page, name);
    await page.evaluate(() => location.protocol === "about:" || localStorage.clear());
    await page.close();
    // This takes the place of the test's own failure, since it is likely to be the cause.
    assert.deepEqual(
      errors.filter((text) => !expectedErrors?.test(text)),
      [],
    );
  }
}

/** Tests get tabs of one window, since opening a window costs more than most tests do. */
async function openWindow(browser) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 } });
  context.setDefaultTimeout(TIMEOUT);
  await context.newPage();
  return context;
}

function toolsIn(folder, servers) {
  const env = { HOTLOOP_CACHE: path.join(BUILD, "cache"), ...process.env };
  const run = (program, ...args) =>
    execFileSync(program, args, {
      cwd: folder,
      env,
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: 1 << 28,
      timeout: 600_000,
    });
  const hotloop = (...args) => run(HOTLOOP, ...args);
  let reports = 0;
  return {
    folder,
    /** These three run in the folder, throw on failure, and give standard output. */
    run,
    hotloop,
    json: (...args) => JSON.parse(hotloop(...args, "--json")),
    write: (name, text) => fs.writeFileSync(path.join(folder, name), text),
    /** These two give the URL of the page. */
    async view(...args) {
      const options = { cwd: folder, env, stdio: ["ignore", "pipe", "pipe"] };
      const server = spawn(HOTLOOP, ["view", "--no-browser", ...args], options);
      const said = [];
      server.stderr.on("data", (text) => said.push(text));
      servers.push({ server, said, ended: once(server, "close") });
      for await (const url of readline.createInterface(server.stdout)) return url;
      throw new Error(`hotloop view failed: ${said.join("")}`);
    },
    report(...args) {
      const file = path.join(folder, `report-${++reports}.html`);
      hotloop("report", "-o", file, ...args);
      return pathToFileURL(file).href;
    },
  };
}

async function stop(servers) {
  for (const { server } of servers) {
    server.stdout.resume();
    server.kill();
  }
  for (const { said, ended } of servers) assert.deepEqual(await ended, [0, null], said.join(""));
}

/** Firefox is started only for a test that asks for it, and ends with that test. */
async function runTest(context, name, body, options) {
  const firefox = options.inFirefox && (await launchFirefox());
  try {
    const page = await (firefox || context).newPage();
    if (!firefox) await page.emulateMedia({ colorScheme: options.colorScheme ?? "light" });
    await inFreshPage(page, name, body, options);
  } finally {
    if (firefox) await firefox.close();
  }
}

/**
 * `define` prepares files and calls test(name, body, options). The options are
 * `colorScheme`; `expectedErrors`, a pattern for console errors to let pass; and `inFirefox`, with
 * which the page is Puppeteer's and not Playwright's. Of the functions above, `open`, `settle`,
 * `linkOf` and `screenshot` take either.
 */
export async function suite(define) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "hotloop-viewer-"));
  const servers = [];
  const tests = [];
  let browser;
  try {
    await define({ ...toolsIn(folder, servers), test: (...test) => tests.push(test) });
    browser = await launchChromium();
    const context = await openWindow(browser);
    const ends = tests.map(
      ([name, body, options = {}]) =>
        new Promise((ended) =>
          nodeTest(name, () => runTest(context, name, body, options).finally(ended)),
        ),
    );
    await Promise.all(ends);
  } finally {
    await browser?.close();
    await stop(servers).finally(() => fs.rmSync(folder, { recursive: true }));
  }
}
