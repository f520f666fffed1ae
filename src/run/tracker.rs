//! The state of a log that is being read, and the way through a linear run.

use std::mem;

use super::{FailedStep, Nesting, Run};
use crate::{
    event::{Event, Kind, Program},
    input::{Line, Transcript},
    report::Tool,
};

/// What a whole source shows, before any signature is tried.
pub(crate) struct Tracked {
    pub(crate) run: Run,
    /// A line of an earlier run's failure, which a later run has superseded.
    pub(crate) earlier_failure: Option<u64>,
    /// The last line of any installer's output.
    pub(crate) last_output: u64,
    /// Lines that no step owns: prose, commands, journals, and the output of bare kubeadm or helm.
    pub(crate) loose: Transcript,
    /// Lines of steps, failed or not: where harmless messages and the place of a hang are found.
    pub(crate) aside: Transcript,
}

/// Where the lines go that follow the head of a record or an error.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Body {
    Loose,
    Aside,
    Attempt(usize),
    Failure(usize),
    Closing,
}

pub(crate) struct Tracker {
    nesting: Nesting,
    pub(crate) run: Run,
    previous: Option<Run>,
    /// Its owner trims it, once the lines that would be lost have been observed.
    pub(crate) loose: Transcript,
    pub(crate) aside: Transcript,
    pub(crate) body: Body,
    /// A command line that no installer's output has followed yet.
    pub(crate) command: Option<Program>,
    /// The first line that can belong to a failure whose head was not pasted.
    pub(crate) boundary: u64,
    last_command: u64,
    pub(crate) last_output: u64,
}

impl Tracker {
    pub(crate) fn new(nesting: Nesting) -> Self {
        Self {
            nesting,
            run: Run::default(),
            previous: None,
            loose: Transcript::default(),
            aside: Transcript::default(),
            body: Body::Loose,
            command: None,
            boundary: 0,
            last_command: 0,
            last_output: 0,
        }
    }

    /// Takes an event as that of a linear run: a start, steps, and then an error or a success.
    pub(crate) fn follow(&mut self, event: Event) {
        let line = event.line;
        match event.kind {
            Kind::Command { program, prompted, .. } if prompted || !self.in_record() => {
                self.command = Some(program);
                self.last_command = line.at.line;
                self.end_body(line);
            }
            Kind::Break => self.end_body(line),
            Kind::Start { tool } => {
                self.command = Some(Program::Installer(tool));
                self.enter(tool, line, true);
            }
            Kind::Step { tool, within, name } => {
                self.enter(tool, line, true);
                self.run.begin_step(within, name, line.at.line);
                self.aside.push(line);
            }
            Kind::Progress { tool } if !self.is_nested(tool) => self.progress(tool, event),
            Kind::Fatal { tool, .. } => self.stop(tool, event),
            Kind::Succeeded { tool } if !self.is_nested(tool) => {
                // KubeKey ends by showing the banner of the ks-installer that it has waited for.
                let is_relayed = self.run.is_by(Tool::KubeKey) && self.command.is_none();
                self.enter(
                    if is_relayed { Tool::KubeKey } else { tool },
                    line,
                    !self.run.succeeded,
                );
                self.run.succeed();
            }
            Kind::Log { unit: Some(_), .. } if !self.in_record() => {
                self.body = Body::Loose;
                self.text(event);
            }
            _ => self.text(event),
        }
    }

    pub(crate) fn finish(self) -> Tracked {
        let Self { mut run, mut previous, loose, aside, last_output, .. } = self;
        run.settle();
        let deciding = previous.take_if(|earlier| !run.supersedes(earlier));
        let run = deciding.unwrap_or(run);
        let earlier_failure =
            previous.and_then(|earlier| earlier.failures.first().map(|failure| failure.line));
        Tracked { run, earlier_failure, last_output, loose, aside }
    }

    /// The first line that can still matter: all before it belongs to runs that were superseded.
    pub(crate) fn first_live_line(&self) -> u64 {
        self.previous.as_ref().unwrap_or(&self.run).since
    }

    /// The failures of the runs that can still decide.
    pub(crate) fn live_failures(&self) -> impl Iterator<Item = &FailedStep> {
        self.previous.iter().chain([&self.run]).flat_map(|run| &run.failures)
    }

    /// Notes an installer's output. If the run is over, output that `opens` starts the next.
    pub(crate) fn enter(&mut self, tool: Tool, line: Line, opens: bool) {
        let command = self.command.take();
        let is_next = command.is_some() || (opens && (self.run.is_over() || self.is_foreign(tool)));
        if is_next && !self.run.tools.is_empty() {
            self.next_run();
        }
        self.run.anchored |= matches!(command, Some(Program::Installer(_)));
        self.note_tool(tool);
        self.body = Body::Loose;
        self.last_output = line.at.line;
        self.boundary = line.at.line + 1;
    }

    pub(crate) fn note_tool(&mut self, tool: Tool) {
        self.nesting.add(&mut self.run.tools, tool);
    }

    /// Whether `tool` cannot be the one whose run this is.
    pub(crate) fn is_foreign(&self, tool: Tool) -> bool {
        let is_other = |outer: &Tool| {
            let voice = self.nesting.voice;
            *outer != tool && *outer != Tool::Other && voice(*outer) != voice(tool)
        };
        self.run.tools.first().is_some_and(is_other)
    }

    /// Whether this tool's output is only that of a command which an outer installer ran.
    pub(crate) fn is_nested(&self, tool: Tool) -> bool {
        let has_outer = |outer: &Tool| (self.nesting.wraps)(*outer, tool);
        self.is_foreign(tool)
            && self.run.tools.first().is_some_and(has_outer)
            && self.command.is_none()
            && !self.run.has_succeeded()
    }

    /// Whether the line is in a body that an installer quotes, and so may be any text.
    pub(crate) fn in_record(&self) -> bool {
        self.body != Body::Loose && !self.run.is_by(Tool::Kubeadm) && !self.run.is_by(Tool::Helm)
    }

    pub(crate) fn is_in_error(&self) -> bool {
        !matches!(self.body, Body::Loose | Body::Aside)
    }

    /// The failure whose text is arriving.
    pub(crate) fn open_failure(&mut self) -> Option<&mut FailedStep> {
        match self.body {
            Body::Loose | Body::Aside => None,
            Body::Attempt(index) => self.run.attempts.get_mut(index),
            Body::Failure(index) => self.run.failures.get_mut(index),
            Body::Closing => self.run.closing.as_mut(),
        }
    }

    /// Output of a tool that has no steps of its own. It stays loose until a failure takes it.
    pub(crate) fn bare_progress(&mut self, tool: Tool, line: Line) {
        let (boundary, body) = (self.boundary, self.body);
        let is_running = self.run.is_by(tool) && !self.run.is_over() && self.command.is_none();
        let follows_command = self.command.is_some();
        self.enter(tool, line, true);
        self.boundary = if is_running || follows_command { boundary } else { line.at.line };
        if is_running {
            self.body = body;
        }
    }

    /// Opens a failure that has no head of its own, with the loose lines that lead up to it.
    pub(crate) fn fail_headless(&mut self, tool: Tool, line: Line) {
        let is_open = self.command.is_none()
            && self.run.failures.last().is_some_and(|failure| failure.headless);
        if !is_open {
            let boundary = self.boundary;
            self.enter(tool, line, true);
            let mut failure = self.run.new_failure(tool, None, line);
            failure.headless = true;
            self.loose.within(boundary..).for_each(|line| failure.text.push(line));
            self.run.add(failure);
        }
        self.body = self.run.failures.len().checked_sub(1).map_or(Body::Aside, Body::Failure);
    }

    /// Puts a line with the body that is open.
    pub(crate) fn text(&mut self, event: Event) {
        let line = event.line;
        if let Some(failure) = self.open_failure() {
            failure.push(line);
        }
        match self.body {
            Body::Loose => self.loose.add(line),
            Body::Aside | Body::Attempt(_) => self.aside.push(line),
            Body::Failure(_) | Body::Closing => {
                // An error with no end of its own can run on into prose that states versions.
                self.loose.add(line);
                self.last_output = line.at.line;
            }
        }
    }

    fn next_run(&mut self) {
        let mut ended =
            mem::replace(&mut self.run, Run::since(self.last_command.max(self.last_output + 1)));
        ended.settle();
        if self.previous.as_ref().is_none_or(|earlier| ended.supersedes(earlier)) {
            self.previous = Some(ended);
        }
    }

    fn end_body(&mut self, line: Line) {
        self.body = Body::Loose;
        self.boundary = line.at.line;
        self.loose.add(line);
    }

    fn progress(&mut self, tool: Tool, event: Event) {
        // `downloading amd64 kubeadm` is the body of a record, where the paste has its head.
        if event.time.is_none() && tool == Tool::KubeKey && matches!(self.body, Body::Attempt(_)) {
            return self.text(event);
        }
        let boundary = self.boundary;
        self.enter(tool, event.line, false);
        if event.time.is_none() && matches!(tool, Tool::KubeKey | Tool::Other) {
            self.boundary = boundary;
        }
        self.aside.push(event.line);
    }

    /// An error that is the tool's own, and no host's or component's.
    fn stop(&mut self, tool: Tool, event: Event) {
        self.enter(tool, event.line, self.is_foreign(tool) || self.run.succeeded);
        let is_same = |failure: &FailedStep| {
            failure.tool == tool && failure.host.is_none() && failure.within.len() != 1
        };
        let known = self.run.failures.iter().position(is_same);
        let index = known.or_else(|| self.run.add(FailedStep::new(tool, event.line.at.line)));
        self.body = index.map_or(Body::Aside, Body::Failure);
        self.text(event);
    }
}
