//! Cuts CSV into rows, with whichever separator the spreadsheet chose.

use std::{
    io::{self, BufRead},
    sync::Arc,
};

use csv_core::{ReadFieldResult, ReaderBuilder};
use serde_json::Value;

use super::{
    ExportError,
    record::{self, Content, Place, Record},
};
use crate::input::encoding::text_of;

/// How far down a header is looked for, below a title or Excel's `sep=;`.
const MAX_TITLE_LINES: usize = 10;
/// As many as a spreadsheet has.
const MAX_COLUMNS: usize = 16_384;

/// Where a table's header is, and what separates its cells.
#[derive(Clone, Copy)]
pub(super) struct TableLayout {
    pub(super) title_lines: usize,
    pub(super) columns: usize,
    separator: u8,
}

impl TableLayout {
    /// Finds the header with a `body` column in the first bytes of a file.
    pub(super) fn find(head: &[u8]) -> Option<Self> {
        let lines = head.split(|byte| *byte == b'\n').take(MAX_TITLE_LINES);
        lines.enumerate().find_map(|(title_lines, line)| {
            let line = String::from_utf8_lossy(line.split(|byte| *byte == b'\r').next()?);
            b",;\t|".iter().find_map(|&separator| {
                let cells = line.split(char::from(separator));
                let columns = cells.clone().count();
                let has_body = cells.map(heading).any(|heading| heading == "body");
                has_body.then_some(Self { title_lines, columns, separator })
            })
        })
    }
}

/// A heading as JSON records spell it: `Created At` and `CREATEDAT` are both `created_at`.
fn heading(cell: &str) -> String {
    const COMPOUNDS: [&str; 6] =
        ["created_at", "updated_at", "closed_at", "html_url", "issue_url", "author_association"];
    let name = cell.trim().trim_matches(['"', '\u{feff}']).trim().to_lowercase();
    let name = name.replace([' ', '_', '-'], "");
    let letters = |compound: &'static str| compound.bytes().filter(|byte| *byte != b'_');
    COMPOUNDS.into_iter().find(|known| letters(known).eq(name.bytes())).map_or(name, String::from)
}

/// The rows below the header.
pub(super) struct Rows<R> {
    file: Arc<str>,
    reader: Option<R>,
    parser: csv_core::Reader,
    layout: TableLayout,
    headings: Vec<String>,
}

impl<R: BufRead> Rows<R> {
    pub(super) fn new(file: Arc<str>, reader: R, layout: TableLayout) -> Self {
        let parser = ReaderBuilder::new().delimiter(layout.separator).build();
        Self { file, reader: Some(reader), parser, layout, headings: Vec::new() }
    }

    /// Passes the title and blank lines before a row, so that its place is its own line.
    fn skip_to_row(&mut self, reader: &mut R) -> io::Result<bool> {
        loop {
            let passed = match reader.fill_buf()?.first() {
                None => return Ok(false),
                Some(_) if self.parser.line() <= self.layout.title_lines as u64 => {
                    reader.skip_until(b'\n')?;
                    1
                }
                Some(&byte @ (b'\r' | b'\n' | 0x1A)) => {
                    reader.consume(1);
                    u64::from(byte == b'\n')
                }
                Some(_) => return Ok(true),
            };
            self.parser.set_line(self.parser.line() + passed);
        }
    }

    /// The next row's cells, or what is wrong with it.
    fn cells(&mut self, reader: &mut R) -> io::Result<Result<Vec<String>, String>> {
        let (mut cells, mut cell, mut size) = (Vec::new(), Vec::new(), 0);
        let mut piece = [0; 4096];
        loop {
            // The parser takes an open quote at the end as closed, but not one before a line break.
            let input = reader.fill_buf()?;
            let at_end = input.is_empty();
            let input = if at_end { b"\n" } else { input };
            let (result, taken, written) = self.parser.read_field(input, &mut piece);
            reader.consume(if at_end { 0 } else { taken });
            size += taken;
            if size <= record::MAX_BYTES {
                cell.extend_from_slice(&piece[..written]);
            }
            let ReadFieldResult::Field { record_end } = result else {
                if at_end {
                    return Ok(Err(
                        "a quote in this row is never closed; is the file cut off?".into()
                    ));
                }
                continue;
            };
            let text = std::mem::take(&mut cell);
            if cells.len() < MAX_COLUMNS {
                cells.push(text_of(&text).into_owned());
            }
            match record_end {
                true if size > record::MAX_BYTES => return Ok(Err(record::too_large())),
                true => return Ok(Ok(cells)),
                false => {}
            }
        }
    }

    fn row(&self, cells: Vec<String>) -> Result<Content, String> {
        // Spreadsheets add and drop empty cells at the end of a row.
        let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let reaches_body = self.headings.iter().take(cells.len()).any(|heading| heading == "body");
        if filled > self.headings.len() || !reaches_body {
            let (cells, columns) = (cells.len(), self.headings.len());
            return Err(format!("this row has {cells} cells, not {columns}; check its quotes"));
        }
        let cells = self.headings.iter().cloned().zip(cells.into_iter().map(Value::String));
        // Of two columns with one heading, the first counts.
        Ok(Content::Row(cells.rev().collect()))
    }

    fn place(&self) -> Place {
        Place { file: Arc::clone(&self.file), line: self.parser.line(), column: 0 }
    }

    fn record(&mut self, reader: &mut R) -> io::Result<Option<Result<Record, ExportError>>> {
        while self.skip_to_row(reader)? {
            let place = self.place();
            let content = match self.cells(reader)? {
                Ok(cells) if cells.iter().all(|cell| cell.trim().is_empty()) => continue,
                Ok(cells) if self.headings.is_empty() => {
                    self.headings = cells.iter().map(|cell| heading(cell)).collect();
                    continue;
                }
                // Files that were joined each bring their header.
                Ok(cells) if self.is_header(&cells) => continue,
                cells => cells.and_then(|cells| self.row(cells)),
            };
            let content = content.map_err(|problem| place.error(problem));
            return Ok(Some(content.map(|content| Record { place, content })));
        }
        Ok(None)
    }

    fn is_header(&self, cells: &[String]) -> bool {
        let is_heading = |(cell, known): (&String, &String)| heading(cell) == *known;
        cells.len() == self.headings.len() && cells.iter().zip(&self.headings).all(is_heading)
    }
}

impl<R: BufRead> Iterator for Rows<R> {
    type Item = Result<Record, ExportError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut reader = self.reader.take()?;
        match self.record(&mut reader) {
            Ok(record) => record.inspect(|_| self.reader = Some(reader)),
            Err(error) => Some(Err(self.place().read_error(&error))),
        }
    }
}
