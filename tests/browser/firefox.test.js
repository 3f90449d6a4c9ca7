// The main path in a second engine: Firefox as it is installed, over WebDriver BiDi.

import assert from "node:assert/strict";
import { test } from "node:test";

import { launch } from "puppeteer-core";

import { cronvoy, serve } from "./harness.js";

test("a plain-English request becomes a copied command in Firefox", async (context) => {
  const { server, url } = await serve();
  context.after(() => server.close());
  const browser = await launch({ browser: "firefox", executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr" });
  context.after(() => browser.close());
  const page = await browser.newPage();
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  const press = async (key) => {
    await page.keyboard.down("Control");
    await page.keyboard.press(key);
    await page.keyboard.up("Control");
  };
  const value = (selector) => page.$eval(selector, (input) => input.value);

  await page.goto(url);
  await page.waitForSelector("#line");
  await page.focus("#schedule");
  await press("a");
  const request = "every 15 minutes between 9am and 5pm on weekdays";
  await page.keyboard.type(request);
  await page.type("#zone", "berlin");
  await page.keyboard.press("Enter");
  await page.click("#way-0");
  await page.type("#flag-name", "sync");
  await page.type("#flag-location", "europe-west1");
  await page.type("#flag-uri", "https://example.com/a");
  await page.click("#copy-command");
  await page.waitForSelector('#copy-command[data-outcome="Copied"]');

  // What the clipboard holds is seen by pasting it.
  await page.focus("#flag-message-body");
  await press("v");
  const flags = "--time-zone=Europe/Berlin --location=europe-west1 --uri=https://example.com/a".split(" ");
  const expected = cronvoy("scheduler", "http", "sync", "--schedule=*/15 9-16 * * 1-5", ...flags);
  assert.equal(`${await value("#flag-message-body")}\n`, expected);

  await page.evaluate(() => history.back());
  await page.waitForSelector("#way-0");
  assert.equal(await value("#schedule"), request);
  await page.focus("#schedule");
  await press("v");
  await page.waitForSelector("#line");
  assert.deepEqual([await value("#schedule"), await value("#flag-message-body")], ["*/15 9-16 * * 1-5", ""]);
  assert.deepEqual(problems, []);
});
