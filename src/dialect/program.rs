//! The errors, warnings and traces of other programs: kubectl, package managers, Go and Python.

use super::{Dialect, Said};
use crate::{event::Kind, report::Tool, search::Starts};

const ERRORS: Starts = Starts::new(&[
    "error: ",
    "Error: ",
    "ERROR: ",
    "Error from server",
    "Error response from daemon",
    "error when ",
    "error getting GVR",
    "unable to recognize \"",
    "Unable to connect to the server",
    "The connection to the server ",
    "E: ",
    "curl: (",
    "panic: ",
    "fatal error: ",
    "fatal: ",
    "FATAL: ",
    "[ERROR] ",
    "[FATAL] ",
    "错误：",
    "Job for ",
    "A dependency job for ",
    "Errors during downloading metadata",
    "nginx: [emerg] ",
    "❌",
    "Incorrect Usage",
    "FATA ",
]);

const WARNINGS: Starts = Starts::new(&[
    "Warning: ",
    "WARNING: ",
    "warning: ",
    "warn ",
    "WARN ",
    "W: ",
    "N: ",
    "[WARN",
    "警告：",
    "DEPRECATED: ",
    "DEPRECATION: ",
]);

const FILLER: Starts = Starts::new(&[
    "goroutine ",
    "[signal SIG",
    "created by ",
    "github.com/",
    "k8s.io/",
    "main.main",
    "runtime.",
    "runtime/",
    "panic(",
    "Traceback (most recent call last)",
    "File \"",
    "info ",
    "debug ",
    "Usage:",
    "Flags:",
    "Global Flags:",
    "--",
    "░░",
    "+--",
    "***",
    "===",
    "Dload ",
    "to retry, use: ",
    "The error appears to ",
    "be elsewhere in the file",
    "The offending line appears",
    "Shared connection to ",
    // kubectl shows the object that it could not patch.
    "Object: &{",
    "Resource: \"",
    "Name: \"",
]);

pub(super) struct Programs;

impl Dialect for Programs {
    fn tool(&self) -> Tool {
        Tool::Other
    }

    /// These two are printed in the middle of a progress bar or of another line.
    fn openings(&self) -> &'static [&'static str] {
        &["panic: ", "curl: ("]
    }

    fn may_start_with(&self, first: u8) -> bool {
        b"cp".contains(&first)
    }

    fn read<'a>(&self, text: &'a str) -> Option<Said<'a>> {
        let is_own = text.starts_with("panic: ") || text.starts_with("curl: (");
        is_own.then(|| Kind::Error { tool: Tool::Other }.into())
    }

    fn read_last<'a>(&self, text: &'a str) -> Option<Kind<'a>> {
        if is_error(text) {
            Some(Kind::Error { tool: Tool::Other })
        } else if text.starts_with("% Total ") {
            Some(Kind::Progress { tool: Tool::Other })
        } else if WARNINGS.begin(text) {
            Some(Kind::Warning)
        } else {
            (is_filler(text) || is_frame(text)).then_some(Kind::Filler)
        }
    }
}

/// Whether a program has marked this line as its error.
pub(super) fn is_error(text: &str) -> bool {
    ERRORS.begin(text) || is_refused_object(text) || is_exception(text)
}

pub(super) fn is_filler(text: &str) -> bool {
    let is_short_flag = matches!(text.as_bytes(), [b'-', _, b',', b' ', b'-', ..]);
    // A message can start with a flag or an image's name, where usage text and traces have no `: `.
    is_short_flag
        || (FILLER.begin(text) && !(text.starts_with(['-', 'g', 'k', 'r']) && text.contains(": ")))
}

/// kubectl's `The Deployment "x" is invalid: …`.
fn is_refused_object(text: &str) -> bool {
    text.starts_with("The ") && text.contains("\" is invalid")
}

/// The last line of a Python traceback.
fn is_exception(text: &str) -> bool {
    let name = &text[..text
        .bytes()
        .position(|byte| !byte.is_ascii_alphanumeric() && byte != b'.')
        .unwrap_or(0)];
    (name.ends_with("Error") || name.ends_with("Exception"))
        && text[name.len()..].starts_with(": ")
        && name.rsplit('.').next().is_some_and(|last| last.starts_with(char::is_uppercase))
}

/// `/path/file.go:57 +0x1d`.
fn is_frame(text: &str) -> bool {
    let ends_in_digit = text.ends_with(|c: char| c.is_ascii_hexdigit());
    ends_in_digit
        && text.starts_with(['/', '.'])
        && text.split(' ').next().is_some_and(|path| path.contains(".go:"))
}
