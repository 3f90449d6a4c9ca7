//! The cronvoy page. The core decides everything; this crate reads the inputs and draws its reports.

mod answer;
mod app;
mod clipboard;
mod command;
mod dom;
mod events;
mod examples;
mod forms;
mod history;
mod link;
mod paste;
mod state;
mod view;
mod year;
mod zone_picker;

use cronvoy_core::schedule::parse::parse;
use cronvoy_core::schedule::{Service, Zone, sentence};
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[cfg(all(test, target_arch = "wasm32"))]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

/// Brings `index.html` to life.
#[wasm_bindgen]
pub fn start() {
    events::listen(app::App::start());
}

#[derive(Serialize)]
struct Preview(String, #[serde(with = "serde_wasm_bindgen::preserve")] js_sys::Float64Array);

/// A schedule's sentence and its runs after a time, for scripts that load the bundle. Times are in
/// milliseconds, as `Date` has them.
#[wasm_bindgen(unchecked_return_type = "[string, Float64Array]")]
pub fn preview(schedule: &str, zone: &str, after: f64, count: u16) -> Result<JsValue, JsError> {
    let zone = Zone::get(zone).ok_or_else(|| JsError::new("the zone is not in the tz database"))?;
    let parsed = parse(schedule, Service::Scheduler).map_err(|error| JsError::new(&error.message))?;
    let runs = parsed.timing(&zone).runs_after((after as i64).div_euclid(1000)).take(count.into());
    let runs: Vec<f64> = runs.map(|run| run.timestamp as f64 * 1000.0).collect();
    let preview = Preview(sentence::describe(&parsed.schedule), runs[..].into());
    serde_wasm_bindgen::to_value(&preview)
        .map_err(|_| JsError::new("the result cannot be passed to JavaScript"))
}
