//! What `gcloud scheduler jobs list` and `bq ls --transfer_config` print with `--format=json`.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value as Json;

use super::{Deployed, resource};
use crate::terminal;

/// Room for a region's 5,000 jobs with 50 KB each.
const LARGEST: u64 = 256 << 20;
const SNIFFED: u64 = 256;

#[derive(Default)]
pub struct Page {
    pub entries: Vec<Json>,
    pub next_token: Option<String>,
    /// bq has put the characters of a page token where a page should be.
    pub is_garbled: bool,
}

/// bq prints nothing at all for an empty list, and a page token as a JSON document of its own.
pub fn parse(bytes: &[u8]) -> Result<Page> {
    let mut page = Page::default();
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    for document in serde_json::Deserializer::from_slice(bytes).into_iter::<Json>() {
        let items = match document
            .context("it is not JSON; save only what the client prints with `--format=json`")?
        {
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

/// The jobs in a file or on standard input (`-`), or `None` if the path is something else.
pub fn read_saved(path: &Path) -> Result<Option<Vec<Deployed>>> {
    let shown = if path == "-" { "standard input".into() } else { path.display().to_string() };
    // What cannot be read twice, such as a pipe, can only be meant as a listing.
    let is_stream = path == "-" || path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir());
    let mut reader: Box<dyn Read> = match File::open(path) {
        _ if path == "-" => Box::new(io::stdin()),
        Ok(file) if is_stream || path.is_file() => Box::new(file),
        _ => return Ok(None),
    };
    let mut bytes = Vec::new();
    reader.by_ref().take(SNIFFED).read_to_end(&mut bytes).with_context(|| format!("cannot read {shown}"))?;
    let start: Vec<u8> = bytes.iter().copied().filter(u8::is_ascii_graphic).take(2).collect();
    let is_json_file = path.extension().is_some_and(|extension| extension == "json");
    if !is_stream && !is_json_file && !matches!(&start[..], b"[{" | b"{\"") {
        return Ok(None);
    }
    reader.take(LARGEST).read_to_end(&mut bytes).with_context(|| format!("cannot read {shown}"))?;
    let parsed = parse(&bytes);
    let is_listing = match &parsed {
        Ok(page) => {
            (!page.is_garbled || !page.entries.is_empty())
                && page.entries.iter().all(|entry| {
                    resource::name_parts(entry).is_some()
                        && entry.as_object().is_some_and(|map| map.len() > 1)
                })
        }
        // A listing with a stray line in it must not pass for a file that has no jobs.
        Err(_) => {
            let text = String::from_utf8_lossy(&bytes);
            let names_a_job = |(at, _): (usize, &str)| {
                text[at..]
                    .split('"')
                    .nth(1)
                    .is_some_and(|name| name.contains("/jobs/") || name.contains("/transferConfigs/"))
            };
            text.contains("\"schedule") && text.match_indices("\"projects/").any(names_a_job)
        }
    };
    if !is_stream && !is_listing {
        return Ok(None);
    }
    ensure!(bytes.len() as u64 <= LARGEST, "{shown} is larger than the 256 MB that a listing may have");
    let page = parsed.with_context(|| format!("cannot read {shown}"))?;
    ensure!(
        page.next_token.is_none() && !page.is_garbled,
        "{shown} holds only part of a longer list; use `--deployed`, which reads every page"
    );
    let jobs: Vec<Deployed> = page
        .entries
        .iter()
        .map(resource::read)
        .collect::<Result<_>>()
        .with_context(|| format!("cannot read {shown}"))?;
    if jobs.iter().any(|deployed| deployed.job.transfer().is_some()) {
        terminal::note(&format!(
            "`bq ls` prints one page without saying so, and {shown} may be cut short; `--deployed` reads every page"
        ));
    }
    Ok(Some(jobs))
}
