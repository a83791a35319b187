// Hundreds of threads on the timeline: each has its row, and a picture's work stays bounded.
// Slow suite: about 10 s.
import assert from "node:assert/strict";
import { test as nodeTest } from "node:test";
import { IS_FULL, open, settle, suite } from "../harness.js";
import { cardOf, legendOf, tooltipAt } from "./support.js";

const THREADS = 300;

/** All the threads are alive at once, and take turns between barriers. */
const PROGRAM = `#include <pthread.h>
pthread_barrier_t all;
pthread_mutex_t lock;
volatile long sum;
void *work(void *unused) {
  for (int round = 0; round < 10; round++) {
    pthread_mutex_lock(&lock);
    for (int i = 0; i < 500; i++) sum += i;
    pthread_mutex_unlock(&lock);
    pthread_barrier_wait(&all);
  }
  return unused;
}
int main(void) {
  pthread_t others[${THREADS - 1}];
  pthread_barrier_init(&all, 0, ${THREADS});
  for (int i = 0; i < ${THREADS - 1}; i++) pthread_create(&others[i], 0, work, 0);
  work(0);
  for (int i = 0; i < ${THREADS - 1}; i++) pthread_join(others[i], 0);
}
`;

/** In pixels below the timeline's top. Each of so many rows is two pixels high. */
const topOfRow = (row) => 34 + 2 * row;

/** Counts what is drawn on any canvas in `window.drawn`, afresh for each picture. */
function countDrawing() {
  const { prototype } = CanvasRenderingContext2D;
  for (const name of ["scale", "fillRect", "fillText", "drawImage", "stroke", "fill"]) {
    const original = prototype[name];
    prototype[name] = function (...args) {
      window.drawn = name === "scale" ? 0 : window.drawn + 1;
      return original.apply(this, args);
    };
  }
}

/** How many of the rows have a pixel in one of the legend's colours. */
async function paintedRows(page, rows) {
  const colours = Object.values(await legendOf(page)).map(({ colour }) => colour);
  const tops = Array.from({ length: rows }, (_, row) => topOfRow(row));
  return page.locator(".timeline canvas").evaluate(
    (canvas, [tops, colours]) => {
      const left = canvas.nextElementSibling.offsetLeft;
      const isPainted = (top) => {
        const { data } = canvas.getContext("2d").getImageData(left, top, canvas.width - left, 2);
        const at = (i) => `rgb(${data[i]}, ${data[i + 1]}, ${data[i + 2]})`;
        return data.some((_, i) => i % 4 === 0 && colours.includes(at(i)));
      };
      return tops.filter(isPainted).length;
    },
    [tops, colours],
  );
}

const chartOf = (page, query) =>
  page.evaluate(async (url) => (await fetch(url)).json(), `api/${query}`);

if (!IS_FULL) nodeTest("hundreds of threads", { skip: "only in the full run" });
else
  await suite(async ({ hotloop, run, write, view, test }) => {
    write("p.c", PROGRAM);
    run("cc", "-g", "-O1", "-pthread", "p.c", "-o", "p");
    hotloop("record", "-o", "p.hlt", "--", "./p");
    hotloop("threads", "-o", "p.hle", "--", "./p");
    // 600 threads take 125 turns each, and each turn would make a cell.
    const turn = Array.from({ length: 600 }, (_, at) => `${at + 1} 0x1040 taken 0x1000 10\n`);
    write("turns.txt", turn.join("").repeat(125));
    hotloop("import", "turns.txt", "-o", "turns.hlt");
    const url = `${await view("p.hlt", "p.hle", "turns.hlt")}#view=timeline`;

    async function assertAllDrawn(page, keys) {
      await page.addInitScript(countDrawing);
      await open(page, url + keys);
      assert.equal(await paintedRows(page, THREADS), THREADS);
      // The detector's four lanes have up to 1,024 columns each, and 300 arrows take two calls each.
      const drawn = await page.evaluate(() => window.drawn);
      assert.ok(drawn > 0 && drawn < 4 * 1024 + 2 * 300 + 100, `${drawn} calls`);
    }

    test("each of a trace's 300 threads is drawn, in few calls, and has a tooltip", async (page) => {
      await assertAllDrawn(page, "");
      const { cells, from, step, shares } = await chartOf(page, "timeline?input=0");
      const [column] = cells.find(([, , row]) => row === THREADS);
      const across = (from + (column + 0.5) * step) / shares.to;
      assert.match(await tooltipAt(page, across, topOfRow(THREADS - 1) + 1), /^thread 300,/);
    });

    test("each of an event file's 300 threads is drawn, in few calls, and listed", async (page) => {
      await assertAllDrawn(page, "&input=1");
      assert.match(await cardOf(page, "Thread states").innerText(), /of 300 rows/);
    });

    test("past 512 threads, a menu has the other rows, and columns widen", async (page) => {
      await open(page, `${url}&input=2`);
      assert.equal(await paintedRows(page, 512), 512);
      assert.match(await page.locator(".caveats").innerText(), /512 of 600 threads are drawn/);
      assert.ok((await chartOf(page, "timeline?input=2")).cells.length <= 65_536);

      await page.getByLabel("Rows", { exact: true }).selectOption("thread 513 to thread 600");
      await settle(page);
      assert.match(await page.locator(".caveats").innerText(), /88 of 600 threads are drawn/);
      assert.match(await tooltipAt(page, 0.5, topOfRow(0) + 1), /^thread 513,/);
      // A thread's first latch ends no path.
      assert.equal((await legendOf(page))["0x1000"].share, "≈99.2%");
    });
  });
