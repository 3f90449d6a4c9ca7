//! Finds the parts of a value that are not plainly harmless.

use std::sync::LazyLock;

use regex::Regex;

use super::harmless::{is_credential_in_prose, is_harmless, is_wordy};
use crate::job::{Address, sql};

/// What a secret is called, and the secret: a slice of the text that was searched.
pub(super) type Find<'a> = (&'a str, &'a str);

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

static URL: LazyLock<Regex> = LazyLock::new(|| pattern(r#"[a-zA-Z][a-zA-Z0-9+]*://[^ \t\r\n"'`<>\\|]+"#));

/// A name, and a value in one of three kinds of quotes or in none.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    let link = r#"(?:\\*["'])?[ \t]*(?:=>|[:=])[ \t]*"#;
    let value = r#"(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|\\+"([^"\\]*)|([^ \t\r\n"'`,;&<>(){}\[\]\\]+))"#;
    pattern(&format!(r"([A-Za-z][A-Za-z0-9_.-]*){link}{value}"))
});

/// A variable as Cloud Run's overrides have it.
static NAME_AND_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#""name"[ \n]*:[ \n]*"([^"]*)"[ \n]*,[ \n]*"value"[ \n]*:[ \n]*"((?:[^"\\]|\\.)*)""#)
});

/// What gives a credential away without a name. In each alternative, the group is the secret.
static UNNAMED: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"(?:[Bb]earer|BEARER|Basic) +([A-Za-z0-9._~+/=-]{6,})",
        r#"(?:[ \t]-u|--user)[ =]+["']?([^ \t\n"':]*:[^ \t\n"']+)"#,
        r#"--(?:[a-z-]*(?:password|token|secret|api-?key)|pass) +["']?([^ \t\n"'$-][^ \t\n"']*)"#,
        r#"(?:(?:mysql|mariadb|sshpass|mongo)[^|;&\n]* -p|redis-cli[^|;&\n]* -a) ?["']?([^ \t\n"'$-][^ \t\n"']*)"#,
        r"(?:IDENTIFIED BY|PASSWORD) +'([^']+)'",
        r"(?s)PRIVATE KEY-----(.*?)-----END",
    ];
    pattern(&forms.join("|"))
});

/// Shorter random-looking words are too often ids.
const SHORTEST_KEY: usize = 16;

pub(super) fn in_pair<'a>(name: &'a str, value: &'a str) -> Vec<Find<'a>> {
    // Its parts count too, since they may turn up elsewhere by themselves.
    let mut finds =
        if is_harmless(name, value) && !value.contains(['=', ':']) { Vec::new() } else { in_prose(value) };
    finds.extend((!is_harmless(name, value)).then_some((name, value)));
    finds
}

pub(super) fn in_address(text: &str) -> Vec<Find<'_>> {
    let address = Address::new(text);
    let mut finds = Vec::new();
    if let Some(login) = address.user_info {
        finds.push(("credentials", login));
        finds.extend(login.split_once(':').map(|(_, password)| ("password", password)));
    }

    let is_resource_name = address.is_google_api()
        && (address.path.contains("/projects/") || address.path.starts_with("/apis/"));
    let is_webhook = address.host.starts_with("hooks.");
    // Some drivers put their settings after semicolons, where others have a query.
    let (base, settings) = address.base.split_once(';').unwrap_or((address.base, ""));
    for (index, segment) in Address::new(base).path.split('/').enumerate() {
        if !is_resource_name && (is_webhook && index > 1 || !is_wordy(segment)) {
            finds.push(("path", segment));
        }
    }

    let lists = [
        Some(settings),
        address.query,
        address.fragment.filter(|fragment| !is_wordy(fragment) || fragment.contains('=')),
    ];
    for pair in lists.into_iter().flatten().flat_map(|list| list.split(['&', ';'])) {
        let (name, value) = pair.split_once('=').unwrap_or(("query", pair));
        if !is_harmless(name, &percent_encoding::percent_decode_str(value).decode_utf8_lossy())
            || value.contains('=')
        {
            finds.push((name, value));
        }
    }
    finds
}

pub(super) fn in_prose(text: &str) -> Vec<Find<'_>> {
    let is_key = |word: &&str| {
        word.len() >= SHORTEST_KEY
            && word.contains(char::is_numeric)
            && word.contains(char::is_alphabetic)
            && !is_wordy(word)
    };
    let mut finds = credentials(text, false);
    // An address has its own rules: a Cloud Run host looks random, and is no secret.
    let words = URL
        .split(text)
        .flat_map(|prose| prose.split(|c: char| !c.is_ascii_alphanumeric() && !"_-+".contains(c)));
    finds.extend(words.filter(is_key).map(|word| ("random word", word)));
    finds
}

/// Outside strings and comments, SQL holds only names.
pub(super) fn in_sql(query: &str) -> Vec<Find<'_>> {
    let mut finds = credentials(query, true);
    let mut done = 0;
    for (lexeme, span) in sql::lexemes(query).chain([("", query.len()..query.len())]) {
        let (comment, string) =
            (&query[done..span.start], if lexeme.starts_with(['\'', '"']) { lexeme } else { "" });
        finds.extend([comment, string].into_iter().filter(|text| text.trim().len() > 4).flat_map(in_prose));
        done = span.end;
    }
    finds
}

/// A command's own variables and headers are judged as any others are.
pub(super) fn in_command(command: &str) -> Vec<Find<'_>> {
    let mut finds = in_prose(command);
    // Every program has its own flag for a password, so any argument that looks like one counts.
    let words = URL
        .split(command)
        .flat_map(|rest| rest.split(|c: char| c.is_whitespace() || "'\"`/@,:=;|&<>()".contains(c)));
    let is_password = |word: &&str| {
        word.contains(char::is_numeric)
            && word.contains(char::is_uppercase)
            && !word.contains(['$', '%'])
            && !is_wordy(word)
    };
    finds.extend(words.filter(is_password).map(|word| ("argument", word)));
    for (name, value, _) in assignments(command) {
        let is_variable = name.bytes().all(|byte| !byte.is_ascii_lowercase()) && name.len() > 1;
        if (is_variable || name.starts_with("X-")) && !value.contains('$') {
            finds.extend(in_pair(name, value));
        }
    }
    finds
}

fn credentials(text: &str, needs_quotes: bool) -> Vec<Find<'_>> {
    let mut finds: Vec<Find<'_>> = URL
        .find_iter(text)
        .flat_map(|url| in_address(url.as_str().trim_end_matches(['.', ',', ')', ';'])))
        .collect();
    let named = assignments(text).filter(|(name, value, is_quoted)| {
        let is_scheme = ["bearer", "basic"].iter().any(|scheme| scheme.eq_ignore_ascii_case(value));
        (*is_quoted || !needs_quotes) && !is_scheme && is_credential_in_prose(name, value)
    });
    finds.extend(named.map(|(name, value, _)| (name, value)));
    let variables = NAME_AND_VALUE.captures_iter(text).map(|found| found.extract().1);
    finds.extend(
        variables.filter(|[name, value]| !is_harmless(name, value)).map(|[name, value]| (name, value)),
    );
    let unnamed = UNNAMED.captures_iter(text).filter_map(|found| found.iter().skip(1).flatten().next());
    finds.extend(unnamed.map(|secret| ("secret", secret.as_str())));
    finds
}

/// Each name with its value, and whether that stands in quotes. A value may hold further ones.
fn assignments(text: &str) -> impl Iterator<Item = (&str, &str, bool)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let found = ASSIGNMENT.captures_at(text, at)?;
        let value = found.iter().skip(2).flatten().next()?;
        // Going back into a long value for each of its own would take quadratic time.
        at = if found.get(5).is_some() && value.len() > 500 { value.end() } else { value.start() };
        Some((found.get(1)?.as_str(), value.as_str(), found.get(5).is_none()))
    })
}
