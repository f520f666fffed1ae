//! The catalogue in `grammars/messages/`: all that whyfail itself says, in each language.
//!
//! `build.rs` makes a module of each file, so a wrong key or blank does not compile, and a message
//! that nothing says is dead code.

#[cfg(feature = "cli")]
pub(crate) mod by_text;
#[cfg(all(test, feature = "cli"))]
mod tests;

/// A message in a language: `say!(language, report.either)`. Each blank follows by its name, as in
/// `say!(language, report.link, title, place = "line 8")`.
macro_rules! say {
    ($language:expr, $file:ident.$key:ident) => {
        $crate::messages::$file::$key($language)
    };
    ($language:expr, $file:ident.$key:ident, $($blank:ident $(= $value:expr)?),+ $(,)?) => {
        $crate::messages::$file::$key { $($blank: &$crate::messages::say!(@ $blank $($value)?)),+ }
            .fill($language)
    };
    (@ $blank:ident) => { $blank };
    (@ $blank:ident $value:expr) => { $value };
}
pub(crate) use say;

/// A message as it is written, with its blanks. Each module lists its own in `ALL`.
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) struct Translation {
    /// Empty for one that is found by its English text.
    pub(crate) key: &'static str,
    pub(crate) en: &'static str,
    pub(crate) zh: &'static str,
}

macro_rules! files {
    ($($(#[$attribute:meta])* $file:ident),+) => {$(
        $(#[$attribute])*
        pub(crate) mod $file {
            #[allow(unused_imports)]
            use crate::{messages::Translation, report::Language};

            include!(concat!(env!("OUT_DIR"), "/messages-", stringify!($file), ".rs"));
        }
    )+};
}

files! { bot, markdown, report, text }
#[cfg(feature = "cli")]
files! { cli, errors, examples, explain, foreign, frame, help, triage }
// Only the pages' scripts say these.
#[cfg(feature = "cli")]
files! { #[allow(dead_code)] triage_page, #[cfg(test)] #[allow(dead_code, non_snake_case)] page }
