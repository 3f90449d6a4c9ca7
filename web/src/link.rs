//! The fragment of the page's address: `#0_9_*_*_1-5&tz=Europe/Berlin&for=bigquery`.
//!
//! People keep these links, so whatever one release writes, every later one must read the same way.

use cronvoy_core::schedule::Service;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// Leaves cron's punctuation readable. `_` is escaped, because a bare one stands for a space.
const ESCAPED_IN_SCHEDULE: &AsciiSet = &ESCAPED_IN_ZONE.add(b'_').remove(b' ');
const ESCAPED_IN_ZONE: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'*')
    .remove(b'/')
    .remove(b',')
    .remove(b'-')
    .remove(b':')
    .remove(b'@')
    .remove(b'_');

/// All that a link holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Link {
    pub schedule: String,
    /// Empty for the service's default.
    pub zone: String,
    pub service: Service,
}

impl Link {
    /// Reads a fragment, and returns with it the name of a service that it asks for in vain.
    pub fn read(fragment: &str) -> (Self, Option<String>) {
        let mut parts = fragment.strip_prefix('#').unwrap_or(fragment).split('&');
        let schedule = decode(&parts.next().unwrap_or_default().replace('_', " "));
        let mut link = Self { schedule, ..Self::default() };
        let mut unknown_service = None;
        for (key, value) in parts.filter_map(|part| part.split_once('=')) {
            let value = decode(value);
            match (key, Service::from_id(&value)) {
                ("tz", _) => link.zone = value,
                ("for", Some(service)) => link.service = service,
                ("for", None) => unknown_service = Some(value),
                _ => {}
            }
        }
        (link, unknown_service)
    }

    /// The shortest form, for the address bar.
    pub fn fragment(&self) -> String {
        self.write(self.service != Service::default())
    }

    /// Always ends with the service, since chat programs cut a final `*` off a link.
    pub fn fragment_to_share(&self) -> String {
        self.write(true)
    }

    fn write(&self, names_service: bool) -> String {
        let mut fragment = String::from("#");
        fragment.extend(utf8_percent_encode(&self.schedule, ESCAPED_IN_SCHEDULE));
        fragment = fragment.replace(' ', "_");
        if !self.zone.is_empty() {
            fragment += "&tz=";
            fragment.extend(utf8_percent_encode(&self.zone, ESCAPED_IN_ZONE));
        }
        if names_service {
            fragment.extend(["&for=", self.service.id()]);
        }
        fragment
    }
}

/// A one-line input would drop line breaks, and so join two fields into one.
fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().replace(['\n', '\r'], " ")
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    fn link(schedule: &str, zone: &str, service: Service) -> Link {
        Link { schedule: schedule.into(), zone: zone.into(), service }
    }

    /// Rows may be added here, but never changed: such links are in people's bookmarks.
    #[wasm_bindgen_test(unsupported = test)]
    fn published_links_keep_their_meaning() {
        let table = [
            ("#0_9_*_*_1-5", link("0 9 * * 1-5", "", Service::Scheduler)),
            ("#@daily&for=crontab", link("@daily", "", Service::Crontab)),
            (
                "#*/5_1,2_*_*_*&tz=America/New_York",
                link("*/5 1,2 * * *", "America/New_York", Service::Scheduler),
            ),
            (
                "#every_day_09:00&tz=Etc/GMT%2B9&for=bigquery",
                link("every day 09:00", "Etc/GMT+9", Service::BigQuery),
            ),
            ("#0_0_9_%3F_*_MON%232", link("0 0 9 ? * MON#2", "", Service::Scheduler)),
            (
                "#TZ%3DAmerica/New%5FYork_0_9_*_*_*",
                link("TZ=America/New_York 0 9 * * *", "", Service::Scheduler),
            ),
            ("#mon_%26_fri__100%25_%C3%A9", link("mon & fri  100% é", "", Service::Scheduler)),
        ];
        for (fragment, link) in table {
            assert_eq!(link.fragment(), fragment);
            assert_eq!(Link::read(fragment), (link.clone(), None));
            assert_eq!(Link::read(&link.fragment_to_share()), (link, None));
        }
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn a_shared_link_does_not_end_in_punctuation() {
        assert_eq!(link("0 9 * * *", "", Service::Scheduler).fragment_to_share(), "#0_9_*_*_*&for=scheduler");
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn reads_links_that_others_wrote_or_damaged() {
        let table = [
            ("#0%209%20%2A%20*%20*", "0 9 * * *"),
            ("#0_0_9_?_*_MON#2", "0 0 9 ? * MON#2"),
            ("#0_9%0A*_*_*&later=key&&tz", "0 9 * * *"),
            ("#%E2%8_%", "\u{fffd}%8 %"),
            ("", ""),
        ];
        for (fragment, schedule) in table {
            assert_eq!(Link::read(fragment), (link(schedule, "", Service::Scheduler), None));
        }
        assert_eq!(Link::read("#@daily&for=bigq").1.as_deref(), Some("bigq"));
    }
}
