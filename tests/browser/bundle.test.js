import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import { BUDGET_BYTES, firstLoad } from "./first-load.js";
import { ROOT, startSite } from "./harness.js";

const site = await startSite();
after(site.stop);

test("the first load fits its budget", async () => {
  const { files, total } = await firstLoad(site);
  assert.ok(files.some(([name]) => name.endsWith(".wasm")));
  assert.ok(total <= BUDGET_BYTES, `${total} bytes gzipped: ${files.join("; ")}`);
});

test("the bundle carries no path of the machine that built it", () => {
  for (const file of ["cronvoy_web_bg.wasm", "cronvoy_web.js"]) {
    const paths = readFileSync(`${ROOT}pkg/${file}`, "latin1").match(
      /\/(home|root|Users|tmp)\/\S*|\.cargo|registry\/src/g,
    );
    assert.equal(paths, null);
  }
});
