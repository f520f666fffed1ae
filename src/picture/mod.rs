//! Reads screenshots. The library takes the recognised text, and only the front ends run tesseract.
//!
//! ```text
//! picture ─ prepare ─ recognize ─▶ TSV ─ layout ─▶ lines as seen ─ mend ─▶ lines of a log
//! ```

#[cfg(feature = "cli")]
mod chinese;
mod layout;
mod mend;
mod prepare;
#[cfg(feature = "cli")]
mod recognize;
#[cfg(feature = "cli")]
mod refusal;
mod trust;
mod tsv;
mod usual;

#[cfg(feature = "cli")]
pub(crate) use recognize::{MAX_PICTURES, find_tesseract, is_picture, read_bytes, recognize};
#[cfg(feature = "cli")]
pub(crate) use refusal::PictureRefusal;
pub(crate) use trust::Picture;
pub(crate) use tsv::{HEADER, MAX_CHARACTERS, MAX_TSV};

use crate::error::Error;

/// Opens `prepare` to the static page: the text's shades, their width, and how much to enlarge
/// them. It is no part of the API, and may change or go.
pub fn prepare_picture(rgb: &[u8], width: usize) -> Option<(Vec<u8>, usize, f32)> {
    let is_whole = !rgb.is_empty() && rgb.len().is_multiple_of(width.checked_mul(3)?);
    let (text, scale) = is_whole.then(|| prepare::prepare(rgb, width))??;
    Some((text.pixels, text.width, scale))
}

/// The text that tesseract's TSV stands for, and what in it is unsure.
pub(crate) fn read(tsv: &str) -> Result<Picture, Error> {
    let page = tsv::parse(tsv)?;
    let lines = layout::lines(&page);
    Ok(Picture::new(&page, lines.iter().map(|line| (line.indent, mend::mend(&line.marks)))))
}
