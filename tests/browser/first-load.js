import { gzipSync } from "node:zlib";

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
