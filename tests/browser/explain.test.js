import assert from "node:assert/strict";
import { after, test } from "node:test";

import { copied, cronvoy, startSite } from "./harness.js";

const site = await startSite();
after(site.stop);

const firstRun = (page) => page.locator("#runs tbody tr").first().locator("td").allTextContents();
const litWords = (page, region) =>
  page.$$eval(`${region} [data-field]`, (parts) =>
    parts
      .filter((part) => getComputedStyle(part).backgroundColor !== "rgba(0, 0, 0, 0)")
      .map((part) => part.textContent),
  );

test("typing shows the sentence, the runs in both zones and a command", async () => {
  const { page, problems } = await site.open();
  await page.fill("#schedule", "");
  await page.keyboard.type("30 6 * * 1");
  assert.equal(
    await page.textContent("#sentence"),
    JSON.parse(cronvoy("explain", "30 6 * * 1", "--format=json")).sentence,
  );
  assert.deepEqual(await firstRun(page), ["Mon 2027-01-04 06:30", "Mon 2027-01-04 15:30", "in 1 day 18 hours"]);
  assert.match(
    await copied(page.locator("#copy-command")),
    /^gcloud scheduler jobs create .*--schedule='30 6 \* \* 1'/s,
  );
  assert.deepEqual(problems, []);
});

test("sentences and runs are the CLI's, in every format and in odd zones", async () => {
  const { page } = await site.open();
  await page.click("#more-runs");
  const cases = [
    ["*/15 9-17 * * 1-5", "America/Vancouver"],
    ["30 2 * * 0", "America/New_York"],
    ["15 2 * 4,10 0", "Australia/Lord_Howe"],
    ["0 0 * 9 0", "America/Santiago"],
    ["0 12 1,15 * *", "Africa/Casablanca"],
    ["2nd tuesday of month 10:00", "Asia/Kolkata"],
    ["every 7 hours", "Europe/Dublin"],
    ["mondays and thursdays at 6:30 pm", "Europe/Berlin"],
    ["0 5/20 9 ? * 2-6", "UTC"],
    ["0 0 9 ? JAN-MAR */2", "UTC"],
    ["0 0 9 2/10 */5 ?", "UTC"],
    ["cron(10 1 ? * 1,SAT *)", "UTC"],
  ];
  for (const [schedule, zone] of cases) {
    await page.fill("#schedule", schedule);
    await page.fill("#zone", zone);
    await page.press("#zone", "Enter");
    const expected = JSON.parse(cronvoy("explain", schedule, "--time-zone", zone, "-n", "25", "--format=json"));
    assert.equal(await page.textContent("#sentence"), expected.sentence);
    const shown = await page.$$eval("#runs td:first-child .stamp", (stamps) =>
      stamps.map((stamp) => `${stamp.textContent.slice(4).replace(" ", "T")}:00${stamp.title.slice(3)}`),
    );
    assert.deepEqual(
      shown,
      expected.next_runs.map((run) => run.time),
      schedule,
    );
  }
});

test("the field under the caret lights up with its words and its values", async () => {
  const { page } = await site.open("#5_9_*_*_1-5");
  await page.focus("#schedule");
  await page.keyboard.press("End");
  await page.locator("#hint", { hasText: "Weekday: 0-6 or SUN-SAT" }).waitFor();
  assert.deepEqual(await litWords(page, "#mirror"), ["1-5"]);
  assert.match((await litWords(page, "#sentence")).join(), /Monday through Friday/);

  await page.getByRole("button", { name: "9 hour" }).click();
  assert.deepEqual(await litWords(page, "#sentence"), ["09"]);
  await page.keyboard.type("25");
  assert.equal(await page.inputValue("#schedule"), "5 25 * * 1-5");
  assert.match(await page.textContent("#hint"), /Hour: 0-23/);
});

test("an error is underlined at its place, after wide letters too", async () => {
  const { page, problems } = await site.open();
  for (const [schedule, fault] of [
    ["0 25 * * *", "25"],
    ["0\u00a09\u00a0*\u00a013\u00a0*", "13"],
    ["0 9 * 😀 *", "😀"],
  ]) {
    await page.fill("#schedule", schedule);
    assert.equal((await page.locator("#mirror .error").allTextContents()).join(""), fault);
    assert.equal(await page.textContent("#mirror"), schedule);
  }
  await page.fill("#schedule", "9".repeat(100_000));
  assert.match(await page.textContent("#findings"), /limit is 4096/);
  assert.deepEqual(problems, []);
});

test("one click fixes a schedule, and sets the zone that it named", async () => {
  const { page } = await site.open("#*_*/3_*_*_*");
  await page.click("#findings .fix");
  assert.equal(await page.inputValue("#schedule"), "0 */3 * * *");
  assert.match(await page.textContent("#findings"), /No problems/);

  await page.fill("#schedule", "0 8 * * * America/New_York");
  await page.click("#findings .fix");
  assert.equal(await page.inputValue("#schedule"), "0 8 * * *");
  assert.equal(await page.inputValue("#zone"), "America/New_York");
});

test("the zone picker searches, and a wrong zone gets a fix", async () => {
  const { page } = await site.open("#0_9_*_*_*");
  await page.fill("#zone", "mumbai");
  await page.getByRole("option", { name: "Asia/Kolkata" }).click();
  assert.deepEqual((await firstRun(page)).slice(0, 2), ["Sun 2027-01-03 09:00", "Sun 2027-01-03 12:30"]);

  await page.fill("#zone", "Europe/Berln");
  await page.locator("#zone").blur();
  assert.equal(await page.isVisible("#results"), false);
  await page.click("#findings .fix");
  assert.equal(await page.inputValue("#zone"), "Europe/Berlin");
  assert.match(await page.textContent("#command"), /--time-zone=Europe\/Berlin/);
});

test("the pictures show the hours, the days and daylight-saving trouble", async () => {
  const { page } = await site.open("#30_2,14_*_3_0&tz=America/New_York");
  assert.deepEqual(await page.locator("#hours .busy").allTextContents(), ["02", "14"]);
  await page.locator("#year").scrollIntoViewIfNeeded();
  const tinted = await page.$$eval("#dates span", (dates) =>
    dates
      .filter((date) => {
        const { x, y, width, height } = date.getBoundingClientRect();
        return document.elementsFromPoint(x + width / 2, y + height / 2).some((under) => under.matches("#days path"));
      })
      .map((date) =>
        `${date.textContent} ${date.parentNode.firstChild.textContent} ${date.dataset.clocks ?? ""}`.trim(),
      ),
  );
  assert.deepEqual(tinted, ["7 March 2027", "14 March 2027 trouble", "21 March 2027", "28 March 2027"]);
  assert.match(await page.textContent("#clocks .trouble"), /14 March 2027.*02:30 is skipped/);
});

test("the random button and the examples fill the input", async () => {
  const { page } = await site.open("#@daily");
  await page.getByRole("button", { name: "Random" }).click();
  assert.notEqual(await page.inputValue("#schedule"), "@daily");
  assert.equal(await page.locator("#runs tbody tr").count(), 5);
  await page.getByRole("button", { name: "What cron cannot say" }).click();
  assert.equal(await page.inputValue("#schedule"), "1st monday of month 10:00");
  assert.ok(cronvoy("--version").includes(await page.textContent("#tz-release")));
});
