//! What the reader of a shape gives.

use crate::thread::export::join::Piece;

/// What became of an issue, comment, event or post. A page of them gives an item for each.
#[derive(Debug)]
pub(crate) enum ExportItem {
    Piece(Box<Piece>),
    Skipped(Skip),
    /// It cannot be read, or not wholly, for this reason.
    Bad(String),
}

impl From<Piece> for ExportItem {
    fn from(piece: Piece) -> Self {
        Self::Piece(Box::new(piece))
    }
}

/// Why a sound record is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Skip {
    PullRequest,
    /// An event that is not about an issue, such as a push.
    OtherEvent,
    /// A forum's notice, such as that a thread was renamed.
    Notice,
    Withdrawn,
    Bot,
    OtherRepository,
    /// A picture or a hidden file in a folder.
    OtherFile,
}
