//! Follows events through runs, and keeps the failures of the run that decides.
//!
//! Nothing here knows a cause. Each line is only put where it belongs: with a failure, with the
//! steps that did not fail, or with the lines that no step owns.

mod failure;
mod state;
mod tracker;

pub(crate) use failure::FailedStep;
pub(crate) use state::{MOST_WITH_TEXT, Run};
pub(crate) use tracker::{Body, Tracked, Tracker};

use crate::report::Tool;

/// Which tools run inside which. The dialects know that.
#[derive(Clone, Copy)]
pub(crate) struct Nesting {
    /// Whether the first tool quotes the output of the second.
    pub(crate) wraps: fn(Tool, Tool) -> bool,
    /// The tool whose output this one prints as its own, which is most often itself.
    pub(crate) voice: fn(Tool) -> Tool,
}

impl Nesting {
    /// Adds a tool to a list that has the outermost first.
    pub(crate) fn add(self, tools: &mut Vec<Tool>, tool: Tool) {
        if !tools.contains(&tool) {
            let first_inside = tools.iter().position(|inner| (self.wraps)(tool, *inner));
            tools.insert(first_inside.unwrap_or(tools.len()), tool);
        }
    }
}
