// The line to paste, and the fixes and ways that lead to one.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { back, copied, cronvoy, inputs, startSite } from "./harness.js";

const site = await startSite();
after(site.stop);

const way = (page, name) => page.locator("#findings .ways").getByRole("button", { name });
const line = async (page) => [await copied(page.locator("#copy-line")), await page.textContent("#line-zone")];
const command = (page) => copied(page.locator("#copy-command"));

test("the line under the sentence is the chosen service's, with its zone", async () => {
  const { page } = await site.open("#every_weekday_at_9am&tz=Asia/Tokyo");
  for (const [service, ...expected] of [
    ["scheduler", "0 9 * * 1-5", "Asia/Tokyo"],
    ["bigquery", "every mon,tue,wed,thu,fri 00:00", "UTC"],
    ["app-engine", "every mon,tue,wed,thu,fri 09:00", "Asia/Tokyo"],
  ]) {
    await page.selectOption("#service", service);
    assert.deepEqual(await line(page), expected);
    assert.equal(await page.locator(".error").count(), 0);
  }
  assert.equal(await page.isVisible("#copy-command"), false, "no command is App Engine's");
});

test("an ordinary request with no single line gets ways, not errors", async () => {
  const { page } = await site.open("#every_15_minutes_between_9am_and_5pm_on_weekdays&tz=Europe/Berlin");
  assert.equal(await page.locator(".error, [aria-invalid]").count(), 0);
  assert.equal(await page.locator(".copy:visible:enabled:not(#share)").count(), 0);

  await way(page, "2 jobs").click();
  assert.equal(await copied(page.locator("#copy-job-1")), "0 17 * * 1-5");
  assert.match(await command(page), /my-job-1.*\*\/15 9-16.*my-job-2/s);

  await way(page, "a guard").click();
  assert.match(await page.textContent("#answer"), /only with its guard/);
  for (const [tab, code] of [
    ["JavaScript", /function isDue/],
    ["Shell", /is_due\(\)/],
    ["SQL", /@run_time/],
    ["Python", /def is_due/],
  ]) {
    await page.getByRole("radio", { name: tab, exact: true }).check();
    assert.match(await copied(page.locator("#copy-guard")), code);
  }

  await way(page, "without the run at 17:00").click();
  assert.deepEqual(await line(page), ["*/15 9-16 * * 1-5", "Europe/Berlin"]);
  await back(page);
  assert.equal(await way(page, "a guard").getAttribute("aria-pressed"), "true");
});

test("a fix that moves a schedule to UTC moves the zone with it", async () => {
  const { page } = await site.open("#0_18_1-7_*_1&tz=Asia/Tokyo&for=bigquery");
  await page.click("#findings .warning .fix");
  assert.deepEqual(await inputs(page), ["1st monday of month 09:00", "UTC", "bigquery"]);
  assert.match(await page.textContent("#runs tbody tr"), /2027-01-04 09:00.*2027-01-04 18:00/);
  await back(page);
  assert.deepEqual(await inputs(page), ["0 18 1-7 * 1", "Asia/Tokyo", "bigquery"]);
});

test("a fix keeps the zone that the text named", async () => {
  const { page } = await site.open();
  await page.fill("#schedule", "CRON_TZ=Asia/Tokyo 0 10 1-7 * 1");
  await page.click("#findings .warning .fix");
  assert.deepEqual(await inputs(page), ["1st monday of month 10:00", "Asia/Tokyo", "scheduler"]);
});

test("nothing can be copied that BigQuery would run at another time", async () => {
  const { page } = await site.open("#0_9_*_*_1-5&tz=America/New_York&for=bigquery");
  await page.click("#others summary");
  await page.locator("#verdicts li").first().waitFor();
  assert.equal(await page.locator(".copy:visible:enabled:not(#share), .error, .badge:has-text('exact')").count(), 0);
  await way(page, "never early").click();
  assert.deepEqual(await line(page), ["every mon,tue,wed,thu,fri 14:00", "UTC"]);
  assert.match(await page.textContent("#answer"), /not exact/);
});

test("other formats and services are one click away", async () => {
  const { page } = await site.open("#0_9_*_*_1&tz=Asia/Tokyo");
  assert.equal(await page.getByText("every monday").count(), 0);
  await page.click("#others summary");
  assert.equal(await copied(page.locator("#formats .copy")), "every monday 09:00");
  await page.getByRole("button", { name: "Switch to BigQuery" }).click();
  assert.deepEqual(await line(page), ["every monday 00:00", "UTC"]);
});

test("handing a query to Cloud Scheduler overwrites nothing, marks what is missing, and is undone by Back", async () => {
  const { page } = await site.open("#every_day_06:03&tz=Europe/Berlin");
  const typed = { location: "asia-east1", project: "acme", "max-retry-attempts": "2", description: "Mine" };
  const values = () => Promise.all(Object.keys(typed).map((flag) => page.inputValue(`#flag-${flag}`)));
  await page.click("#more-settings summary");
  for (const [flag, value] of Object.entries(typed)) {
    await page.fill(`#flag-${flag}`, value);
  }
  await page.getByRole("radio", { name: "Scheduled query" }).check();
  await page.fill("#flag-sql", "SELECT @run_date");
  await page.locator("#summary").getByRole("button", { name: "Cloud Scheduler" }).click();

  assert.deepEqual(await values(), Object.values(typed));
  assert.match(await command(page), /--project=acme.*--location=asia-east1.*CURRENT_DATE/s);
  assert.doesNotMatch(await command(page), /PROJECT|SERVICE_ACCOUNT/);
  assert.equal(await page.textContent("#examples-left"), "Still example values: Name, Service account");
  assert.match(await page.textContent("#findings-oauth-service-account-email"), /Not filled in/);

  await back(page);
  assert.equal(await page.isChecked('[value="bq query"]'), true);
  assert.equal(await page.inputValue("#flag-sql"), "SELECT @run_date");
  await page.getByRole("radio", { name: "HTTP" }).check();
  assert.deepEqual(await values(), Object.values(typed));
});

test("a query whose dates a move to UTC would shift has a way on", async () => {
  const { page } = await site.open("#every_day_00:30&tz=Europe/Berlin&for=bigquery");
  await page.fill("#flag-sql", "SELECT @run_date AS day");
  await page.fill("#flag-destination-table", "d.t_{run_date}");
  await page.check("#flag-replace");
  await page.locator("#summary").getByRole("button", { name: "never early" }).click();
  await page.locator("#summary .choices button").click();
  assert.match(await command(page), /every day 23:30.*run_time\+1h.*DATE\(@run_time, 'Europe\/Berlin'\)/s);
  assert.match(await page.textContent("#summary"), /Sun 2027-01-03 00:30 writes t_20270103/);
  await back(page);
  assert.equal(await page.inputValue("#flag-sql"), "SELECT @run_date AS day");
});

test("the project follows to another form, and a choice does not follow to another schedule", async () => {
  const { page } = await site.open("#every_day_06:03&tz=Europe/Berlin");
  await page.click("#more-settings summary");
  await page.fill("#flag-project", "acme");
  await page.getByRole("radio", { name: "Scheduled query" }).check();
  await way(page, "never late").click();
  assert.match(await command(page), /--project_id=acme.*every day 04:03/s);
  await page.fill("#schedule", "every day 07:03");
  assert.equal(await page.isDisabled("#copy-command"), true);
  assert.equal(await page.locator('[aria-pressed="true"]').count(), 0);
});

test("an unclear time, zone or sixth field has a button for each reading", async () => {
  const { page } = await site.open();
  for (const [text, readings] of [
    ["0 30 9 * * 2", ["30 9 * * 1", "30 9 * * 2"]],
    ["0 15 10 * * *", ["15 10 * * *", "0 15 10 * *"]],
    ["every day at 9am CST", ["0 9 * * *", "0 9 * * *"]],
    ["every day at 10 and 2", null],
  ]) {
    await page.fill("#schedule", text);
    const buttons = page.locator("#findings .fix");
    const count = await buttons.count();
    assert.ok(count >= 2, text);
    for (let index = 0; index < count; index++) {
      await buttons.nth(index).click();
      const { answer } = JSON.parse(cronvoy("explain", await page.inputValue("#schedule"), "--format=json"));
      assert.equal(await page.textContent("#line"), readings?.[index] ?? answer.write[0]);
      await back(page);
      assert.equal(await page.inputValue("#schedule"), text);
    }
  }
});

test("no message names a flag or a command that the page lacks", async () => {
  const { page } = await site.open("#every_day_09:00&tz=America/New_York&for=bigquery");
  const namedFlags = () =>
    page.$$eval(".finding, .obstacle, .ways, .setting > small, #summary li", (parts) =>
      parts.map((part) => part.textContent).filter((text) => /--[a-z]|cronvoy [a-z]/.test(text)),
    );
  for (const schedule of ["0 0 9 * * *", "*/2 * * * *", "None", "every day 09:00"]) {
    await page.fill("#schedule", schedule);
    assert.deepEqual(await namedFlags(), []);
  }
  await page.fill("#zone", "");
  for (const kind of await page.locator("#kinds input").all()) {
    await kind.check();
    assert.deepEqual(await namedFlags(), []);
  }
  await page.getByRole("radio", { name: "BigQuery job" }).check();
  await page.fill("#flag-destination-table", "d.t_{run_date}");
  for (const step of [() => {}, () => page.check("#flag-replace"), () => page.fill("#flag-sql", "-- none")]) {
    await step();
    assert.equal(await page.locator("#settings .error").count(), 1);
    assert.deepEqual(await namedFlags(), []);
  }
});

test("choosing a day says whether it runs, when, or why not", async () => {
  const { page } = await site.open("#30_2_*_*_0&tz=America/New_York");
  for (const [day, answer] of [
    ["2027-03-07", /It runs on 7 March 2027 at 02:30/],
    ["2027-03-14", /clocks skip its time/],
    ["2027-03-15", /never runs on a Monday/],
  ]) {
    await page.click(`#dates [data-value="${day}"]`);
    assert.match(await page.textContent("#on-day"), answer);
  }
  await page.fill("#day", "2020-02-02");
  assert.match(await page.textContent("#on-day"), /It runs on 2 February 2020/);
});

test("a zone that is still being typed is in what a click copies", async () => {
  const { page } = await site.open("#30_2_*_*_*");
  await page.fill("#zone", "America/New_York");
  assert.match(await command(page), /--time-zone=America\/New_York/);
  await page.fill("#zone", "Europe/Nowhere");
  await page.click("#copy-command");
  assert.equal(await page.getAttribute("#copy-command", "data-outcome"), "Not copied");
});

test("a place becomes its zone, and what is none gets a message", async () => {
  const { page } = await site.open("#0_9_*_*_*");
  for (const [typed, zone] of [
    ["Berlin", "Europe/Berlin"],
    ["Japan", "Asia/Tokyo"],
    ["New York City", "America/New_York"],
  ]) {
    await page.fill("#zone", typed);
    assert.equal(await page.getAttribute("#zone-0", "data-value"), zone);
    await page.click("#sentence");
    assert.equal(await page.textContent("#line-zone"), zone);
  }
  await page.fill("#zone", "Qwertyuiop");
  assert.equal(await page.isVisible("#no-zones"), true);
  await page.fill("#zone", "CST");
  await page.click("#sentence");
  assert.equal(await page.locator("#findings .error .fix").count(), 2);
});

test("a line that needs another zone says so", async () => {
  const { page } = await site.open("#last_day_of_the_month_at_6pm");
  assert.deepEqual(await line(page), ["0 0 1 * *", "Etc/GMT-6"]);
  assert.match(await page.textContent("#findings"), /^Give the job the time zone Etc\/GMT-6/);
});

test("what a Cloud Scheduler job cannot take from a query is named, and the rest is carried", async () => {
  const { page } = await site.open("#every_day_09:10&tz=Europe/Berlin&for=bigquery");
  await page.click("#more-settings summary");
  const typed = { location: "EU", "target-dataset": "d", "destination-table": "t", "destination-kms-key": "k" };
  for (const [flag, value] of Object.entries(typed)) {
    await page.fill(`#flag-${flag}`, value);
  }
  await page.check("#flag-replace");
  await way(page, "Cloud Scheduler").click();
  assert.match(await page.textContent("#findings"), /Not carried over.*“Encryption key”/);
  assert.match(await command(page), /"location":"EU".*"datasetId":"d","tableId":"t"/);
});
