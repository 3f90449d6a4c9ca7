//! A file's text, and values that remember where in it they were written.

mod data;
pub mod limits;
mod source;
mod traced;

pub use data::{Data, Map};
pub use source::{Place, Position, Source, Unread, decode};
pub use traced::{HOLE, MAX_REFERENCES, Piece, Quoting, Traced, literal_holding, locate};
