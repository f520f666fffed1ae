//! Searches for short lines, on which the standard ones spend longer starting than searching.

/// Tests of this many bytes with no early exit compile to vector instructions.
const BLOCK: usize = 16;
const PADDING: u8 = b'.';

/// Whether any byte passes `test`, which should use `&` and `|` and no branch.
#[inline]
pub(crate) fn any_byte(text: &str, test: impl Fn(u8) -> bool) -> bool {
    let in_block = |block: &[u8; BLOCK]| block.iter().fold(false, |any, byte| any | test(*byte));
    let bytes = text.as_bytes();
    match bytes.last_chunk() {
        Some(last) => bytes.as_chunks().0.iter().any(in_block) || in_block(last),
        None => bytes.iter().any(|byte| test(*byte)),
    }
}

/// As [`any_byte`], for each byte and the next. The text is read as if dots followed it.
#[inline]
pub(crate) fn any_pair(text: &str, test: impl Fn(u8, u8) -> bool) -> bool {
    #[inline(always)]
    fn has_pair(block: &[u8; BLOCK + 1], test: &impl Fn(u8, u8) -> bool) -> bool {
        (0..BLOCK).fold(false, |any, at| any | test(block[at], block[at + 1]))
    }
    let bytes = text.as_bytes();
    let Some(last) = bytes.last_chunk::<{ BLOCK + 1 }>() else {
        let mut padded = [PADDING; BLOCK + 1];
        padded[..bytes.len()].copy_from_slice(bytes);
        return has_pair(&padded, &test);
    };
    let mut rest = bytes;
    while let Some(block) = rest.first_chunk() {
        if has_pair(block, &test) {
            return true;
        }
        rest = &rest[BLOCK..];
    }
    has_pair(last, &test) || test(last[BLOCK], PADDING)
}

/// `text.find(needle)`, for a short needle.
#[inline]
pub(crate) fn find(text: &str, needle: &str) -> Option<usize> {
    find_all(text, needle).next()
}

/// Each place of a short needle. They may overlap.
#[inline]
pub(crate) fn find_all(text: &str, needle: &str) -> impl Iterator<Item = usize> {
    let (text, needle) = (text.as_bytes(), needle.as_bytes());
    // Spaces are too common to search for.
    let lead = needle.iter().position(|byte| *byte != b' ').unwrap_or(0);
    let (byte, searched) = needle.get(lead).zip(text.get(lead..)).unwrap_or((&0, &[]));
    memchr::memchr_iter(*byte, searched).filter(move |start| text[*start..].starts_with(needle))
}

/// `text.split_once(needle)`, for a short needle.
#[inline]
pub(crate) fn split_once<'a>(text: &'a str, needle: &str) -> Option<(&'a str, &'a str)> {
    find(text, needle).map(|start| (&text[..start], &text[start + needle.len()..]))
}

/// Some ways in which a line can start. Most lines are ruled out by two bytes.
pub(crate) struct Starts {
    texts: &'static [&'static str],
    /// A bit for the first two bytes of each.
    openings: u128,
}

impl Starts {
    /// Each of `texts` has two bytes or more.
    pub(crate) const fn new(texts: &'static [&'static str]) -> Self {
        let (mut openings, mut index) = (0, 0);
        while index < texts.len() {
            let bytes = texts[index].as_bytes();
            openings |= opening(bytes[0], bytes[1]);
            index += 1;
        }
        Self { texts, openings }
    }

    pub(crate) fn may_start_with(&self, first: u8) -> bool {
        self.texts.iter().any(|text| text.as_bytes()[0] == first)
    }

    #[inline]
    pub(crate) fn begin(&self, text: &str) -> bool {
        let &[first, second, ..] = text.as_bytes() else { return false };
        self.openings & opening(first, second) != 0
            && self
                .texts
                .iter()
                .any(|start| start.as_bytes()[0] == first && text.starts_with(start))
    }
}

const fn opening(first: u8, second: u8) -> u128 {
    1 << (first.wrapping_mul(5).wrapping_add(second) % 128)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_byte_or_a_pair_at_every_place() {
        for length in 2..3 * BLOCK {
            for place in 0..length - 1 {
                let text = format!("{}ab{}", ".".repeat(place), ".".repeat(length - place - 2));
                assert!(any_byte(&text, |byte| byte == b'b'), "{text}");
                assert!(any_pair(&text, |first, next| [first, next] == *b"ab"), "{text}");
                assert!(!any_pair(&text, |first, next| [first, next] == *b"ba"), "{text}");
                assert!(any_pair(&text, |first, _| first == b'b'), "{text}");
            }
        }
    }

    #[test]
    fn splits_as_the_standard_library_does() {
        for text in ["", " : ", "a: b : c : d", "红 :色 : ", ": "] {
            for needle in [" : ", ": ", "色"] {
                assert_eq!(split_once(text, needle), text.split_once(needle));
            }
        }
    }
}
