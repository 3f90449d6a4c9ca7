//! The user's own programs, run with argument lists and no shell.

pub mod git;
pub mod google;
pub mod parallel;
