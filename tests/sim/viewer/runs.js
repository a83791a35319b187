// What the tests of processes and of comparisons share.
import path from "node:path";
import { HOTLOOP, ROOT, settle } from "./harness.js";

/** `workers N...` forks a worker for each N, in turn, whose loop in `work` makes N trips. */
export const WORKERS = path.join(ROOT, "tests/sim/cli/programs/workers.c");

export const count = (value) => value.toLocaleString("en-US");

export const cardOf = (page, title) =>
  page.locator(".card", { has: page.locator("h2", { hasText: title }) });

export const commandIn = (locator) => locator.locator(".command code").first().textContent();

/** Runs a command as it is printed, with --json. */
export const resultOf = (run, line) =>
  JSON.parse(
    run("env", `PATH=${path.dirname(HOTLOOP)}:${process.env.PATH}`, "sh", "-c", `${line} --json`),
  );

export async function click(page, locator) {
  await locator.click();
  await settle(page);
}

export async function choose(page, menu, option) {
  await page.getByLabel(menu, { exact: true }).selectOption({ label: option });
  await settle(page);
}

/** How far the page sticks out sideways. */
export const overflowOf = (page) =>
  page.evaluate(() => {
    const [whole, main] = [document.documentElement, document.querySelector("main")];
    return whole.scrollWidth - whole.clientWidth + main.scrollWidth - main.clientWidth;
  });
