//! Why a bundle was refused.

use std::io;

use super::{ALLOWANCE, MAX_FOLDER_DEPTH, MAX_HELD_ZIP, MAX_LAYERS, MAX_MEMBERS, MAX_NAME};
use crate::{error::Error, skipped::shown};

/// A problem, and the file or member that has it.
#[derive(Debug, thiserror::Error)]
#[error("{name}: {problem}")]
pub(crate) struct BundleRefusal {
    name: String,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Problem {
    #[error(
        "there are more members than the limit of {MAX_MEMBERS}; give only the logs that matter"
    )]
    Members,
    #[error(
        "folders lie deeper than the limit of {MAX_FOLDER_DEPTH} levels; give one further down"
    )]
    FolderDepth,
    #[error("this is packed in more layers than the limit of {MAX_LAYERS}; unpack it first")]
    Layers,
    #[error("a member's name is longer than the limit of {MAX_NAME} bytes")]
    LongName,
    #[error(
        "the data has grown past the limit of {} times its packed size; \
         if these are real logs, unpack them and give the folder", ALLOWANCE.ratio
    )]
    Growth,
    #[error(
        "a zip in a pipe or another archive has a limit of {} MiB; give it as a file of its own",
        MAX_HELD_ZIP >> 20
    )]
    HeldZip,
    #[error("there is no text file here that can be read")]
    NoText,
    /// The text of a member was refused.
    #[error(transparent)]
    Text(Error),
    #[error(transparent)]
    Picture(crate::picture::PictureRefusal),
    /// The system could not read it.
    #[error("cannot read any further: {0}")]
    Unreadable(io::Error),
    /// A decoder could not. Its words are left out, since they can quote any of the bytes.
    #[error(
        "the packed data is damaged or cut short; fetch it again, or unpack what is left of it"
    )]
    Damaged,
}

impl Problem {
    pub(super) fn of(self, name: &str) -> BundleRefusal {
        BundleRefusal { name: shown(name), problem: self }
    }
}

/// Readers and streams carry their own errors inside an [`io::Error`].
impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        match error.downcast::<Self>().map_err(io::Error::downcast::<Error>) {
            Ok(problem) => problem,
            Err(Ok(error)) => Self::Text(error),
            Err(Err(error)) if error.raw_os_error().is_some() => Self::Unreadable(error),
            Err(Err(_)) => Self::Damaged,
        }
    }
}
