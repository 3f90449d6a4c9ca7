//! Keeps the address bar in step with the page, so that Back undoes one change at a time.

use gloo::utils::{history, window};
use wasm_bindgen::JsValue;

use crate::link::Link;

#[derive(Default)]
pub struct Address {
    /// The newest entry was made by typing that has not ended, so more typing rewrites it.
    is_draft: bool,
    /// What the current entry stands for. The first one may have no fragment at all.
    shown: Link,
}

impl Address {
    pub fn fragment() -> String {
        window().location().hash().unwrap_or_default()
    }

    pub fn to_share(link: &Link) -> String {
        let address = window().location().href().unwrap_or_default();
        address.split('#').next().unwrap_or_default().to_owned() + &link.fragment_to_share()
    }

    pub fn arrive_at(&mut self, link: &Link) {
        *self = Self { is_draft: false, shown: link.clone() };
    }

    pub fn record(&mut self, link: &Link) {
        if *link == self.shown {
            return;
        }
        let fragment = link.fragment();
        // Browsers refuse entries that come too fast; the next change then tries again.
        let result = if self.is_draft {
            history().replace_state_with_url(&JsValue::NULL, "", Some(&fragment))
        } else {
            history().push_state_with_url(&JsValue::NULL, "", Some(&fragment))
        };
        if result.is_ok() {
            *self = Self { is_draft: true, shown: link.clone() };
        }
    }

    pub fn end_draft(&mut self) {
        self.is_draft = false;
    }
}
