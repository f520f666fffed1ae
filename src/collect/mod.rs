//! Gathers from the nodes what a maintainer would ask for, as one masked paste.

mod needs;
mod paste;
mod probe;
mod shell;
mod sift;
mod survey;

use std::time::Duration;

use needs::Needs;
use probe::{OutputKind, PROBES};
use survey::Survey;

use crate::{analyzer::Analyzer, error::Error, observe::Sameness};

/// Stands in a probe's `each` for the command lines of the log.
const TYPED: &str = "typed";

/// An installer's log, which the paste starts with.
pub(crate) struct InstallerLog {
    pub(crate) name: String,
    pub(crate) text: String,
}

pub(crate) struct Request<'a> {
    /// For ssh. With none, this machine is the node.
    pub(crate) destinations: &'a [String],
    /// The time that one probe may take.
    pub(crate) limit: Duration,
    /// The time that a login may take besides, for someone to type a password.
    pub(crate) login_time: Duration,
    /// Is told each host and command, or the host alone before a login.
    pub(crate) progress: &'a dyn Fn(&str, Option<&str>),
}

pub(crate) struct Collection {
    pub(crate) paste: String,
    /// The hosts on which the log failed, and which were not asked.
    pub(crate) passed_over: Vec<String>,
    /// The hosts that gave nothing.
    pub(crate) silent: Vec<String>,
}

/// One output, or one line that says why there is none.
struct Gathered {
    /// What its heading says.
    source: String,
    content: Option<OutputKind>,
    is_needed: bool,
    text: String,
}

impl Gathered {
    fn note(source: String) -> Self {
        Self { source, content: None, is_needed: false, text: String::new() }
    }

    fn lines(&self) -> impl Iterator<Item = &str> {
        // journalctl's own remarks say nothing of the unit.
        self.text.trim_end().lines().filter(|line| !line.starts_with("-- "))
    }
}

pub(crate) fn collect(
    log: Option<InstallerLog>,
    request: Request,
    analyzer: &Analyzer,
) -> Result<Collection, Error> {
    let reading = log.as_ref().map(|log| analyzer.read(log.text.as_bytes())).transpose()?;
    let needs = reading.map(|it| Needs::of(&it, analyzer)).unwrap_or_default();

    let mut pieces = vec![Gathered::note(format!("whyfail collect {}", env!("CARGO_PKG_VERSION")))];
    let run = Some(OutputKind::Run);
    pieces.extend(log.map(|it| Gathered {
        source: it.name,
        content: run,
        is_needed: true,
        text: it.text,
    }));
    let (mut passed_over, mut silent) = (needs.hosts.clone(), Vec::new());
    let mut has_cluster = false;
    let here = request.destinations.is_empty().then_some(None);
    for destination in request.destinations.iter().map(|it| Some(it.as_str())).chain(here) {
        let mut survey = Survey::of_node(&request, &needs, destination);
        has_cluster = has_cluster || survey.add_cluster();
        passed_over.retain(|it| Sameness::of(Some(it), Some(survey.host())) != Sameness::Same);
        let is_silent = survey.pieces.iter().all(|piece| piece.content.is_none());
        silent.extend(is_silent.then(|| survey.host().to_owned()));
        pieces.append(&mut survey.pieces);
    }
    // What a node shows after an installer's output counts as later than that run.
    pieces[1..].sort_by_key(|piece| piece.content != run);
    passed_over.dedup();
    Ok(Collection { paste: paste::write(&pieces, analyzer), passed_over, silent })
}

/// Every command that [`collect`] can run, as a script to read.
pub(crate) fn outline(destinations: &[String]) -> String {
    let command = |probe: &probe::Probe| match &probe.each {
        Some(each) if each.of == TYPED => format!("{}  # from the log\n", probe.outline()),
        Some(each) => format!("{}  # for some of {}\n", probe.outline(), each.of),
        None => format!("{}  # {}\n", probe.outline(), probe.step),
    };
    let commands = |probes: &[probe::Probe]| probes.iter().map(command).collect::<String>();
    let logins = destinations.iter().map(|it| {
        let [options @ .., remote] = shell::ssh_arguments(it);
        format!("ssh {} '{remote}'\n", options.join(" "))
    });
    format!(
        "{}# On each node:\n{}\n{}\n# On the first node where the first of these answers:\n{}\n\
         # The shell that runs them is set up so:\n{}",
        logins.collect::<String>(),
        survey::GREETING,
        commands(&PROBES.of_node),
        commands(&PROBES.of_cluster),
        shell::OPENING.split_once('\n').map_or("", |(_, script)| script),
    )
}
