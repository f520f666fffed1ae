//! Compares text whose numbers may differ.

/// What follows `shape`, in which `0` stands for any digit.
#[inline(always)]
pub(crate) fn after_shape<'a>(text: &'a str, shape: &str) -> Option<&'a str> {
    let fits = |(byte, wanted): (u8, u8)| {
        if wanted == b'0' { byte.is_ascii_digit() } else { byte == wanted }
    };
    let (start, rest) = text.split_at_checked(shape.len())?;
    start.bytes().zip(shape.bytes()).all(fits).then_some(rest)
}

/// What follows the start of `text` that is like `model`: the same but for numbers and padding.
///
/// A number includes the letters after it, as in `12ms` or `7d9c`.
#[inline]
pub(super) fn after_like<'a>(text: &'a str, model: &str) -> Option<&'a str> {
    fn skip(bytes: &[u8], test: fn(&u8) -> bool) -> &[u8] {
        &bytes[bytes.iter().take_while(|byte| test(byte)).count()..]
    }
    let (mut rest, mut model) = (text.as_bytes(), model.as_bytes());
    while let Some(&wanted) = model.first() {
        (rest, model) = match (*rest.first()?, wanted) {
            (b'0'..=b'9', b'0'..=b'9') => {
                (skip(rest, u8::is_ascii_alphanumeric), skip(model, u8::is_ascii_alphanumeric))
            }
            (b' ', b' ') => (rest.trim_ascii_start(), model.trim_ascii_start()),
            // grep puts a colon after the number of a match, and a dash after that of its context.
            (b':' | b'-', b':' | b'-') => (&rest[1..], &model[1..]),
            (byte, _) if byte == wanted => (&rest[1..], &model[1..]),
            _ => return None,
        };
    }
    text.get(text.len() - rest.len()..)
}

pub(super) fn first_word(text: &str) -> &str {
    text.split_ascii_whitespace().next().unwrap_or_default()
}

pub(super) fn begin_with_like_words(first: &str, second: &str) -> bool {
    after_like(first_word(first), first_word(second)) == Some("")
}

/// Whether this could be the name of a host or a service.
pub(super) fn is_host_or_unit(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphanumeric())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}
