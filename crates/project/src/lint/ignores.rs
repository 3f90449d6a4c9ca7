//! `# cronvoy: ignore[rule] reason` and `# cronvoy: ignore-file[rule] reason`.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use cronvoy_core::job::Field;
use cronvoy_core::rules::Rule;
use cronvoy_scan::{Place, Problem, Source};

const MARK: &str = "cronvoy:";
const COMMENT_OPENERS: [&str; 4] = ["#", "//", "/*", "<!--"];
/// Stands in for a line number in `ignore-file`.
const WHOLE_FILE: usize = 0;

#[derive(Default)]
pub struct Ignores {
    /// For each file that has any: the lines, and the rule silenced on each.
    files: HashMap<*const Source, HashSet<(usize, Rule)>>,
    pub problems: Vec<Problem>,
}

impl Ignores {
    pub fn read(&mut self, source: &Arc<Source>) {
        if !source.text.contains(MARK) {
            return;
        }
        let silenced = self.files.entry(Arc::as_ptr(source)).or_default();
        // Rules from comments on lines of their own, waiting for the next line of code.
        let mut waiting = BTreeSet::new();
        // Those from above a Markdown fence, which hold for its whole block.
        let mut fenced = BTreeSet::new();
        for (number, span) in (1..).map_while(|number| Some((number, source.line_span(number)?))) {
            let line = &source.text[span.clone()];
            let code = line.trim_start();
            let is_code = !code.is_empty() && !COMMENT_OPENERS.iter().any(|opener| code.starts_with(opener));
            if let Some((before, after)) = line.split_once(MARK)
                && COMMENT_OPENERS.iter().any(|opener| before.trim_end().ends_with(opener))
                && let Some(request) = after.trim_start().strip_prefix("ignore")
            {
                let place = Place::new(source, span.start + before.len()..span.end);
                let (whole_file, list) =
                    request.strip_prefix("-file").map_or((false, request), |list| (true, list));
                let ids = list
                    .trim_start()
                    .strip_prefix('[')
                    .and_then(|list| list.split_once(']'))
                    .map_or("", |(ids, _)| ids);
                for id in ids.split(',').map(str::trim) {
                    let unnamed = || {
                        "an ignore comment has to name its rule, as in `cronvoy: ignore[RULE] reason`"
                            .to_owned()
                    };
                    match Rule::try_from(id.to_owned())
                        .map_err(|error| if id.is_empty() { unnamed() } else { error.to_string() })
                    {
                        Ok(rule) if whole_file => _ = silenced.insert((WHOLE_FILE, rule)),
                        Ok(rule) => _ = waiting.insert(rule),
                        Err(cause) => self.problems.push(Problem::new(
                            Rule::BadIgnore.finding(Field::Schedule, cause),
                            place.clone(),
                        )),
                    }
                }
            }
            if code.starts_with("```") || code.starts_with("~~~") {
                fenced = std::mem::take(&mut waiting);
            } else if is_code {
                silenced.extend(std::mem::take(&mut waiting).union(&fenced).map(|&rule| (number, rule)));
            }
        }
    }

    /// Whether a comment covers the finding's own line, or the first or last line of its job.
    pub fn cover(&self, rule: Rule, place: &Place, job: Option<&Place>) -> bool {
        [place].into_iter().chain(job).any(|place| {
            self.files.get(&Arc::as_ptr(&place.source)).is_some_and(|silenced| {
                let lines = [
                    WHOLE_FILE,
                    place.source.line_at(place.span.start),
                    place.source.line_at(place.span.end),
                ];
                lines.into_iter().any(|line| silenced.contains(&(line, rule)))
            })
        })
    }
}
