//! The small parsers that dialects share.

use nom::{Parser, combinator::verify, sequence::delimited};

use crate::{input::after_shape, search};

/// No dialect needs to know why a line is not its own.
pub(super) type Parsed<'a, T> = nom::IResult<&'a str, T, ()>;

const NO_MATCH: nom::Err<()> = nom::Err::Error(());

/// Text of the given shape, in which `0` stands for any digit.
#[inline(always)]
pub(super) fn shape<'a>(shape: &'static str) -> impl Fn(&'a str) -> Parsed<'a, &'a str> {
    move |input| match after_shape(input, shape) {
        Some(rest) => Ok((rest, &input[..shape.len()])),
        None => Err(NO_MATCH),
    }
}

/// `15:56:02 CST` or `16:26:56 -05`.
pub(super) fn clock_and_zone(input: &str) -> Parsed<'_, &str> {
    let (zone, clock) = shape("00:00:00 ")(input)?;
    let length = match zone.as_bytes() {
        [b'+' | b'-', rest @ ..] if after_shape(&zone[1..], "00").is_some() => {
            1 + rest.iter().take(4).take_while(|byte| byte.is_ascii_digit()).count()
        }
        name @ [b'A'..=b'Z', b'A'..=b'Z', ..] => {
            name.iter().take(5).take_while(|byte| byte.is_ascii_uppercase()).count()
        }
        _ => return Err(NO_MATCH),
    };
    Ok((&zone[length..], &input[..clock.len() + length]))
}

#[inline(always)]
pub(super) fn bracketed(input: &str) -> Parsed<'_, &str> {
    delimited(literal("["), until(b']'), literal("]")).parse(input)
}

/// `[node1]`.
#[inline(always)]
pub(super) fn host_tag(input: &str) -> Parsed<'_, &str> {
    verify(bracketed, |host: &str| host.bytes().all(|byte| byte != b' ')).parse(input)
}

pub(super) fn word(input: &str) -> Parsed<'_, &str> {
    until(b' ')(input)
}

/// nom's `take_till1` for an ASCII character, without decoding each one before it.
#[inline(always)]
fn until<'a>(end: u8) -> impl Fn(&'a str) -> Parsed<'a, &'a str> {
    move |input| some_bytes(input, |byte| byte != end)
}

/// nom's `alpha1`, without decoding each character.
#[inline(always)]
pub(super) fn letters(input: &str) -> Parsed<'_, &str> {
    some_bytes(input, |byte| byte.is_ascii_alphabetic())
}

/// nom's `space1`, without decoding each character.
#[inline(always)]
pub(super) fn spaces(input: &str) -> Parsed<'_, &str> {
    some_bytes(input, |byte| matches!(byte, b' ' | b'\t'))
}

/// One or more bytes that pass `test`, which must not part the bytes of a character.
#[inline(always)]
fn some_bytes(input: &str, test: impl Fn(u8) -> bool) -> Parsed<'_, &str> {
    match input.bytes().position(|byte| !test(byte)).unwrap_or(input.len()) {
        0 => Err(NO_MATCH),
        length => Ok((&input[length..], &input[..length])),
    }
}

/// nom's `tag`, as one comparison.
#[inline(always)]
pub(super) fn literal<'a>(text: &'static str) -> impl Fn(&'a str) -> Parsed<'a, &'a str> {
    move |input| input.strip_prefix(text).map(|rest| (rest, text)).ok_or(NO_MATCH)
}

/// For a few starts. [`search::Starts`] is for many.
#[inline(always)]
pub(super) fn starts_with_any<const N: usize>(text: &str, starts: &[&str; N]) -> bool {
    starts.iter().any(|start| text.starts_with(start))
}

/// The text between `open` and the next `close`.
pub(super) fn between<'a>(text: &'a str, open: &str, close: char) -> Option<&'a str> {
    Some(search::split_once(text, open)?.1.split_once(close)?.0)
}
