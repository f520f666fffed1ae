//! `whyfail redact [FILE]`: a paste with its secrets masked.

use std::{
    io::{self, IsTerminal, Write},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Context, Result};

use super::{input::Input, language::LANGUAGE, output::Output};
use crate::{input, messages::say, picture, redact::redact, render::plain, report::Language};

/// Print a paste with its passwords, tokens and private keys masked
#[derive(clap::Args)]
#[command(after_help = say!(Language::English, examples.redact))]
pub(super) struct Args {
    /// A log, configuration or post; `-` is standard input
    #[arg(default_value = "-")]
    file: PathBuf,

    /// Write to FILE, which is replaced only once it is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let mut output = Output::open(args.output.as_deref())?;
    let input = Input::open(&args.file, *LANGUAGE)?;
    let name = input.name.clone();
    // The whole text is held, because a secret can recur before the line that gives it away.
    let text = read_text(input).context(name)?;
    let mut masked = redact(&text);
    // A file or pipe gets the paste as it was, colour codes and all. A terminal would obey them.
    if args.output.is_none() && io::stdout().is_terminal() {
        masked = plain::text(&masked);
    }
    output.write_all(masked.as_bytes())?;
    output.finish()?;
    Ok(ExitCode::SUCCESS)
}

fn read_text(mut input: Input) -> Result<String> {
    let mut bytes = input.read_whole()?;
    if picture::is_picture(&bytes) {
        bytes = picture::recognize(&bytes, None)?.into_bytes();
    }
    Ok(input::decode(&bytes)?)
}
