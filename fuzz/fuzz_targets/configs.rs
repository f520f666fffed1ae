//! A configuration: as a file for `whyfail check`, and pasted below a failure.

#![no_main]

use libfuzzer_sys::fuzz_target;
use whyfail_fuzz::{TIMEOUT, analyzer, check_drawn, check_log};

fuzz_target!(|config: &[u8]| {
    if let Some(report) = whyfail::fuzzing::check(analyzer(config.len()), config) {
        check_drawn(&report, config.len() % 160);
    }
    check_log(&[TIMEOUT.as_bytes(), config].concat());
});
