//! One run of an installer, as far as the log has shown it.

use super::FailedStep;
use crate::{input::Line, report::Tool};

/// Past this many failures in one run, the rest are only counted.
const MOST_FAILURES: usize = 512;
/// Past this many, a failure's host and step are kept but not its text.
pub(crate) const MOST_WITH_TEXT: usize = 32;

#[derive(Debug, Default)]
pub(crate) struct Run {
    /// Outermost first.
    pub(crate) tools: Vec<Tool>,
    /// The line after the run before.
    pub(crate) since: u64,
    pub(crate) step: CurrentStep,
    pub(crate) failures: Vec<FailedStep>,
    pub(crate) failures_dropped: u64,
    /// It began at a logo or an installer's command line, so is no stray fragment.
    pub(super) anchored: bool,
    /// Its closing error has been printed.
    pub(crate) closed: bool,
    pub(crate) succeeded: bool,
    /// It is `kubeadm reset`, which people run after a failure.
    pub(crate) is_cleanup: bool,
    /// KubeKey's hosts in the current step that have no result yet.
    pub(crate) attempts: Vec<FailedStep>,
    /// An error that names no host. It stands alone only if no host's error follows.
    pub(crate) closing: Option<FailedStep>,
    /// Ansible's failures whose hosts went on, the latest for each host.
    pub(crate) rescued: Vec<FailedStep>,
    pub(crate) ignored: Option<FailedStep>,
    /// The host of ansible's last result.
    pub(crate) last_host: String,
    /// Whether ansible's recap has been seen, and whether it shows a failure.
    pub(crate) recap: Option<bool>,
}

#[derive(Debug, Default)]
pub(crate) struct CurrentStep {
    pub(crate) within: String,
    pub(crate) name: String,
    pub(crate) line: u64,
    pub(crate) number: u64,
}

impl Run {
    pub(super) fn since(since: u64) -> Self {
        Self { since, ..Self::default() }
    }

    /// A recap with no failure ends only one of ks-installer's many plays.
    pub(crate) fn has_succeeded(&self) -> bool {
        let by_recap = self.recap == Some(false) && !self.tools.contains(&Tool::KsInstaller);
        self.failures.is_empty() && (self.succeeded || by_recap)
    }

    pub(crate) fn is_over(&self) -> bool {
        self.closed || self.recap == Some(true) || self.has_succeeded()
    }

    pub(crate) fn is_by(&self, tool: Tool) -> bool {
        self.tools.first() == Some(&tool)
    }

    /// Whether this run decides, and not the `earlier` one.
    pub(super) fn supersedes(&self, earlier: &Self) -> bool {
        let mut failures = self.failures.iter().filter(|failure| failure.doubt.is_none());
        if earlier.failures.iter().all(|failure| failure.doubt.is_some()) {
            let has_nothing = !earlier.has_succeeded() && earlier.failures.is_empty();
            return self.anchored
                || self.has_succeeded()
                || !self.failures.is_empty()
                || has_nothing;
        }
        // People quote the last line of a log again, or only the recap.
        let says_why = failures.any(|failure| {
            let is_bare_closing = failure.tool == Tool::KubeKey
                && failure.host.is_none()
                && failure.text.iter().len() == 1
                && !failure.within.is_empty();
            failure.has_text() && !is_bare_closing
        });
        says_why || (!self.is_cleanup && (self.anchored || self.has_succeeded()))
    }

    pub(crate) fn begin_step(&mut self, within: Option<&str>, name: &str, line: u64) {
        within.unwrap_or_default().clone_into(&mut self.step.within);
        name.clone_into(&mut self.step.name);
        self.step.line = line;
        self.step.number += 1;
        self.attempts.clear();
        if !self.tools.contains(&Tool::KubeKey) {
            self.closing = None;
            self.recap = None;
        }
    }

    pub(super) fn succeed(&mut self) {
        self.succeeded = true;
        self.failures.clear();
        self.attempts.clear();
        self.closing = None;
    }

    /// A failure of the current step.
    pub(crate) fn new_failure(&self, tool: Tool, host: Option<&str>, line: Line) -> FailedStep {
        let mut failure = FailedStep::new(tool, line.at.line);
        failure.host = host.map(str::to_owned);
        failure.step_number = self.step.number;
        failure.muted = self.failures.len().max(self.attempts.len()) >= MOST_WITH_TEXT;
        // kubeadm's error names its phase; the last one that printed something may be another.
        if !self.step.name.is_empty() && !self.is_by(Tool::Kubeadm) {
            failure.banner = Some(self.step.name.clone());
            failure
                .within
                .extend(Some(self.step.within.clone()).filter(|within| !within.is_empty()));
        }
        failure
    }

    /// Adds a failure, and returns its index if there was room.
    pub(crate) fn add(&mut self, failure: FailedStep) -> Option<usize> {
        self.succeeded = false;
        if self.failures.len() == MOST_FAILURES {
            self.failures_dropped += 1;
            return None;
        }
        self.failures.push(failure);
        Some(self.failures.len() - 1)
    }

    /// Lines pasted without their record's head belong to the only host that is seen to fail.
    fn claim_headless_lines(&mut self) {
        if let [unclaimed, sure] = &mut self.failures[..]
            && unclaimed.host.is_none()
            && unclaimed.doubt.is_some()
            && sure.doubt.is_none()
        {
            sure.take_in(unclaimed);
        }
    }

    /// Decides what is still open when the run's output ends.
    pub(super) fn settle(&mut self) {
        let attempts = std::mem::take(&mut self.attempts);
        if self.failures.is_empty() {
            let is_sure = |attempt: &FailedStep| attempt.doubt.is_none();
            let has_sure = attempts.iter().any(is_sure) || self.closing.is_some();
            self.failures = attempts;
            self.claim_headless_lines();
            self.failures.retain(|attempt| is_sure(attempt) || self.closing.is_some() || !has_sure);
            self.failures
                .retain(|attempt| attempt.doubt.as_ref().is_none_or(|lines| !lines.is_empty()));
            if has_sure {
                self.failures.iter_mut().for_each(|failure| failure.doubt = None);
            }
        }
        if self.recap == Some(false) {
            // The rows of the hosts that are left were not pasted.
            self.failures
                .retain(|failure| failure.tool == Tool::KsInstaller || failure.host.is_some());
        }
        let Some(closing) = self.closing.take() else { return };
        if self.failures.is_empty() {
            return self.failures.push(closing);
        }
        for failure in self.failures.iter_mut().filter(|failure| failure.tool == Tool::KubeKey) {
            failure.task = failure.task.take().or_else(|| closing.task.clone());
            if closing.within.len() >= failure.within.len() {
                failure.within.clone_from(&closing.within);
            }
            closing.text.iter().for_each(|line| failure.push(line));
        }
    }
}
