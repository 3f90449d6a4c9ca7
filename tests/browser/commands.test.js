import assert from "node:assert/strict";
import { after, test } from "node:test";

import { copied, cronvoy, startSite } from "./harness.js";

const site = await startSite();
after(site.stop);

const ACCOUNT = "runner@acme.iam.gserviceaccount.com";
const GOOGLE_API = { location: "europe-west1", project: "acme", "oauth-service-account-email": ACCOUNT };
const SQL = '\n-- it\'s "quoted" <b>é</b> $HOME\nSELECT 1 AS n\n';

/** A form's label, its CLI command, and a value for each flag: `true` for a switch, a list for several. */
const FORMS = [
  [
    "HTTP",
    "scheduler http",
    {
      location: "europe-west1",
      uri: "https://example.com/a?b=1&c='2'",
      "http-method": "put",
      headers: ["X-One=1", "X-Two=a, b"],
      "message-body": '{"text": "é 😀 `x`",\n  "n": 1}',
      "oidc-service-account-email": ACCOUNT,
      "attempt-deadline": "1.5m",
      "max-retry-attempts": "3",
      "min-backoff": "10s",
    },
  ],
  [
    "Pub/Sub",
    "scheduler pubsub",
    { location: "$REGION", topic: "ticks", "message-body": " go ", attributes: ["a=1"], vars: true },
  ],
  [
    "App Engine",
    "scheduler app-engine",
    { location: "us-east1", "relative-url": "/tasks", service: "worker", version: "v2" },
  ],
  ["Cloud Run job", "scheduler run-job", { ...GOOGLE_API, job: "import", region: "europe-north1" }],
  ["Workflow", "scheduler workflow", { ...GOOGLE_API, argument: '{"full": true}', description: "It's nightly" }],
  ["BigQuery job", "scheduler bigquery", { ...GOOGLE_API, sql: SQL, "destination-table": "d.t", replace: true }],
  [
    "Scheduled query",
    "bq query",
    {
      sql: SQL,
      "destination-table": 'd.t_{run_time-1h|"%Y%m%d"}',
      "append-table": true,
      location: "EU",
      "time-partitioning-type": "DAY",
      "schedule-start-time": "2027-03-01 09:00",
    },
  ],
  ["Dataset copy", "bq copy", { "source-dataset": "acme:sales", "target-dataset": "backup", overwrite: true }],
];

async function fillIn(page, values) {
  await page.locator("#more-settings").evaluate((details) => (details.open = true));
  for (const [flag, value] of Object.entries(values)) {
    const field = page.locator(`#flag-${flag}`);
    if (value === true) {
      await field.check();
    } else if (await field.evaluate((element) => element.matches("select"))) {
      await field.selectOption(value);
    } else {
      await field.fill([value].flat().join("\n"));
    }
  }
}

const asFlags = (values) =>
  Object.entries(values).flatMap(([flag, value]) =>
    [value].flat().map((one) => (one === true ? `--${flag}` : `--${flag}=${one}`)),
  );

for (const [label, command, values] of FORMS) {
  test(`the ${label} form prints what \`cronvoy ${command}\` prints, in every tab`, async () => {
    const { page, problems } = await site.open("#every_weekday_at_10:07am&tz=Asia/Tokyo");
    await page.getByRole("radio", { name: label }).check();
    assert.equal(await page.isEnabled("#copy-command"), true, "a command before anything is filled in");
    await fillIn(page, { name: "nightly", ...values });
    const args = [
      ...command.split(" "),
      "nightly",
      "--schedule=every weekday at 10:07am",
      "--time-zone=Asia/Tokyo",
      ...asFlags(values),
    ];
    const tabs = [
      ["Command", []],
      ["Terraform", ["--as=terraform"]],
    ];
    if (command.startsWith("scheduler")) {
      tabs.push(["Create or update", ["--upsert"]]);
    }
    assert.equal(await page.locator("#outputs input").count(), tabs.length);
    for (const [tab, more] of tabs) {
      await page.getByRole("radio", { name: tab }).check();
      const expected = cronvoy(...args, ...more);
      assert.equal(`${await copied(page.locator("#copy-command"))}\n`, expected);
      await page.locator("#command-text").selectText();
      assert.equal(await page.evaluate(() => `${getSelection()}\n`), expected, "selected by hand");
    }
    assert.deepEqual(problems, []);
  });
}

test("a finding appears at its field, with a fix", async () => {
  const { page } = await site.open();
  await page.fill("#flag-name", "my job");
  assert.equal(await page.getAttribute("#flag-name", "aria-invalid"), "true");
  assert.equal(await page.isDisabled("#copy-command"), true);
  await page.click("#findings-name .fix");
  assert.equal(await page.inputValue("#flag-name"), "my-job");
  assert.equal(await page.isEnabled("#copy-command"), true);
});

test("values that are still examples are named, and typed ones survive a change of form", async () => {
  const { page } = await site.open();
  await fillIn(page, { location: "europe-west1", "message-body": "\nkept", description: "kept" });
  assert.equal(await page.textContent(".examples-left"), "Still example values: Name, URL");
  await page.getByRole("radio", { name: "Dataset copy" }).check();
  await page.getByRole("radio", { name: "HTTP" }).check();
  assert.equal(await page.inputValue("#flag-message-body"), "\nkept");
  assert.equal(await page.isVisible("#flag-description"), true);
});

test("retries are drawn beside the next run", async () => {
  const { page } = await site.open("#*/10_*_*_*_*");
  await page.fill("#flag-max-retry-attempts", "3");
  const slow = page.locator(".timeline svg").last();
  assert.equal(await slow.locator(".attempt").count(), 4);
  assert.equal(await slow.locator(".late").count(), 1);
  assert.match(await page.textContent(".timeline"), /Next run, after 10m/);
  assert.match(await page.textContent("#summary"), /After 5s, 15s and 35s/);
});

test("a flag that a message names leads to its field", async () => {
  const { page } = await site.open("#at_9:15,_10:20_and_17:40_on_mondays");
  await page.locator("#summary").getByRole("button", { name: "Split into several jobs" }).click();
  await page.keyboard.press("Space");
  assert.match(await page.textContent("#command-text"), /my-job-1.*my-job-2/s);
});

test("a schedule that BigQuery cannot run offers what would work", async () => {
  const { page } = await site.open("#every_day_06:03&tz=Europe/Berlin&for=bigquery");
  assert.equal(await page.isDisabled("#copy-command"), true);
  await page.getByRole("button", { name: "Use this" }).first().click();
  assert.match(await page.textContent("#command-text"), /^bq .*from 04:03 to 05:03.*IF EXTRACT/s);
});

test("a day that cron cannot name is no error, and gets a guard", async () => {
  const { page } = await site.open();
  await page.fill("#schedule", "last business day of the month at 6pm ET");
  await page.getByRole("button", { name: "Use this" }).first().click();
  assert.equal(await page.locator("#findings .error").count(), 0);
  assert.match(await page.textContent("#command-text"), /0 18 26-31 \* \*.*America\/New_York/s);
  assert.match(await page.textContent("div.guard"), /def is_due/);
});
