//! The install script of k3s. Its journal is a service's, which grammars/components.toml describes.

use super::{Dialect, Said, stepwise::Stepwise, token::starts_with_any};
use crate::{
    event::{Event, Kind, Role},
    report::Tool,
    run::Tracker,
    search::Starts,
};

/// Many scripts print `[INFO]` and `[ERROR]`, so one is known by its messages.
pub(super) struct Script {
    pub(super) tool: Tool,
    pub(super) starts: Starts,
    pub(super) steps: Starts,
    pub(super) errors: Starts,
    pub(super) successes: Starts,
}

pub(super) const K3S: Script = Script {
    tool: Tool::K3s,
    starts: Starts::new(&["Finding release for channel ", "Finding latest release"]),
    steps: Starts::new(&[
        "Downloading hash ",
        "Downloading binary ",
        "Verifying binary download",
        "Installing k3s ",
        "Skipping k3s download",
        "Skipping binary downloaded",
        "Skipping installation of SELinux RPM",
        "Finding available k3s-selinux",
        "Creating killall script ",
        "Creating uninstall script ",
        "env: Creating environment file ",
        "systemd: Creating service file ",
        "systemd: Enabling k3s",
        "systemd: Starting k3s",
        "openrc: Creating service file ",
        "openrc: Enabling k3s",
        "openrc: Starting k3s",
    ]),
    errors: Starts::new(&[
        "Failed to apply container_runtime_exec_t",
        "Failed to find the k3s-selinux policy",
        "Can not find systemd or openrc",
        "Defaulted k3s exec command",
        "Only https:// URLs are supported for K3S_URL",
        "Executable k3s binary not found",
        "Download sha256 does not match",
        // Any script can say this. Only the second space before it shows it to be this one's.
        " Download failed",
    ]),
    successes: Starts::new(&["No change detected so skipping service start"]),
};

impl Dialect for Script {
    fn tool(&self) -> Tool {
        self.tool
    }

    fn may_start_with(&self, first: u8) -> bool {
        first == b'['
    }

    fn read<'a>(&self, text: &'a str) -> Option<Said<'a>> {
        let tool = self.tool;
        if let Some(error) = text.strip_prefix("[ERROR] ") {
            let is_own = self.errors.begin(error) || self.errors.begin(error.trim_ascii_start());
            return is_own.then(|| Kind::Fatal { tool, host: None, task: None }.into());
        }
        let name = text.strip_prefix("[INFO] ")?.trim_ascii();
        let kind = if self.starts.begin(name) {
            Kind::Start { tool }
        } else if self.steps.begin(name) {
            Kind::Step { tool, within: None, name }
        } else if name.starts_with("Failed to find memory cgroup") {
            // The script goes on, and the service then fails.
            Kind::Error { tool }
        } else {
            self.successes.begin(name).then_some(Kind::Succeeded { tool })?
        };
        Some(kind.into())
    }

    /// What follows an error that ends in a colon is the script's advice.
    fn role(&self, kind: Kind, _text: &str) -> Option<Role> {
        matches!(kind, Kind::Fatal { .. }).then_some(Role::Fatal)
    }

    /// It runs under `set -e`, so an error of systemctl or of the package manager ends it too.
    #[inline]
    fn track(&self, tracker: &mut Tracker, event: Event) -> bool {
        let closes =
            |event: Event| starts_with_any(event.line.text, &["[ERROR] ", "Job for ", "Error: "]);
        Stepwise { tool: self.tool, closes }.track(tracker, event)
    }
}
