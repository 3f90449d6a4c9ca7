//! The list of zones that opens under the zone input.

use cronvoy_core::schedule::zone::names;
use cronvoy_core::schedule::{Zone, words};
use maud::html;

use crate::dom;

const MOST_SHOWN: usize = 60;

#[derive(Default)]
pub struct ZonePicker {
    /// Empty while the list is closed.
    matches: Vec<&'static str>,
    active: Option<usize>,
}

impl ZonePicker {
    pub fn open(&mut self, query: &str, own_zone: Option<&'static str>, now: i64) {
        self.matches = search(query, own_zone);
        let options = html! {
            @for (index, zone) in self.matches.iter().filter_map(|name| Zone::get(name)).enumerate() {
                li role="option" id={ "zone-" (index) } data-action="zone" data-value=(zone.name()) {
                    span { (zone.name()) @if Some(zone.name()) == own_zone { small { " yours" } } }
                    small { (words::offset(zone.at(now).offset)) }
                }
            }
        };
        dom::replace("zones", options);
        self.show((!query.trim().is_empty() && self.is_open()).then_some(0));
        dom::toggle("no-zones", "hidden", self.is_open());
    }

    pub fn close(&mut self) {
        self.matches.clear();
        dom::toggle("no-zones", "hidden", true);
        self.show(None);
    }

    pub fn is_open(&self) -> bool {
        !self.matches.is_empty()
    }

    pub fn chosen(&self) -> Option<&'static str> {
        self.matches.get(self.active?).copied()
    }

    pub fn step(&mut self, is_down: bool) {
        let count = self.matches.len();
        let next =
            if is_down { self.active.map_or(0, |at| at + 1) } else { self.active.unwrap_or(0) + count - 1 };
        self.show(next.checked_rem(count));
    }

    fn show(&mut self, active: Option<usize>) {
        let option = |index: Option<usize>| dom::find(&format!("zone-{}", index?));
        if let Some(old) = option(self.active) {
            dom::set(&old, "aria-selected", None);
        }
        self.active = active;
        let (input, new) = (dom::element("zone"), option(active));
        dom::toggle("zones", "hidden", !self.is_open());
        dom::set(&input, "aria-expanded", Some(if self.is_open() { "true" } else { "false" }));
        dom::set(&input, "aria-activedescendant", new.as_ref().map(|new| new.id()).as_deref());
        if let Some(new) = new {
            dom::set(&new, "aria-selected", Some("true"));
            dom::reveal(&new);
        }
    }
}

/// The one zone that a name or a place stands for. Words after it, as in `Berlin, Germany`, must not name another.
pub fn meant_by(text: &str) -> Option<&'static str> {
    let text = text.trim();
    let exact = Zone::get(text).filter(|_| text.contains('/') || text.eq_ignore_ascii_case("utc"));
    let mut meanings = text.split(',').map(names::meanings);
    match (exact, &meanings.next()?[..]) {
        (Some(zone), _) => Some(zone.name()),
        (None, [only]) if meanings.all(|others| others.is_empty() || others.contains(only)) => Some(only),
        _ => None,
    }
}

/// The zones that a few letters may mean, likeliest first. With no letters, the well-known ones.
fn search(query: &str, own_zone: Option<&'static str>) -> Vec<&'static str> {
    let wanted = query.trim().to_ascii_lowercase().replace(' ', "_");
    let zones: Vec<(&str, String)> = names::all()
        .filter(|name| name.contains('/') || *name == "UTC")
        .map(|name| (name, name.to_ascii_lowercase()))
        .collect();
    let starts =
        |text: &str| text.get(..wanted.len()).is_some_and(|start| start.eq_ignore_ascii_case(&wanted));
    let mut found = Vec::new();
    let mut add = |test: &dyn Fn(&str, &str) -> bool| {
        for (name, lower) in &zones {
            if found.len() < MOST_SHOWN && test(name, lower) && !found.contains(name) {
                found.push(*name);
            }
        }
    };
    if wanted.is_empty() {
        add(&|name, _| Some(name) == own_zone);
        add(&|name, _| name == "UTC");
        add(&|name, _| names::aliases(name).next().is_some());
        return found;
    }
    let meant = names::meanings(query.split(',').next().unwrap_or_default());
    add(&|_, lower| lower == wanted);
    // The sign of `Etc/GMT+9` is reversed, so its letters are no match for the offset `GMT+9`.
    if names::as_offset(query.trim()).is_some() {
        return names::suggest(query);
    }
    meant.iter().for_each(|zone| add(&|name, _| name == *zone));
    add(&|_, lower| lower.rsplit('/').next().is_some_and(starts));
    add(&|name, _| names::aliases(name).any(starts));
    add(&|_, lower| lower.contains(&wanted));
    if found.is_empty() { names::suggest(query) } else { found }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test(unsupported = test)]
    fn puts_the_likeliest_zone_first() {
        let table = [
            ("berl", "Europe/Berlin"),
            ("new y", "America/New_York"),
            ("Mumbai", "Asia/Kolkata"),
            ("IST", "Asia/Kolkata"),
            ("PST", "America/Los_Angeles"),
            ("EST", "America/New_York"),
            ("utc", "UTC"),
            ("GMT+9", "Etc/GMT-9"),
            ("europe/lon", "Europe/London"),
            ("Tokio", "Asia/Tokyo"),
            ("", "Asia/Seoul"),
        ];
        for (query, zone) in table {
            assert_eq!(search(query, Some("Asia/Seoul"))[0], zone, "{query}");
        }
        assert!(search("😀 nowhere", None).is_empty());
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn takes_a_place_for_a_zone_only_if_it_has_one_meaning() {
        let table = [
            ("berlin, germany", Some("Europe/Berlin")),
            (" europe/paris", Some("Europe/Paris")),
            ("CST", None),
            ("Portland", None),
            ("Europe/Berln", None),
        ];
        for (text, zone) in table {
            assert_eq!(meant_by(text), zone, "{text}");
        }
    }
}
