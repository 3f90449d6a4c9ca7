//! As much of GoogleSQL as the rules need: its statements, and its words outside strings and comments.

use crate::schedule::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueryShape {
    /// One query, which has rows to put somewhere.
    Query,
    /// One DDL or DML statement.
    Statement,
    /// Several statements, or a procedural one.
    Script,
    /// Nothing that is recognised, such as a template.
    Other,
}

/// Words, `@parameters` and single marks, outside strings and comments.
pub fn tokens(sql: &str) -> impl Iterator<Item = (&str, Span)> {
    lexemes(sql).filter(|(lexeme, _)| !lexeme.starts_with(['\'', '"', '`']))
}

/// The tokens, and each string and quoted name whole.
pub fn lexemes(sql: &str) -> impl Iterator<Item = (&str, Span)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let rest = sql[at..].trim_start().trim_start_matches('\u{feff}');
            let (start, first) = (sql.len() - rest.len(), rest.chars().next()?);
            let past = |from: usize, end: &str| {
                rest[from..].find(end).map_or(rest.len(), |found| from + found + end.len())
            };
            let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '@';
            let (length, counts) = match first {
                '#' => (past(1, "\n"), false),
                '-' if rest.starts_with("--") => (past(2, "\n"), false),
                '/' if rest.starts_with("/*") => (past(2, "*/"), false),
                '\'' | '"' | '`' => (quoted_length(rest), true),
                _ if is_word(first) => (rest.find(|c| !is_word(c)).unwrap_or(rest.len()), true),
                _ => (first.len_utf8(), !first.is_whitespace()),
            };
            at = start + length;
            if counts {
                return Some((&rest[..length], start..at));
            }
        }
    })
}

fn quoted_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let quote = &bytes[..if bytes[0] != b'`' && bytes.starts_with(&[bytes[0]; 3]) { 3 } else { 1 }];
    let mut at = quote.len();
    while at < bytes.len() && !bytes[at..].starts_with(quote) {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    (at + quote.len()).min(bytes.len())
}

/// The first word of each statement, in capitals. Temporary functions belong to the statement after them.
fn statement_heads(sql: &str) -> Vec<String> {
    let mut statements: Vec<Vec<String>> = vec![Vec::new()];
    for (token, _) in tokens(sql) {
        match statements.last_mut() {
            _ if token == ";" => statements.push(Vec::new()),
            Some(words) if words.len() < 6 => words.push(token.to_ascii_uppercase()),
            _ => {}
        }
    }
    let has = |words: &[String], wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    statements.retain(|words| !(has(words, &["TEMP", "TEMPORARY"]) && has(words, &["FUNCTION"])));
    statements.into_iter().filter_map(|words| words.into_iter().next()).collect()
}

pub fn kind(sql: &str) -> QueryShape {
    match &statement_heads(sql)[..] {
        [] => QueryShape::Other,
        [only] => match only.as_str() {
            "SELECT" | "WITH" | "FROM" | "(" => QueryShape::Query,
            "CALL" | "DECLARE" | "BEGIN" | "EXECUTE" => QueryShape::Script,
            "INSERT" | "UPDATE" | "DELETE" | "MERGE" | "TRUNCATE" | "CREATE" | "ALTER" | "DROP"
            | "EXPORT" | "LOAD" => QueryShape::Statement,
            _ => QueryShape::Other,
        },
        _ => QueryShape::Script,
    }
}

/// Whether running it twice would add the same rows twice: it inserts, and clears nothing first.
pub fn only_inserts(sql: &str) -> bool {
    let heads = statement_heads(sql);
    let guards = tokens(sql).any(|(token, _)| {
        ["EXISTS", "EXCEPT", "DELETE", "TRUNCATE"].iter().any(|guard| guard.eq_ignore_ascii_case(token))
    });
    heads.iter().any(|head| head == "INSERT") && !guards
}

/// Where a parameter such as `@run_date` is first used.
pub fn find_parameter(sql: &str, name: &str) -> Option<Span> {
    tokens(sql).find(|(token, _)| token.eq_ignore_ascii_case(name)).map(|(_, span)| span)
}

/// A call whose closing bracket is still to come.
#[derive(Default)]
struct Call<'a> {
    name: &'a str,
    start: usize,
    has_instant: bool,
    has_date_part: bool,
}

/// Leaves strings and comments as they are.
pub fn replace_parameter(sql: &str, name: &str, replacement: &str) -> String {
    let (mut replaced, mut copied) = (String::new(), 0);
    for (_, span) in tokens(sql).filter(|(token, _)| token.eq_ignore_ascii_case(name)) {
        replaced.extend([&sql[copied..span.start], replacement]);
        copied = span.end;
    }
    replaced + &sql[copied..]
}

/// The first place that takes the run's date, or today's, without naming a zone.
pub fn find_utc_date(sql: &str) -> Option<Span> {
    let is = |token: &str, words: &str| words.split(' ').any(|word| word.eq_ignore_ascii_case(token));
    let mut calls = vec![Call::default()];
    let mut previous = ("", 0..0);
    for (token, span) in tokens(sql).chain([(";", sql.len()..sql.len())]) {
        if is(token, "@run_date") {
            return Some(span);
        }
        if is(previous.0, "CURRENT_DATE") && token != "(" {
            return Some(previous.1);
        }
        if token == "(" {
            calls.push(Call { name: previous.0, start: previous.1.start, ..Call::default() });
        } else if token == ")" && calls.len() > 1 {
            let call = calls.pop()?;
            let takes_date = is(call.name, "CURRENT_DATE")
                || call.has_instant
                    && (is(call.name, "DATE DATETIME FORMAT_TIMESTAMP")
                        || call.has_date_part && is(call.name, "CAST SAFE_CAST EXTRACT TIMESTAMP_TRUNC"));
            // A zone is the last argument, and `tokens` passes over strings.
            if takes_date
                && !sql[previous.1.end..span.start].contains(['\'', '"'])
                && !is_zone_variable(previous.0)
            {
                return Some(call.start..span.end);
            }
            calls.last_mut()?.has_instant |= call.has_instant && !takes_date;
        } else {
            let call = calls.last_mut()?;
            call.has_instant |= is(token, "@run_time CURRENT_TIMESTAMP");
            call.has_date_part |= is(token, "DATE DAY DAYOFWEEK WEEK MONTH QUARTER YEAR");
        }
        previous = (token, span);
    }
    None
}

/// Whether a call ends in a name that is neither the instant nor a part of a date.
fn is_zone_variable(last: &str) -> bool {
    let ends_otherwise = "@run_time CURRENT_TIMESTAMP DATE DAY WEEK MONTH QUARTER YEAR ( )";
    !ends_otherwise.split(' ').any(|word| word.eq_ignore_ascii_case(last))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_statements_apart() {
        let table = [
            ("-- a; b\nselect ';' /* ; */ from `a;b`;", QueryShape::Query),
            ("CREATE TEMP FUNCTION f() AS (1); WITH a AS (SELECT 1) SELECT f()", QueryShape::Query),
            ("insert into t select \"\"\"a\";b\"\"\", 'it\\'s;'", QueryShape::Statement),
            ("DELETE FROM t WHERE true; INSERT t SELECT 1", QueryShape::Script),
            ("CALL d.p()", QueryShape::Script),
            ("'unclosed é\\", QueryShape::Other),
        ];
        for (sql, expected) in table {
            assert_eq!(kind(sql), expected, "{sql}");
        }
    }

    #[test]
    fn finds_dates_that_are_in_utc() {
        let in_utc = [
            "@run_date",
            "CURRENT_DATE",
            "current_date()",
            "DATE(@run_time)",
            "CAST(@run_time AS DATE)",
            "EXTRACT(DATE FROM @run_time)",
            "FORMAT_TIMESTAMP('%Y%m%d', @run_time)",
            "TIMESTAMP_TRUNC(@run_time, DAY)",
            "DATE(TIMESTAMP_SUB(@run_time, INTERVAL 1 DAY))",
        ];
        for text in in_utc {
            assert_eq!(find_utc_date(&format!("SELECT {text}")), Some(7..7 + text.len()), "{text}");
        }
        let others = [
            "DATE(@run_time, 'Asia/Tokyo')",
            "CURRENT_DATE(zone)",
            "TIMESTAMP_SUB(@run_time, INTERVAL 1 DAY)",
            "TIMESTAMP_TRUNC(@run_time, HOUR)",
            "EXTRACT(DAY FROM DATE(@run_time, \"+09\"))",
            "EXTRACT(DATE FROM @run_time AT TIME ZONE 'UTC')",
            "DATE(created), @run_time",
        ];
        for text in others {
            assert_eq!(find_utc_date(text), None, "{text}");
        }
    }

    #[test]
    fn finds_parameters_only_in_code() {
        assert_eq!(find_parameter("SELECT @RUN_DATE", "@run_date"), Some(7..16));
        assert_eq!(find_parameter("SELECT '@run_date', @run_date2 -- @run_date", "@run_date"), None);
    }
}
