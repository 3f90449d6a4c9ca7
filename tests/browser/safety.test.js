import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { ROOT, startSite } from "./harness.js";

const site = await startSite();
after(site.stop);

const MARKUP = `"'></textarea></code><img src=x class=injected>&lt;`;
const injected = (page) => page.locator("main img, .injected").count();

test("markup in a link stays text", async () => {
  const encoded = encodeURIComponent(MARKUP);
  for (const fragment of [`#${encoded}`, `#0_9_*_*_*&tz=${encoded}`, `#0_9_*_*_*&for=${encoded}`]) {
    const { page, problems } = await site.open(fragment);
    assert.ok((await page.textContent("#editor")).includes("<img src=x class=injected>&lt;"), fragment);
    assert.equal(await injected(page), 0);
    assert.deepEqual(problems, []);
  }
});

test("markup typed into any field stays text", async () => {
  const { page, problems } = await site.open("#0_9_*_*_*");
  const fields = page.locator("#settings :is(input:not([type]), textarea), #schedule, #zone");
  for (const kind of await page.locator("#kinds input").all()) {
    await kind.check();
    // In one pass inside the page, since there are well over a hundred fields.
    const intruders = await fields.evaluateAll((all, markup) => {
      const enter = (field, value) => {
        field.value = value;
        field.dispatchEvent(new Event("input", { bubbles: true }));
        field.dispatchEvent(new Event("focusout", { bubbles: true }));
        return document.querySelectorAll("main img, .injected").length;
      };
      return all.map((field) => {
        const before = field.value;
        return enter(field, markup) + enter(field, before + markup) + enter(field, before);
      });
    }, MARKUP);
    assert.ok(intruders.length > 8);
    assert.deepEqual(intruders.filter(Boolean), []);
  }
  await page.fill("#flag-name", MARKUP);
  assert.ok((await page.textContent("#command-text")).includes("<img src=x class=injected>&lt;"));
  await page.getByRole("radio", { name: "HTTP" }).check();
  await page.fill("#flag-message-body", MARKUP);
  await page.getByRole("radio", { name: "App Engine" }).check();
  assert.equal(await page.inputValue("#flag-name"), MARKUP);
  assert.equal(await page.inputValue("#flag-message-body"), MARKUP);
  assert.equal(await injected(page), 0);
  assert.deepEqual(problems, []);
});

test("the policy stops an inline script", async () => {
  const { page } = await site.open();
  await assert.rejects(page.addScriptTag({ content: "document.title = 'ran'" }), /Content Security Policy/);
  assert.notEqual(await page.title(), "ran");
});

test("says what to do when opened as a file", async () => {
  const page = await site.visitor();
  await page.goto(pathToFileURL(`${ROOT}index.html`).href);
  assert.match(await page.getByRole("alert").textContent(), /has to be served.*http\.server/s);
});

test("says what to do when the WebAssembly does not load", async () => {
  const page = await site.visitor();
  await page.route("**/*.wasm", (route) => route.fulfill({ status: 404 }));
  await page.goto(site.url);
  assert.match(await page.getByRole("alert").textContent(), /did not load.*Reload/s);
  assert.equal(await page.isVisible("#schedule"), false);
});

test("says so when the browser will not copy", async () => {
  const { page, problems } = await site.open();
  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await page.click("#copy-command");
  assert.equal(await page.getAttribute("#copy-command", "data-outcome"), "Not copied");
  assert.deepEqual(problems, []);
});
