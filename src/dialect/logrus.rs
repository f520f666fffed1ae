//! The records of logrus, through which RKE and k0sctl both log.

use super::{service::named_level, token::shape};
use crate::{event::Level, search};

pub(super) fn may_start_with(first: u8) -> bool {
    b"DEFITWlt".contains(&first)
}

/// The level and the message of `INFO[0012] …`, `INFO …` or `time="…" level=info msg="…"`.
pub(super) fn record(text: &str) -> Option<(Level, &str)> {
    let (name, message) = match text.as_bytes().first_chunk()? {
        b"INFO" | b"WARN" | b"ERRO" | b"FATA" | b"DEBU" | b"TRAC" => {
            let (name, rest) = text.split_at(4);
            (name, shape("[0000]")(rest).map_or(rest, |(rest, _)| rest).strip_prefix(' ')?)
        }
        b"time" | b"leve" => {
            let (name, rest) = search::split_once(text, "level=")?.1.split_once(' ')?;
            (name, rest.strip_prefix("msg=")?.trim_matches('"'))
        }
        _ => return None,
    };
    Some((named_level(name)?, message.trim_ascii()))
}
