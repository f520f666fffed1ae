//! Dates and clocks, in the forms that recorders write them.

use crate::input::after_shape;

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const WEEKDAYS: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// What follows the time at the start of `text`, and the gap after it.
pub(super) fn after_time(text: &str) -> Option<&str> {
    let (rest, is_closed) = match text.as_bytes().first()? {
        b'[' => (after_enclosed(&text[1..])?.strip_prefix(']')?, true),
        b'(' => (after_enclosed(&text[1..])?.strip_prefix(')')?, true),
        _ => (after_bare(text)?, false),
    };
    [": ", "> "]
        .iter()
        .find_map(|mark| rest.strip_prefix(mark))
        .or_else(|| rest.strip_prefix(" - ").filter(|_| !is_closed))
        .or_else(|| rest.strip_prefix([' ', '\t']))
        .or_else(|| matches!(rest, "" | ":" | " -").then_some(""))
        .or(is_closed.then_some(rest))
}

/// Brackets also hold the kernel's uptime, as in `[   26.981203]`.
fn after_enclosed(text: &str) -> Option<&str> {
    let text = text.trim_start_matches([' ', '+']);
    after_bare(text).or_else(|| after_shape(after_digits(text)?, ".000000"))
}

fn after_bare(text: &str) -> Option<&str> {
    if !matches!(text.as_bytes(), [b'0'..=b'9', ..] | [b'A'..=b'Z', b'a'..=b'z', ..]) {
        return None;
    }
    if let Some(rest) = after_clock(text) {
        // A clock with a zone and no date is how KubeKey starts its own records.
        return after_zone(rest).is_none().then(|| after_meridiem(rest));
    }
    let weekday = after_name(text, &WEEKDAYS).map(|rest| rest.trim_start_matches([',', ' ']));
    let Some(rest) = after_date(weekday.unwrap_or(text)).and_then(after_clock) else {
        // `20250304-081542`, and seconds since 1970.
        let compact = || after_shape(text, "00000000")?.strip_prefix(['T', '-', '_']);
        return compact()
            .and_then(|clock| after_shape(clock, "000000"))
            .or_else(|| after_shape(text, "0000000000").filter(|rest| rest.starts_with('.')))
            .map(after_fraction);
    };
    let rest = after_meridiem(rest);
    let rest = after_offset(rest).or_else(|| rest.strip_prefix('Z')).unwrap_or(rest);
    // Go writes both an offset and a name, and `date` ends with the year.
    let rest = (0..2).fold(rest, |rest, _| after_zone(rest).unwrap_or(rest));
    let year = weekday.and(after_shape(rest, " 0000")).filter(|rest| ends_word(rest));
    Some(year.unwrap_or(rest))
}

/// `2025-03-04T`, `4/3/2025, `, `Mar  4 `, `04-Mar-2025 `, `3月 04 `: two or three parts, then a clock.
fn after_date(mut text: &str) -> Option<&str> {
    let (mut has_name, mut has_mark, mut has_year) = (false, false, false);
    for parts in 1..=3 {
        let month = after_name(text, &MONTHS);
        let rest = month.or_else(|| after_digits(text))?;
        let digits = if month.is_some() { 0 } else { text.len() - rest.len() };
        if digits > 4 && digits != 8 {
            return None;
        }
        has_name |= month.is_some() || rest.starts_with(['年', '月']);
        has_year |= digits == 4;
        has_mark |= rest.starts_with(['-', '/']) || (parts == 2 && rest.starts_with('.'));
        text = rest.trim_start_matches(['-', '/', '.', ',', '_', ' ', 'T', '年', '月', '日']);
        // `12 Dec 21` is a line's number and a date.
        let is_named = has_name && (parts == 2 || has_year);
        let is_date = digits == 8 || (parts > 1 && (is_named || has_mark));
        let clock = text.strip_prefix(':').filter(|_| parts == 3).unwrap_or(text);
        if is_date && after_clock(clock).is_some() {
            return Some(clock);
        }
    }
    None
}

fn after_clock(text: &str) -> Option<&str> {
    let rest = after_shape(text, "00:00:00").or_else(|| after_shape(text, "0:00:00"))?;
    Some(after_shape(rest, ":000").unwrap_or_else(|| after_fraction(rest)))
}

fn after_fraction(text: &str) -> &str {
    text.strip_prefix(['.', ',']).and_then(after_digits).unwrap_or(text)
}

fn after_meridiem(text: &str) -> &str {
    let rest = text.strip_prefix(" AM").or_else(|| text.strip_prefix(" PM"));
    rest.filter(|rest| ends_word(rest)).unwrap_or(text)
}

/// ` CST` or ` +08`. Of the names in the time zone database, all but four end in `T`.
fn after_zone(text: &str) -> Option<&str> {
    let zone = text.strip_prefix(' ')?;
    let (name, rest) = zone.split_at(zone.bytes().take_while(u8::is_ascii_uppercase).count());
    let is_zone = matches!(name.as_bytes(), [_, _, b'T'] | [_, _, b'S' | b'D', b'T'])
        || matches!(name, "UTC" | "MSK" | "WIB" | "WITA");
    if is_zone { Some(rest) } else { after_offset(zone) }.filter(|rest| ends_word(rest))
}

fn after_offset(text: &str) -> Option<&str> {
    let minutes = after_shape(text.strip_prefix(['+', '-'])?, "00")?;
    after_shape(minutes.strip_prefix(':').unwrap_or(minutes), "00").or(Some(minutes))
}

/// What follows one of `names`, whole or as three letters.
fn after_name<'a>(text: &'a str, names: &[&str]) -> Option<&'a str> {
    let short = text.as_bytes().first_chunk::<3>().filter(|short| short[1].is_ascii_lowercase())?;
    let name = names.iter().find(|name| name.as_bytes().starts_with(short))?;
    text.strip_prefix(name).or_else(|| text.get(3..))
}

fn after_digits(text: &str) -> Option<&str> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    (digits > 0).then(|| &text[digits..])
}

fn ends_word(rest: &str) -> bool {
    matches!(rest.as_bytes(), [] | [b' ' | b'\t' | b']' | b')' | b':', ..])
}
