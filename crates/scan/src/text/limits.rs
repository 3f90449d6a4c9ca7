//! The bounds past which a file is refused rather than followed.

use std::cell::Cell;

pub const MAX_FILE_BYTES: usize = 16 << 20;
/// Brackets, blocks, substitutions, function calls or modules inside one another.
pub const MAX_DEPTH: usize = 64;
/// The stack to give a thread that scans: at that depth, an unoptimised build needs more than the default.
pub const STACK_BYTES: usize = 32 << 20;
/// In one YAML document.
pub const MAX_VALUES: usize = 1_000_000;
/// The YAML parser holds all of a bracketed list or map at once, at several hundred bytes a value.
pub const MAX_BRACKETED_VALUES: usize = 250_000;
/// Variables, loops and aliases may expand to this much, plus `GROWTH` times the source's size.
const BASE_EXPANSION: usize = 64 << 20;
const GROWTH: usize = 32;
/// What one step of evaluation counts as, so that loops which build nothing end too.
const STEP: usize = 16;
/// What one job counts as.
pub const JOB_WEIGHT: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    FileSize,
    Depth,
    Values,
    BracketedValues,
    Expansion,
}

impl std::fmt::Display for Limit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::FileSize => write!(f, "it is larger than {} MB", MAX_FILE_BYTES >> 20),
            Self::Depth => write!(f, "it nests more than {MAX_DEPTH} levels deep"),
            Self::Values => write!(f, "it has a document of more than 1,000,000 values"),
            Self::BracketedValues => write!(f, "it has more than 250,000 values inside one pair of brackets"),
            Self::Expansion => write!(
                f,
                "its variables, loops or aliases expand to more than {} MB plus {GROWTH} times its size",
                BASE_EXPANSION >> 20
            ),
        }
    }
}

/// Counts the work done on one source. Once a limit is passed, every request fails.
pub struct Budget {
    left: Cell<usize>,
    passed: Cell<Option<Limit>>,
}

impl Budget {
    pub fn new(source_bytes: usize) -> Self {
        Self { left: Cell::new(BASE_EXPANSION + source_bytes * GROWTH), passed: Cell::new(None) }
    }

    /// Pays for a step that builds `bytes`, and says whether to go on.
    pub fn spend(&self, bytes: usize) -> bool {
        match self.left.get().checked_sub(bytes.saturating_add(STEP)) {
            Some(left) => self.left.set(left),
            None => self.pass(Limit::Expansion),
        }
        self.passed().is_none()
    }

    pub fn allows_depth(&self, depth: usize) -> bool {
        if depth > MAX_DEPTH {
            self.pass(Limit::Depth);
        }
        self.passed().is_none()
    }

    pub fn pass(&self, limit: Limit) {
        self.passed.set(self.passed().or(Some(limit)));
    }

    pub fn passed(&self) -> Option<Limit> {
        self.passed.get()
    }
}
