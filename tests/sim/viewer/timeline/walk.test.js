// A seeded walk through views, ranges and filters. Every figure on every card must be in the output
// of the command that the card shows.
// Slow suite: about 10 s.
import assert from "node:assert/strict";
import path from "node:path";
import { IS_FULL, ROOT, open, rowsOf, savedBy, settle, suite } from "../harness.js";
import { MPIRUN, cardOf, legendOf, numberOf, runShown, settledLink } from "./support.js";

const STEPS = IS_FULL ? 12 : 2;

/** More than any card lists. Function `fN` takes a lock of its own and a shared one N + 1 times. */
const FUNCTIONS = 60;
const numbers = Array.from({ length: FUNCTIONS }, (_, n) => n);
const PROGRAM = `#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>
pthread_mutex_t shared, own[${FUNCTIONS}];
void *volatile kept;
struct V { int n; int operator*(int), operator+(int); };
int V::operator*(int m) { for (int i = 0; i < m; i++) n ^= i; return n; }
int V::operator+(int m) { for (int i = 0; i < m; i++) n += i; return n; }
${numbers
  .map(
    (n) => `extern "C" void f${n}() {
  for (int i = 0; i <= ${n}; i++) {
    pthread_mutex_lock(&own[${n}]), pthread_mutex_lock(&shared);
    free(kept = malloc(16));
    pthread_mutex_unlock(&shared), pthread_mutex_unlock(&own[${n}]);
  }
  usleep(${1 + 20 * n});
}`,
  )
  .join("\n")}
void *work(void *) { ${numbers.map((n) => `f${n}();`).join(" ")} return 0; }
int main() {
  pthread_t other;
  pthread_create(&other, 0, work, 0), work(0), pthread_join(other, 0);
  V v{0};
  v * 30000, v + 20000;
}
`;

/** Card, table, the command's rows, and for each heading its key. */
const TABLES = [
  [
    "Hottest loops",
    "loops",
    (all) => all.loops,
    { share: "share", instructions: "instructions", trips: "mean_trips" },
  ],
  [
    "Hottest paths",
    "paths",
    (all) => all.paths,
    { share: "share", instructions: "instructions", count: "count" },
  ],
  [
    "Thread states",
    "threads",
    (all) => all.threads.filter(({ runtime }) => !runtime),
    { running: "running_seconds" },
  ],
  [
    "Locks",
    "locks",
    (all) => all.locks,
    {
      threads: "threads",
      taken: "acquisitions",
      contended: "contended",
      held: "held_seconds",
      waited: "wait_seconds",
      "instructions held": "held_instructions",
    },
  ],
  [
    "Waits",
    "waits",
    (all) => all.waits,
    { waits: "waits", spinning: "spinning_seconds", time: "seconds" },
  ],
  [
    "Parallel regions",
    "regions",
    (all) => all.regions,
    {
      threads: "threads",
      longest: "longest_seconds",
      mean: "mean_seconds",
      imbalance: "imbalance",
    },
  ],
  [
    "Late senders",
    "late_senders",
    (all) => all.late_senders,
    {
      sender: "sender",
      receiver: "receiver",
      messages: "late_messages",
      lost: "late_seconds",
      caused: "caused_seconds",
    },
  ],
  [
    "Critical path",
    "critical_path",
    (all) => all.critical_path,
    { time: "seconds", alone: "serial_seconds" },
  ],
  [
    "Heap",
    "heap",
    (all) => all.heap.sites,
    { allocations: "allocations", bytes: "bytes", peak: "peak_bytes" },
  ],
];

/** The whole numbers that a card's summary starts with. */
const SUMMARIES = {
  "Hottest loops": (all) => [all.loop_instructions, all.instructions],
  "Hottest paths": (all) => [all.path_instructions, all.instructions],
  Locks: (all) => [all.acquisitions],
  Heap: ({ heap }) => [heap.allocations, heap.bytes],
};

/** Park and Miller's generator. Gives a whole number below the bound. */
const randomFrom = (seed) => (bound) => (seed = (seed * 48271) % 2147483647) % bound;

const percent = (share) => (share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`);

/** All rows, with their exact figures. */
async function savedRows(page, table) {
  const csv = await savedBy(page, table.getByText("Save CSV"));
  const [headings, ...rows] = csv
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => line.replace(/"(?:[^"]|"")*"/g, "text").split(","));
  return rows.map((row) => Object.fromEntries(headings.map((heading, at) => [heading, row[at]])));
}

async function assertTable(page, run, [title, name, rowsIn, keys]) {
  const card = cardOf(page, title);
  if (!(await card.isVisible())) return 0;
  const all = await runShown(page, title, run);
  const table = card.locator(`[data-table="${name}"]`);
  const [shown, expected] = [
    (await table.count()) ? await savedRows(page, table) : [],
    rowsIn(all),
  ];
  assert.equal(shown.length, expected.length, title);
  shown.forEach((row, at) => {
    for (const [heading, key] of Object.entries(keys).filter(([each]) => each in row)) {
      const error = Math.abs(row[heading] - expected[at][key]);
      assert.ok(error <= 1e-9 * Math.max(1, row[heading]), `${title}, row ${at}: ${heading}`);
    }
  });
  if (shown.length && SUMMARIES[title]) {
    const figures = (await card.locator(".summary").innerText()).match(/\d[\d,]*/g).map(numberOf);
    const totals = SUMMARIES[title](all);
    assert.deepEqual(figures.slice(0, totals.length), totals, title);
  }
  return shown.length;
}

/** Each frame's name and figures, as its tooltip has them. */
const framesOf = (page) =>
  page.locator(".flame button").evaluateAll((frames) =>
    frames.map((frame) => {
      frame.dispatchEvent(new PointerEvent("pointermove"));
      const parts = document.querySelectorAll("[role=tooltip] :is(strong, dd)");
      const texts = [...parts].slice(0, 4).map((part) => part.textContent);
      frame.dispatchEvent(new PointerEvent("pointerleave"));
      return texts.join("|");
    }),
  );

async function assertCalls(page, run) {
  if (!(await cardOf(page, "Calls").count())) return;
  const { nodes } = await runShown(page, "Calls", run);
  const grouped = (value) => value.toLocaleString("en-US");
  const expected = nodes.map(({ depth, thread, label, inclusive, share, exclusive, calls }) =>
    [
      depth ? label : `thread ${thread}`,
      `${grouped(inclusive)} (${percent(share)})`,
      grouped(exclusive),
      grouped(calls),
    ].join("|"),
  );
  const frames = await framesOf(page);
  assert.equal(frames.length > 0, nodes.length > 0);
  assert.deepEqual(
    frames.filter((frame) => !expected.includes(frame)),
    [],
  );
}

/** Gives how many pairs of ranks it compared. */
async function assertMessages(page, run) {
  const card = cardOf(page, "Messages");
  if (!(await card.isVisible())) return 0;
  const all = await runShown(page, "Messages", run);
  const numbersIn = (text) => text.match(/\d[\d,]*/g).map(numberOf);
  const labels = await card
    .locator(".matrix span")
    .evaluateAll((cells) => cells.map((cell) => cell.ariaLabel));
  assert.deepEqual(
    labels.map(numbersIn),
    all.messages.map(({ sender, receiver, bytes }) => [sender, receiver, bytes]),
  );
  assert.deepEqual(numbersIn(await card.locator(".summary").innerText()), [
    all.total_messages,
    all.total_bytes,
  ]);
  return labels.length;
}

/** Unless a selection or a filter of code comes between, it is of the same time as Thread states. */
async function assertLegend(page, run) {
  const { threads } = await runShown(page, "Thread states", run);
  const own = threads.filter(({ runtime }) => !runtime);
  const total = (key) => own.reduce((sum, thread) => sum + thread[key], 0);
  const legend = await legendOf(page);
  for (const [name, key] of [
    ["running", "running_seconds"],
    ["in MPI", "mpi_seconds"],
    ["asleep", "asleep_seconds"],
  ])
    assert.equal(
      legend[name]?.share,
      total(key) ? percent(total(key) / total("seconds")) : undefined,
      name,
    );
}

async function assertDetector(page, run, cursor) {
  const card = cardOf(page, "detector's table");
  if (!(await card.count())) return;
  const heading = await card.locator("header").innerText();
  assert.ok(numberOf(/after ([\d,]+)/.exec(heading)[1]) <= cursor, heading);
  if (heading.includes("after 0 ")) return assert.deepEqual(await rowsOf(page, "detector"), []);
  const { model, paths } = await runShown(page, "detector's table", run);
  assert.ok(heading.includes(` ${model.entries.length} of `), heading);
  if (model.entries.length) assert.ok(heading.endsWith(model.overlap.toFixed(3)), heading);
  const expected = model.entries.map(
    ({ path, estimate }) =>
      `${estimate} ${percent(paths.find(({ id }) => id === path)?.share ?? 0)}`,
  );
  for (const { estimate, share } of await rowsOf(page, "detector"))
    assert.ok(expected.includes(`${numberOf(estimate)} ${share}`), `${estimate} ${share}`);
}

await suite(async ({ hotloop, json, run, write, view, report, test }) => {
  write("p.cpp", PROGRAM);
  run("c++", "-g", "-pthread", "p.cpp", "-o", "p");
  hotloop("record", "--sync", "-o", "p.hlt", "--", "./p");
  hotloop("threads", "-o", "p.hle", "--", "./p");
  const served = await view("p.hlt", "p.hle");
  const lengths = [
    json("info", "p.hlt").instructions,
    Math.floor(1e9 * json("waits", "p.hle").seconds),
  ];
  const heads = json("loops", "p.hlt").loops.map(({ head }) => head);

  /** Gives how many rows it compared. */
  async function assertAllCards(page, cursor = Infinity) {
    let rows = 0;
    for (const each of TABLES) rows += await assertTable(page, run, each);
    await assertCalls(page, run);
    await assertDetector(page, run, cursor);
    return rows;
  }

  function stepOf(input, random) {
    const any = (...choices) => choices[random(choices.length)];
    const from = any(0, random(lengths[input] >> 1));
    const to = from + (lengths[input] >> 2) + random(lengths[input] >> 2);
    return {
      view: any("timeline", "statistics"),
      input,
      at: from + random(to - from),
      ...any({}, { from, to }, { select: `${from}-${to}` }),
      ...any({}, {}, { thread: 1 }),
      ...any(
        {},
        { function: `f${random(FUNCTIONS)}` },
        { function: "f?" },
        { function: "malloc" },
        { module: any("p", "libc") },
        { loop: any(...heads) },
      ),
    };
  }

  for (const [input, kind] of ["a trace", "an event file"].entries())
    test(`on a walk through ${kind}, each card has the figures of its command`, async (page) => {
      const random = randomFrom(20_011);
      let rows = 0;
      for (let i = 0; i < STEPS; i++) {
        const step = stepOf(input, random);
        const link = `#${new URLSearchParams(step)}`;
        await open(page, served + link);
        rows += await assertAllCards(page, step.at).catch((error) => {
          throw new Error(`at ${link}: ${error.message}`, { cause: error });
        });
      }
      assert.ok(rows > 0);
    });

  if (IS_FULL)
    test("on a walk through MPI's ranks, each card has the figures of its command", async (page) => {
      run("make", "-f", path.join(ROOT, "traces/workloads/threads/Makefile"), "ring");
      hotloop("threads", "-o", "ring.hle", "--", ...MPIRUN, "-n", "4", "./ring");
      const url = await view("ring.hle");
      const [late] = json("waits", "ring.hle").late_senders;
      const [from, to] = [late.start_seconds, late.end_seconds].map((time) =>
        Math.round(1e9 * time),
      );
      const half = `from=${from}&to=${Math.round((from + to) / 2)}`;
      for (const keys of ["", half, `${half}&thread=rank 2`, "function=pass_on"]) {
        await open(page, `${url}#view=statistics&${keys}`);
        await assertAllCards(page);
        assert.ok(await assertMessages(page, run), keys);
        assert.ok((await rowsOf(page, "late_senders")).length, keys);
        if (!keys.startsWith("function")) await assertLegend(page, run);
      }
    });

  if (IS_FULL)
    test("a row of Waits, Locks or Heap filters by its function, and then no longer", async (page) => {
      for (const [name, heading] of [
        ["waits", "in"],
        ["locks", "lock"],
        ["heap", "allocated in"],
      ]) {
        await open(page, `${served}#view=statistics&input=1`);
        // Only fN takes the lock own[N].
        const row = page
          .locator(`[data-table="${name}"] tbody tr`, { hasText: /own|f\d+ / })
          .first();
        const text = (await rowsOf(page, name))[await row.evaluate((each) => each.sectionRowIndex)][
          heading
        ];
        const expected = `f${/\d+/.exec(text)[0]}`;
        await row.click();
        assert.equal((await settledLink(page)).function, expected, text);
        assert.equal((await rowsOf(page, "heap")).length, 1);
        await row.click();
        assert.equal((await settledLink(page)).function, undefined);
      }
    });

  if (IS_FULL)
    test("a card with nothing to list says why", async (page) => {
      await open(page, `${served}#view=statistics&function=nothing`);
      for (const title of ["Hottest loops", "Hottest paths", "Calls", "Locks", "Heap"])
        assert.match(await cardOf(page, title).innerText(), /No .*pass(es)? the filters/, title);
      await open(page, `${served}#view=statistics&input=1&to=1000&thread=2`);
      assert.match(await cardOf(page, "Thread states").innerText(), /No such thread was alive/);
      assert.match(await cardOf(page, "Waits").innerText(), /No wait was seen/);
    });

  test("the lightest function has its own waits, locks and blocks", async (page) => {
    await open(page, `${served}#view=statistics&input=1&function=f1`);
    assert.deepEqual(
      (await rowsOf(page, "locks")).map(({ taken }) => taken),
      ["4", "4"],
    );
    assert.deepEqual(
      (await rowsOf(page, "heap")).map(({ bytes }) => bytes),
      ["64"],
    );
    assert.ok((await rowsOf(page, "waits")).some(({ waits }) => waits === "2"));
    assert.ok((await rowsOf(page, "threads")).every(({ running }) => running === "–"));
  });

  test("a filter counts a function's calls from all its callers, however light", async (page) => {
    await open(page, `${served}#view=statistics&function=usleep`);
    assert.deepEqual(
      (await rowsOf(page, "calls")).map(({ calls }) => Number(calls)),
      [FUNCTIONS, FUNCTIONS],
    );
  });

  if (IS_FULL)
    test("a frame's name is not taken for a pattern", async (page) => {
      await open(page, `${served}#view=statistics`);
      await page.locator(".flame button", { hasText: "V::operator*(int)" }).click();
      await settledLink(page);
      assert.deepEqual(
        (await rowsOf(page, "calls")).map((row) => row.function),
        ["V::operator*(int)"],
      );
    });

  if (IS_FULL)
    test("the detector's table is empty at the start, and never from after the cursor", async (page) => {
      await open(page, `${served}#view=timeline&at=0`);
      assert.deepEqual(await rowsOf(page, "detector"), []);
      const at = lengths[0] - 200_001;
      await page.evaluate((link) => (location.hash = link), `#view=timeline&at=${at}`);
      await settle(page);
      await assertDetector(page, run, at);
    });

  if (IS_FULL)
    test("a report's cards have their commands' figures, whatever is asked", async (page) => {
      const url = report("p.hlt", "p.hle");
      for (const input of [0, 1]) {
        await open(
          page,
          `${url}#view=timeline&input=${input}&to=${lengths[input] >> 2}&function=f7`,
        );
        assert.ok(await assertAllCards(page));
      }
    });
});
