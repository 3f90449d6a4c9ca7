//! As much of GoogleSQL as the rules need: its statements, and its words outside strings and comments.

use crate::finding::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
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
                '\'' | '"' | '`' => (quoted_length(rest), false),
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

pub fn kind(sql: &str) -> Kind {
    match &statement_heads(sql)[..] {
        [] => Kind::Other,
        [only] => match only.as_str() {
            "SELECT" | "WITH" | "FROM" | "(" => Kind::Query,
            "CALL" | "DECLARE" | "BEGIN" | "EXECUTE" => Kind::Script,
            "INSERT" | "UPDATE" | "DELETE" | "MERGE" | "TRUNCATE" | "CREATE" | "ALTER" | "DROP"
            | "EXPORT" | "LOAD" => Kind::Statement,
            _ => Kind::Other,
        },
        _ => Kind::Script,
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_statements_apart() {
        let table = [
            ("-- a; b\nselect ';' /* ; */ from `a;b`;", Kind::Query),
            ("CREATE TEMP FUNCTION f() AS (1); WITH a AS (SELECT 1) SELECT f()", Kind::Query),
            ("insert into t select \"\"\"a\";b\"\"\", 'it\\'s;'", Kind::Statement),
            ("DELETE FROM t WHERE true; INSERT t SELECT 1", Kind::Script),
            ("CALL d.p()", Kind::Script),
            ("'unclosed é\\", Kind::Other),
        ];
        for (sql, expected) in table {
            assert_eq!(kind(sql), expected, "{sql}");
        }
    }

    #[test]
    fn finds_parameters_only_in_code() {
        assert_eq!(find_parameter("SELECT @RUN_DATE", "@run_date"), Some(7..16));
        assert_eq!(find_parameter("SELECT '@run_date', @run_date2 -- @run_date", "@run_date"), None);
    }
}
