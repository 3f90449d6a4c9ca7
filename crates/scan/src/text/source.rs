//! A file's text, and places in it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use cronvoy_core::schedule::Span;

const BYTE_ORDER_MARK: char = '\u{feff}';
/// Characters are counted ahead in blocks of this many bytes, so a column is cheap on any line.
const BLOCK: usize = 1024;

#[derive(Debug)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
    /// Why the file could not be read. It then has no text.
    unread: Option<Unread>,
    index: OnceLock<Index>,
}

#[derive(Clone, Debug)]
pub enum Unread {
    TooLarge,
    /// With the reason.
    Failed(String),
}

impl std::fmt::Display for Unread {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::TooLarge => super::limits::Limit::FileSize.fmt(f),
            Self::Failed(reason) => reason.fmt(f),
        }
    }
}

#[derive(Debug)]
struct Index {
    line_starts: Vec<u32>,
    chars_before_block: Vec<usize>,
}

/// A line, and a column in characters. Both count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// A file's text: UTF-8, or what its byte-order mark says, with a mark for each byte that is no character.
pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

impl Source {
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { path: path.into(), text: text.into(), unread: None, index: OnceLock::new() })
    }

    /// A file that exists, and whose contents are not known.
    pub fn without_text(path: impl Into<PathBuf>, cause: Unread) -> Arc<Self> {
        Arc::new(Self { path: path.into(), text: String::new(), unread: Some(cause), index: OnceLock::new() })
    }

    /// Why its text is not to be used, if it is not.
    pub fn unread(&self) -> Option<Unread> {
        self.unread.clone().or((self.text.len() > super::limits::MAX_FILE_BYTES).then_some(Unread::TooLarge))
    }

    /// Everything after the byte-order mark.
    pub fn body(&self) -> Span {
        let start = if self.text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len_utf8() } else { 0 };
        start..self.text.len()
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.index().line_starts.partition_point(|&start| start as usize <= offset).max(1)
    }

    /// A line without its line end, or `None` past the last.
    pub fn line_span(&self, line: usize) -> Option<Span> {
        let starts = &self.index().line_starts;
        let start = *starts.get(line - 1)? as usize;
        let end = starts.get(line).map_or(self.text.len(), |&next| next as usize);
        Some(start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len())
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_at(offset);
        let start = self.index().line_starts[line - 1] as usize;
        Position { line, column: self.chars_before(offset).saturating_sub(self.chars_before(start)) + 1 }
    }

    fn chars_before(&self, offset: usize) -> usize {
        let block = offset / BLOCK;
        self.index().chars_before_block[block] + count_chars(&self.text.as_bytes()[block * BLOCK..offset])
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let later_lines = memchr::memchr_iter(b'\n', bytes).map(|end| end as u32 + 1);
            let totals = bytes.chunks(BLOCK).scan(0, |total, block| {
                *total += count_chars(block);
                Some(*total)
            });
            Index {
                line_starts: [self.body().start as u32].into_iter().chain(later_lines).collect(),
                chars_before_block: [0].into_iter().chain(totals).collect(),
            }
        })
    }
}

fn count_chars(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

#[derive(Clone, Debug)]
pub struct Place {
    pub source: Arc<Source>,
    pub span: Span,
}

impl Place {
    pub fn new(source: &Arc<Source>, span: Span) -> Self {
        Self { source: Arc::clone(source), span }
    }

    pub fn path(&self) -> &Path {
        &self.source.path
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.span.clone()]
    }

    pub fn start(&self) -> Position {
        self.source.position(self.span.start)
    }

    pub fn end(&self) -> Position {
        self.source.position(self.span.end)
    }

    /// Such as `main.tf:12`, for a reader who knows the folder.
    pub(crate) fn file_and_line(&self) -> String {
        format!("{}:{}", self.path().file_name().unwrap_or_default().display(), self.start().line)
    }

    /// Identifies the place among those of one scan.
    pub fn key(&self) -> (*const Source, usize, usize) {
        (Arc::as_ptr(&self.source), self.span.start, self.span.end)
    }
}
