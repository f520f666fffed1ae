//! Runs the probes on one node.

use std::{collections::HashMap, time::Duration};

use super::{
    Gathered, Request, TYPED,
    needs::Needs,
    probe::{OutputKind, PROBES, Probe},
    shell::{self, Miss, Shell},
};
use crate::{observe::Sameness, signature::template};

/// Asks a node for its name and its addresses.
pub(super) const GREETING: &str = "echo \"$(uname -n) $(hostname -I)\"";

pub(super) struct Survey<'a> {
    request: &'a Request<'a>,
    needs: &'a Needs,
    destination: Option<&'a str>,
    /// `None` once the node is lost.
    shell: Option<Shell>,
    /// What the paste calls the node.
    host: String,
    outputs: HashMap<&'static str, String>,
    pub(super) pieces: Vec<Gathered>,
}

impl<'a> Survey<'a> {
    pub(super) fn of_node(
        request: &'a Request,
        needs: &'a Needs,
        destination: Option<&'a str>,
    ) -> Self {
        let asked = destination.and_then(|it| it.rsplit('@').next()).unwrap_or("localhost");
        let mut survey = Self {
            request,
            needs,
            destination,
            shell: None,
            host: asked.to_owned(),
            outputs: HashMap::from([(TYPED, needs.typed.clone())]),
            pieces: Vec::new(),
        };
        if let Some(greeting) = survey.connect() {
            let names = greeting.trim_end().lines().last().unwrap_or_default();
            survey.host = host_name(asked, names, &needs.hosts);
        }
        PROBES.of_node.iter().for_each(|probe| survey.run(probe));
        survey
    }

    /// Runs the cluster's probes if an API server answers here, and says whether one does.
    pub(super) fn add_cluster(&mut self) -> bool {
        let [first, others @ ..] = &PROBES.of_cluster[..] else { return false };
        self.run(first);
        let answers = self.outputs.contains_key(first.step.as_str());
        let needs = self.needs;
        // The last run in a paste decides, so an old one must not follow the log that failed.
        let is_wanted = |probe: &&Probe| {
            answers && (probe.prints != OutputKind::Run || !needs.has_run || needs.has(probe, ""))
        };
        others.iter().filter(is_wanted).for_each(|probe| self.run(probe));
        answers
    }

    pub(super) fn host(&self) -> &str {
        &self.host
    }

    fn connect(&mut self) -> Option<String> {
        let Request { limit, login_time, progress, .. } = self.request;
        progress(&self.host, None);
        let greeted = Shell::start(self.destination, *limit)
            .and_then(|mut shell| Ok((shell.run(GREETING, *login_time)?, shell)));
        let (greeting, shell) = greeted.map_err(|miss| self.note("anything", miss)).ok()?;
        self.shell = Some(shell);
        Some(greeting)
    }

    fn run(&mut self, probe: &'static Probe) {
        for command in probe.commands(&self.outputs) {
            let Some(shell) = &mut self.shell else { return };
            (self.request.progress)(&self.host, Some(&command));
            // A list's command names programs and files that the node need not have.
            let subject = if probe.prints == OutputKind::List { &probe.step } else { &command };
            match shell.run(&command, Duration::ZERO) {
                Ok(output) => self.keep(probe, &command, output),
                Err(miss @ Miss::Refused(_)) => self.note(subject, miss),
                // What has hung for one name would hang for the next.
                Err(miss @ Miss::TimedOut) => return self.note(subject, miss),
                Err(miss @ Miss::Lost(_)) => {
                    self.note(subject, miss);
                    self.shell = None;
                    self.connect();
                    return;
                }
            }
        }
    }

    fn keep(&mut self, probe: &'static Probe, command: &str, output: String) {
        if probe.prints != OutputKind::List {
            self.pieces.push(Gathered {
                source: format!("on {}: {command}", self.host),
                content: Some(probe.prints),
                is_needed: self.needs.has(probe, command),
                text: output.clone(),
            });
        }
        self.outputs.insert(&probe.step, output);
    }

    fn note(&mut self, subject: &str, miss: Miss) {
        let reason = match miss {
            Miss::Refused(reason) | Miss::Lost(reason) => reason,
            Miss::TimedOut => shell::no_answer(self.request.limit),
        };
        let piece =
            Gathered::note(format!("on {}: could not collect {subject} ({reason})", self.host));
        self.pieces.push(piece);
    }
}

/// The log's name for the node, so that the two are linked, or else the node's own.
fn host_name(asked: &str, greeting: &str, failed: &[String]) -> String {
    let own = || greeting.split_ascii_whitespace().filter(|it| template::is_plain_word(it));
    let is_this = |host: &&String| {
        own().chain([asked]).any(|name| Sameness::of(Some(host), Some(name)) == Sameness::Same)
    };
    let unique = own().next().filter(|name| !name.starts_with("localhost"));
    failed.iter().find(is_this).map(String::as_str).or(unique).unwrap_or(asked).to_owned()
}

#[test]
fn a_node_is_called_what_the_log_calls_it() {
    let name = |asked, failed: &str| host_name(asked, "vm-17 192.0.2.7", &[failed.to_owned()]);
    assert_eq!(name("cp1", "cp1"), "cp1");
    assert_eq!(name("localhost", "192.0.2.7"), "192.0.2.7");
    assert_eq!(name("192.0.2.7", "cp2"), "vm-17");
}
