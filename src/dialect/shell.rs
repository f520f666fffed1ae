//! Prompts and command lines, and the marks of a post that end a log.

use nom::{
    Parser,
    branch::alt,
    bytes::complete::{take_till, take_while1},
    character::complete::{char, one_of},
    combinator::opt,
    sequence::{delimited, preceded},
};

use super::{
    DIALECTS, Dialect, prose,
    token::{literal, starts_with_any},
};
use crate::{
    event::{Kind, Program},
    report::Tool,
    search,
};

pub(super) struct Prompts;

impl Dialect for Prompts {
    fn tool(&self) -> Tool {
        Tool::Other
    }

    fn may_start_with(&self, _: u8) -> bool {
        false
    }

    fn read_last<'a>(&self, text: &'a str) -> Option<Kind<'a>> {
        line(text)
    }
}

/// A command line without its prompt.
pub(crate) fn typed(text: &str) -> &str {
    let command = prompt(text).map_or(text, |(command, _)| command);
    command.trim_start_matches(['$', '#', '+', '%', '❯', '➜', ' '])
}

pub(crate) fn starts_installer(command: &str) -> bool {
    matches!(program(command), Program::Installer(_))
}

fn line(text: &str) -> Option<Kind<'_>> {
    if let Some((command, host)) = prompt(text) {
        return Some(Kind::Command { host: Some(host), program: program(command), prompted: true });
    }
    if starts_with_any(text, &["```", "~~~", "### ", "## ", "apiVersion: kubekey.kubesphere.io"])
        // `tail` puts this above each of several files.
        || (text.starts_with("==> ") && text.ends_with(" <=="))
    {
        return Some(Kind::Break);
    }
    if text.ends_with(" [flags]") || text.ends_with(" [command]") {
        return Some(Kind::Filler);
    }
    let marked = text
        .strip_prefix(['$', '#', '+', '%', '❯', '➜'])
        .and_then(|rest| rest.strip_prefix(' ').or(text.starts_with('#').then_some(rest)));
    match program(marked.unwrap_or(text)) {
        Program::Other if !text.starts_with("$ ") => None,
        // `kubeadm init fails with "…"` is a sentence.
        _ if marked.is_none() && prose::reported_error(text).is_some() => None,
        program => {
            Some(Kind::Command { host: None, program, prompted: text.starts_with(['$', '#']) })
        }
    }
}

/// `[root@node1 ~]# ` or `user@node1:~$ `. Returns the rest of the line, and the host.
fn prompt(input: &str) -> Option<(&str, &str)> {
    if !search::any_byte(input, |byte| byte == b'@') {
        return None;
    }
    let name = || take_while1(|c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.'));
    let login = || preceded((name(), char('@')), name());
    let virtualenv = opt((char('('), name(), literal(") ")));
    let bracketed = delimited(char('['), login(), (take_till(|c| c == ']'), char(']')));
    let plain = (login(), char(':'), take_till(|c| matches!(c, '#' | '$' | ' ')), opt(char(' ')))
        .map(|(host, ..)| host);
    delimited(virtualenv, alt((bracketed, plain)), one_of("#$")).parse(input).ok()
}

fn program(command: &str) -> Program {
    let is_preamble = |word: &&str| {
        matches!(*word, "sudo" | "time" | "env" | "-E" | "bash" | "sh")
            || search::any_byte(word, |byte| byte == b'=')
    };
    let mut words = command.split_ascii_whitespace().take(8).skip_while(is_preamble);
    let Some(path) = words.next() else { return Program::Other };
    // Most lines are no command, and start with a key or a tag.
    if !path.ends_with(|c: char| c.is_ascii_alphanumeric()) {
        return Program::Other;
    }
    let name = &path[path.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1)..];
    let argument = words.next().unwrap_or_default();
    let has_verb = |verbs: &[&str]| argument.starts_with('-') || verbs.contains(&argument);
    match name {
        "kubectl" | "k"
            if has_verb(&["get", "describe", "logs", "version", "cluster-info", "top"]) =>
        {
            Program::Inspector
        }
        "journalctl" | "systemctl" | "crictl" | "docker"
            if has_verb(&["status", "ps", "logs", "version", "info"]) =>
        {
            Program::Inspector
        }
        _ => {
            let started = DIALECTS.iter().find(|dialect| dialect.is_started_by(name, argument));
            started.map_or(Program::Other, |dialect| Program::Installer(dialect.tool()))
        }
    }
}
