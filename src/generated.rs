//! For tests: holds a committed file to what it is made from.

use std::{env, fs};

/// Fails unless the file at `path` is `current`. With `WHYFAIL_UPDATE=1`, first rewrites it.
pub(crate) fn assert_current(path: &str, current: &str) {
    if env::var("WHYFAIL_UPDATE").is_ok_and(|value| value == "1") {
        fs::write(path, current).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap() == current;
    assert!(is_current, "{path} is out of date; run again with WHYFAIL_UPDATE=1");
}
