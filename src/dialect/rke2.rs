//! The install script of RKE2, which has the form of k3s's and other messages.

use super::k3s::Script;
use crate::{report::Tool, search::Starts};

pub(super) const RKE2: Script = Script {
    tool: Tool::Rke2,
    starts: Starts::new(&["finding release for channel "]),
    steps: Starts::new(&[
        "using stable RPM repositories",
        "downloading checksums at ",
        "downloading tarball at ",
        "downloading airgap ",
        "staging local checksums ",
        "staging tarball from ",
        "verifying tarball",
        "verifying airgap tarball",
        "installing airgap tarball ",
        "unpacking tarball file to ",
    ]),
    errors: Starts::new(&[
        "download sha256 does not match",
        "Cannot perform rpm install on host",
        "Cannot perform tar install on host",
        "You need to be root to perform this install",
    ]),
    successes: Starts::new(&["install complete; you may want to run"]),
};
