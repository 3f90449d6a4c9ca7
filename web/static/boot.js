// A classic script, since a module would not even start on a page that was opened as a file.
"use strict";

/**
 * @param {string} id
 * @param {boolean} isShown
 */
function show(id, isShown = true) {
  document.getElementById(id)?.toggleAttribute("hidden", !isShown);
}

async function boot() {
  // The browser loads its fonts and zone data on first use, which can happen while the bundle is on its way.
  show("app");
  Intl.DateTimeFormat();
  const bundle = await import("../../pkg/cronvoy_web.js");
  await bundle.default();
  document.getElementById("app")?.classList.remove("loading");
  bundle.start();
  addEventListener("error", (event) => {
    if (event.error instanceof WebAssembly.RuntimeError) {
      show("crashed");
      show("results", false);
    }
  });
}

if (location.protocol === "file:") {
  show("from-file");
} else {
  boot().catch((/** @type {unknown} */ error) => {
    show("app", false);
    show("not-loaded");
    console.error(error);
  });
}
