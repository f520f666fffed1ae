//! The fields, besides a time, that are a recorder's on the face of it. One line is enough to see them.

use super::time::after_time;
use crate::input::shape::is_host_or_unit;

const FRAMES: [char; 3] = ['│', '┃', '║'];
/// No field is looked for further into a line.
const LONGEST: usize = 160;

/// The text inside `│ … │`, or after `│`. A row with more bars is a table's.
pub(super) fn inside_frame(text: &str) -> Option<&str> {
    let inner = text.strip_prefix(FRAMES)?;
    let inner = inner.strip_prefix(' ').unwrap_or(inner);
    let inner = inner.trim_ascii_end().strip_suffix(FRAMES).unwrap_or(inner);
    (!inner.contains(FRAMES)).then_some(inner)
}

/// What follows a path to a container, `[pod/name/container] `, or a runner's `##[error]`.
pub(super) fn after_tag(text: &str) -> Option<&str> {
    let Some(inner) = text.strip_prefix('[') else { return text.strip_prefix("##[error]") };
    let (path, rest) = inner.split_at(inner.bytes().take(LONGEST).position(|byte| byte == b']')?);
    let is_path = path.bytes().filter(|byte| *byte == b'/').count() == 2
        && path.split('/').all(is_host_or_unit)
        && !path.starts_with(|c: char| c.is_ascii_digit());
    after_gap(&rest[1..]).filter(|_| is_path)
}

/// What follows the columns `job⇥step⇥` before a time. A table pads its cells, and has more after it.
pub(super) fn after_columns(text: &str) -> Option<&str> {
    let mut tabs = memchr::memchr_iter(b'\t', &text.as_bytes()[..text.len().min(LONGEST)]);
    let tab = tabs.find(|tab| after_time(&text[tab + 1..]).is_some())?;
    let (columns, rest) = (&text[..=tab], &text[tab + 1..]);
    let time = &rest[..rest.len() - after_time(rest)?.len()];
    let has_names = columns.split_terminator('\t').filter(|cell| !cell.is_empty()).count() > 1;
    (has_names && !columns.contains(" \t") && !time.ends_with('\t')).then_some(rest)
}

/// What follows the fields that only stand after a time: `stdout F`, or `p=19 u=root n=ansible |`.
pub(super) fn after_source(text: &str) -> Option<&str> {
    if let Some(stream) = text.strip_prefix("stdout ").or_else(|| text.strip_prefix("stderr ")) {
        return after_gap(stream.strip_prefix(['F', 'P'])?);
    }
    text.bytes().take(8).take_while(|byte| *byte != b' ').find(|byte| *byte == b'=')?;
    let (fields, rest) =
        text.split_at(memchr::memchr(b'|', &text.as_bytes()[..text.len().min(LONGEST)])?);
    let mut words = fields.as_bytes().rsplit(|byte| *byte == b' ').skip(1);
    let is_field = |word: &[u8]| word.contains(&b'=');
    after_gap(&rest[1..]).filter(|_| words.all(is_field) && !fields.contains('"'))
}

/// The host, if any, in syslog's `node1 bash[812]: `, and what follows that.
pub(super) fn sender(text: &str) -> Option<(&str, &str)> {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_. ".contains(byte);
    let (names, rest) = text.split_at(text.bytes().take(LONGEST).take_while(is_plain).count());
    let pid = rest.strip_prefix('[')?.strip_prefix(|c: char| c.is_ascii_digit())?;
    let rest = after_gap(pid.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix("]:")?)?;
    let (host, program) = names.split_once(' ').unwrap_or((&names[..0], names));
    is_host_or_unit(program).then_some((host, rest))
}

pub(super) fn after_gap(text: &str) -> Option<&str> {
    text.strip_prefix([' ', '\t']).or(text.is_empty().then_some(text))
}
