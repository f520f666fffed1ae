//! Where and when a message was written.

use std::{net::IpAddr, sync::Arc};

use crate::{
    input::{Position, after_shape},
    report::Tool,
    signature::Service,
};

const DAY: i32 = 86_400;
/// Every month is given 31 days, which keeps the order of dates.
const YEAR: i32 = 12 * 31 * DAY;
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// What a message's log says of where it comes from. Its source is the reading that holds it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    /// Its first place in the source.
    pub(crate) at: Position,
    /// Its latest repeat.
    pub(crate) last: Moment,
    pub(crate) host: Option<Arc<str>>,
    pub(crate) service: Option<Service>,
    /// It is in the journal of that service's own unit.
    pub(crate) is_of_unit: bool,
    pub(crate) pod: Option<Arc<str>>,
    pub(crate) namespace: Option<Arc<str>>,
    /// It is from after a retry, so may fail only on what the first attempt left behind.
    pub(crate) is_retry: bool,
}

impl Origin {
    /// The installer that its service belongs to.
    pub(crate) fn tool(&self) -> Option<Tool> {
        self.service?.facts().tool
    }
}

/// Whether two names are of one host.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sameness {
    Same,
    Different,
    /// One is not given.
    Unnamed,
    /// One is an address and the other a name.
    Unsure,
}

impl Sameness {
    pub(crate) fn of(one: Option<&str>, other: Option<&str>) -> Self {
        let Some((one, other)) = one.and_then(host_name).zip(other.and_then(host_name)) else {
            return Self::Unnamed;
        };
        if one.eq_ignore_ascii_case(other) {
            Self::Same
        } else if is_address(one) == is_address(other) {
            Self::Different
        } else {
            Self::Unsure
        }
    }
}

/// A host without its domain. Any machine can be `localhost`.
fn host_name(host: &str) -> Option<&str> {
    let name = if is_address(host) { host } else { host.split('.').next()? };
    (!name.eq_ignore_ascii_case("localhost")).then_some(name)
}

fn is_address(host: &str) -> bool {
    host.parse::<IpAddr>().is_ok()
}

/// A line of a source, with its time where it has one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moment {
    pub(crate) line: u64,
    /// Seconds into the year. Journals and klog print neither a year nor a zone.
    time: Option<i32>,
}

impl Moment {
    pub(crate) fn of(line: u64, text: &str) -> Self {
        Self { line, time: time(text) }
    }

    pub(crate) fn untimed(line: u64) -> Self {
        Self { line, time: None }
    }

    /// The seconds from `earlier` to this, taking the shorter way round the year.
    pub(crate) fn seconds_after(self, earlier: Self) -> Option<i32> {
        Some((self.time? - earlier.time? + YEAR / 2).rem_euclid(YEAR) - YEAR / 2)
    }

    pub(crate) fn is_days_after(self, earlier: Self) -> bool {
        // The two can be in different zones.
        self.seconds_after(earlier).is_some_and(|seconds| seconds > 2 * DAY)
    }

    /// Time decides, since `journalctl -r` prints the latest first. Lines count only in one source.
    pub(crate) fn is_after(self, other: Self, is_same_source: bool) -> bool {
        match self.seconds_after(other) {
            Some(seconds) if seconds != 0 => seconds > 0,
            _ => is_same_source && self.line > other.line,
        }
    }

    pub(crate) fn advance_to(&mut self, other: Self) {
        if other.is_after(*self, true) {
            *self = other;
        }
    }
}

/// The first clock in a line, with the date before it: `Mar 04`, `3月 04`, `E0304` or `2025-03-04`.
fn time(text: &str) -> Option<i32> {
    let opening = &text[..text.floor_char_boundary(64)];
    let colon = opening.match_indices(':').map(|(at, _)| at).find(|at| {
        at.checked_sub(2).and_then(|start| after_shape(text.get(start..)?, "00:00:00")).is_some()
    })?;
    let number = |digits: &str| digits.trim_start().parse::<u8>().ok().map(i32::from);
    let clock = text[colon - 2..colon + 6]
        .split(':')
        .try_fold(0, |sum, part| Some(sum * 60 + number(part)?))?;
    let date = text[..colon - 2].strip_suffix([' ', 'T'])?;
    let (before, day) = date.split_at_checked(date.len().checked_sub(2)?)?;
    let before = before.trim_end_matches([' ', '-', '/', '月']);
    let named =
        MONTHS.iter().position(|month| before.ends_with(month)).map(|index| index as i32 + 1);
    let digits = &before[before.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
    let month = named.or_else(|| number(digits))?;
    Some((month * 31 + number(day)?) * DAY + clock)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_a_date_gives_the_same_time() {
        let first = Moment::of(1, "Mar 04 10:06:00 cp1 kubelet[1]: x");
        for text in [
            "Mar  4 10:06:07 cp1 kubelet: x",
            "3月 04 10:06:07 cp1 kubelet[1]: x",
            "E0304 10:06:07.123456 1 run.go:74] x",
            "2025-03-04 10:06:07.573523 C | etcdmain: x",
            r#"{"level":"fatal","ts":"2025-03-04T10:06:07Z"}"#,
        ] {
            assert_eq!(Moment::of(1, text).seconds_after(first), Some(7), "{text}");
        }
    }

    #[test]
    fn new_year_comes_after_the_old_one() {
        let (old, new) = (Moment::of(9, "E1231 23:59:59.0 x"), Moment::of(1, "E0101 00:00:01.0 x"));
        assert_eq!(new.seconds_after(old), Some(2));
    }

    #[test]
    fn hosts_are_compared_without_their_domains() {
        let of = |one, other| Sameness::of(Some(one), Some(other));
        assert_eq!(of("CP1", "cp1.example.org"), Sameness::Same);
        assert_eq!(of("10.0.0.1", "10.0.0.2"), Sameness::Different);
        assert_eq!(of("10.0.0.1", "cp1"), Sameness::Unsure);
        assert_eq!(of("LocalHost", "cp1"), Sameness::Unnamed);
    }
}
