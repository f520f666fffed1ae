//! How bytes are packed, and how far they may unpack.

pub(crate) const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];
pub(crate) const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
const EMPTY_ZIP_MAGIC: &[u8] = b"PK\x05\x06";
const TAR_MAGIC_AT: usize = 257;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Packing {
    Plain,
    Gzip,
    Tar,
    Zip,
}

impl Packing {
    /// By a file's first bytes. Its name is not asked.
    pub(crate) fn of(head: &[u8]) -> Self {
        let tar_magic = head.get(TAR_MAGIC_AT..).unwrap_or_default();
        if head.starts_with(ZIP_MAGIC) || head.starts_with(EMPTY_ZIP_MAGIC) {
            Self::Zip
        } else if head.starts_with(GZIP_MAGIC) {
            Self::Gzip
        } else if tar_magic.starts_with(b"ustar\0") || tar_magic.starts_with(b"ustar  \0") {
            Self::Tar
        } else {
            Self::Plain
        }
    }
}

/// How much has been unpacked so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Unpacked {
    pub(crate) from_bytes: u64,
    pub(crate) bytes: u64,
    pub(crate) lines: u64,
}

/// Real logs unpack to 5 to 30 times their size, and one repeated line to 250 or more.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub(crate) ratio: u64,
    /// Up to both of these, any ratio is harmless.
    pub(crate) free_bytes: u64,
    pub(crate) free_lines: u64,
}

impl Allowance {
    pub(crate) fn covers(self, unpacked: Unpacked) -> bool {
        unpacked.bytes <= unpacked.from_bytes.saturating_mul(self.ratio)
            || (unpacked.bytes <= self.free_bytes && unpacked.lines <= self.free_lines)
    }
}

#[test]
fn only_what_is_both_large_and_tightly_packed_is_refused() {
    let allowance = Allowance { ratio: 100, free_bytes: 256 << 20, free_lines: 8_000_000 };
    let covers = |from_bytes, bytes, lines| allowance.covers(Unpacked { from_bytes, bytes, lines });
    assert!(!covers(1 << 20, 300 << 20, 10));
    assert!(!covers(9_000, 9_000_000, 9_000_000));
    assert!(covers(100_000, 100 << 20, 2_000_000));
    assert!(covers(100 << 20, 3 << 30, 30_000_000));
}
