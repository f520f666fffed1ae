//! `whyfail man`: the manual pages, made from the help.

use std::{fs, path::PathBuf, process::ExitCode};

use anyhow::{Context, Result};
use clap::{CommandFactory, ValueHint};

use super::{Cli, output::Output};
use crate::{messages::say, report::Language};

/// Print the manual page
#[derive(clap::Args)]
#[command(
    after_help = say!(Language::English, examples.man)
)]
pub(super) struct Args {
    /// Write a page for each command into DIR instead
    #[arg(long, value_hint = ValueHint::DirPath)]
    dir: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let command = Cli::command().disable_help_subcommand(true);
    if let Some(dir) = args.dir {
        fs::create_dir_all(&dir)
            .and_then(|()| clap_mangen::generate_to(command, &dir))
            .with_context(|| format!("cannot write into {}", dir.display()))?;
    } else {
        let mut output = Output::stdout();
        clap_mangen::Man::new(command).render(&mut output)?;
        output.finish()?;
    }
    Ok(ExitCode::SUCCESS)
}
