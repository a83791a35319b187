// The Findings view: it agrees with `diagnose`, and each finding leads to its place.
// Slow suite: about 20 s.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { ROOT, kindsOf, linkOf, open, settle, suite } from "./harness.js";

const LOCK_ORDER = path.join(ROOT, "traces/workloads/threads/lock_order.c");

// The loop of `steady` has one path, and takes most of the run.
const PROGRAM = `volatile int sum;
static void steady(int i) {
    do
        sum += i;
    while (++i < 300000); /* <b id=ran> */
}
int main(void) { steady(0); }
`;

const finding = (page, rule) => page.locator(`[data-rule="${rule}"]`).first();

async function follow(page, rule) {
  await finding(page, rule).locator(".way").click();
  await settle(page);
  return linkOf(page);
}

await suite(async ({ folder, run, hotloop, json, write, view, report, test }) => {
  write("steady.c", PROGRAM);
  run("gcc", "-g", "-O0", "steady.c", "-o", "steady");
  hotloop("record", "-o", "steady.hlt", "--", "./steady");
  hotloop("record", "-o", "ls.hlt", "--", "ls", "/");
  run("gcc", "-g", "-O1", "-pthread", LOCK_ORDER, "-o", "lock_order");
  hotloop("threads", "-o", "locks.hle", "--", "./lock_order");
  hotloop("diagnose", "steady.hlt", "--db", "facts.db");
  write("straight.txt", "1 0x10 jump 0x20 1\n");
  hotloop("import", "straight.txt", "--format", "text", "-o", "straight.hlt");
  const [{ head }] = json("loops", "steady.hlt").loops;

  const files = ["ls.hlt", "steady.hlt", "locks.hle", "--set", "entries=8,ways=2"];
  const urls = { server: await view(...files), report: report(...files) };
  const { findings } = json("diagnose", ...files);

  for (const [kind, url] of kindsOf(urls)) {
    test(`the findings are those of the command line, in order, in a ${kind}`, async (page) => {
      await open(page, `${url}#view=findings`);
      const shown = await page.locator(".finding").allTextContents();
      assert.equal(shown.length, findings.length);
      findings.forEach(({ severity, title, evidence, advice }, at) => {
        for (const text of [severity, title, evidence, advice])
          assert.ok(shown[at].includes(text), text);
      });
    });

    test(`a finding has its source and leads to its place, in a ${kind}`, async (page) => {
      await open(page, `${url}#view=findings`);
      const line = await finding(page, "two-paths").locator(".chosen code").textContent();
      assert.equal(line.trim(), "while (++i < 300000); /* <b id=ran> */");
      assert.deepEqual(await follow(page, "two-paths"), { view: "loop", input: "1", loop: head });
      assert.equal(await page.locator('[data-tile="Most trips"]').textContent(), "300,000");

      await page.goBack();
      await settle(page);
      const { view, input, path: id } = await follow(page, "detector-too-small");
      assert.deepEqual([view, input], ["accuracy", "0"]);
      assert.match(await page.locator(".columns .facts").textContent(), new RegExp(id.slice(0, 8)));

      await page.goBack();
      await settle(page);
      assert.match(await finding(page, "potential-deadlock").textContent(), /pthread_mutex_lock/);
      assert.equal((await follow(page, "potential-deadlock")).input, "2");
      assert.match(await page.locator("tr[aria-selected]").textContent(), /potential deadlock/);
    });
  }

  test("a filter is kept in the link, and the keyboard follows a finding", async (page) => {
    await open(page, `${urls.server}#view=findings`);
    await page.getByLabel("Rule").selectOption("two-paths");
    await page.reload();
    await settle(page);
    assert.equal(await page.locator('.finding:not([data-rule="two-paths"])').count(), 0);
    await page.keyboard.press("j");
    await page.keyboard.press("Enter");
    await settle(page);
    assert.equal((await linkOf(page)).loop, head);
  });

  const [facts, both] = [await view("facts.db"), await view("facts.db", "ls.hlt", "steady.hlt")];
  test("a database's finding leads to its trace if that is open, or else says how", async (page) => {
    await open(page, `${facts}#view=findings`);
    assert.equal(
      await finding(page, "two-paths").locator(".command code").textContent(),
      `hotloop view ${fs.realpathSync(folder)}/steady.hlt --link '#view=loop&loop=${head}'`,
    );
    assert.equal(await page.locator(".source").count(), 0); // no file is read on its word
    await open(page, `${both}#view=findings`);
    assert.deepEqual(await follow(page, "two-paths"), { view: "loop", input: "2", loop: head });
  });

  test(
    "findings appear file by file, and one that fails leaves the others",
    async (page) => {
      let hold;
      const held = new Promise((resolve) => (hold = resolve));
      await page.route("**/api/findings?input=1&turn=0", hold);
      await page.goto(`${urls.server}#view=findings`);
      const route = await held;
      await finding(page, "potential-deadlock").waitFor();
      assert.match(await page.locator(".waiting").textContent(), /^Judging steady\.hlt/);
      await route.abort();
      await settle(page);
      assert.match(
        await page.locator(".notice").first().textContent(),
        /steady\.hlt: It could not/,
      );
      assert.equal(await finding(page, "detector-too-small").count(), 1);
    },
    { expectedErrors: /ERR_FAILED/ },
  );

  const straight = await view("straight.hlt");
  test("with no finding, it says what was not judged and what to run", async (page) => {
    await open(page, `${straight}#view=findings`);
    assert.equal(await page.locator(".notice").textContent(), "straight.hlt: No loop ran.");
    assert.match(await page.locator(".empty code").first().textContent(), /^hotloop record /);
  });
});
