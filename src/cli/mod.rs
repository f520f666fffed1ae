//! The command line: a file for each subcommand, with its own `Args` and `run`.
//!
//! A `run` returns the exit status, or an error that is shown as one line and ends with status 2.

mod arguments;
mod bot;
mod check;

mod collect;
mod completions;
mod diagnose;
mod events;
mod help;
mod input;
mod language;
mod man;
mod mcp;
mod options;
mod output;
mod pipeline;
mod redact;
mod reply;
mod serve;
mod signatures;
mod tee;
mod triage;

use std::{
    env,
    ffi::OsString,
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
};

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::{
    messages::{by_text, say},
    render::plain,
    report::Language,
};

/// The status of a usage or input error, which is also clap's.
const REFUSED: u8 = 2;

/// Says why a Kubernetes or KubeSphere install failed, and what to do
#[derive(Parser)]
#[command(name = "whyfail", version, args_conflicts_with_subcommands = true, max_term_width = 100)]
#[command(after_help = say!(Language::English, examples.diagnose))]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    diagnose: diagnose::Args,
}

#[derive(Subcommand)]
enum Command {
    Collect(collect::Args),
    Check(check::Args),
    Triage(triage::Args),
    Redact(redact::Args),
    Reply(reply::Args),
    Bot(bot::Args),
    Serve(serve::Args),
    Mcp(mcp::Args),
    Signatures(signatures::Args),
    Events(events::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Command {
    fn run(self) -> Result<ExitCode> {
        match self {
            Self::Collect(args) => collect::run(args),
            Self::Check(args) => check::run(args),
            Self::Triage(args) => triage::run(args),
            Self::Redact(args) => redact::run(args),
            Self::Reply(args) => reply::run(args),
            Self::Bot(args) => bot::run(args),
            Self::Serve(args) => serve::run(args),
            Self::Mcp(args) => mcp::run(args),
            Self::Signatures(args) => signatures::run(args),
            Self::Events(args) => events::run(args),
            Self::Completions(args) => completions::run(args),
            Self::Man(args) => man::run(args),
        }
    }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    run(env::args_os().collect())
}

/// The same inside another program, such as Python, whose own name comes before `arguments`.
pub fn run(arguments: Vec<OsString>) -> ExitCode {
    let cli = match arguments::parse(arguments) {
        Ok(cli) => cli,
        Err(status) => return status,
    };
    let result = match cli.command {
        Some(command) => command.run(),
        None => diagnose::run(cli.diagnose),
    };
    match result {
        Ok(status) => status,
        // The reader has all that it wants, as in `whyfail events log | head`.
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            tell(format_args!("{error:#}"));
            ExitCode::from(REFUSED)
        }
    }
}

/// Writes one line to stderr, in the user's language. It is safe for log text and for a closed pipe.
fn tell(message: impl Display) {
    let message = by_text::translate(&message.to_string(), *language::LANGUAGE);
    let _ = writeln!(io::stderr(), "whyfail: {}", plain::line(&message));
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        let from_json = cause.downcast_ref().and_then(serde_json::Error::io_error_kind);
        let kind = cause.downcast_ref().map(io::Error::kind).or(from_json);
        kind == Some(io::ErrorKind::BrokenPipe)
    })
}
