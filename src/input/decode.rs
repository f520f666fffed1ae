//! Pushed bytes to numbered lines of text: gzip, UTF-16, line ends, and the recognised text of a picture.

use std::{io::Write, mem};

use flate2::write::MultiGzDecoder;

use super::{
    encoding::{self, ByteForm},
    packing::{Allowance, GZIP_MAGIC, Unpacked},
};
use crate::{
    error::Error,
    picture::{self, Picture},
};

const LONGEST_LINE: usize = 16 << 20;
/// A stream's memory does not grow, so only the time limits how far it may unpack.
const ALLOWANCE: Allowance = Allowance { ratio: 100, free_bytes: 2 << 30, free_lines: 32_000_000 };
/// The bytes that decide an input's form.
const HEAD: usize = 1024;
/// Input is converted in slices of this size, which bounds what one step can produce.
const SLICE: usize = 16 << 10;

#[derive(Default)]
pub(super) struct Decoder {
    head: Vec<u8>,
    gzip: Option<Box<Gzip>>,
    text: TextDecoder,
}

struct Gzip {
    decoder: MultiGzDecoder<Vec<u8>>,
    so_far: Unpacked,
}

impl Decoder {
    pub(super) fn push(
        &mut self,
        mut chunk: &[u8],
        sink: &mut impl FnMut(u64, &str),
    ) -> Result<(), Error> {
        if self.head.len() < GZIP_MAGIC.len() {
            chunk = fill(&mut self.head, GZIP_MAGIC.len(), chunk);
            if self.head.len() < GZIP_MAGIC.len() {
                return Ok(());
            }
            if self.head == GZIP_MAGIC {
                let decoder = MultiGzDecoder::new(Vec::new());
                self.gzip = Some(Box::new(Gzip { decoder, so_far: Unpacked::default() }));
            }
            self.unpack(&self.head.clone(), sink)?;
        }
        self.unpack(chunk, sink)
    }

    /// Returns the picture, if the input was recognised text.
    pub(super) fn finish(
        mut self,
        sink: &mut impl FnMut(u64, &str),
    ) -> Result<Option<Picture>, Error> {
        if let Some(gzip) = self.gzip {
            self.text.push(&gzip.decoder.finish().map_err(|_| Error::Gzip)?, sink)?;
        } else if self.head.len() < GZIP_MAGIC.len() {
            self.text.push(&self.head, sink)?;
        }
        self.text.finish(sink)
    }

    fn unpack(&mut self, chunk: &[u8], sink: &mut impl FnMut(u64, &str)) -> Result<(), Error> {
        let Some(gzip) = &mut self.gzip else { return self.text.push(chunk, sink) };
        for slice in chunk.chunks(1024) {
            gzip.decoder.write_all(slice).map_err(|_| Error::Gzip)?;
            let unpacked = gzip.decoder.get_mut();
            gzip.so_far.from_bytes += slice.len() as u64;
            gzip.so_far.bytes += unpacked.len() as u64;
            self.text.push(unpacked, sink)?;
            unpacked.clear();
            gzip.so_far.lines = self.text.lines.count;
            if !ALLOWANCE.covers(gzip.so_far) {
                return Err(Error::UnpacksTooFar {
                    line: self.text.lines.count + 1,
                    ratio: ALLOWANCE.ratio,
                });
            }
        }
        Ok(())
    }
}

/// Moves bytes from `chunk` until `buffer` has `wanted`, and returns the rest.
fn fill<'a>(buffer: &mut Vec<u8>, wanted: usize, chunk: &'a [u8]) -> &'a [u8] {
    let (taken, rest) = chunk.split_at(chunk.len().min(wanted - buffer.len()));
    buffer.extend_from_slice(taken);
    rest
}

/// Unpacked bytes of a form that is not known until the head is in.
#[derive(Default)]
struct TextDecoder {
    head: Vec<u8>,
    started: bool,
    utf16: Option<encoding_rs::Decoder>,
    /// Recognised text is held to its end, since its layout shows only as a whole.
    recognized: Option<Vec<u8>>,
    lines: Splitter,
}

impl TextDecoder {
    fn push(&mut self, mut chunk: &[u8], sink: &mut impl FnMut(u64, &str)) -> Result<(), Error> {
        if !self.started {
            chunk = fill(&mut self.head, HEAD, chunk);
            if self.head.len() < HEAD {
                return Ok(());
            }
            self.start(sink)?;
        }
        self.convert(chunk, sink)
    }

    fn finish(mut self, sink: &mut impl FnMut(u64, &str)) -> Result<Option<Picture>, Error> {
        if !self.started {
            self.start(sink)?;
        }
        let Some(tsv) = self.recognized else {
            self.lines.finish(sink);
            return Ok(None);
        };
        let picture = picture::read(&String::from_utf8_lossy(&tsv))?;
        (1..).zip(picture.text.lines()).for_each(|(number, line)| sink(number, line));
        Ok(Some(picture))
    }

    fn start(&mut self, sink: &mut impl FnMut(u64, &str)) -> Result<(), Error> {
        let head = mem::take(&mut self.head);
        match encoding::form(&head) {
            ByteForm::Binary => return Err(Error::Binary),
            ByteForm::Utf16(encoding) => self.utf16 = Some(encoding.new_decoder_with_bom_removal()),
            ByteForm::Bytes => {}
        }
        self.started = true;
        let head = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&head);
        self.recognized = head.starts_with(picture::HEADER.as_bytes()).then(Vec::new);
        self.convert(head, sink)
    }

    fn convert(&mut self, chunk: &[u8], sink: &mut impl FnMut(u64, &str)) -> Result<(), Error> {
        if let Some(tsv) = &mut self.recognized {
            let fits = tsv.len() + chunk.len() <= picture::MAX_TSV;
            return fits.then(|| tsv.extend_from_slice(chunk)).ok_or(Error::TooMuchRecognized);
        }
        let Some(decoder) = &mut self.utf16 else { return self.lines.push(chunk, sink) };
        let mut text = String::with_capacity(2 * chunk.len().min(SLICE) + 16);
        for slice in chunk.chunks(SLICE) {
            text.clear();
            // The capacity covers the worst case, so the whole slice is read.
            let _ = decoder.decode_to_string(slice, &mut text, false);
            self.lines.push(text.as_bytes(), sink)?;
        }
        Ok(())
    }
}

#[derive(Default)]
struct Splitter {
    partial: Vec<u8>,
    count: u64,
}

impl Splitter {
    fn push(&mut self, mut chunk: &[u8], sink: &mut impl FnMut(u64, &str)) -> Result<(), Error> {
        if !self.partial.is_empty() {
            let Some(end) = memchr::memchr(b'\n', chunk) else { return self.hold(chunk) };
            self.hold(&chunk[..end])?;
            self.count += 1;
            sink(self.count, &encoding::text_of(&self.partial));
            self.partial.clear();
            chunk = &chunk[end + 1..];
        }
        let whole = memchr::memrchr(b'\n', chunk).map_or(0, |end| end + 1);
        // One check of the whole block is much faster than one for each line.
        let valid = str::from_utf8(&chunk[..whole]).ok();
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', &chunk[..whole]) {
            self.check_length(end - start)?;
            self.count += 1;
            match valid {
                Some(text) => sink(self.count, &text[start..end]),
                None => sink(self.count, &encoding::text_of(&chunk[start..end])),
            }
            start = end + 1;
        }
        self.hold(&chunk[whole..])
    }

    fn finish(self, sink: &mut impl FnMut(u64, &str)) {
        let last = encoding::text_of(&self.partial);
        if self.count == 0 {
            // With no LF at all, CR is the line end.
            (1..).zip(last.split_terminator('\r')).for_each(|(number, line)| sink(number, line));
        } else if !last.is_empty() {
            sink(self.count + 1, &last);
        }
    }

    fn hold(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.check_length(self.partial.len() + bytes.len())?;
        self.partial.extend_from_slice(bytes);
        Ok(())
    }

    fn check_length(&self, length: usize) -> Result<(), Error> {
        if length > LONGEST_LINE {
            return Err(Error::LineTooLong { line: self.count + 1, limit: LONGEST_LINE });
        }
        Ok(())
    }
}
