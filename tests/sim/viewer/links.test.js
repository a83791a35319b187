// Each rule's link leads to a page that has the figures which its finding quotes.
// Slow suite: about 10 s.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { IS_FULL, ROOT, open, settle, suite } from "./harness.js";

const PROGRAMS = path.join(ROOT, "tests/sim/diagnosis/programs");
const EXAMPLES = path.join(ROOT, "traces/workloads/threads");
const MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "btl", "self,vader"];

const count = (value) => value.toLocaleString("en-US");
const percent = (value) => `${(100 * value).toFixed(1)}%`;
const decimal = (value) => value.toFixed(3);
const mean = (value) => value.toFixed(1);
const text = String;
function seconds(value) {
  const [scale, unit] = value >= 0.9995 ? [1, "s"] : value >= 0.0009995 ? [1e3, "ms"] : [1e6, "µs"];
  return `${Number((value * scale).toPrecision(3))} ${unit}`;
}

const LOSS = { overlap: decimal, remedy_overlap: decimal, storage_bits: count, other_bits: count };

/** For each rule, the values that it quotes, and how a page spells them. */
const QUOTED = {
  aliasing: LOSS,
  "detector-too-small": LOSS,
  drops: LOSS,
  "lost-branches": LOSS,
  "set-conflicts": LOSS,
  "shallow-stack": LOSS,
  "detector-too-large": {
    overlap: decimal,
    storage_bits: count,
    smaller_overlap: decimal,
    smaller_bits: count,
  },
  "two-paths": {
    share: percent,
    iterations: count,
    covered: percent,
    first: percent,
    foreseen: percent,
  },
  "many-paths": {
    share: percent,
    iterations: count,
    ways: count,
    covered: percent,
    foreseen: percent,
  },
  "short-trips": {
    share: percent,
    mean_trips: mean,
    entries: count,
    fewest: count,
    max_trips: count,
  },
  recursion: { calls: count, instructions: count, inclusive_share: percent },
  "phase-change": { before: text, after: text },
  "contended-lock": {
    name: text,
    wait_seconds: seconds,
    contended: count,
    acquisitions: count,
    threads: count,
    held_seconds: seconds,
  },
  imbalance: { longest_seconds: seconds, mean_seconds: seconds, imbalance: percent, slowest: text },
  "serial-stretch": { who: text, serial_seconds: seconds },
  spinning: { object: text, spinning_seconds: seconds, seconds },
  "late-sender": { caused_seconds: seconds, late_messages: count },
  deadlock: { function: text, line: text },
  "potential-deadlock": { function: text, line: text },
  "data-race": { variable: text, function: text, other_function: text, other_line: text },
  "dump-two-paths": { covered: percent, trips: count, share: percent },
  "dump-drops": { formed: count, dropped: count },
  "dump-table-full": { accounted: percent, formed: count, full_sets: count, sets: count },
  "dump-undecoded": { decoded: percent },
  "dump-lost-records": { records: count, lacking: count },
};

const loop = (head, trips, length = 10) =>
  `1 0x${(head + 8).toString(16)} taken 0x${head.toString(16)} ${length}\n`.repeat(trips + 1) +
  `1 0x${(head + 9).toString(16)} ret 0x1 ${length}\n`;
const lines = (times, ...branches) =>
  branches
    .map((branch) => `1 ${branch}\n`)
    .join("")
    .repeat(times);
const EIGHT_LOOPS = [1, 2, 3, 4, 5, 6, 7, 8]
  .map((n) => loop(0x1000 * n, n > 4 ? 1000 : 100))
  .join("");

/** A rule, a trace, the keys of a detector that it fires on, and a value of the last that cures it. */
const DETECTORS = [
  ["detector-too-small", EIGHT_LOOPS, "ways=0,policy=space-saving,entries=4", 8],
  [
    "detector-too-large",
    loop(0x9000, 10) + EIGHT_LOOPS,
    "ways=0,policy=space-saving,entries=128",
    8,
  ],
  ["aliasing", loop(0x11000, 600) + loop(0x21000, 400), "address_bits=16", 24],
  ["drops", loop(0x1000, 1000, 100) + loop(0x2000, 1000, 2), "queue_depth=2,update_cycles=50", 1],
  [
    "set-conflicts",
    lines(200, "0x1004 not-taken 0x1006 5", "0x1010 taken 0x1000 5") +
      lines(800, "0x1004 taken 0x1008 5", "0x1010 taken 0x1000 5"),
    "entries=16,hash=head,policy=space-saving,ways=1",
    2,
  ],
  [
    "lost-branches",
    loop(0x1000, 1000) +
      lines(
        1000,
        "0x2005 not-taken 0x2006 6",
        "0x2006 not-taken 0x2007 1",
        "0x2007 taken 0x2000 1",
      ),
    "ipc=2,retire_width=1",
    2,
  ],
  [
    "shallow-stack",
    loop(0x9000, 500) +
      lines(
        500,
        "0x1004 call 0x2000 5",
        "0x2004 call 0x3000 5",
        "0x3004 call 0x4000 5",
        "0x4004 ret 0x3009 5",
        "0x300c ret 0x2009 5",
        "0x200c ret 0x1009 5",
        "0x1010 taken 0x1000 5",
      ),
    "stack_depth=2",
    8,
  ],
];

/** 300 entries of three trips, of which the first and the last hold two thirds of the loop. */
const SHORT_TRIPS = lines(
  300,
  "0x1004 jump 0x1010 5",
  "0x1018 taken 0x1010 10",
  "0x1018 taken 0x1010 10",
  "0x1018 not-taken 0x101a 10",
  "0x1020 taken 0x1000 5",
);

const RECURSION = `struct V { long operator*(int n) { return n < 2 ? n : *this * (n - 1) + *this * (n - 2); } };
int main() { return V() * 25 == 0; }
`;

await suite(async ({ folder, run, hotloop, json, write, view, test }) => {
  const covered = new Set();

  /** A finding that needs another viewer gives its command, which this runs. */
  async function follow(page, finding) {
    if (await finding.locator(".way").count()) await finding.locator(".way").click();
    else {
      const command = await finding.locator(".command code").textContent();
      const words = run("bash", "-c", `printf '%s\\n' ${command}`).trimEnd().split("\n");
      await page.goto(await view(...words.slice(2)));
    }
    await settle(page);
  }

  /** `files` are the words for both `view` and `diagnose`. */
  function check(rules, where, ...files) {
    for (const rule of rules) covered.add(rule);
    test(`the figures of ${rules.join(", ")} are at the link, ${where}`, async (page) => {
      const { findings } = json("diagnose", ...files);
      const url = await view(...files);
      for (const rule of rules) {
        const found = findings.find((each) => each.rule === rule);
        assert.ok(found, `${rule} did not fire`);
        await open(page, `${url}#view=findings`);
        await follow(page, page.locator(`[data-rule="${rule}"]`).first());
        // A sweep's page must single its designs out.
        const part = found.values.swept
          ? page.locator('[data-table="comparison"]')
          : page.locator("main");
        const shown = await part.innerText();
        for (const [key, spell] of Object.entries(QUOTED[rule])) {
          assert.ok(key in found.values, `${rule} has no ${key}`);
          if (found.values[key] === null) continue;
          const figure = spell(found.values[key]).replace(/[^\w\s]/g, "\\$&");
          assert.match(
            shown,
            new RegExp(`(?<![\\d.,])${figure}(?![\\d]|[.,]\\d)`),
            `${rule}: ${key} ${figure}\n${shown}`,
          );
        }
      }
    });
  }

  for (const [rule, branches, keys, cure] of IS_FULL ? DETECTORS : DETECTORS.slice(1, 2)) {
    write("branches.txt", branches);
    hotloop("import", "branches.txt", "--format", "text", "-o", `${rule}.hlt`);
    hotloop("diagnose", `${rule}.hlt`, "--set", keys, "--db", `${rule}-facts.db`);
    const fixed = keys
      .split(",")
      .slice(0, -1)
      .flatMap((key) => ["--set", key]);
    hotloop(
      "sweep",
      `${rule}.hlt`,
      ...fixed,
      "--vary",
      `${keys.split(",").at(-1)},${cure}`,
      "--db",
      `${rule}.db`,
    );
    check([rule], "from stored facts", `${rule}-facts.db`);
    check([rule], "from a sweep", `${rule}.db`);
  }

  write("short.txt", SHORT_TRIPS);
  hotloop("import", "short.txt", "--format", "text", "-o", "short.hlt");
  hotloop("diagnose", "short.hlt", "--db", "short.db");
  check(["short-trips"], "from stored facts", "short.db");

  if (!IS_FULL) return;

  /** What the first stored finding of short trips says, and whether it links to its loop. */
  function checkStored(claim, files, warning, hasLink) {
    test(claim, async (page) => {
      await open(page, `${await view(...files)}#view=findings&rule=short-trips`);
      const stored = page.locator('[data-rule="short-trips"]', { has: page.locator(".notice") });
      assert.match(await stored.locator(".notice").textContent(), warning);
      const ways = stored.locator('.way, .command:has-text("view=loop")');
      assert.equal(await ways.count(), Number(hasLink));
    });
  }

  // 0.1.0 left an entry's first and last trips out of a loop's share.
  run("cp", "short.db", "old.db");
  const asReleased =
    "UPDATE profiles SET version = '0.1.0+0'; ALTER TABLE profiles DROP processes;" +
    "UPDATE loops SET share = share / 3, depth = NULL";
  run("sqlite3", "old.db", asReleased);
  for (const files of [["old.db"], ["old.db", "short.hlt"]])
    checkStored(
      `an older release's finding leads to no loop, with ${files.join(" and ")}`,
      files,
      /^Another version/,
      false,
    );

  run("cp", "short.hlt", "again.hlt");
  hotloop("diagnose", "again.hlt", "--db", "again.db");
  write("again.txt", SHORT_TRIPS + loop(0x9000, 1000));
  hotloop("import", "again.txt", "--format", "text", "-o", "again.hlt");
  checkStored(
    "an earlier recording's finding leads to no loop",
    ["again.db", "again.hlt"],
    /recorded again/,
    false,
  );

  hotloop("diagnose", "short.hlt", "--count", "9000", "--db", "window.db");
  checkStored("a window's finding says so", ["window.db", "short.hlt"], /window count=9000;/, true);

  run("gcc", "-O0", "-g", path.join(PROGRAMS, "shapes.c"), "-o", "shapes");
  hotloop("record", "-o", "brief.hlt", "--", "./shapes", "b");
  check(["short-trips"], "in a trace", "brief.hlt");
  hotloop("record", "-o", "twice.hlt", "--", "sh", "-c", "./shapes b; exec ./shapes bb");
  hotloop("diagnose", "twice.hlt", "--db", "twice.db");
  checkStored(
    "a whole run's finding says so",
    ["twice.db", "twice.hlt"],
    /all \d processes of its run/,
    true,
  );
  test("a process's own finding has its loop's share, and not the run's", async (page) => {
    await open(page, `${await view("twice.hlt")}#view=findings&rule=short-trips`);
    const [, share] = /holds\s+([\d.]+%)/.exec(await page.locator(".finding").innerText());
    await follow(page, page.locator(".finding"));
    assert.equal(await page.locator('[data-tile="Share"]').textContent(), share);
  });

  hotloop("record", "-o", "shapes.hlt", "--", "./shapes", "rv");
  check(["two-paths", "many-paths", "phase-change"], "in a trace", "shapes.hlt");
  write("recursion.cpp", RECURSION);
  run("g++", "-g", "recursion.cpp", "-o", "recursion");
  hotloop("record", "-o", "recursion.hlt", "--", "./recursion");
  check(["recursion"], "in a trace", "recursion.hlt");

  run(
    "make",
    "-f",
    path.join(EXAMPLES, "Makefile"),
    "counter",
    "matrix_pthreads",
    "lock_order",
    "readers_writers",
    "ring",
  );
  run("gcc", "-g", "-pthread", path.join(PROGRAMS, "waiting.c"), "-o", "waiting");
  for (const [rule, ...command] of [
    ["contended-lock", "./counter"],
    ["imbalance", "./matrix_pthreads"],
    ["serial-stretch", "./waiting", "serial"],
    ["spinning", "./waiting", "spin"],
    ["late-sender", ...MPIRUN, "--mca", "mpi_yield_when_idle", "1", "-n", "3", "./ring"],
    ["potential-deadlock", "./lock_order"],
  ]) {
    hotloop("threads", "-o", `${rule}.hle`, "--", ...command);
    check([rule], "in an event file", `${rule}.hle`);
  }
  assert.throws(() => hotloop("threads", "-o", "hung.hle", "--", "./lock_order", "hang"));
  check(["deadlock"], "in an event file", "hung.hle");
  hotloop("races", "--db", "races.db", "--", "./readers_writers");
  check(["data-race"], "in a database", "races.db");

  run("gcc", "-g", "-static", path.join(ROOT, "tests/sim/cli/programs/watched.c"), "-o", "watched");
  hotloop("record", "-o", "watched.hlt", "--", "./watched");
  const work = ["--start-at", "work", "--stop-at", "print"];
  for (const [rule, options, edit = (log) => log] of [
    ["dump-two-paths", work],
    ["dump-drops", [...work, "--set", "update_cycles=50,queue_depth=2"]],
    ["dump-table-full", ["--start-at", "main", "--set", "entries=2,ways=2"]],
    ["dump-undecoded", [...work, "--set", "key_bits=20"]],
    [
      "dump-lost-records",
      [...work, "--set", "counter_bits=6,drain_period=4"],
      (log) => log.replace(/(.*\n){3}/, ""),
    ],
  ]) {
    hotloop("detect", "watched.hlt", ...options, "--dump", "table.log");
    write(`${rule}.log`, edit(fs.readFileSync(path.join(folder, "table.log"), "utf8")));
    check([rule], "in a dump", `${rule}.log`, "--elf", "watched");
  }

  test("no rule is left out", async () => {
    const rules = fs.readdirSync(path.join(ROOT, "sim/diagnosis/rules"));
    assert.deepEqual([...covered].map((rule) => `${rule}.ini`).sort(), rules.sort());
  });
});
