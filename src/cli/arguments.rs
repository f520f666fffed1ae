//! Parses the arguments, with help and mistakes told in the user's language.

use std::{ffi::OsString, io::Write, process::ExitCode};

use clap::{CommandFactory, FromArgMatches};

use super::{Cli, REFUSED, help, language::LANGUAGE};
use crate::{messages::by_text, report::Language};

/// The arguments, or the status to end with once help or a mistake has been shown.
pub(super) fn parse(arguments: Vec<OsString>) -> Result<Cli, ExitCode> {
    let mut command = Cli::command();
    // After any other argument, a word such as `triage` is a file's name.
    if after_language(&arguments)
        .is_some_and(|it| it == "help" || command.find_subcommand(it).is_some())
    {
        command = command.args_conflicts_with_subcommands(false);
    }
    if *LANGUAGE == Language::Chinese {
        command = help::translate(command);
    }
    let matches = command.try_get_matches_from(arguments);
    matches.and_then(|matches| Cli::from_arg_matches(&matches)).map_err(|error| show(&error))
}

/// What follows a `--lang` that comes first.
fn after_language(arguments: &[OsString]) -> Option<&OsString> {
    match arguments.get(1)?.to_str()? {
        "--lang" => arguments.get(3),
        joined => arguments.get(2).filter(|_| joined.starts_with("--lang=")),
    }
}

/// clap gives help and the version as errors too.
fn show(error: &clap::Error) -> ExitCode {
    // Nothing more can be said to a closed pipe.
    let _ = if *LANGUAGE == Language::English {
        error.print()
    } else if error.use_stderr() {
        let text: String = error.render().to_string().lines().map(translate_line).collect();
        write!(anstream::stderr(), "{}", help::translate_frame(text))
    } else {
        write!(anstream::stdout(), "{}", help::translate_frame(error.render().ansi().to_string()))
    };
    if error.use_stderr() { ExitCode::from(REFUSED) } else { ExitCode::SUCCESS }
}

fn translate_line(line: &str) -> String {
    let (indent, text) = line.split_at(line.len() - line.trim_start().len());
    format!("{indent}{}\n", by_text::translate(text, *LANGUAGE))
}
