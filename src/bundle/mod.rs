//! Reads several files, a folder or an archive as one case. Nothing is unpacked to disk.
//!
//! ```text
//! path ─ folder ─▶ files ─ walk ─▶ members ─ case ─▶ Report
//! ```

mod case;
mod folder;
mod refusal;
mod walk;

pub(crate) use case::Files;
pub(crate) use walk::Walk;

use crate::input::packing::Allowance;

const ALLOWANCE: Allowance = Allowance { ratio: 100, free_bytes: 256 << 20, free_lines: 2_000_000 };
/// How many files, folders and links one case may have, in all.
const MAX_MEMBERS: usize = 10_000;
/// How deep folders may lie in one another on the disk.
const MAX_FOLDER_DEPTH: usize = 32;
/// How many layers of tar, zip and gzip may lie around a member.
const MAX_LAYERS: usize = 6;
/// The longest name of an archive's member, in bytes. It is Linux's limit on a path.
const MAX_NAME: usize = 4096;
/// A zip has its index at its end, so one that is not a file of its own is held in memory.
const MAX_HELD_ZIP: u64 = 64 << 20;
