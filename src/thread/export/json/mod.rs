//! Cuts JSON into its objects, however they are framed: one to a line, back to back, or in arrays.
//!
//! serde_json can neither stream an array's elements nor go on after a mistake. So this follows only
//! brackets and strings, and leaves the parsing of each object to it.

use std::{
    io::{self, Read},
    sync::Arc,
};

use memchr::{memchr, memchr_iter, memchr2, memrchr};

use super::{
    ExportError,
    record::{self, Content, Place, Record},
};

const CHUNK_BYTES: u64 = 128 << 10;
const MAX_DEPTH: usize = 100;
/// A parsed value can take a hundred times the bytes of its text.
const MAX_VALUES: usize = 500_000;
const CUT_OFF: &str = "the file is cut off here; export the rest again";

/// The objects of a stream, and an error for each stretch that is not one.
pub(super) struct JsonRecords<R> {
    file: Arc<str>,
    reader: Option<R>,
    read_error: Option<io::Error>,
    buffer: Vec<u8>,
    /// The first byte of `buffer` that is not yet consumed, and its place in the stream.
    at: usize,
    offset: u64,
    line: u64,
    line_offset: u64,
    open_arrays: usize,
    /// The furthest that a broken record reached. No byte is gone back to twice.
    broken_until: u64,
}

impl<R: Read> JsonRecords<R> {
    pub(super) fn new(file: Arc<str>, reader: R) -> Self {
        Self {
            file,
            reader: Some(reader),
            read_error: None,
            buffer: Vec::new(),
            at: 0,
            offset: 0,
            line: 1,
            line_offset: 0,
            open_arrays: 0,
            broken_until: 0,
        }
    }

    fn rest(&self) -> &[u8] {
        &self.buffer[self.at..]
    }

    fn column(&self) -> u64 {
        self.offset - self.line_offset
    }

    fn place(&self) -> Place {
        let column = if self.column() > 8 { self.column() + 1 } else { 0 };
        Place { file: Arc::clone(&self.file), line: self.line, column }
    }

    /// Adds to [`Self::rest`], unless the stream has ended.
    fn fill(&mut self) -> bool {
        let Some(reader) = &mut self.reader else { return false };
        self.buffer.drain(..std::mem::take(&mut self.at));
        let before = self.buffer.len();
        self.read_error = reader.take(CHUNK_BYTES).read_to_end(&mut self.buffer).err();
        if self.read_error.is_some() || self.buffer.len() == before {
            self.reader = None;
        }
        self.buffer.len() > before
    }

    fn peek(&mut self) -> Option<u8> {
        self.rest().first().copied().or_else(|| self.fill().then(|| self.rest()[0]))
    }

    fn consume(&mut self, length: usize) {
        let passed = &self.buffer[self.at..self.at + length];
        if let Some(last) = memrchr(b'\n', passed) {
            self.line += memchr_iter(b'\n', passed).count() as u64;
            self.line_offset = self.offset + last as u64 + 1;
        }
        self.at += length;
        self.offset += length as u64;
    }

    fn object(&mut self) -> Result<Record, ExportError> {
        let (place, indent) = (self.place(), self.column());
        let mut scan = Scan::default();
        let (mut length, mut is_too_large) = (0, false);
        let end = loop {
            let (taken, end) = scan.feed(&self.rest()[length..]);
            length += taken;
            is_too_large |= length > record::MAX_BYTES;
            if is_too_large {
                self.consume(std::mem::take(&mut length));
            }
            if end.is_some() || !self.fill() {
                break end;
            }
        };
        let limit = if is_too_large { Some(record::too_large()) } else { scan.exceeded_limit() };
        if end == Some(End::Closed) {
            let text = limit.map_or_else(|| Ok(self.rest()[..length].to_vec()), Err);
            self.consume(length);
            let content = Content::Json(text.map_err(|limit| place.error(limit))?);
            return Ok(Record { place, content });
        }

        // A line that was cut short can swallow the next, so look for that from its start.
        let may_go_back = self.offset >= self.broken_until;
        self.broken_until = self.broken_until.max(self.offset + length as u64);
        self.consume(if may_go_back { length.min(1) } else { length });
        let resumed = self.skip_to_record(indent);
        let problem = match (limit, end) {
            (Some(limit), _) => limit,
            (None, None) if !resumed => CUT_OFF.into(),
            (None, _) => format!("this record is cut short or damaged; {}", self.skipped(resumed)),
        };
        Err(self.take_read_error(&place).unwrap_or_else(|| place.error(problem)))
    }

    /// Moves to the next line that opens an object or array and is indented by at most `indent`.
    fn skip_to_record(&mut self, indent: u64) -> bool {
        // After a broken record the count is unsure, and one error is enough.
        self.open_arrays = 0;
        let mut at_line_start = self.column() == 0;
        while let Some(byte) = self.peek() {
            match byte {
                b'{' | b'[' if at_line_start && self.column() <= indent => return true,
                b' ' | b'\t' if at_line_start => self.consume(1),
                _ => {
                    let line_end = memchr(b'\n', self.rest());
                    at_line_start = line_end.is_some();
                    self.consume(line_end.map_or(self.rest().len(), |end| end + 1));
                }
            }
        }
        false
    }

    fn skipped(&self, resumed: bool) -> String {
        if resumed {
            format!("reading goes on at line {}", self.line)
        } else {
            "nothing after it can be read".into()
        }
    }

    fn take_read_error(&mut self, place: &Place) -> Option<ExportError> {
        let error = if self.rest().is_empty() { self.read_error.take() } else { None };
        error.map(|error| place.read_error(&error))
    }
}

impl<R: Read> Iterator for JsonRecords<R> {
    type Item = Result<Record, ExportError>;

    fn next(&mut self) -> Option<Self::Item> {
        while let Some(byte) = self.peek() {
            match byte {
                b'{' => return Some(self.object()),
                b'[' => self.open_arrays += 1,
                b']' => self.open_arrays = self.open_arrays.saturating_sub(1),
                // Files that were joined with `cat` each bring their byte order mark.
                b',' | b' ' | b'\t' | b'\r' | b'\n' | 0xEF | 0xBB | 0xBF | 0x1A => {}
                _ => {
                    let (place, indent) = (self.place(), self.column());
                    let resumed = self.skip_to_record(indent.max(8));
                    let problem = format!("this is not a JSON object; {}", self.skipped(resumed));
                    return Some(Err(place.error(problem)));
                }
            }
            self.consume(1);
        }
        let place = self.place();
        let problem = match std::mem::take(&mut self.open_arrays) {
            0 => None,
            1..=MAX_DEPTH => Some(CUT_OFF.into()),
            _ => Some(too_deep()),
        };
        self.take_read_error(&place).or(problem.map(|problem| place.error(problem))).map(Err)
    }
}

fn too_deep() -> String {
    format!("this record is nested deeper than the limit of {MAX_DEPTH} levels")
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Closed,
    /// At a line break inside a string, or an object where no value may start.
    Broken,
}

/// Follows the brackets and strings of one object.
#[derive(Default)]
struct Scan {
    depth: usize,
    deepest: usize,
    values: usize,
    in_string: bool,
    /// Whether the last chunk ended in the middle of an escape.
    in_escape: bool,
    after_value: bool,
}

impl Scan {
    /// How many of the next `bytes` belong to the object, and whether it ends there.
    fn feed(&mut self, bytes: &[u8]) -> (usize, Option<End>) {
        let mut at = 0;
        while at < bytes.len() {
            if self.in_string {
                let text = &bytes[at..];
                let stop = memchr2(b'"', b'\n', text).unwrap_or(text.len());
                let backslashes = text[..stop].iter().rev().take_while(|b| **b == b'\\').count();
                let is_escaped = (backslashes % 2 == 1) != (self.in_escape && backslashes == stop);
                self.in_escape = is_escaped && stop == text.len();
                match text.get(stop) {
                    None => break,
                    Some(b'\n') => return (at + stop, Some(End::Broken)),
                    Some(_) => self.in_string = is_escaped,
                }
                at += stop + 1;
                continue;
            }
            let byte = bytes[at];
            match byte {
                b'{' if self.after_value => return (at, Some(End::Broken)),
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' if self.depth == 1 => return (at + 1, Some(End::Closed)),
                b'}' | b']' => self.depth -= 1,
                b'"' => self.in_string = true,
                _ => {}
            }
            self.deepest = self.deepest.max(self.depth);
            self.values += usize::from(matches!(byte, b'{' | b'[' | b','));
            if !byte.is_ascii_whitespace() {
                self.after_value = !matches!(byte, b'[' | b',' | b':');
            }
            at += 1;
        }
        (bytes.len(), None)
    }

    fn exceeded_limit(&self) -> Option<String> {
        let too_many = || format!("this record has more than the limit of {MAX_VALUES} values");
        (self.deepest > MAX_DEPTH).then(too_deep).or((self.values > MAX_VALUES).then(too_many))
    }
}

#[cfg(test)]
mod tests;
