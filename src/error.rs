//! Why an input or a signature was refused.

use std::path::PathBuf;

use crate::picture::MAX_CHARACTERS;

/// Why an input or a signature was refused.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is not text.
    #[error("this is a binary file, not a log; give the log as text")]
    Binary,
    /// The input is gzip, and is damaged or cut short.
    #[error("the gzip data is damaged or cut short; give what `gzip -dc` gets out of it")]
    Gzip,
    /// A line is longer than the limit.
    #[error("line {line} is longer than the limit of {} MiB", limit >> 20)]
    #[non_exhaustive]
    LineTooLong {
        /// The line, counted from 1.
        line: u64,
        /// The limit, in bytes.
        limit: usize,
    },
    /// The input is gzip, and unpacks to more than the limit.
    #[error(
        "at line {line} the gzip data has grown past the limit of {ratio} times its size; \
         if it is a real log, unpack it first"
    )]
    #[non_exhaustive]
    UnpacksTooFar {
        /// The line that was reached, counted from 1.
        line: u64,
        /// How many times its packed size an input may grow.
        ratio: u64,
    },
    /// One of several sources or posts was refused.
    #[error("{name}: {error}")]
    #[non_exhaustive]
    Source {
        /// Its name, masked.
        name: String,
        /// Why.
        error: Box<Error>,
    },
    /// The input starts as tesseract's TSV, and has a row that is not.
    #[error("this starts as tesseract's TSV, but line {line} is no row of it")]
    #[non_exhaustive]
    RecognizedText {
        /// The row, counted from 1.
        line: u64,
    },
    /// The input is tesseract's TSV, and has more text than the limit.
    #[error(
        "the picture has more text than the limit of {MAX_CHARACTERS} characters; \
         crop it to the error, or paste the text"
    )]
    TooMuchRecognized,
    /// A signature file or folder cannot be read, or holds a mistake.
    #[error("{}{}: {problem}", path.display(), line.map_or(String::new(), |it| format!(":{it}")))]
    #[non_exhaustive]
    Signature {
        /// The file or folder.
        path: PathBuf,
        /// The line of the mistake, counted from 1.
        line: Option<usize>,
        /// What is wrong.
        problem: String,
    },
}
