//! The binary, end to end. Tests that need the Cloud SDK, Terraform or zsh are ignored by default;
//! `scripts/test` installs those and runs them.

mod agenda;
mod apply;
mod builders;
mod changes;
mod clients;
mod deployed;
mod diff;
mod docs;
mod export;
mod googles_parser;
mod guards;
mod jobs_file;
mod layout;
mod mock;
mod operating;
mod rules;
mod schedules;
mod secrets;
mod stored;
mod support;
mod terraform;

#[path = "../../crates/core/tests/support/mod.rs"]
mod samples;
