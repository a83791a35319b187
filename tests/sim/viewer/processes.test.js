// The processes of a run: their tree, the way into each, and the commands that name them.
// Slow suite: about 6 s.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { IS_FULL, linkOf, open, rowsOf, settle, suite } from "./harness.js";
import { WORKERS, cardOf, choose, click, commandIn, count, overflowOf, resultOf } from "./runs.js";

const percent = (share) => (share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`);
const rowOf = (page, process) =>
  page.locator(`[data-table=processes] tbody tr:has(td:first-child:text-is("${process}"))`);

await suite(async ({ folder, run, hotloop, view, report, test }) => {
  // The shell (0) becomes workers (1), which forks 2, 3 and 4. Only a copy of the program is left.
  run("gcc", "-O1", "-g", "-static", WORKERS, "-o", "workers");
  hotloop("record", "-o", "a.hlt", "--", "sh", "-c", "exec ./workers 20000 90000 2");
  fs.renameSync(path.join(folder, "workers"), path.join(folder, "old workers"));
  const words = ["a.hlt", "--binary", "old workers"];
  const served = await view(...words);

  test("the tree and the programs have the figures of their command", async (page) => {
    await open(page, `${served}#view=processes`);
    const info = resultOf(run, await commandIn(page));
    const rows = await rowsOf(page, "processes");
    assert.deepEqual(
      rows.map(({ process, parent }) => `${process}: ${parent}`),
      ["0: –", "1: exec of 0", "3: fork of 1", "2: fork of 1", "4: fork of 1"],
    );
    for (const row of rows) {
      const own = info.processes.find(({ process }) => process === row.process);
      assert.deepEqual(
        [row.program, row.instructions, row.share, row.inclusive],
        [own.program, count(own.instructions), percent(own.share), percent(own.inclusive_share)],
      );
    }
    assert.equal(rows[1].command, "./workers 20000 90000 2");
    assert.deepEqual(
      await rowsOf(page, "programs"),
      info.programs.map((each) => ({
        program: each.program,
        share: percent(each.share),
        processes: count(each.processes),
        instructions: count(each.instructions),
      })),
    );
    for (const key of ["instructions", "branches"])
      assert.equal(await page.locator(`[data-tile="${key}" i]`).textContent(), count(info[key]));

    await click(page, page.locator("[data-table=programs] tbody tr", { hasText: "sh" }));
    assert.equal((await rowsOf(page, "processes")).length, 1);
    await page.setViewportSize({ width: 390, height: 800 });
    assert.equal(await overflowOf(page), 0);
  });

  test("any process opens in the other views, and its cards' commands read it alone", async (page) => {
    await open(page, `${served}#view=processes`);
    await click(page, rowOf(page, "2"));
    await click(page, page.getByText("Statistics →"));
    await page.reload();
    await settle(page);
    const paths = cardOf(page, "Hottest paths");
    const command = await commandIn(paths);
    assert.match(command, /^hotloop profile a.2.hlt --process 2 --binary 'old workers' /);
    const [hottest] = resultOf(run, command).paths;
    const [row] = await rowsOf(page, "paths");
    // Of N trips, the first and the last are no whole path.
    assert.deepEqual([hottest.function, hottest.count, row.count], ["work", 19998, "19,998"]);
    assert.match(row.path, /work workers\.c:/);

    // The first file stands for the whole run, and its process has no use for that binary.
    await choose(page, "Process", "0 sh");
    assert.match(await commandIn(paths), /^hotloop profile a.hlt --process 0 --by /);
    const shell = resultOf(run, await commandIn(paths));
    assert.equal((await rowsOf(page, "paths"))[0].count, count(shell.paths[0].count));

    await page.keyboard.press("}");
    await settle(page);
    assert.match(await page.title(), /^a\.1\.hlt/);
    await page.getByText("About", { exact: true }).click();
    assert.match(
      await commandIn(page.getByRole("dialog")),
      /^hotloop view a.hlt --binary 'old workers'$/,
    );
  });

  if (!IS_FULL) return;

  test("a run that is named by all its files is one run", async (page) => {
    await open(page, await view("a.1.hlt", "a.2.hlt", "a.3.hlt", "a.4.hlt", "a.hlt"));
    assert.equal(await page.getByLabel("File", { exact: true }).count(), 0);
    assert.equal(await page.getByLabel("Process", { exact: true }).locator("option").count(), 5);
  });

  test("event files stay one input, whose commands have the binaries that it uses", async (page) => {
    run("gcc", "-O1", "-g", WORKERS, "-o", "native");
    hotloop("threads", "-o", "a.hle", "--", "./native", "1000", "1000");
    fs.renameSync(path.join(folder, "native"), path.join(folder, "native.old"));
    const url = await view("a.hle", ...words, "--binary", "native.old");
    await open(page, `${url}#view=statistics`);
    assert.equal(await page.getByLabel("Process", { exact: true }).count(), 0);
    const command = await commandIn(cardOf(page, "Thread states"));
    assert.match(command, /^hotloop waits a.hle --binary native.old --top /);
    assert.equal(resultOf(run, command).threads.length, 3);
  });

  test("Findings judges the chosen process, and names the command for all", async (page) => {
    await open(page, `${served}#view=findings`);
    await choose(page, "Process", "2 workers");
    assert.match(await page.locator("main").textContent(), /only 2 workers is judged/);
    const all = resultOf(run, await page.locator(".command code").last().textContent());
    assert.ok(all.several_processes);
    const { findings } = resultOf(run, await commandIn(page));
    assert.ok(findings.length);
    const shown = await page.locator(".finding").allTextContents();
    assert.equal(shown.length, findings.length);
    findings.forEach(({ evidence }, at) => assert.ok(shown[at].includes(evidence), evidence));
  });

  test("a report lists every process, holds the heaviest, and says so", async (page) => {
    await open(page, `${report(...words, "--max-size", "4M")}#view=processes`);
    assert.equal((await rowsOf(page, "processes"))[1].command, "./workers");
    assert.match(await page.locator(".notice").textContent(), /the heaviest 2 of 5 processes/);
    await click(page, rowOf(page, "4"));
    assert.match(await cardOf(page, "Process 4").textContent(), /does not hold this process/);
    await click(page, rowOf(page, "3"));
    await click(page, page.getByText("Statistics →"));
    assert.equal((await rowsOf(page, "paths"))[0].count, "89,998");
    assert.deepEqual(await linkOf(page), { view: "statistics", input: "0" });
    await page.getByText("Report, detail bounded").click();
    assert.match(await page.getByRole("dialog").textContent(), /the heaviest 2 of its 5 processes/);
  });

  test("a run of 500 processes opens few files, however many are looked at", async (page) => {
    const trips = Array.from({ length: 499 }, (_, at) => String(1000 + at));
    hotloop("record", "-o", "many.hlt", "--", "./old workers", ...trips);
    const url = await view("many.hlt");
    await open(page, `${url}#view=processes`);
    assert.equal(await page.locator("[data-tile=Processes]").textContent(), "500");
    const { inputs } = await (await fetch(`${url}api/inputs`)).json();
    for (const { number, process } of [...inputs.slice(1, 30), inputs[1]]) {
      const { loops } = await (await fetch(`${url}api/loops?input=${number}`)).json();
      assert.equal(loops[0].trips, 999 + Number(process));
    }
    const children = `/proc/${process.pid}/task/${process.pid}/children`;
    const files = `/proc/${fs.readFileSync(children, "utf8").trim().split(" ").at(-1)}/fd`;
    const held = run("find", files, "-lname", "*/many.*hlt");
    assert.equal(held.trim().split("\n").length, 1 + 8);
  });
});
