//! Tells a value from a marker that a reader or a templating step is meant to replace.

use std::sync::LazyLock;

use cronvoy_core::job::Field;
use regex::Regex;

/// `${X}`, `$X`, `{{ x }}`, `<x>`, `[X]`, `%X%`, `@X@`, `__X__`, `#{X}` and an ellipsis.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"[$#%][{(]|\$[A-Za-z_]",
        r"\{[{%A-Za-z_]|<[^<>]+>|\[[A-Za-z_$][^\[\]]*\]",
        r"%[A-Za-z_]{3,}%|%s|@[A-Z_]+@|__[A-Z0-9_]+__",
        r"\.\.\.|…",
    ];
    Regex::new(&forms.join("|")).expect("a valid pattern")
});

const STAND_INS: [&str; 8] =
    ["your-", "your_", "your ", "xxx", "changeme", "change_me", "change-me", "placeholder"];
/// What a script's variable holds when it is to make no job, or is to be set later.
const SWITCHED_OFF: [&str; 10] =
    ["off", "none", "never", "no", "false", "disabled", "disable", "manual", "unset", "skip"];
/// What documentation calls the parts of a name or an address.
const BLANKS: &str =
    "PROJECT REGION LOCATION NAME ID NUMBER URL URI HOST DOMAIN ENDPOINT SERVICE FUNCTION TOPIC DATASET";

pub fn is_placeholder(field: Field, value: &str) -> bool {
    let mentions = |words: &[&str]| {
        let lower = value.to_ascii_lowercase();
        words.iter().any(|word| lower.contains(word))
    };
    let is_blank = || has_markup(value) || mentions(&STAND_INS);
    let mut shouted = value.split(['/', '@', '.', ':', '-', '?']).filter(|word| shouts(word));
    match field {
        Field::Description
        | Field::Body
        | Field::Sql
        | Field::Params
        | Field::Command
        | Field::Environment => false,
        Field::Headers | Field::Attributes | Field::Method | Field::WriteMode | Field::PartitionSize => {
            has_markup(value)
        }
        Field::Table => value.contains(['<', '[']) || value.contains("{{"),
        Field::Schedule => {
            let is_only_words =
                !value.contains(|c: char| c == '*' || c.is_ascii_digit()) && !value.starts_with('@');
            is_blank()
                || SWITCHED_OFF.iter().any(|word| value.trim() == *word)
                || is_only_words
                    && (shouts(value)
                        || mentions(&["schedul", "cron", "frequen", "interval", "todo", "replace"]))
        }
        Field::TimeZone => is_blank() || mentions(&["zone", "tz", "region", "area/", "todo", "replace"]),
        // These may really be in capitals.
        Field::Name
        | Field::Uri
        | Field::Audience
        | Field::Topic
        | Field::NotificationTopic
        | Field::PartitionColumn
        | Field::Dataset => {
            is_blank()
                || shouted
                    .flat_map(|word| word.split('_'))
                    .any(|word| BLANKS.split(' ').any(|blank| blank == word))
        }
        _ => is_blank() || shouted.next().is_some(),
    }
}

pub fn has_markup(value: &str) -> bool {
    // Most values have none of these, and the pattern takes a while to compile.
    let may_have = value.contains(['$', '%', '{', '<', '[', '…'])
        || value.contains("__")
        || value.contains("...")
        || value.ends_with('@');
    may_have && MARKUP.is_match(value)
}

/// `PROJECT_ID`, `REGION`: how documentation writes a blank to fill in.
fn shouts(word: &str) -> bool {
    word.bytes().filter(u8::is_ascii_uppercase).count() >= 3
        && !word.bytes().any(|byte| byte.is_ascii_lowercase())
}
