import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { copied, cronvoy, startSite } from "./harness.js";

const site = await startSite();
after(site.stop);
const folder = mkdtempSync(join(tmpdir(), "cronvoy-"));
after(() => rmSync(folder, { recursive: true }));

const ACCOUNT = "runner@acme.iam.gserviceaccount.com";
const GOOGLE_API = { location: "europe-west1", project: "acme", "oauth-service-account-email": ACCOUNT };
const SQL = '\n-- it\'s "quoted" <b>é</b> $HOME\nSELECT 1 AS n\n';

/** A form's label, its CLI command, and a value for each flag: `true` for a switch, rows for pairs. */
const FORMS = [
  [
    "HTTP",
    "scheduler http",
    {
      location: "europe-west1",
      uri: "https://example.com/a?b=1&c='2'",
      "http-method": "put",
      headers: [
        ["Cache-Control", "no-cache, max-age=0"],
        ["X-One", "1"],
      ],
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
    { location: "$REGION", topic: "ticks", "message-body": " go ", attributes: [["a", "1, b=2"]], vars: true },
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
    } else if (Array.isArray(value)) {
      for (const [row, pair] of value.entries()) {
        if (row > 0) {
          await page.click(`.add-row[data-flag="${flag}"]`);
        }
        for (const [column, text] of pair.entries()) {
          await page.fill(`[data-flag="${flag}"][data-cell="${row * 2 + column}"]`, text);
        }
      }
    } else if (await field.evaluate((element) => element.matches("select"))) {
      await field.selectOption(value);
    } else {
      await field.fill(value);
    }
  }
}

const asFlags = (values) =>
  Object.entries(values).flatMap(([flag, value]) =>
    Array.isArray(value)
      ? value.map((pair) => `--${flag}=^;^${pair.join("=")}`)
      : [value === true ? `--${flag}` : `--${flag}=${value}`],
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
    assert.equal(await page.locator("#outputs input").count(), tabs.length + 1);
    for (const [tab, more] of tabs) {
      await page.getByRole("radio", { name: tab }).check();
      const expected = cronvoy(...args, ...more);
      assert.equal(`${await copied(page.locator("#copy-command"))}\n`, expected);
      await page.locator("#command-text").selectText();
      assert.equal(await page.evaluate(() => `${getSelection()}\n`), expected, "selected by hand");
    }

    await page.getByRole("radio", { name: "Jobs file" }).check();
    const file = join(folder, "a.cronvoy.toml");
    writeFileSync(file, await copied(page.locator("#copy-command")));
    const filledIn = args.map((arg) => arg.replace("$REGION", "us-east1"));
    assert.equal(
      cronvoy("export", file, "--as=gcloud", "--keep-secrets", "--var=REGION=us-east1"),
      cronvoy(...filledIn),
    );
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
  assert.equal(await page.textContent("#examples-left"), "Still example values: Name, URL");
  await page.getByRole("radio", { name: "Dataset copy" }).check();
  await page.getByRole("radio", { name: "HTTP" }).check();
  assert.equal(await page.inputValue("#flag-message-body"), "\nkept");
  assert.equal(await page.isVisible("#flag-description"), true);
});

test("an example is a placeholder, which typing and pasting do not join", async () => {
  const { page } = await site.open();
  for (const [kind, flag, text] of [
    ["Pub/Sub", "message-body", "go"],
    ["Scheduled query", "sql", "-- nightly\nSELECT 2"],
  ]) {
    await page.getByRole("radio", { name: kind }).check();
    assert.match(await page.textContent(`#findings-${flag}`), /Not filled in/);
    await page.click(`#flag-${flag}`);
    await page.keyboard.insertText(text);
    assert.equal(await page.inputValue(`#flag-${flag}`), text);
    assert.doesNotMatch(await page.textContent(`#findings-${flag}`), /Not filled in/);
  }
});

test("a pair typed into the box for its name is refused, and a row can be removed", async () => {
  const { page } = await site.open();
  await page.getByRole("radio", { name: "Pub/Sub" }).check();
  await fillIn(page, { attributes: [["a=1, b=2"], [" c", "3"]] });
  assert.match(await page.textContent("#findings-attributes"), /its value goes in the second/);
  await page.getByRole("button", { name: "Remove attribute 1" }).click();
  assert.match(await page.textContent("#command-text"), /--attributes='?c=3/);
});

test("a query that runs only by hand gets a command, and is not said to run daily", async () => {
  const { page } = await site.open("#every_day_06:03&tz=Europe/Berlin&for=bigquery");
  await fillIn(page, { "no-auto-scheduling": true });
  for (const [tab, setting] of [
    ["Command", /--no_auto_scheduling/],
    ["Terraform", /disable_auto_scheduling = true/],
  ]) {
    await page.getByRole("radio", { name: tab }).check();
    assert.match(await page.textContent("#command-text"), setting);
    assert.doesNotMatch(await page.textContent("#command-text"), /every day/);
    assert.match(await page.textContent("#will-run"), /Only when started by hand/);
  }
});

test("a value that cannot work marks its own field, and leaves no command", async () => {
  const cases = [
    ["HTTP", { project: "My Project" }],
    ["HTTP", { "oidc-service-account-email": "my-sa" }],
    ["HTTP", { uri: "https://example.com/a b" }],
    ["Pub/Sub", { topic: "my topic!" }],
    ["Dataset copy", { "source-dataset": "p:" }],
    ["Dataset copy", { "source-dataset": "p.d.t" }],
    ["Cloud Run job", { name: "my job" }],
    ["Scheduled query", { "destination-table": "d.t", sql: "DECLARE a INT64; SELECT a", replace: true }],
  ];
  for (const [kind, values] of cases) {
    const { page } = await site.open();
    await page.getByRole("radio", { name: kind }).check();
    await fillIn(page, values);
    const marked = await page.$$eval("[aria-invalid]", (fields) => fields.map((field) => field.dataset.flag));
    assert.deepEqual(marked, Object.keys(values).slice(0, 1));
    assert.equal(await page.isDisabled("#copy-command"), true);
    await page.close();
  }
});

test("a typed variable is plain text until a button keeps it", async () => {
  const { page } = await site.open();
  await page.fill("#flag-uri", "https://example.com/$ENV");
  await page.getByRole("button", { name: "Keep it as a variable" }).click();
  assert.match(await page.textContent("#command-text"), /--uri="https:\/\/example.com\/\$\{?ENV/);
});

test("a table for a jobs file names its zone, which the file's defaults would otherwise set", async () => {
  const { page } = await site.open("#0_9_*_*_*");
  await page.getByRole("radio", { name: "Jobs file" }).check();
  assert.match(await page.textContent("#command-text"), /time-zone = "Etc\/UTC"/);
});

test("a dataset in backticks is the dataset", async () => {
  const { page } = await site.open();
  await page.getByRole("radio", { name: "Dataset copy" }).check();
  await page.fill("#flag-source-dataset", "`p.sales`");
  assert.match(await page.textContent("#command-text"), /"source_project_id":"p","source_dataset_id":"sales"/);
});

test("a finding opens the fold that its field is in", async () => {
  const { page } = await site.open();
  await fillIn(page, { "oauth-service-account-email": ACCOUNT, uri: "https://run.googleapis.com/v2/x" });
  await page.click("#more-settings summary");
  await page.fill("#flag-uri", "https://api-1.us-central1.run.app");
  assert.equal(await page.isVisible("#findings-oauth-service-account-email .finding"), true);
});

test("retries stand with their backoff, take durations as people type them, and are drawn with labels", async () => {
  const { page } = await site.open("#*/10_*_*_*_*");
  const typed = { "max-retry-attempts": "3", "min-backoff": "1m 10s", "max-backoff": "5min" };
  for (const [flag, value] of Object.entries(typed)) {
    await page.fill(`#retries #flag-${flag}`, value);
  }
  assert.match(await page.textContent("#command-text"), /--min-backoff=70s.*--max-backoff=300s/s);
  const rows = await page.$$eval(".timeline tbody tr", (rows) => rows.map((row) => row.innerText.trim().split("\t")));
  assert.deepEqual(rows, [
    ["First attempt", "0s", "0s"],
    ["Retry 1", "1m 10s", "4m 10s"],
    ["Retry 2", "3m 30s", "9m 30s"],
    ["Retry 3", "8m 10s", "17m 10s"],
  ]);
  assert.equal(await page.locator(".timeline .late").count(), 2);
});

test("a day that cron cannot name is no error, and gets a guard", async () => {
  const { page } = await site.open();
  await page.fill("#schedule", "last business day of the month at 6pm ET");
  await page.locator("#summary").getByRole("button", { name: "a guard" }).click();
  assert.equal(await page.locator(".error").count(), 0);
  assert.match(await page.textContent("#command-text"), /0 18 26-31 \* \*.*America\/New_York/s);
  assert.match(await page.textContent("#summary .guard"), /def is_due/);
});
