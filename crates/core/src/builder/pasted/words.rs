//! The words of one shell command, and where the shell would put something else in their place.

use std::iter::Peekable;
use std::str::Chars;

#[derive(Clone, Default)]
pub(super) struct Word {
    /// A variable stands in it as `${NAME}`.
    pub text: String,
    pub has_variable: bool,
    /// The shell would run a command or work something out.
    pub is_computed: bool,
    pub has_plain_dollar: bool,
}

type Rest<'a> = Peekable<Chars<'a>>;

/// The words, and whether anything but a comment follows the command.
pub(super) fn split(command: &str) -> Result<(Vec<Word>, bool), &'static str> {
    let (mut words, mut word, mut rest) = (Vec::new(), None::<Word>, command.chars().peekable());
    while let Some(letter) = rest.next() {
        match letter {
            // Blanks after the backslash are a slip of copying.
            '\\' if rest.clone().find(|next| *next != ' ') == Some('\n') => {
                _ = rest.find(|next| *next == '\n')
            }
            '#' if word.is_none() => while rest.next_if(|next| *next != '\n').is_some() {},
            ' ' | '\t' | '\u{a0}' => words.extend(word.take()),
            '\n' | ';' | '&' | '|' | '<' | '>' => break,
            '‘' | '’' | '“' | '”' => {
                return Err("it has curly quotes, which a shell does not take for quotes");
            }
            '\'' | '"' => word.get_or_insert_default().add_quoted(letter, &mut rest)?,
            '\\' => rest.next().into_iter().for_each(|next| word.get_or_insert_default().add_plain(next)),
            '$' if rest.peek() == Some(&'\'') => word.get_or_insert_default().is_computed = true,
            _ => word.get_or_insert_default().add(letter, &mut rest),
        }
    }
    words.extend(word);
    let rest: String = rest.collect();
    Ok((words, rest.lines().map(str::trim).any(|line| !line.is_empty() && !line.starts_with('#'))))
}

impl Word {
    fn add_plain(&mut self, letter: char) {
        self.has_plain_dollar |= letter == '$';
        self.text.push(letter);
    }

    fn add_quoted(&mut self, quote: char, rest: &mut Rest<'_>) -> Result<(), &'static str> {
        loop {
            match rest.next().ok_or("a quote is not closed")? {
                letter if letter == quote => return Ok(()),
                letter if quote == '\'' => self.add_plain(letter),
                '\\' => match rest.next_if(|next| "$`\"\\\n".contains(*next)) {
                    Some('\n') => {}
                    escaped => self.add_plain(escaped.unwrap_or('\\')),
                },
                letter => self.add(letter, rest),
            }
        }
    }

    /// A letter where `$` and backticks have their meaning.
    fn add(&mut self, letter: char, rest: &mut Rest<'_>) {
        let is_of_name = |letter: &char| letter.is_ascii_alphanumeric() || *letter == '_';
        let name: String = match (letter, rest.peek()) {
            ('`', _) => rest.take_while(|next| *next != '`').chain(['`']).collect(),
            ('$', Some('(')) => enclosed(rest, '(', ')') + ")",
            ('$', Some('{')) => enclosed(rest, '{', '}'),
            ('$', Some('@' | '*' | '#' | '?' | '$' | '!' | '-')) => rest.take(1).collect(),
            ('$', Some(next)) if is_of_name(next) => {
                std::iter::from_fn(|| rest.next_if(is_of_name)).collect()
            }
            _ => return self.add_plain(letter),
        };
        let is_name = name.chars().all(|letter| is_of_name(&letter))
            && name.starts_with(|first: char| !first.is_ascii_digit());
        self.text += &if is_name { format!("${{{name}}}") } else { "$(…)".into() };
        self.has_variable |= is_name;
        self.is_computed |= !is_name;
    }
}

/// What is between the next letter and the bracket that closes it.
fn enclosed(rest: &mut Rest<'_>, open: char, close: char) -> String {
    let mut depth = 0;
    let inside = rest.take_while(|letter| {
        depth += i32::from(*letter == open) - i32::from(*letter == close);
        depth > 0
    });
    inside.skip(1).collect()
}
