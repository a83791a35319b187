// The frame: links, keys, themes and empty views.
import assert from "node:assert/strict";
import { EXAMPLE, linkOf, open, suite } from "./harness.js";

await suite(async ({ hotloop, view, report, test }) => {
  hotloop("import", EXAMPLE, "-o", "a.hlt");
  const served = await view("a.hlt");

  for (const [kind, url] of Object.entries({ server: served, report: report("a.hlt") }))
    test(`an empty view says which command would fill it, in a ${kind}`, async (page) => {
      await open(page, `${url}#view=results`);
      assert.match(await page.locator(".empty code").first().textContent(), /^hotloop sweep /);
      assert.equal((await linkOf(page)).view, "results");
    });
});
