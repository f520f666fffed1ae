//! `whyfail completions`: a shell's completion script.

use std::{io::Write, process::ExitCode};

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, output::Output};
use crate::{messages::say, report::Language};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = say!(Language::English, examples.completions))]
pub(super) struct Args {
    /// The shell to complete in
    shell: Shell,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    // Made in memory, because the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "whyfail", &mut script);
    let mut output = Output::stdout();
    output.write_all(&script)?;
    output.finish()?;
    Ok(ExitCode::SUCCESS)
}
