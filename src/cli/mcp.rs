//! `whyfail mcp`: tools for a model.

use std::process::ExitCode;

use anyhow::Result;

use super::options::AnalyzerOptions;
use crate::{mcp::Server, messages::say, report::Language};

/// Offer tools to a model, by the Model Context Protocol on standard input and output
#[derive(clap::Args)]
#[command(after_help = say!(Language::English, examples.mcp))]
pub(super) struct Args {
    #[command(flatten)]
    analyzer: AnalyzerOptions,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    Server { analyzers: args.analyzer.build_both()? }.run()?;
    Ok(ExitCode::SUCCESS)
}
