// What people paste into the schedule's input.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { back, copied, cronvoy, inputs, paste, startSite } from "./harness.js";

const site = await startSite();
after(site.stop);

async function terraform(page) {
  await page.getByRole("radio", { name: "Terraform" }).check();
  return `${await copied(page.locator("#copy-command"))}\n`;
}

test("a line from a crontab, YAML or Terraform gives its schedule, and only that enters the link", async () => {
  const { page } = await site.open("#@daily");
  for (const line of [
    "15 4 * * 1 root /opt/run --key=secret\n",
    "    - cron: '15 4 * * 1' # secret",
    '  schedule    = "15 4 * * 1"',
    "# m h dom mon dow\nKEY=secret\n15 4 * * 1 run",
  ]) {
    await paste(page, "#schedule", line);
    assert.equal(await copied(page.locator("#copy-line")), "15 4 * * 1");
    assert.equal(await copied(page.locator("#share")), `${site.url}#15_4_*_*_1&for=scheduler`);
    assert.equal(page.url(), `${site.url}#15_4_*_*_1`);
  }
});

const BUILT = [
  [
    "scheduler http sync --location=europe-west1 --project=acme --uri=https://example.com/a?key=secret --time-zone=Asia/Tokyo --http-method=put --max-retry-attempts=3 --oidc-service-account-email=a@acme.iam.gserviceaccount.com",
    ["--schedule=0 9 * * 1-5", "--headers=^;^A=1, b=2;C=secret", `--message-body={"it's":\n"$secret"}`],
    "#0_9_*_*_1-5&tz=Asia/Tokyo",
  ],
  [
    "scheduler pubsub tick-$ENV --vars --location=us-east1 --topic=${TOPIC}s --attributes=a=1,b=secret",
    ["--schedule=every 5 minutes"],
    "#every_5_minutes&tz=Etc/UTC",
  ],
  [
    "bq query rollup --location=EU --destination-table=d.t_{run_date} --append-table --time-partitioning-type=DAY",
    ["--schedule=every day 06:03", "--sql=SELECT 'secret' AS `a`, \"$b\"\nFROM d.s"],
    "#every_day_06:03&for=bigquery",
  ],
];

for (const [words, rest, fragment] of BUILT) {
  test(`the command of \`${words.split(" ", 2).join(" ")}\` fills the form, and comes back as Terraform`, async () => {
    const { page, problems } = await site.open("#@daily&tz=Europe/Paris");
    await page.fill("#flag-min-backoff", "9s");
    const args = [...words.split(" "), ...rest];
    await paste(page, "#schedule", cronvoy(...args).replaceAll("\n  ", "\r\n  "));
    assert.equal(await page.locator(".notice, .unfilled").count(), 0);
    assert.equal(await terraform(page), cronvoy(...args, "--as=terraform"));
    assert.equal(page.url(), site.url + fragment);

    await page.fill("#flag-name", "later");
    await back(page);
    assert.deepEqual(await inputs(page), ["@daily", "Europe/Paris", "scheduler"]);
    assert.deepEqual([await page.inputValue("#flag-name"), await page.inputValue("#flag-min-backoff")], ["", "9s"]);
    await page.goForward();
    assert.equal(await page.inputValue("#flag-name"), "later");
    assert.deepEqual(problems, []);
  });
}

test("what a command holds and the form cannot is named, and its mistakes are found", async () => {
  const { page } = await site.open();
  await page.fill(
    "#schedule",
    'gcloud scheduler jobs create http a --schedule "* */3 * * *" --uri "$(cat url)" --message-body-from-file b.json',
  );
  assert.match(await page.textContent("#findings .notice"), /Not carried over: --uri .*--message-body-from-file/);
  assert.match(await page.textContent("#findings"), /480 runs a day/);
  assert.equal(await page.textContent("#examples-left"), "Still example values: Location, URL");

  await paste(page, "#schedule", "gcloud run deploy secret");
  assert.match(await page.textContent("#findings .notice"), /was not used/);
  assert.equal(await page.inputValue("#schedule"), "* */3 * * *");
});
