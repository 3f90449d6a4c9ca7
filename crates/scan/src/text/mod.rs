//! A file's text, and values that remember where in it they were written.

pub mod limits;
mod source;
mod traced;
mod tree;

pub use source::{Place, Position, Source, Unread, decode};
pub use traced::{HOLE, MAX_REFERENCES, Piece, Quoting, Traced, literal_holding, locate};
pub use tree::{Map, Tree};
