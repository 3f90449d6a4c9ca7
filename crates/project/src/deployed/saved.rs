//! Listings of deployed jobs that were saved to a file, or are piped in.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use cronvoy_core::job::formats::rest::{self, Deployed};
use cronvoy_scan::{decode, listing};

/// Room for a region's 5,000 jobs with 50 KB each.
const LARGEST: u64 = 256 << 20;
const SNIFFED: u64 = 256;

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
    let start: Vec<u8> = decode(&bytes).bytes().filter(u8::is_ascii_graphic).take(2).collect();
    let is_json_file = path.extension().is_some_and(|extension| extension == "json");
    if !is_stream && !is_json_file && !matches!(&start[..], b"[{" | b"{\"") {
        return Ok(None);
    }
    reader.take(LARGEST).read_to_end(&mut bytes).with_context(|| format!("cannot read {shown}"))?;
    let text = decode(&bytes);
    let parsed = listing::parse(&text)
        .context("it is not JSON; save only what the client prints with `--format=json`");
    let is_listing = match &parsed {
        Ok(page) => {
            (!page.is_garbled || !page.entries.is_empty())
                && page.entries.iter().all(|entry| {
                    rest::name_parts(entry).is_some() && entry.as_object().is_some_and(|map| map.len() > 1)
                })
        }
        // A listing with a stray line in it must not pass for a file that has no jobs.
        Err(_) => {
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
    let mut jobs = page.jobs().with_context(|| format!("cannot read {shown}"))?;
    let saved = path.metadata().and_then(|file| file.modified()).ok().filter(|_| !is_stream);
    let age = saved.and_then(|time| time.elapsed().ok()).unwrap_or_default();
    jobs.iter_mut().for_each(|each| each.age = age);
    Ok(Some(jobs))
}
