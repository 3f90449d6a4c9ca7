//! Keeps credentials out of the source lines that findings quote, since those end up in CI logs.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// In each alternative, the group is the secret.
static SECRET: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        r#"(?:bearer|basic)\s+([^\s"',]+)"#,
        concat!(
            r"(?:(?:\bauth|[-_]auth|token|secret|passw|credential|signature|cookie)[\w-]*|key|pwd|sig)",
            r#"\\?["']?\s*[:=]\s*\\?["']?((?:bearer\s+|basic\s+)?[^\s"',&\\]+)"#,
        ),
        r"://[^/\s:@]*:([^/\s@]+)@",
        r#"[?&][\w.-]+=([^\s"'&]+)"#,
        r"(?:\s-u|--user|--password|--token)\s+(\S+)",
        r"\s-p(\S{4,})",
        // What looks random is hidden whatever it is called.
        r"\b((?:[a-z]+[0-9]+){3}[a-z0-9]{12,})",
    ];
    Regex::new(&format!("(?i){}", patterns.join("|"))).expect("a valid pattern")
});

/// Stars out what may be secret. Every byte keeps its offset.
pub fn redact(line: &str) -> String {
    let hide = |captures: &Captures| {
        let whole = captures.get_match();
        let mut text = whole.as_str().to_owned();
        if let Some(secret) =
            captures.iter().skip(1).flatten().next().filter(|secret| !secret.as_str().starts_with('$'))
        {
            text.replace_range(
                secret.start() - whole.start()..secret.end() - whole.start(),
                &starred(secret.as_str()),
            );
        }
        text
    };
    SECRET.replace_all(line, hide).into_owned()
}

/// Hides letters and digits. Marks stay, so that a fault among them can still be seen.
pub fn starred(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_alphanumeric(), "*")
}
