//! A step that has failed on one host, or may have.

use std::ops::{Range, RangeInclusive};

use crate::{
    input::{Line, Position, Transcript},
    report::Tool,
};

/// The results kept for one loop on one host.
const MOST_RESULTS: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct FailedStep {
    pub(crate) tool: Tool,
    pub(crate) host: Option<String>,
    /// KubeKey's pipeline and module, or ansible's role.
    pub(crate) within: Vec<String>,
    /// The name in the step's banner.
    pub(crate) banner: Option<String>,
    /// The name that the error gives the step, where it gives one.
    pub(crate) task: Option<String>,
    /// Where the failure is first shown.
    pub(crate) line: u64,
    pub(crate) text: Transcript,
    /// Ansible's results, as pasted.
    pub(crate) results: Vec<Transcript>,
    /// The line in which ansible announced the result.
    pub(crate) foreword: Option<(Position, String)>,
    /// The result of a task just before, which was ignored or rescued only to be reported by this one.
    pub(crate) lead_up: Vec<Transcript>,
    /// The line of the first `retry:`. What comes before it is untouched by the clean-up between attempts.
    pub(crate) first_retry: Option<u64>,
    /// Set while nothing but the wording of these lines suggests a failure.
    pub(crate) doubt: Option<Range<u64>>,
    /// Its text was gathered from loose lines, so an outer tool's line may yet claim it.
    pub(crate) headless: bool,
    pub(crate) step_number: u64,
    /// The run has too many failures to keep the text of this one.
    pub(crate) muted: bool,
}

impl FailedStep {
    pub(crate) fn new(tool: Tool, line: u64) -> Self {
        Self {
            tool,
            host: None,
            within: Vec::new(),
            banner: None,
            task: None,
            line,
            text: Transcript::default(),
            results: Vec::new(),
            foreword: None,
            lead_up: Vec::new(),
            first_retry: None,
            doubt: None,
            headless: false,
            step_number: 0,
            muted: false,
        }
    }

    pub(crate) fn has_text(&self) -> bool {
        !self.text.is_empty() || !self.results.is_empty()
    }

    /// The lines from the first of its text to the last.
    pub(crate) fn span(&self) -> Option<RangeInclusive<u64>> {
        Some(self.text.iter().next()?.at.line..=self.text.iter().next_back()?.at.line)
    }

    pub(crate) fn is_on(&self, host: &str) -> bool {
        self.host.as_deref() == Some(host)
    }

    pub(crate) fn push(&mut self, line: Line) {
        if !self.muted {
            self.text.push(line);
        }
    }

    pub(crate) fn push_result(&mut self, body: &Transcript) {
        if !self.muted && self.results.len() < MOST_RESULTS {
            self.results.push(body.clone());
        }
    }

    /// Puts the text of `earlier` before this one's.
    pub(crate) fn take_in(&mut self, earlier: &Self) {
        if !self.muted {
            let later = std::mem::replace(&mut self.text, earlier.text.clone());
            self.text.append(&later);
        }
    }
}
