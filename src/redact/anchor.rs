//! Searches for the anchors of all shapes in one pass.
//!
//! aho-corasick's SIMD search tells literals apart by half-bytes, and with a hundred short words it
//! stops at most bytes of a log. A table of their first three bytes stops at few.

use std::{collections::BTreeMap, ops::Range};

const SLOT_BITS: u32 = 14;
const GROUPS: usize = 512;
/// This many places are looked up with no branch between them.
const PLACES: usize = u32::BITS as usize;
/// The bytes of those places, and the rest of the word that starts at the last.
const BLOCK: usize = PLACES + 3;

/// Literals of three bytes or more, each with a value.
pub(super) struct Anchors<T> {
    /// Whether some literal's opening hashes to this slot.
    occupied: Box<[bool; 1 << SLOT_BITS]>,
    /// The literals, by the low bits of their slots.
    groups: [Vec<(&'static [u8], T)>; GROUPS],
}

impl<T> Anchors<T> {
    pub(super) fn new(anchors: BTreeMap<&'static str, T>) -> Self {
        let mut occupied = Box::new([false; 1 << SLOT_BITS]);
        let mut groups = [const { Vec::new() }; GROUPS];
        for (literal, value) in anchors {
            let slot = slot(&padded(literal.as_bytes()), 0);
            occupied[slot] = true;
            groups[slot % GROUPS].push((literal.as_bytes(), value));
        }
        Self { occupied, groups }
    }

    /// Where each stands in `text`, in order of their starts. They may overlap.
    pub(super) fn find(&self, text: &str) -> Vec<(Range<usize>, &T)> {
        let (bytes, mut found) = (text.as_bytes(), Vec::new());
        for first in (0..bytes.len()).step_by(PLACES) {
            let block = match bytes[first..].first_chunk() {
                Some(block) => block,
                None => &padded(&bytes[first..]),
            };
            let mut places = self.likely_places(block);
            while places != 0 {
                let place = places.trailing_zeros() as usize;
                places &= places - 1;
                for (literal, value) in &self.groups[slot(block, place) % GROUPS] {
                    let span = first + place..first + place + literal.len();
                    // The last byte rules out most places, at less cost than a comparison.
                    let is_here = |here: &[u8]| here.last() == literal.last() && here == *literal;
                    if bytes.get(span.clone()).is_some_and(is_here) {
                        found.push((span, value));
                    }
                }
            }
        }
        found
    }

    /// A bit for each place at which a literal may start.
    fn likely_places(&self, block: &[u8; BLOCK]) -> u32 {
        let add = |bits: u32, place| 2 * bits + u32::from(self.occupied[slot(block, place)]);
        (0..PLACES).rev().fold(0, add)
    }
}

fn padded(bytes: &[u8]) -> [u8; BLOCK] {
    let (mut block, length) = ([0; BLOCK], bytes.len().min(BLOCK));
    block[..length].copy_from_slice(&bytes[..length]);
    block
}

/// The hash of three bytes. The factor's low byte is zero, which shifts the fourth out.
#[inline]
fn slot(block: &[u8; BLOCK], place: usize) -> usize {
    let word = block[place..].first_chunk().copied().map_or(0, u32::from_le_bytes);
    (word.wrapping_mul(0x3779_b100) >> (u32::BITS - SLOT_BITS)) as usize
}
