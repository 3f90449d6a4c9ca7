// The layout holds in whichever font a machine has.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { startSite } from "./harness.js";

const site = await startSite();
after(site.stop);

/** Opens the page in one font, and checks that the browser really draws with it. */
async function openIn(font, width, fragment) {
  const { page } = await site.open(fragment, { viewport: { width, height: 800 } });
  await page.evaluate((font) => document.documentElement.style.setProperty("--sans", `"${font}"`), font);
  await page.screenshot();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("DOM.enable");
  await devtools.send("CSS.enable");
  const { root } = await devtools.send("DOM.getDocument");
  const { nodeId } = await devtools.send("DOM.querySelector", { nodeId: root.nodeId, selector: "h1" });
  const { fonts } = await devtools.send("CSS.getPlatformFontsForNode", { nodeId });
  assert.equal(fonts[0].familyName, font);
  return page;
}

for (const font of ["DejaVu Sans", "Liberation Serif"]) {
  for (const width of [360, 1440]) {
    test(`half-typed text moves nothing in ${font} at ${width} pixels, and leaves no command to copy`, async () => {
      const page = await openIn(font, width, "");
      const layout = () =>
        page.$$eval("#schedule, #zone, #results", (parts) =>
          parts.map((part) => part.getBoundingClientRect().top + scrollY),
        );
      const before = await layout();
      await page.clock.install();
      await page.clock.pauseAt(Date.now() + 1000);
      for (const text of ["*/45 9-17 1,15 * MON", "every weekday at 9:30 pm", "0 9 *"]) {
        await page.fill("#schedule", "");
        for (const letter of text) {
          await page.keyboard.type(letter);
          assert.deepEqual(await layout(), before, await page.inputValue("#schedule"));
        }
      }
      assert.equal(await page.isDisabled("#copy-command"), true);
    });

    test(`no text is cut off or runs into its neighbour in ${font} at ${width} pixels`, async () => {
      const page = await openIn(font, width, "#*/15_9-17_*_*_1-5&tz=America/Los_Angeles");
      await page.focus("#schedule");
      const overflowing = await page.$$eval("html, #upcoming, #hint, button, small, label, th, td", (parts) =>
        parts.filter((part) => part.scrollWidth > part.clientWidth + 1).map((part) => part.outerHTML.slice(0, 120)),
      );
      assert.deepEqual(overflowing, []);

      const gaps = await page.$$eval(".runs td:has(+ td)", (cells) => {
        const text = (cell) => {
          const range = document.createRange();
          range.selectNodeContents(cell);
          return range.getBoundingClientRect();
        };
        const shown = cells.filter((cell) => cell.nextElementSibling.checkVisibility());
        return shown.map((cell) => text(cell.nextElementSibling).left - text(cell).right);
      });
      assert.ok(gaps.length > 0 && Math.min(...gaps) >= 8, String(gaps));
    });
  }
}

test("on a phone, Command leads to the top of the form", async () => {
  const { page } = await site.open("", { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });
  await page.tap("#to-command");
  for (const part of ["#builder-title", "#flag-name"]) {
    const { y } = await page.locator(part).boundingBox();
    assert.ok(y >= 0 && y < 700, `${part} is at ${y}`);
  }
});
