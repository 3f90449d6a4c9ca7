//! Variables inside a job's values. They are set off by two Unicode noncharacters, which no real text
//! holds, so that every writer can tell them from a literal `$`.

const OPEN: char = '\u{fdd0}';
const CLOSE: char = '\u{fdd1}';

pub enum Piece<'a> {
    Text(&'a str),
    Variable(&'a str),
}

pub fn reference(name: &str) -> String {
    format!("{OPEN}{name}{CLOSE}")
}

pub fn has_any(value: &str) -> bool {
    value.contains([OPEN, CLOSE])
}

fn name_length(text: &str) -> usize {
    let is_part =
        |(index, c): &(usize, char)| c.is_ascii_alphabetic() || *c == '_' || *index > 0 && c.is_ascii_digit();
    text.char_indices().take_while(is_part).count()
}

/// Turns each `$NAME` and `${NAME}` into a variable. Any other `$` stays text.
pub fn mark(text: &str) -> String {
    let mut parts = text.split('$');
    let mut marked = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let braced = part
            .strip_prefix('{')
            .and_then(|inner| inner.split_once('}'))
            .filter(|(name, _)| name_length(name) == name.len());
        match braced.unwrap_or(part.split_at(name_length(part))) {
            ("", _) => marked.extend(["$", part]),
            (name, rest) => marked.extend([&reference(name), rest]),
        }
    }
    marked
}

pub fn pieces(value: &str) -> impl Iterator<Item = Piece<'_>> {
    let mut rest = value;
    std::iter::from_fn(move || {
        let variable = rest.strip_prefix(OPEN).and_then(|inner| inner.split_once(CLOSE));
        if let Some((name, after)) =
            variable.filter(|(name, _)| !name.is_empty() && name_length(name) == name.len())
        {
            rest = after;
            return Some(Piece::Variable(name));
        }
        let first = rest.chars().next()?.len_utf8();
        let text;
        (text, rest) = rest.split_at(rest[first..].find(OPEN).map_or(rest.len(), |length| first + length));
        Some(Piece::Text(text))
    })
}

/// The value as a person would write it, for messages.
pub fn display(value: &str) -> String {
    value.replace(OPEN, "${").replace(CLOSE, "}")
}
