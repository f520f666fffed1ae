//! Tar, zip and gzip in any layers, as one case.

#![no_main]

use libfuzzer_sys::fuzz_target;
use whyfail_fuzz::{analyzer, check_drawn};

const BLOCK: usize = 512;
const CHECKSUM: std::ops::Range<usize> = 148..156;
const MAGIC: std::ops::Range<usize> = 257..262;

fuzz_target!(|bytes: &[u8]| {
    let mut bundle = bytes.to_vec();
    bundle
        .chunks_exact_mut(BLOCK)
        .filter(|block| &block[MAGIC] == b"ustar")
        .for_each(mend_checksum);
    if let Some(report) = whyfail::fuzzing::bundle(analyzer(bytes.len()), &bundle) {
        check_drawn(&report, bytes.len() % 160);
    }
});

/// Otherwise nearly every change to a tar's header would be refused at once.
fn mend_checksum(header: &mut [u8]) {
    header[CHECKSUM].fill(b' ');
    let sum: u32 = header.iter().copied().map(u32::from).sum();
    header[CHECKSUM].copy_from_slice(format!("{sum:06o}\0 ").as_bytes());
}
