//! Reads the configurations of installers and runtimes, and finds the mistakes in them.
//!
//! A reader turns one kind of file into a [`Config`]. The checks see only that, and each names a
//! signature, which has its words and says which failures it can explain.

mod check;
mod gather;
mod mistake;
mod model;
mod read;
mod text;
mod tree;

#[cfg(feature = "cli")]
pub(crate) use self::{check::numbers as version_numbers, read::file as read_file};
pub(crate) use gather::Gatherer;
pub(crate) use mistake::{FoundMistake, mistakes};
pub(crate) use model::{Config, Setting};
pub(crate) use read::{ROLES, SECTIONS};
