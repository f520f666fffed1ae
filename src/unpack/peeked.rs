//! Looks at a reader's first bytes, and loses none of them.

use std::io::{self, Cursor, Read};

use flate2::read::MultiGzDecoder;

use crate::{input::packing::Packing, picture};

/// Enough gzip data to hold a tar's first header.
const HEAD_BYTES: usize = 8 << 10;
const TAR_HEADER_BYTES: usize = 512;

/// A reader whose first bytes have been looked at. It still starts with them.
pub(crate) struct Peeked<R> {
    head: Cursor<Vec<u8>>,
    rest: Rest<R>,
}

enum Rest<R> {
    Unread(R),
    /// It is not read again, since a terminal would wait for a second Ctrl-D.
    Ended,
    /// The error keeps its place, after the bytes that could be read.
    Failed(io::Error),
}

impl<R: Read> Peeked<R> {
    pub(crate) fn new(reader: R) -> Self {
        Self::with_length(reader, HEAD_BYTES)
    }

    pub(crate) fn with_length(mut reader: R, length: usize) -> Self {
        let mut head = Vec::new();
        let rest = match reader.by_ref().take(length as u64).read_to_end(&mut head) {
            Ok(read) if read == length => Rest::Unread(reader),
            Ok(_) => Rest::Ended,
            Err(error) => Rest::Failed(error),
        };
        Self { head: Cursor::new(head), rest }
    }

    pub(crate) fn head(&self) -> &[u8] {
        self.head.get_ref()
    }

    pub(crate) fn packing(&self) -> Packing {
        Packing::of(self.head())
    }

    /// Whether it is a tar or a zip, gzipped or not.
    pub(crate) fn is_archive(&self) -> bool {
        let inner = || Peeked::with_length(MultiGzDecoder::new(self.head()), TAR_HEADER_BYTES);
        let packing = match self.packing() {
            Packing::Gzip => inner().packing(),
            outer => outer,
        };
        matches!(packing, Packing::Tar | Packing::Zip)
    }

    pub(crate) fn is_picture(&self) -> bool {
        picture::is_picture(self.head())
    }
}

impl<R: Read> Read for Peeked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match (self.head.read(buffer)?, &mut self.rest) {
            (0, Rest::Unread(rest)) => rest.read(buffer),
            (0, Rest::Failed(error)) if !buffer.is_empty() => {
                Err(std::mem::replace(error, error.kind().into()))
            }
            (length, _) => Ok(length),
        }
    }
}
