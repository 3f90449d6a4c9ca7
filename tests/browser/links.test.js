import assert from "node:assert/strict";
import { after, test } from "node:test";

import { back, copied, inputs, startSite } from "./harness.js";

const site = await startSite();
after(site.stop);

const fragmentBecomes = (page, fragment) => page.waitForURL(site.url + fragment);

test("a crontab.guru fragment opens its schedule", async () => {
  const { page } = await site.open("#0_9_*_*_1-5");
  assert.deepEqual(await inputs(page), ["0 9 * * 1-5", "", "scheduler"]);
  assert.equal(await page.textContent("#sentence"), "At 09:00, Monday through Friday");
  assert.equal(await page.title(), "At 09:00, Monday through Friday · cronvoy");
  await page.evaluate(() => (location.hash = "#*/5_*_*_*_*"));
  await page.locator("#sentence", { hasText: "Every 5 minutes" }).waitFor();
});

test("a copied link restores the schedule, the zone and the service for someone elsewhere", async () => {
  const { page } = await site.open();
  await page.fill("#schedule", "0 0 9 ? * MON#2");
  await page.fill("#zone", "Etc/GMT+9");
  await page.press("#zone", "Enter");
  await page.selectOption("#service", "kubernetes");
  const link = await copied(page.locator("#share"));
  assert.equal(link, `${site.url}#0_0_9_%3F_*_MON%232&tz=Etc/GMT%2B9&for=kubernetes`);

  const other = await site.open(new URL(link).hash, { timezoneId: "Europe/Paris" });
  assert.deepEqual(await inputs(other.page), ["0 0 9 ? * MON#2", "Etc/GMT+9", "kubernetes"]);
  assert.equal(await other.page.textContent("#sentence"), await page.textContent("#sentence"));
});

test("Back undoes one change at a time, not one keystroke", async () => {
  const { page } = await site.open("#0_9_*_*_*");
  await page.fill("#schedule", "0 7 * * 1");
  await fragmentBecomes(page, "#0_7_*_*_1");
  await page.keyboard.insertText("-5");
  await fragmentBecomes(page, "#0_7_*_*_1-5");
  await page.selectOption("#service", "crontab");
  await fragmentBecomes(page, "#0_7_*_*_1-5&for=crontab");

  await page.goBack();
  assert.deepEqual(await inputs(page), ["0 7 * * 1-5", "", "scheduler"]);
  await page.goBack();
  assert.deepEqual(await inputs(page), ["0 9 * * *", "", "scheduler"]);
  await page.goForward();
  assert.deepEqual(await inputs(page), ["0 7 * * 1-5", "", "scheduler"]);
});

test("Back from a broken schedule returns to the valid one before it, and keeps the form", async () => {
  const { page } = await site.open("#0_9_*_*_*");
  await page.fill("#schedule", "0 7 * * 1");
  await fragmentBecomes(page, "#0_7_*_*_1");
  await page.fill("#schedule", "every blue moon");
  await back(page);
  assert.equal(await page.inputValue("#schedule"), "0 7 * * 1");
  await page.fill("#flag-name", "kept");
  await back(page);
  assert.deepEqual([await page.inputValue("#schedule"), await page.inputValue("#flag-name")], ["0 9 * * *", "kept"]);
});

test("a damaged link says what is wrong", async () => {
  const cases = [
    ["#0_9_*_*", /Found 4 fields/],
    ["#0_9_*_*_%E2%8", /Unexpected/],
    ["#0_9_*_*_*&tz=Europe/Be", /not a time zone/],
    ["#0_9_*_*_*&for=bigq", /names the service bigq/],
  ];
  for (const [fragment, message] of cases) {
    const { page, problems } = await site.open(fragment);
    assert.match(await page.textContent("#findings"), message);
    assert.deepEqual(problems, []);
  }
});

test("nothing but the schedule reaches the address, storage or the network", async () => {
  const { page, requests } = await site.open("#0_9_*_*_*");
  await page.click("#more-settings summary");
  await page.fill("#flag-uri", "https://example.com/secret");
  await page.fill("#flag-message-body", "secret");
  await page.fill("#flag-headers", "secret");
  await page.getByLabel("Scheduled query").check();
  await page.fill("#flag-sql", "SELECT 'secret'");
  assert.equal(await copied(page.locator("#share")), `${site.url}#0_9_*_*_*&for=bigquery`);

  await page.fill("#schedule", "my secret");
  await page.locator("#announcement", { hasText: "Error" }).waitFor();
  await page.keyboard.press("Tab");
  assert.equal(await page.isDisabled("#share"), true);
  assert.equal(page.url(), `${site.url}#0_9_*_*_*&for=bigquery`);

  assert.deepEqual(await page.context().storageState({ indexedDB: true }), { cookies: [], origins: [] });
  assert.deepEqual(await page.evaluate(() => [sessionStorage.length, typeof history.state]), [0, "number"]);
  assert.deepEqual(
    requests.filter((url) => !url.startsWith(site.url) || url.includes("secret")),
    [],
  );
});
