//! The user's own programs, run with argument lists and no shell.

pub mod google;
