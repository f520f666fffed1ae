//! Parses tesseract's TSV: words, each with its box and how sure the reading is.

use crate::error::Error;

/// How recognised text starts.
pub(crate) const HEADER: &str = "level\tpage_num\tblock_num\t";
/// The whole header, which alone says that a picture has no words.
#[cfg(feature = "cli")]
pub(super) const EMPTY: &str = "level\tpage_num\tblock_num\tpar_num\tline_num\tword_num\tleft\ttop\twidth\theight\tconf\ttext\n";
pub(crate) const MAX_TSV: usize = 2 << 20;
/// About five screens full. Mending takes time for each.
pub(crate) const MAX_CHARACTERS: usize = 50_000;

const PAGE: &str = "1";
const WORD: &str = "5";

pub(super) struct RecognizedPage<'a> {
    /// 0 if the TSV does not say.
    pub(super) width: f32,
    /// From the top down. None is empty.
    pub(super) rows: Vec<Vec<Word<'a>>>,
}

#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub(super) text: &'a str,
    pub(super) left: f32,
    pub(super) right: f32,
    pub(super) top: f32,
    pub(super) bottom: f32,
    /// From 0 to 1.
    pub(super) sureness: f32,
}

pub(super) fn parse(tsv: &str) -> Result<RecognizedPage<'_>, Error> {
    let mut page = RecognizedPage { width: 0.0, rows: Vec::new() };
    let (mut place, mut characters) = (None, 0);
    for (line, text) in (1..).zip(tsv.lines()) {
        if text.trim().is_empty() || text.starts_with(HEADER) {
            continue;
        }
        let fields: Vec<&str> = text.splitn(12, '\t').collect();
        let word = word(&fields).ok_or(Error::RecognizedText { line })?;
        characters += word.text.chars().count();
        if characters > MAX_CHARACTERS {
            return Err(Error::TooMuchRecognized);
        }
        match (fields[0], page.rows.last_mut()) {
            (PAGE, _) => (page.width, place) = (word.right, None),
            (WORD, _) if word.text.is_empty() => {}
            (WORD, Some(row)) if place.as_deref() == Some(&fields[1..5]) => row.push(word),
            (WORD, _) => {
                page.rows.push(vec![word]);
                place = Some(fields[1..5].to_vec());
            }
            _ => {}
        }
    }
    Ok(page)
}

fn word<'a>(fields: &[&'a str]) -> Option<Word<'a>> {
    let number = |at: usize| fields.get(at)?.parse::<f32>().ok().filter(|it| it.abs() < 1e6);
    let (left, top) = (number(6)?, number(7)?);
    Some(Word {
        text: fields.get(11).map_or("", |text| text.trim()),
        left,
        right: left + number(8)?,
        top,
        bottom: top + number(9)?,
        sureness: number(10)?.clamp(0.0, 100.0) / 100.0,
    })
}
