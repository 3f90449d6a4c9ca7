import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";

import { ROOT, serve } from "./harness.js";

export const BUDGET_BYTES = 500_000;

/**
 * Each file that a first visit fetches, with its size in bytes after gzip.
 * @param {Awaited<ReturnType<typeof import("./harness.js").startSite>>} site
 * @returns {Promise<{ files: [string, number][], total: number }>}
 */
export async function firstLoad(site) {
  const { page, requests } = await site.open();
  await page.waitForLoadState("networkidle");
  await page.close();
  /** @type {[string, number][]} */
  const files = [];
  for (const url of new Set(requests)) {
    const body = await (await fetch(url)).arrayBuffer();
    files.push([url.slice(site.url.length) || "index.html", gzipSync(body, { level: 9 }).length]);
  }
  return { files, total: files.reduce((sum, [, bytes]) => sum + bytes, 0) };
}

/** The "Fast 4G" profile of Chromium's developer tools: milliseconds, and bytes a second. */
const FAST_4G = { offline: false, latency: 165, downloadThroughput: 1_012_500, uploadThroughput: 168_750 };

/**
 * The sorted milliseconds from the first request to the frame after the first answer, from a host that compresses.
 * @param {Awaited<ReturnType<typeof import("./harness.js").startSite>>} site
 * @param {string[]} names The files of a first load.
 */
export async function firstAnswers(site, names) {
  const folder = mkdtempSync(join(tmpdir(), "cronvoy-"));
  for (const name of names) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, `${name}.gz`), gzipSync(readFileSync(ROOT + name)));
  }
  const { server, url } = await serve(folder);
  const times = [];
  for (let round = 0; round < 9; round++) {
    const page = await site.visitor();
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Network.enable");
    await devtools.send("Network.emulateNetworkConditions", FAST_4G);
    await page.addInitScript(() => {
      const look = () =>
        document.getElementById("line")
          ? setTimeout(() => console.log(performance.now()))
          : requestAnimationFrame(look);
      look();
    });
    const [answered] = await Promise.all([page.waitForEvent("console"), page.goto(url)]);
    times.push(Number(answered.text()));
    await page.context().close();
  }
  server.close();
  rmSync(folder, { recursive: true });
  return times.sort((a, b) => a - b);
}
