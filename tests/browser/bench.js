// Times the shipped bundle in Chromium, beside `cronstrue` and `croner`.

import { BUDGET_BYTES, firstAnswers, firstLoad } from "./first-load.js";
import { NOW, startSite } from "./harness.js";

const ORDINARY = [
  "*/5 * * * *",
  "0 * * * *",
  "0 9 * * 1-5",
  "30 4 * * *",
  "*/15 9-17 * * 1-5",
  "0 */6 * * *",
  "15 10 * * 0",
  "0 6 1,15 * *",
];
const ZONE = "America/New_York";
const CHURN = "0 9 * * 0";
/** Each is typed in turn with {@link CHURN}, so that every part of the page has to be drawn again. */
const KEYSTROKES = [
  ["ordinary", "0 9 * * 1-5"],
  ["densest", "* * * * *"],
  ["dense window", "every 1 minutes from 00:00 to 23:58"],
  ["dense interval", "every 2 minutes on mon,wed"],
  ["half typed", "0 9 * *"],
  ["rarest", "0 0 29 2 *"],
  ["irregular", "*/7 */5 1-7,20 */2 1"],
  ["plain English", "every 7 minutes from 1am to 11pm on weekdays"],
  ["longest", `${"1,".repeat(2040)}2 * * * *`],
];

/**
 * Runs in the page. Returns the microseconds that one sentence and 100 `Date`s take, ours and theirs.
 * @param {{ schedule: string, zone: string, now: number, base: string }} work
 * @returns {Promise<number[]>}
 */
async function raceInPage({ schedule, zone, now, base }) {
  const modules = `${base}tests/browser/node_modules`;
  const { preview } = /** @type {typeof import("../../pkg/cronvoy_web.js")} */ (
    await import(`${base}pkg/cronvoy_web.js`)
  );
  const { Cron } = /** @type {typeof import("croner")} */ (await import(`${modules}/croner/dist/croner.js`));
  const cronstrue = /** @type {typeof import("cronstrue").default} */ (Reflect.get(globalThis, "cronstrue"));
  const ours = () => {
    const [sentence, runs] = preview(schedule, zone, now, 100);
    return { sentence, runs: Array.from(runs, (run) => new Date(run)) };
  };
  const theirs = () => ({
    sentence: cronstrue.toString(schedule),
    runs: new Cron(schedule, { timezone: zone }).nextRuns(100, new Date(now)),
  });
  if (ours().runs.length !== 100 || ours().runs.join() !== theirs().runs.join()) {
    throw new Error(`the runs of ${schedule} differ`);
  }
  /** @param {() => unknown} work */
  const time = (work) => {
    const start = performance.now();
    let calls = 0;
    for (; performance.now() - start < 100; calls++) {
      work();
    }
    return ((performance.now() - start) * 1000) / calls;
  };
  const rounds = Array.from({ length: 7 }, () => [time(ours), time(theirs)]);
  return [0, 1].map((side) => rounds.map((round) => round[side]).sort((a, b) => a - b)[3]);
}

/**
 * Runs in the page. Returns the sorted milliseconds from an input event to the end of its frame's paint.
 * @param {string[]} texts The schedule to time, and the one to type in between.
 * @returns {Promise<number[]>}
 */
async function typeInPage(texts) {
  const input = /** @type {HTMLInputElement} */ (document.getElementById("schedule"));
  /** @type {(text: string) => Promise<number>} */
  const enter = (text) =>
    new Promise((resolve) => {
      requestAnimationFrame(() => {
        const start = performance.now();
        // A message posted from here is handled once this frame's style, layout and paint are done.
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve(performance.now() - start);
        input.value = text;
        input.dispatchEvent(new Event("input", { bubbles: true }));
        port2.postMessage(null);
      });
    });
  input.focus();
  const times = [];
  for (let round = 0; round < 40; round++) {
    await enter(texts[1]);
    times.push(await enter(texts[0]));
  }
  return times.sort((a, b) => a - b);
}

const site = await startSite();
const { page } = await site.open(`#@daily&tz=${ZONE}`, { viewport: { width: 1440, height: 900 } });
await page.addScriptTag({ url: `${site.url}tests/browser/node_modules/cronstrue/dist/cronstrue.min.js` });

console.log(`Sentence and 100 runs in ${ZONE} (median µs: cronvoy, cronstrue with croner, ratio)`);
const ratios = [];
for (const schedule of ORDINARY) {
  const [ours, theirs] = await page.evaluate(raceInPage, {
    schedule,
    zone: ZONE,
    now: Date.parse(NOW),
    base: site.url,
  });
  ratios.push(theirs / ours);
  console.log(
    `  ${schedule.padEnd(20)}${[ours, theirs, theirs / ours].map((n) => n.toFixed(1).padStart(10)).join("")}×`,
  );
}
const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
console.log(`  geometric mean ${mean.toFixed(0)}×, least ${Math.min(...ratios).toFixed(0)}×`);

console.log("\nKeystroke to paint (ms: median, 90th percentile; a frame is 16.7)");
for (const [label, schedule] of KEYSTROKES) {
  const times = await page.evaluate(typeInPage, [schedule, CHURN]);
  const figures = [0.5, 0.9].map((share) => times[times.length * share].toFixed(1).padStart(7));
  console.log(`  ${label.padEnd(16)}${figures.join("")}   ${schedule.slice(0, 48)}`);
}

const { files, total } = await firstLoad(site);
console.log(`\nFirst load (bytes after gzip -9; the budget is ${BUDGET_BYTES})`);
for (const [name, bytes] of [...files, ["total", total]]) {
  console.log(`  ${String(name).padEnd(28)}${String(bytes).padStart(8)}`);
}
await page.close();
const answers = await firstAnswers(
  site,
  files.map(([name]) => name),
);
console.log(`\nFirst answer on Fast 4G, with an empty cache (ms): ${answers.map(Math.round).join(", ")}`);
await site.stop();
