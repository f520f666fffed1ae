//! Passwords on command lines, where only the program tells what a short flag means.

use std::ops::Range;

use serde::Deserialize;

use super::{
    looks,
    value::{self, REACH},
};
use crate::search;

/// A program's flags that take a password. Its anchors are how the program's name starts.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PasswordFlags {
    /// If there are any, one of these words stands before the anchor, as `docker` before `login`.
    #[serde(default)]
    after: Vec<String>,
    flags: Vec<String>,
    #[serde(default)]
    takes: Takes,
    /// If there are any, one of these flags is on the same line.
    #[serde(default)]
    beside: Vec<String>,
    /// The words that start another program, whose flags mean something else.
    #[serde(default)]
    until: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Takes {
    #[default]
    Password,
    /// A password with no space before it. With one, the flag asks for the password.
    Joined,
    /// A word that someone made up. A plain one is another argument.
    Chosen,
    /// `user:password`, or Samba's `user%password`.
    UserAndPassword,
}

/// A command that goes on after a backslash.
#[derive(Clone, Copy)]
pub(super) struct Continued {
    command: &'static PasswordFlags,
    /// Whether the line ended in a flag that takes a password.
    awaits_value: bool,
}

impl PasswordFlags {
    /// Adds the passwords of the program at `anchor` to `found`.
    pub(super) fn read<'a>(
        &'static self,
        line: &'a str,
        anchor: Range<usize>,
        found: &mut Vec<&'a str>,
    ) -> Option<Continued> {
        let before = value::tail(&line[..anchor.start], 24);
        let before = before.trim_end_matches(|character: char| !character.is_ascii_alphabetic());
        if !self.after.is_empty() && !self.after.iter().any(|word| before.ends_with(word)) {
            return None;
        }
        // `mysql` starts `mysqldump`, but `mysql.conf` and `ldaps://` are no programs.
        let rest = value::head(&line[anchor.start..], 2 * REACH);
        let arguments = &rest[value::run(rest, b"_-").len()..];
        let is_program = value::skip_quote(arguments).starts_with([' ', ',']);
        is_program.then(|| self.read_arguments(arguments, found))?
    }

    fn read_arguments<'a>(
        &'static self,
        arguments: &'a str,
        found: &mut Vec<&'a str>,
    ) -> Option<Continued> {
        let separators =
            ["| ", "&& ", "; "].into_iter().filter_map(|it| search::find(arguments, it));
        let programs = self.until.iter().filter_map(|word| {
            places(arguments, word).find(|rest| value::skip_quote(rest).starts_with([' ', ',']))
        });
        let end = separators.chain(programs.map(|rest| arguments.len() - rest.len())).min();
        let own = &arguments[..end.unwrap_or(arguments.len())];
        let mut awaits_value = false;
        if self.beside.is_empty() || self.beside.iter().any(|it| places(own, it).next().is_some()) {
            for (flag, rest) in self.flags.iter().filter_map(|it| Some((it, after_flag(own, it)?)))
            {
                awaits_value |= rest.trim() == "\\" && self.takes != Takes::Joined;
                let is_joined = !flag.starts_with("--") && !rest.starts_with([' ', '=']);
                found.extend(self.password(operand(rest), is_joined));
            }
        }
        let goes_on = end.is_none() && arguments.trim_end().ends_with('\\');
        goes_on.then_some(Continued { command: self, awaits_value })
    }

    fn password<'a>(&self, operand: &'a str, is_joined: bool) -> Option<&'a str> {
        let is_ports = operand.contains(':') && !operand.contains(char::is_alphabetic);
        if is_ports || operand.contains("://") || operand.starts_with(['-', '–', '{', '[']) {
            return None;
        }
        match self.takes {
            Takes::Password => Some(operand),
            Takes::Joined => Some(operand).filter(|it| is_joined && it.len() > 2),
            Takes::Chosen => Some(operand).filter(|it| looks::chosen(it)),
            Takes::UserAndPassword => operand.split_once([':', '%']).map(|(_, password)| password),
        }
    }
}

impl Continued {
    /// Adds the passwords in the command's next line to `found`.
    pub(super) fn read<'a>(self, line: &'a str, found: &mut Vec<&'a str>) -> Option<Self> {
        // A shell prompts for the next line with `> `.
        let line = value::head(line.trim_start_matches([' ', '\t', '>']), 2 * REACH);
        if self.awaits_value {
            found.extend(self.command.password(value::any(line), false));
        }
        self.command.read_arguments(line, found)
    }
}

/// What `echo` sends down the last pipe in `before`, or a `<<<` in `after` feeds in.
pub(super) fn piped_password<'a>(before: &'a str, after: &'a str) -> Option<&'a str> {
    let echoed = || {
        let (source, _) = value::tail(before, REACH).rsplit_once('|')?;
        let (_, echoed) = source.rsplit_once("echo ").or_else(|| source.rsplit_once("printf "))?;
        let options = ["-n ", "-e ", "%s ", "'%s' ", "\"%s\" "];
        Some(options.iter().find_map(|option| echoed.strip_prefix(option)).unwrap_or(echoed))
    };
    let fed = || Some(value::head(after, REACH).split_once("<<<")?.1.trim_start());
    let secret = value::any(echoed().or_else(fed)?);
    Some(secret.split_once(':').map_or(secret, |(_, password)| password))
}

/// What follows `flag`. A long one is not the start of a longer, as `--user` of `--user-agent`.
fn after_flag<'a>(arguments: &'a str, flag: &str) -> Option<&'a str> {
    let Some(name) = flag.strip_prefix("--") else { return places(arguments, flag).next() };
    let is_whole = |rest: &&str| value::skip_quote(rest).starts_with([' ', '=', ',']);
    // Forums turn two hyphens into a dash.
    let dashed = || {
        search::find(arguments, "–")?;
        places(arguments, &format!("–{name}")).find(is_whole)
    };
    places(arguments, flag).find(is_whole).or_else(dashed)
}

/// What follows `word` in each place where it starts an argument.
///
/// A word at the end of the reach still has room for its whole value.
fn places<'a>(arguments: &'a str, word: &str) -> impl Iterator<Item = &'a str> {
    let places = search::find_all(value::head(arguments, REACH), word);
    let starts = places.filter(|&at| at == 0 || arguments[..at].ends_with([' ', '\t', '"', '\'']));
    starts.map(move |at| &arguments[at + word.len()..])
}

/// A flag's value: joined to it, after a space or `=`, or next in ansible's list of arguments.
fn operand(after_flag: &str) -> &str {
    let listed = value::quote(after_flag).and_then(|(_, rest)| rest.strip_prefix(','));
    value::any(listed.unwrap_or(after_flag).trim_start_matches([' ', '=']))
}
