// Serves the checkout on loopback, under a sub-path, and drives it in Chromium.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";
import sirv from "sirv";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
/** A Saturday. */
export const NOW = "2027-01-02T12:00:00Z";
const SUB_PATH = "/tools/cronvoy";

/**
 * @typedef {import("playwright-core").Page} Page
 * @typedef {import("playwright-core").BrowserContextOptions} Options
 */

/** @param {string} folder A file that has a `.gz` twin in it is sent compressed. */
export async function serve(folder = ROOT) {
  const files = sirv(folder, { dev: true, gzip: true });
  const server = createServer((request, response) => {
    if (request.url?.startsWith(`${SUB_PATH}/`)) {
      request.url = request.url.slice(SUB_PATH.length);
      files(request, response);
    } else {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { server, url: `http://127.0.0.1:${port}${SUB_PATH}/` };
}

export async function startSite() {
  const { server, url } = await serve();
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    args: ["--disable-quic"],
  });

  /**
   * A new visitor in Tokyo, whose clock stands at {@link NOW}.
   * @param {Options} options
   */
  async function visitor(options = {}) {
    const context = await browser.newContext({
      timezoneId: "Asia/Tokyo",
      permissions: ["clipboard-read", "clipboard-write"],
      ...options,
    });
    await context.addInitScript((now) => {
      Date.now = () => now;
    }, Date.parse(NOW));
    context.setDefaultTimeout(20_000);
    return context.newPage();
  }

  /**
   * Opens the page, and collects its requests and whatever goes wrong in it.
   * @param {string} fragment
   * @param {Options} options
   */
  async function open(fragment = "", options = {}) {
    const page = await visitor(options);
    /** @type {string[]} */
    const problems = [];
    /** @type {string[]} */
    const requests = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => ["error", "warning"].includes(message.type()) && problems.push(message.text()));
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(url + fragment);
    await page.locator("#examples button").first().waitFor();
    return { page, problems, requests };
  }

  async function stop() {
    await browser.close();
    server.close();
  }

  return { url, visitor, open, stop };
}

/**
 * What the real CLI prints at {@link NOW}.
 * @param {string[]} args
 */
export function cronvoy(...args) {
  const binary = process.env.CRONVOY ?? `${ROOT}target/debug/cronvoy`;
  return execFileSync(binary, [...args, "--now", NOW], { encoding: "utf8", stdio: "pipe" });
}

/**
 * Presses a copy button, and returns what it put on the clipboard.
 * @param {import("playwright-core").Locator} button
 */
export async function copied(button) {
  await button.page().evaluate(() => navigator.clipboard.writeText(""));
  await button.evaluate((element) => element.removeAttribute("data-outcome"));
  await button.click();
  await button.and(button.page().locator('[data-outcome="Copied"]')).waitFor();
  return button.page().evaluate(() => navigator.clipboard.readText());
}

/**
 * The schedule, the zone and the service.
 * @param {Page} page
 */
export const inputs = (page) =>
  Promise.all(["#schedule", "#zone", "#service"].map((input) => page.inputValue(input)));

/**
 * Pastes through the real clipboard.
 * @param {Page} page
 * @param {string} selector
 * @param {string} text
 */
export async function paste(page, selector, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.focus(selector);
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.press("ControlOrMeta+V");
}

/**
 * Goes back, and waits for the page to have heard of it.
 * @param {Page} page
 */
export const back = (page) =>
  page.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener("popstate", () => setTimeout(resolve), { once: true });
        history.back();
      }),
  );
