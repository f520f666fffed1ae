//! Reports on a whole archive: what breaks most, what is new, and what was solved before.
//!
//! ```text
//! records ─ archive ─▶ threads ─ row ─▶ rows ─ summary ─▶ format
//!                         └─ solved ─────▲
//! ```
//!
//! A post is read as soon as its record is, and only its [`digest`] is kept. So memory grows with
//! the number of posts, not with their text.

mod account;
mod architecture;
mod archive;
mod changes;
mod cluster;
mod digest;
mod filter;
mod format;
mod period;
mod remark;
mod row;
mod secrets;
mod skew;
mod solution;
mod solved;
mod summary;
mod write;

pub(crate) use self::{
    archive::{Archive, ArchiveSettings},
    filter::{Filter, Since},
    format::{Format, Style, twins},
    period::DAY,
    solved::{Solved, SolvedThread},
};
