//! Unpacks what a front end reads from a file or a request. The library's stream, which is given
//! its bytes piece by piece, does that in `input`.

mod growth;
mod peeked;

use std::io::Read;

use flate2::read::MultiGzDecoder;
pub(crate) use growth::Growth;
pub(crate) use peeked::Peeked;

use crate::{error::Error, input::packing::Packing};

/// The bytes inside gzipped ones, or `None` if there are more than `limit`.
pub(crate) fn gunzip_within(packed: &[u8], limit: usize) -> Result<Option<Vec<u8>>, Error> {
    let mut bytes = Vec::new();
    let mut decoder = MultiGzDecoder::new(packed).take(limit as u64 + 1);
    decoder.read_to_end(&mut bytes).map_err(|_| Error::Gzip)?;
    // The library would unpack a second layer, and past this limit.
    if Packing::of(&bytes) == Packing::Gzip {
        return Err(Error::Binary);
    }
    Ok((bytes.len() <= limit).then_some(bytes))
}
