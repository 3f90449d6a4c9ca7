//! Tells a value from a marker that a reader or a templating step is meant to replace.

use std::sync::LazyLock;

use cronvoy_core::job::Field;
use regex::Regex;

/// `${X}`, `$X`, `{{ x }}`, `<x>`, `[X]`, `%X%`, `@X@`, `__X__`, `#{X}` and an ellipsis.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[$#%][{(]|\$[A-Za-z_]|\{[{%A-Za-z_]|<[^<>]+>|\[[A-Za-z_$][^\[\]]*\]|%[A-Za-z_]{3,}%|%s|@[A-Z_]+@|__[A-Za-z0-9_]+__|\.\.\.|…")
        .expect("a valid pattern")
});

const STAND_IN_WORDS: [&str; 10] = [
    "your",
    "xxx",
    "todo",
    "changeme",
    "change_me",
    "change-me",
    "replace_",
    "replace-",
    "replaceme",
    "placeholder",
];

pub fn is_placeholder(field: Field, value: &str) -> bool {
    let mentions = |words: &[&str]| {
        let lower = value.to_ascii_lowercase();
        words.iter().any(|word| lower.contains(word))
    };
    // Tested first, since most values have none and the pattern takes a while to compile.
    let marked = || {
        (value.contains(['$', '%', '{', '<', '[', '…'])
            || value.contains("__")
            || value.contains("...")
            || value.ends_with('@'))
            && MARKUP.is_match(value)
    };
    match field {
        Field::Description | Field::Body | Field::Sql | Field::Params | Field::Command => false,
        Field::Headers | Field::Attributes | Field::Method | Field::WriteMode => marked(),
        Field::Table => value.contains(['<', '[']) || value.contains("{{"),
        Field::Schedule => {
            let names_itself = !value.contains('*') && mentions(&["schedul", "cron", "frequen", "interval"]);
            marked()
                || mentions(&STAND_IN_WORDS)
                || names_itself
                || shouts(value)
                    && !value.contains('*')
                    && !value.contains(|c: char| c.is_ascii_digit())
                    && !value.starts_with('@')
        }
        Field::TimeZone => {
            marked() || mentions(&STAND_IN_WORDS) || mentions(&["zone", "tz", "region", "area/"])
        }
        _ => marked() || mentions(&STAND_IN_WORDS) || value.split(['/', '@', '.', ':', '-']).any(shouts),
    }
}

/// `PROJECT_ID`, `REGION`: how documentation writes a blank to fill in.
fn shouts(word: &str) -> bool {
    word.bytes().filter(u8::is_ascii_uppercase).count() >= 3
        && !word.bytes().any(|byte| byte.is_ascii_lowercase())
}
