//! What `gcloud scheduler jobs list` and `bq ls --transfer_config` print with `--format=json`.

use cronvoy_core::job::formats::rest;
use cronvoy_core::job::formats::rest::{Deployed, NotAJob};
use serde_json::Value as Json;

#[derive(Default)]
pub struct Page {
    pub entries: Vec<Json>,
    pub next_token: Option<String>,
    /// bq has put the characters of a page token where a page should be.
    pub is_garbled: bool,
}

impl Page {
    pub fn jobs(&self) -> Result<Vec<Deployed>, NotAJob> {
        self.entries.iter().map(rest::read).collect()
    }
}

/// bq prints nothing at all for an empty list, and a page token as a JSON document of its own.
pub fn parse(text: &str) -> serde_json::Result<Page> {
    let mut page = Page::default();
    for document in serde_json::Deserializer::from_str(text).into_iter::<Json>() {
        let items = match document? {
            Json::Array(items) => items,
            // The API's own reply, or one job.
            mut reply => {
                let listed = ["jobs", "transferConfigs"]
                    .into_iter()
                    .find_map(|key| reply.get_mut(key)?.as_array_mut().map(std::mem::take));
                let is_more = listed.is_none() || reply.get("nextPageToken").is_some();
                listed.into_iter().flatten().chain(is_more.then_some(reply)).collect()
            }
        };
        for item in items {
            match item["nextPageToken"].as_str() {
                Some(token) => {
                    page.next_token = Some(token.into()).filter(|token: &String| !token.is_empty())
                }
                None if item.is_string() => page.is_garbled = true,
                None => page.entries.push(item),
            }
        }
    }
    Ok(page)
}
