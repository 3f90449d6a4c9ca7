//! The general reader: any string in source or configuration that is a schedule, whatever runs it.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use cronvoy_core::job::{Field, Target, Value};
use cronvoy_core::schedule::parse::{Format, parse};
use cronvoy_core::schedule::{Service, Span, Zone};
use regex::Regex;

use crate::jobs::Scan;
use crate::jobs::partial::PartialJob;
use crate::text::{Place, Source, Traced};

/// Larger files, and longer lines, are not written by hand.
pub const MAX_BYTES: usize = 1 << 20;
const LONGEST_LINE: usize = 1000;
/// How many lines away a name or a zone may stand.
const NEARBY: usize = 12;
/// The dialect that reads `5/15` and `?` as most libraries do.
const STAND_IN: Service = Service::Kubernetes;

const EXTENSIONS: &str = "yaml yml json jsonc json5 jsonnet libsonnet toml ini cfg conf config env properties xml cue hcl tf tofu tfvars \
    bicep nix py js mjs cjs jsx ts mts cts tsx go rb java kt scala groovy gradle cs php rs ex exs clj sh bash ps1 pp tpl erb j2 gotmpl tftpl sqlx";
const LEFT_OUT: &str = "test tests testdata test_data testing spec specs __tests__ fixture fixtures __snapshots__ mocks golden generated vendor third_party dist docs";

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?-u){text}")).expect("the pattern is valid")
}

/// Where a schedule may be: each has a field that is a star or a question mark, or one of a few words.
static HINT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"[\d*] [*?](?:[ /"'`\r\n]|$)|@(?:hourly|daily|weekly|monthly|yearly|annually|midnight|every )|every (?:\d+ (?:min|hour)|[a-z,]+ \d\d?:)|of month \d"#,
    )
});
static KEY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"([A-Za-z_][\w.-]*)["']?\]?\s*(?::\s*\w+\s*=|:=|=>|[:=(])\s*\*?$"#));
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?i)\b(?:name|dag_id|id|job_name)["']?\s*[:=]\s*["']?([\w./-]+)["']?,?\s*(?:$|#|//)"#)
});
static BLOCK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"([A-Za-z_][\w.-]*)["']?\s*(?::|[:=]?\s*[{\[(])\s*$"#));
static ZONE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?i)(?:time_?zone|\btz)["']?\s*[:=]\s*["']?([\w/+-]+)"#));

/// Whether a path, from its repository's root, may be source or configuration that is in use.
pub fn is_source(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    static SETS: LazyLock<[HashSet<&str>; 2]> =
        LazyLock::new(|| [EXTENSIONS, LEFT_OUT].map(|list| list.split_whitespace().collect()));
    let [extensions, left_out] = &*SETS;
    let is_of_tests = name.split(['.', '_', '-']).any(|part| {
        matches!(part, "test" | "spec" | "conftest" | "min" | "lock" | "pb" | "gen" | "generated")
    }) && !name.ends_with(".yml")
        && !name.ends_with(".yaml")
        && !name.ends_with(".tfvars");
    let is_of_kind = name.rsplit_once('.').is_none_or(|(stem, extension)| {
        extensions.contains(extension)
            || matches!(stem, "" | ".env")
            || extension == "txt" && is_key_of_schedule(stem)
    });
    is_of_kind
        && !is_of_tests
        && !path.parent().into_iter().flatten().any(|folder| left_out.contains(&*folder.to_string_lossy()))
}

/// A quick test that no file with such a schedule fails.
pub fn is_promising(text: &str) -> bool {
    let is_generated = || {
        ["DO NOT EDIT", "@generated"].iter().any(|mark| text[..text.floor_char_boundary(500)].contains(mark))
    };
    text.len() <= MAX_BYTES && HINT.is_match(text) && !is_generated()
}

fn is_key_of_schedule(key: &str) -> bool {
    ["schedule", "cron"].iter().any(|word| key.to_ascii_lowercase().contains(word))
}

/// `claimed` are the parts of the file that another reader has made a schedule of, in order.
pub(super) fn read(source: &Arc<Source>, claimed: &[Span], scan: &mut Scan) {
    let whole = Traced::whole(source);
    let mut lines: Vec<usize> =
        HINT.find_iter(&source.text).map(|hint| source.line_at(hint.start())).collect();
    lines.dedup();
    let mut docstrings = source.text.match_indices("\"\"\"").map(|(at, _)| at).peekable();
    let mut is_in_docstring = false;
    for number in lines {
        let Some(span) = source.line_span(number).filter(|span| span.len() <= LONGEST_LINE) else { continue };
        while docstrings.next_if(|at| *at < span.start).is_some() {
            is_in_docstring = !is_in_docstring;
        }
        let (line, is_whole_file) = (&source.text[span.clone()], source.text.trim().len() <= span.len());
        for (value, key) in values(line, is_whole_file)
            .into_iter()
            .filter(|(value, key)| !is_in_docstring && is_schedule(&line[value.clone()], key))
        {
            let at = span.start + value.start..span.start + value.end;
            let next_claimed = claimed.get(claimed.partition_point(|other| other.end <= at.start));
            if next_claimed.is_some_and(|other| other.start < at.end) {
                continue;
            }
            let part = |span: Span| Traced::at(source, span, whole.pieces()[0].quoting);
            let mut partial =
                PartialJob::new(scan, Place::new(source, at.clone()), STAND_IN, Target::Unknown);
            partial.read(Field::Schedule, &part(at.clone()).into());
            // A finding quotes the line, which may hold anything else.
            for rest in [span.start..at.start, at.end..span.end] {
                partial.withhold(Field::Command, None, &part(rest), false);
            }
            let (name, zone) = surroundings(source, number, key);
            partial.job.time_zone = zone.map_or(Value::Unresolved, Value::from);
            let placed = partial.finish();
            (placed.label, placed.unclaimed) = (name.map(String::from), true);
        }
    }
}

/// The strings of a line, and a value without quotes, each with the key before it. A comment has none.
fn values(line: &str, is_whole_file: bool) -> Vec<(Span, &str)> {
    let key_before = |at: usize| {
        // A later argument, such as a default, goes by the name that the whole is assigned to.
        let assignment = || KEY.captures(&line[..=line[..at].find('=')?]);
        KEY.captures(&line[..at])
            .or_else(assignment)
            .and_then(|found| found.get(1))
            .map_or("", |key| key.as_str())
    };
    if ["#", "//", "/*", "* ", "--", ";", "<!--"].iter().any(|mark| line.trim_start().starts_with(mark))
        && !is_whole_file
    {
        return Vec::new();
    }
    let (mut found, mut at) = (Vec::new(), 0);
    let code = |at: usize| {
        [" #", " //"]
            .iter()
            .filter_map(|mark| line[at..].find(mark))
            .min()
            .map_or(line.len(), |length| at + length)
    };
    while let Some(open) = line[at..code(at)].find(['"', '\'', '`']).map(|length| at + length) {
        let Some(close) = line[open + 1..].find(&line[open..=open]).map(|length| open + 1 + length) else {
            break;
        };
        found.push((open + 1..close, key_before(open)));
        at = close + 1;
    }
    let start = if is_whole_file {
        Some(0)
    } else {
        line[at..code(at)].find(['=']).or(line[at..code(at)].find(": ")).map(|length| at + length + 1)
    };
    if let Some(start) = start
        .or(line.trim_start().starts_with("- ").then(|| line.len() - line.trim_start().len() + 2))
        .filter(|start| *start <= code(at))
    {
        let value = line[start..code(at)].trim_start();
        let start = code(at) - value.len();
        found.push((start..start + value.trim_end().len(), key_before(start)));
    }
    found
}

fn is_schedule(text: &str, key: &str) -> bool {
    let fields = text.split_whitespace().count();
    let is_of_cron = |c: char| c.is_ascii_digit() || " *?,-/#".contains(c);
    // Reading English is slow, and prose is no schedule here.
    let is_hinted = HINT.is_match(text);
    if !is_hinted && !text.contains('*') {
        return false;
    }
    match parse(text, STAND_IN) {
        Ok(parsed) => {
            parsed.format != Format::PlainEnglish
                && parsed.assumptions.is_empty()
                && is_hinted
                && !text.starts_with(['"', '\''])
        }
        Err(_) if text.contains(['{', '$', '%']) || !text.contains('*') => false,
        // Six fields can be valid, and yet have two readings.
        Err(_) if fields == 6 && text.chars().all(|c| is_of_cron(c) || c.is_ascii_uppercase()) => true,
        Err(_) => {
            is_key_of_schedule(key)
                && (4..=7).contains(&fields)
                && text.starts_with(is_of_cron)
                && text
                    .split_whitespace()
                    .all(|field| field.len() < 4 || !field.chars().all(char::is_alphabetic))
        }
    }
}

/// The nearest name and zone, among the lines of the schedule's own block and the line that opens it.
fn surroundings<'a>(source: &'a Source, number: usize, key: &'a str) -> (Option<&'a str>, Option<&'a str>) {
    let line = |number: usize| {
        source.line_span(number).map(|span| &source.text[span]).filter(|line| line.len() <= LONGEST_LINE)
    };
    let depth = |line: &str| line.len() - line.trim_start_matches([' ', '\t', '-']).len();
    let own = line(number).unwrap_or_default();
    let opens_item = |line: &str| line.trim_start().starts_with("- ") && depth(line) == depth(own);
    let is_inside = |line: &&str| line.trim().is_empty() || depth(line) >= depth(own);
    let above: Vec<&str> = (1..=number).rev().take(NEARBY * 4).map_while(line).collect();
    let length = above.iter().position(|line| opens_item(line)).map_or(above.len(), |index| index + 1);
    let below =
        (number + 1..).take(NEARBY).map_while(line).take_while(|line| is_inside(line) && !opens_item(line));
    let block = above[..length]
        .iter()
        .copied()
        .take(NEARBY)
        .take_while(is_inside)
        .chain(below)
        // What another statement passes to a call is its own.
        .filter(|line| {
            depth(line) == depth(own) && (*line == own || !line.contains(", ") || !line.contains('('))
        });
    let first = |pattern: &Regex, line: &'a str| pattern.captures(line)?.get(1).map(|found| found.as_str());
    let zone = block.clone().find_map(|line| first(&ZONE, line)).filter(|name| Zone::get(name).is_some());
    let opening = || above.iter().find(|line| !is_inside(line)).and_then(|line| first(&BLOCK, line));
    let telling_key = Some(key).filter(|key| {
        !["", "default", "value", "rule", "expression", "super"].contains(key)
            && (!is_key_of_schedule(key) || key.len() > "schedule_interval".len())
    });
    let name = block
        .clone()
        .find_map(|line| first(&NAME, line))
        .or(telling_key)
        .or_else(opening)
        .or(Some(key).filter(|key| !key.is_empty()));
    (name, zone)
}
