//! The text of a file in, jobs with source positions out.
