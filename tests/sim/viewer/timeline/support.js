// What the timeline's browser tests share.
import { HOTLOOP, linkOf, settle } from "../harness.js";

export const MPIRUN = [
  "mpirun",
  "--allow-run-as-root",
  "--oversubscribe",
  "--mca",
  "btl",
  "self,vader",
];

export const numberOf = (text) => Number(text.replaceAll(",", ""));

export const cardOf = (page, title) =>
  page.locator(".card", { has: page.locator("h2", { hasText: title }) });

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await settle(page);
}

/** The link, once it has caught up with changes that came too fast for the address bar. */
export async function settledLink(page) {
  await settle(page);
  await page.evaluate(() => new Promise((done) => setTimeout(done, 260)));
  return linkOf(page);
}

/** A point of the window: so far across the timeline, and so many pixels below its top. */
export async function pointAt(page, across, down) {
  const { x, y, width } = await page.locator(".timeline .area").boundingBox();
  return [x + across * width, y + down];
}

/** The canvas's colour there, as "rgb(0, 114, 178)"; null if nothing is painted. */
export async function colourAt(page, across, down) {
  const point = await pointAt(page, across, down);
  return page.locator(".timeline canvas").evaluate((canvas, [x, y]) => {
    const { left, top } = canvas.getBoundingClientRect();
    const [r, g, b, a] = canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data;
    return a ? `rgb(${r}, ${g}, ${b})` : null;
  }, point);
}

/** The timeline's legend: from each name to its colour and share. */
export async function legendOf(page) {
  const entries = await page
    .locator(".timeline ~ div .legend > span")
    .evaluateAll((spans) =>
      spans.map(({ children: [swatch, name, share] }) => [
        name.textContent,
        { colour: getComputedStyle(swatch).backgroundColor, share: share.textContent },
      ]),
    );
  return Object.fromEntries(entries);
}

export async function tooltipAt(page, across, down) {
  await page.mouse.move(...(await pointAt(page, across, down)));
  return page.getByRole("tooltip").innerText();
}

/** Runs the command that a card shows, in a shell, and gives its JSON. */
export async function runShown(page, title, run) {
  const command = await cardOf(page, title).locator(".command code").first().textContent();
  return JSON.parse(run("bash", "-c", `hotloop() { "$0" "$@"; }; ${command} --json`, HOTLOOP));
}
