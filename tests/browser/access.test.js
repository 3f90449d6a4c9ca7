import assert from "node:assert/strict";
import { after, test } from "node:test";

import axe from "axe-core";

import { startSite } from "./harness.js";

const site = await startSite();
after(site.stop);

async function violations(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })");
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`));
}

for (const colorScheme of ["light", "dark"]) {
  for (const width of [360, 1440]) {
    test(`axe finds nothing in the ${colorScheme} theme at ${width} pixels`, async () => {
      const { page } = await site.open("#30_2_*_*_*&tz=America/New_York", {
        colorScheme,
        viewport: { width, height: 900 },
      });
      await page.click("#more-settings summary");
      await page.fill("#flag-max-retry-attempts", "3");
      await page.fill("#flag-location", "us-centrl1");
      await page.getByRole("button", { name: "2 hour", exact: true }).click();
      assert.deepEqual(await violations(page), []);

      await page.fill("#flag-name", "my job");
      await page.fill("#schedule", "every weekday at 9am");
      await page.fill("#zone", "eu");
      assert.deepEqual(await violations(page), []);

      await page.keyboard.press("Escape");
      await page.fill("#flag-name", "a");
      await page.fill("#schedule", "last business day of the month at 6pm");
      await page.click("#others summary");
      assert.deepEqual(await violations(page), []);
      await page.locator("#findings").getByRole("button", { name: "a guard" }).click();
      await page.click('#dates [data-value="2027-02-01"]');
      assert.deepEqual(await violations(page), []);

      await page.fill("#schedule", "0 25 * * *");
      await page.locator("#results[inert]").waitFor();
      assert.deepEqual(await violations(page), []);
    });
  }
}

async function tabTo(page, selector) {
  for (let presses = 0; presses < 60; presses++) {
    await page.keyboard.press("Tab");
    if (await page.locator(`${selector}:focus`).count()) {
      return;
    }
  }
  assert.fail(`Tab never reached ${selector}`);
}

test("the whole job can be done by keyboard, and is announced", async () => {
  const { page } = await site.open();
  const announced = (text) => page.getByRole("status").filter({ hasText: text }).waitFor();
  await tabTo(page, "#schedule");
  await page.keyboard.type("* 7 * * *");
  await announced(/Every minute.*Next run Sun 2027-01-03 07:00 UTC\. Warning/);

  await tabTo(page, "#zone");
  await page.keyboard.type("europe/ber");
  for (const key of ["ArrowDown", "ArrowUp", "Enter"]) {
    await page.keyboard.press(key);
  }
  await tabTo(page, "#findings .fix");
  await page.keyboard.press("Enter");
  await announced("At 07:00 every day. Next run Sun 2027-01-03 07:00 Europe/Berlin");

  await tabTo(page, "#kinds input");
  await page.keyboard.press("ArrowRight");
  await tabTo(page, "#flag-topic");
  await page.keyboard.type("beats");
  await tabTo(page, "#outputs input");
  await page.keyboard.press("ArrowRight");
  await announced("The command is ready");
  await tabTo(page, "#copy-command");
  await page.keyboard.press("Enter");
  await announced("Copied");
  const text = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(text, /google_cloud_scheduler_job.*"0 7 \* \* \*".*Europe\/Berlin.*beats/s);
});
