//! Bounds how far an input may unpack. All the members of a bundle share one count, so many small
//! bombs are refused like one large one.

use std::{
    io::{self, Read},
    sync::{Arc, Mutex, PoisonError},
};

use flate2::read::MultiGzDecoder;

use crate::input::packing::{Allowance, Unpacked};

/// A clone shares the count.
#[derive(Clone)]
pub(crate) struct Growth {
    so_far: Arc<Mutex<Unpacked>>,
    allowance: Allowance,
    refusal: fn() -> io::Error,
}

impl Growth {
    pub(crate) fn new(allowance: Allowance, refusal: fn() -> io::Error) -> Self {
        Self { so_far: Arc::default(), allowance, refusal }
    }

    pub(crate) fn add_packed(&self, bytes: u64) {
        self.count(|it| it.from_bytes = it.from_bytes.saturating_add(bytes));
    }

    /// Counts what is read from the disk or a pipe.
    pub(crate) fn packed<R: Read>(&self, reader: R) -> impl Read + use<R> {
        let growth = self.clone();
        Watched(reader, move |bytes: &[u8]| {
            growth.add_packed(bytes.len() as u64);
            Ok(())
        })
    }

    /// Counts what a decoder gives, and fails past the limit.
    pub(crate) fn unpacked<R: Read>(&self, reader: R) -> impl Read + use<R> {
        let growth = self.clone();
        Watched(reader, move |bytes: &[u8]| {
            let so_far = growth.count(|it| {
                it.bytes += bytes.len() as u64;
                it.lines += memchr::memchr_iter(b'\n', bytes).count() as u64;
            });
            growth.allowance.covers(so_far).then_some(()).ok_or_else(growth.refusal)
        })
    }

    /// Whether so many more bytes would be within the limit, for an archive that states its size.
    pub(crate) fn has_room_for(&self, bytes: u64) -> bool {
        let so_far = self.count(|_| {});
        self.allowance.covers(Unpacked { bytes: so_far.bytes.saturating_add(bytes), ..so_far })
    }

    pub(crate) fn gunzipped<R: Read>(&self, reader: R) -> impl Read + use<R> {
        self.unpacked(MultiGzDecoder::new(reader))
    }

    fn count(&self, change: impl FnOnce(&mut Unpacked)) -> Unpacked {
        let mut so_far = self.so_far.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut so_far);
        *so_far
    }
}

/// A reader, and what sees each piece that it gives.
struct Watched<R, F>(R, F);

impl<R: Read, F: FnMut(&[u8]) -> io::Result<()>> Read for Watched<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        self.1(&buffer[..length]).map(|()| length)
    }
}
