//! What kubectl, crictl and systemctl print, pasted below a failure. The first byte picks the
//! command above it.

#![no_main]

use libfuzzer_sys::fuzz_target;
use whyfail_fuzz::{TIMEOUT, check_lines, check_log};

const COMMANDS: [&str; 4] = [
    "",
    "$ kubectl describe pod -n kube-system etcd-cp1\n",
    "root@cp1:~# systemctl status kubelet\n",
    "==> on cp1: crictl ps -a <==\n",
];

fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, table)) = bytes.split_first() else { return };
    let command = COMMANDS[usize::from(choice) % COMMANDS.len()];
    let log = [TIMEOUT, command, &String::from_utf8_lossy(table)].concat();
    if let Some(report) = check_log(log.as_bytes()) {
        check_lines(&report, &log);
    }
});
