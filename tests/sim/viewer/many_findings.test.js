// Findings cuts each rule's list by itself, so that a busy rule hides no other.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { EXAMPLE, open, settle, suite } from "./harness.js";

const config = fs.mkdtempSync(path.join(os.tmpdir(), "hotloop-rules-"));
process.env.XDG_CONFIG_HOME = config;
process.on("exit", () => fs.rmSync(config, { recursive: true }));

/** It finds the numbers from 1 to `count`, with shares that fall from just under `most`. */
function addRule(name, count, most) {
  const numbers = `WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < ${count})`;
  const query = `${numbers} SELECT i, ${most} - i / 1000.0 AS share FROM n`;
  const folder = path.join(config, "hotloop/rules");
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, `${name}.ini`), `query = ${query}\ntitle = ${name} {i}\n`);
}

await suite(async ({ hotloop, json, view, test }) => {
  addRule("many", 230, 0.9);
  addRule("few", 3, 0.1);
  hotloop("import", EXAMPLE, "-o", "a.hlt");
  const all = json("diagnose", "a.hlt").findings.length;
  const url = await view("a.hlt");

  test("the first 200 findings of each rule are listed, and all are counted", async (page) => {
    const titles = () => page.locator(".finding h2").allTextContents();
    await open(page, `${url}#view=findings&rule=many`);
    assert.deepEqual(
      await titles(),
      Array.from({ length: 200 }, (_, at) => `many ${at + 1}`),
    );
    assert.match(
      await page.locator(".notice").last().textContent(),
      new RegExp(`Only ${all - 30} of ${all} findings`),
    );
    await page.getByLabel("Rule").selectOption("few");
    await settle(page);
    assert.deepEqual(await titles(), ["few 1", "few 2", "few 3"]);
  });
});
