//! Why a picture was not read.

use std::io;

use super::recognize::{MAX_BYTES, MAX_PICTURES, MAX_PIXELS, MAX_TIME};

#[derive(Debug, thiserror::Error)]
pub(crate) enum PictureRefusal {
    #[error(
        "the picture is larger than the limit of {} MiB; \
         crop it to the error, or paste the text",
        MAX_BYTES >> 20
    )]
    Bytes,
    #[error(
        "the picture has more than the limit of {} million pixels; \
         crop it to the error, or paste the text",
        MAX_PIXELS / 1_000_000
    )]
    Pixels,
    #[error(
        "there are more pictures than the limit of {MAX_PICTURES}; give only those that show the error"
    )]
    Pictures,
    #[error(
        "reading the picture took longer than the limit of {} s; \
         crop it to the error, or paste the text",
        MAX_TIME.as_secs()
    )]
    Time,
    #[error("the picture is damaged or cut short; take it again, or paste the text")]
    Damaged,
    #[error(
        "reading a picture needs the program `tesseract` on PATH; install it \
         (`sudo apt install tesseract-ocr tesseract-ocr-chi-sim`, or `brew install tesseract`), \
         or paste the text"
    )]
    NoTesseract,
    /// What tesseract or the system said.
    #[error("tesseract could not read the picture: {0}")]
    Tesseract(String),
}

impl From<io::Error> for PictureRefusal {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::NoTesseract,
            _ => Self::Tesseract(error.to_string()),
        }
    }
}
