// The view of races and deadlocks, on programs with planted faults.
// Slow suite: about 10 s.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { EXAMPLE, IS_FULL, ROOT, kindsOf, linkOf, open, rowsOf, settle, suite } from "./harness.js";

const LOCK_ORDER = path.join(ROOT, "traces/workloads/threads/lock_order.c");
const RACY = path.join(ROOT, "tests/sim/threads/races/programs/racy.c");
const HELGRIND = path.join(ROOT, "tests/sim/threads/races/helgrind.xml");

const lineOf = (file, mark) =>
  1 +
  fs
    .readFileSync(file, "utf8")
    .split("\n")
    .findIndex((line) => line.includes(`/* ${mark} */`));

const searches = (page) => page.locator(".search strong").allTextContents();
const marked = (page) => page.locator(".sides .chosen code").allTextContents();
const marks = async (page) => (await marked(page)).map((line) => /\/\* (.*) \*\//.exec(line)[1]);
const CYCLE = ["holds left", "holds right", "wants left", "wants right"];

await suite(async ({ run, hotloop, json, write, view, report, test }) => {
  function collect(name, flags, ...args) {
    write(`${name}.c`, fs.readFileSync(LOCK_ORDER));
    run("gcc", "-g", "-O1", "-pthread", ...flags, `${name}.c`, "-o", name);
    hotloop("threads", "-o", `${name}.hle`, "--", `./${name}`, ...args);
  }
  collect("lucky", []);
  collect("mended", ["-DMENDED"]);
  collect("static", ["-static"]);
  collect("edited", []);
  write("edited.c", `\n${fs.readFileSync(LOCK_ORDER, "utf8")}`);
  assert.throws(() => collect("hung", [], "hang"), { status: 125 });
  hotloop("locks", "lucky.hle", "--db", "locks.db");

  run("gcc", "-g", "-pthread", RACY, "-o", "racy");
  hotloop("races", "--db", "races.db", "--", "./racy", "race");
  write("cut.xml", fs.readFileSync(HELGRIND, "utf8").split("<error>")[0]);
  assert.throws(() => hotloop("races", "--from", "cut.xml", "--db", "cut.db"), { status: 1 });
  hotloop("races", "--valgrind-option", "--read-var-info=no", "--db", "failed.db", "--", "false");
  hotloop("races", "--from", HELGRIND, "--db", "odd.db");
  hotloop("import", EXAMPLE, "-o", "plain.hlt");

  const files = ["lucky.hle", "races.db", "hung.hle"];
  const urls = { server: await view(...files), report: report(...files) };
  const alone = {};
  for (const file of ["mended.hle", "static.hle", "edited.hle", "plain.hlt", "cut.db", "odd.db"])
    alone[file] = `${await view(file)}#view=races`;
  alone["failed.db"] = `${await view("failed.db")}#view=races`;
  const stored = await view("locks.db");

  for (const [kind, url] of kindsOf(urls)) {
    test(`deadlocks of all files are ranked, with their source, in a ${kind}`, async (page) => {
      await open(page, `${url}#view=races`);
      assert.deepEqual(
        [...new Set((await rowsOf(page, "hazards")).map(({ Kind }) => Kind))],
        ["deadlock", "race", "potential deadlock", "doubtful race"],
      );
      assert.match(await page.locator(".found").textContent(), /The program hung here/);
      assert.deepEqual((await marks(page)).sort(), CYCLE);

      await page.locator(".badge", { hasText: "potential deadlock" }).click();
      await page.reload();
      await settle(page);
      assert.deepEqual(await linkOf(page), { view: "races", input: "0", deadlock: "1" });
      assert.match(await page.locator(".found").textContent(), /did not hang.*lucky\.c/);
      assert.deepEqual((await marks(page)).sort(), CYCLE);
    });

    test(`a race has both stacks, and a doubtful one its reason, in a ${kind}`, async (page) => {
      await open(page, `${url}#view=races`);
      await page.locator("tr", { hasText: "counter" }).click();
      await settle(page);
      assert.deepEqual(await marks(page), ["counter", "counter"]);
      const innermost = `work racy.c:${lineOf(RACY, "counter")}`;
      assert.deepEqual(await page.locator(".frames li:first-child").allTextContents(), [
        innermost,
        innermost,
      ]);
      assert.equal(await page.locator(".frames li").count(), 2, "what starts a thread is left out");
      assert.match(await page.locator(".sides h3").first().textContent(), /\(a<b>&c\)/);
      assert.equal(await page.locator(".found .notice").count(), 0);

      await page.locator(".badge", { hasText: "doubtful race" }).first().click();
      await settle(page);
      assert.match(await page.locator(".found .notice").textContent(), /probably an atomic/);
    });
  }

  if (IS_FULL)
    test("runs of one name, of one path, and checks of one command are told apart", async (page) => {
      run("mkdir", "a", "b");
      for (const file of ["a/run.hle", "a/run.hle", "b/run.hle"]) {
        hotloop("threads", "-o", file, "--", "./lucky");
        hotloop("locks", file, "--db", "runs.db");
      }
      run("cp", "odd.db", "odd again.db");
      await open(page, `${await view("runs.db", "odd.db", "odd again.db")}#view=races`);
      const rows = await page.locator('[data-table="hazards"] td .muted').allTextContents();
      const origins = [...new Set(rows.map((text) => text.split(": ")[0]))];
      assert.equal(
        origins.length,
        json("query", "runs.db", "SELECT * FROM thread_runs").rows.length + 2,
        origins.join(),
      );
      assert.ok(origins.includes("b/run.hle"), origins.join());
      const said = await page.locator(".search > p:first-child").allTextContents();
      for (const origin of origins)
        assert.equal(said.filter((text) => text.includes(origin)).length, 1, origin);
    });

  if (IS_FULL)
    test("a link names a deadlock's file, though a dump comes before it", async (page) => {
      hotloop("record", "-o", "static.hlt", "--", "./static");
      hotloop("detect", "static.hlt", "--dump", "plain.log");
      const url = await view("plain.log", "hung.hle", "lucky.hle", "--elf", "static");
      await open(page, `${url}#view=races&input=2&deadlock=1`);
      assert.match(await page.locator("tr[aria-selected]").textContent(), /lucky\.hle/);
    });

  test("the keyboard walks the list from one file to another", async (page) => {
    await open(page, `${urls.server}#view=races`);
    await page.keyboard.press("j");
    await settle(page);
    assert.equal((await linkOf(page)).input, "1");
    await page.locator("tr[aria-selected]").focus();
    await page.keyboard.press("ArrowUp");
    await page.keyboard.press("Enter");
    await settle(page);
    assert.deepEqual(await linkOf(page), { view: "races", input: "2", deadlock: "1" });
    assert.equal(await page.locator("tr[aria-selected]:focus").count(), 1);
  });

  const unobserved = { server: alone["static.hle"].split("#")[0], report: report("static.hle") };
  for (const [kind, url] of Object.entries(unobserved))
    test(`a static program's locks and heap are unknown, not absent, in a ${kind}`, async (page) => {
      await open(page, `${url}#view=timeline`);
      assert.deepEqual((await page.locator(".summary").allTextContents()).sort(), [
        "Its heap is not observable.",
        "Its locks are not observable.",
      ]);
    });

  test("only a whole search says that there are none", async (page) => {
    await open(page, alone["mended.hle"]);
    assert.deepEqual(await searches(page), ["Races were not looked for", "No deadlocks"]);

    await open(page, alone["static.hle"]);
    assert.equal((await searches(page))[1], "Not known whether there are deadlocks");
    assert.match(await page.locator(".notice").textContent(), /^Not observable: /);

    await open(page, alone["cut.db"]);
    assert.equal((await searches(page))[0], "Not known whether there are races");
    assert.match(await page.locator(".notice").textContent(), /the XML is cut short/);

    await open(page, alone["failed.db"]);
    assert.equal((await searches(page))[0], "Not known whether there are races");
    assert.match(await page.locator(".notice").textContent(), /failed with status 1/);

    await open(page, alone["odd.db"]);
    assert.equal((await searches(page))[0], "2 races, apart from 4 suppressed reports");
    assert.match(await page.locator(".search .notice").textContent(), /Suppressed: mine/);

    await open(page, alone["plain.hlt"]);
    assert.match(await page.locator(".empty").textContent(), /was checked.*hotloop races --db/);
  });

  test("a changed file's text is withheld", async (page) => {
    await open(page, alone["edited.hle"]);
    assert.deepEqual(await marked(page), []);
    assert.match(
      await page.locator(".withheld").first().textContent(),
      /edited\.c: it has changed/,
    );
  });

  test("a database has a deadlock's stacks, but no file is read on its word", async (page) => {
    await open(page, `${stored}#view=races`);
    assert.equal((await searches(page))[1], "1 potential deadlock");
    const shown = await page.locator(".found").textContent();
    assert.ok(shown.includes(`left_then_right lucky.c:${lineOf(LOCK_ORDER, "wants right")}`));
    const answer = await page.evaluate(() => fetch("api/races?input=0").then((r) => r.text()));
    assert.doesNotMatch(answer, /pthread_mutex_lock\(/);
  });

  test("an access known only roughly says so, and other complaints are listed", async (page) => {
    await open(page, `${alone["odd.db"]}&race=2`);
    const sides = await page.locator(".sides").textContent();
    assert.match(sides, /=h<script>'.*Its place is unknown.*and before.*main/);
    assert.equal((await rowsOf(page, "problems"))[0].Message, "Thread #2 has vanished");
  });
});
