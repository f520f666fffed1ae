//! One shell on a node, so that all its probes need only one login.

use std::{
    collections::VecDeque,
    hash::{BuildHasher, RandomState},
    io::{BufRead, BufReader, Read, Write},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use crate::input::encoding::text_of;

/// What the shell runs before any probe.
pub(super) const OPENING: &str = include_str!("opening.sh");
/// ssh starts no login shell, so the node's own tools can be missing from its `PATH`.
const REMOTE_SHELL: &str =
    "env PATH=\"$PATH:/usr/local/bin:/usr/sbin:/sbin:/opt/kube/bin:/var/lib/rancher/rke2/bin\" sh";

/// Of a longer output only the end is kept.
const LONGEST_OUTPUT: usize = 16 << 20;
const LONGEST_LINE: u64 = 256 << 10;
/// The status with which `timeout` ends a probe.
const TIMED_OUT: &str = "124";
/// How long the node has to end a hung probe itself, before its shell is given up.
const GRACE: Duration = Duration::from_secs(2);

pub(super) struct Shell {
    child: Child,
    output: Receiver<String>,
    /// What ssh itself says.
    errors: Receiver<String>,
    /// No output has this line, since it is new for each shell.
    mark: String,
    limit: Duration,
}

/// Why a probe has no output.
#[derive(Debug)]
pub(super) enum Miss {
    /// The first line of its complaints.
    Refused(String),
    /// The node has ended it at the time limit.
    TimedOut,
    /// The shell is gone or stuck, and cannot be used again.
    Lost(String),
}

impl Shell {
    /// Starts a shell here, or at an ssh destination. A login shows with the first probe.
    pub(super) fn start(destination: Option<&str>, limit: Duration) -> Result<Self, Miss> {
        let mut command = Command::new(if destination.is_some() { "ssh" } else { "/bin/sh" });
        command.args(destination.into_iter().flat_map(ssh_arguments));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().map_err(|error| {
            Miss::Lost(format!("cannot run {}: {error}", command.get_program().display()))
        })?;
        let (output, errors) = (lines_of(child.stdout.take()), lines_of(child.stderr.take()));
        let mark = format!("whyfail-{:x}-", RandomState::new().hash_one(child.id()));
        let mut shell = Self { child, output, errors, mark, limit };
        shell.send(&format!("mark={} seconds={}\n{OPENING}", shell.mark, limit.as_secs()));
        Ok(shell)
    }

    /// The command's output. `patience` is added to the time limit.
    pub(super) fn run(&mut self, command: &str, patience: Duration) -> Result<String, Miss> {
        let quoted = shlex::try_quote(command).map_err(|error| Miss::Refused(error.to_string()))?;
        self.send(&format!("probe {quoted}\n"));
        let deadline = Instant::now() + self.limit + GRACE + patience;
        let (output, _) = self.until_mark(deadline)?;
        let (complaints, status) = self.until_mark(deadline)?;
        let complaint = complaints.lines().find(|line| !line.trim().is_empty());
        match (status.as_str(), complaint) {
            (TIMED_OUT, _) => Err(Miss::TimedOut),
            _ if !output.trim().is_empty() => Ok(output),
            ("0", _) | (_, None) => Ok(complaints),
            // kubectl says this as a complaint, and the grep after it then fails.
            (_, Some("No resources found")) => Ok(String::new()),
            (_, Some(complaint)) => Err(Miss::Refused(without_shell(complaint).to_owned())),
        }
    }

    /// A shell that has ended is noticed when its answer is read.
    fn send(&mut self, text: &str) {
        let _ = self.child.stdin.as_mut().map(|stdin| stdin.write_all(text.as_bytes()));
    }

    /// The lines before the next mark, and what follows the mark on its line.
    fn until_mark(&self, deadline: Instant) -> Result<(String, String), Miss> {
        let (mut lines, mut bytes) = (VecDeque::<String>::new(), 0);
        loop {
            // An endless output never leaves the channel empty, so the clock is read too.
            let left = deadline.checked_duration_since(Instant::now());
            let next = left.ok_or(RecvTimeoutError::Timeout);
            let line = next.and_then(|left| self.output.recv_timeout(left));
            let line = line.map_err(|error| Miss::Lost(self.why_lost(error)))?;
            if let Some(rest) = line.strip_prefix(&self.mark) {
                return Ok((lines.into_iter().collect(), rest.trim_end().to_owned()));
            }
            bytes += line.len();
            lines.push_back(line);
            while bytes > LONGEST_OUTPUT {
                bytes -= lines.pop_front().map_or(0, |line| line.len());
            }
        }
    }

    fn why_lost(&self, error: RecvTimeoutError) -> String {
        if error == RecvTimeoutError::Timeout {
            return no_answer(self.limit);
        }
        let said = std::iter::from_fn(|| self.errors.recv_timeout(GRACE).ok()).take(100);
        let last = said.filter(|line| !line.trim().is_empty()).last();
        last.map_or_else(|| "the shell has ended".to_owned(), |line| line.trim().to_owned())
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub(super) fn ssh_arguments(destination: &str) -> [&str; 4] {
    ["-T", "--", destination, REMOTE_SHELL]
}

pub(super) fn no_answer(limit: Duration) -> String {
    format!("no answer in {} s", limit.as_secs())
}

/// `crictl: not found`, from dash's `/bin/sh: 1: crictl: not found` or bash's form of it.
fn without_shell(complaint: &str) -> &str {
    let rest = complaint.strip_prefix("/bin/sh: ");
    rest.map_or(complaint, |rest| rest.split_once(": ").map_or(rest, |(_, said)| said))
}

/// Reads on a thread of its own, because a pipe has no read with a time limit.
fn lines_of(pipe: Option<impl Read + Send + 'static>) -> Receiver<String> {
    let (sender, receiver) = mpsc::sync_channel(256);
    thread::spawn(move || {
        let mut pipe = BufReader::new(pipe?);
        loop {
            let mut line = Vec::new();
            pipe.by_ref()
                .take(LONGEST_LINE)
                .read_until(b'\n', &mut line)
                .ok()
                .filter(|it| *it > 0)?;
            if sender.send(text_of(&line).into_owned()).is_err() {
                return Some(());
            }
        }
    });
    receiver
}
