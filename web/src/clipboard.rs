//! Copying, with its outcome on the button.

use gloo::timers::callback::Timeout;
use wasm_bindgen::prelude::*;
use web_sys::Element;

use crate::dom;

const COPIED_MS: u32 = 1800;

/// There is no text where a zone that was still being typed has taken it away.
pub fn copy(button: Element, text: Option<&str>) {
    let report = move |is_copied: bool| {
        dom::set(&button, "data-outcome", Some(if is_copied { "Copied" } else { "Not copied" }));
        dom::announce(if is_copied { "Copied" } else { "Not copied" });
        let button = button.clone();
        Timeout::new(COPIED_MS, move || dom::set(&button, "data-outcome", None)).forget();
    };
    let Some(Ok(promise)) = text.map(dom::write_to_clipboard) else { return report(false) };
    let [copied, refused] = [true, false].map(|is_copied| {
        let report = report.clone();
        Closure::<dyn FnMut(JsValue)>::new(move |_| report(is_copied))
    });
    let _ = promise.then2(&copied, &refused);
    // The browser frees them once the promise has let go of them.
    copied.forget();
    refused.forget();
}
