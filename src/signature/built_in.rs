//! The signatures that `build.rs` has built in.

use std::{borrow::Cow, iter, sync::OnceLock};

use super::{Entry, literal::Key};
use crate::embedded::Embedded;

struct BuiltIn {
    folder: &'static str,
    id: &'static str,
    former_ids: &'static [&'static str],
    text: Embedded,
    /// The fields of each key in turn, each ended by a unit separator. As text they pack well
    /// beside the patterns, and the loader has no thousands of pointers to set.
    keys: Embedded,
}

static BUILT_IN: &[BuiltIn] = include!(concat!(env!("OUT_DIR"), "/built_in.rs"));

pub(super) fn entries() -> Vec<Entry> {
    let entry = |file: &BuiltIn| Entry {
        folder: file.folder.into(),
        id: file.id.into(),
        former_ids: file.former_ids.iter().copied().map(Cow::Borrowed).collect(),
        path: None,
        text: file.text.get().into(),
        keys: keys(file.keys.get()),
        parsed: OnceLock::new(),
        refined: OnceLock::new(),
    };
    BUILT_IN.iter().map(entry).collect()
}

fn keys(text: &'static str) -> Vec<Key> {
    let mut start = 0;
    let mut fields = memchr::memchr_iter(0x1f, text.as_bytes())
        .map(|end| &text[std::mem::replace(&mut start, end + 1)..end]);
    let key = || {
        Some(Key {
            literal: fields.next()?.into(),
            also: fields.next()?.into(),
            is_waiting: !fields.next()?.is_empty(),
            pattern: fields.next()?.parse().ok(),
            weight: fields.next()?.parse().ok()?,
        })
    };
    iter::from_fn(key).collect()
}
