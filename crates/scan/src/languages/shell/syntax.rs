//! The parts of a shell script that bear on what a command's arguments are. Spans index the script.

use std::rc::Rc;

use cronvoy_core::schedule::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Bash,
    /// Does not split a variable's value into words.
    Zsh,
    /// Does not split either, escapes with a backtick, and assigns with `$name = value`.
    PowerShell,
}

#[derive(Debug)]
pub enum Statement {
    Command(Command),
    /// At most one of these runs. An empty one stands for none running.
    Branches(Vec<Vec<Statement>>),
    Group(Vec<Statement>),
    Subshell(Vec<Statement>),
    /// `[[ … ]]` or `(( … ))`.
    Test,
    /// `first && … || … || …`. What follows each `||` is one of `otherwise`.
    Chain {
        first: Box<Statement>,
        then: Vec<Statement>,
        otherwise: Vec<Vec<Statement>>,
    },
    For {
        name: Span,
        words: Vec<Word>,
        body: Vec<Statement>,
    },
    Function {
        name: Span,
        body: Rc<[Statement]>,
    },
}

#[derive(Debug, Default)]
pub struct Command {
    pub span: Span,
    pub words: Vec<Word>,
    pub here_string: Option<Word>,
    pub flaws: Vec<(Flaw, Span)>,
}

/// A slip that a shell would trip over. The parser reads on as the author meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// White space between a backslash and the end of its line.
    SpaceAfterBackslash,
    /// A line of flags that nothing joins to the line before.
    MissingBackslash,
    /// `\"` in PowerShell.
    BackslashEscape,
    CurlyQuotes,
    NoBreakSpace,
}

#[derive(Debug, Default)]
pub struct Word {
    pub span: Span,
    pub parts: Vec<Part>,
    /// The elements of `name=(…)`.
    pub elements: Option<Vec<Word>>,
}

#[derive(Debug)]
pub struct Part {
    pub span: Span,
    pub quoted: bool,
    pub kind: PartKind,
}

#[derive(Debug)]
pub enum PartKind {
    Literal,
    /// An escape, such as `\n` in `$'…'`.
    Character(char),
    Parameter(Box<Parameter>),
    /// `$(…)`: its commands run, and its output is not known.
    Substitution(Vec<Statement>),
    Unknown,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: Span,
    pub subscript: Option<Word>,
    /// `${!name[@]}`.
    pub keys: bool,
    pub operation: Option<(Operator, Word)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// `:-`
    Default,
    /// `:=`
    AssignDefault,
    /// `:?`
    Require,
    /// `#` and `##`
    DropPrefix {
        longest: bool,
    },
    /// `%` and `%%`
    DropSuffix {
        longest: bool,
    },
    /// `:`, as in `${@:2}`
    From,
    Other,
}
