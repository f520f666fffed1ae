//! `whyfail signatures`: looking at the database, and adding to it.

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result};

use super::{
    REFUSED, diagnose::ReportFormat, input::Input, options::AnalyzerOptions, output::Output, tell,
};
use crate::{
    analyzer::Analyzer,
    authoring::{
        self,
        catalogue::{self, ListedSignature},
    },
    messages::say,
    render::{json, plain},
    report::Language,
    signature::{self, Entry},
};

const RUN_IN_LAB: &str = include_str!("../../grammars/run-in-lab.txt");

/// List, show, check and draft signatures
#[derive(clap::Args)]
#[command(after_help = say!(Language::English, examples.signatures))]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print one line for each signature
    #[command(after_help = say!(Language::English, examples.signatures_list))]
    List {
        /// How to write the list
        #[arg(short, long, value_enum, default_value_t = ReportFormat::Text)]
        format: ReportFormat,
        /// Print the catalogue, a Markdown page
        #[arg(long, conflicts_with = "format")]
        markdown: bool,
        #[command(flatten)]
        options: AnalyzerOptions,
    },
    /// Print a signature's file
    #[command(after_help = say!(Language::English, examples.signatures_show))]
    Show {
        /// The id, as a report gives it
        id: String,
        #[command(flatten)]
        options: AnalyzerOptions,
    },
    /// Check signature files and run their examples
    #[command(after_help = say!(Language::English, examples.signatures_check))]
    Check {
        /// A folder of CATEGORY/ID.toml files [default: the built-in signatures]
        dir: Option<PathBuf>,
    },
    /// Draft a signature from the failure in a log
    #[command(after_help = say!(Language::English, examples.signatures_new))]
    New {
        /// The log, or - for standard input
        #[arg(default_value = "-")]
        file: PathBuf,
        #[command(flatten)]
        options: AnalyzerOptions,
    },
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let text = match args.action {
        Action::List { markdown: false, format, options } => list(&options.build()?, format)?,
        Action::List { options, .. } => list(&options.build()?, ReportFormat::Markdown)?,
        Action::Show { id, options } => show(&options.build()?, &id)?,
        Action::New { file, options } => draft(&options.build()?, &file)?,
        Action::Check { dir } => match check(dir.as_deref()) {
            Some(summary) => summary,
            None => return Ok(ExitCode::from(REFUSED)),
        },
    };
    let mut output = Output::stdout();
    for line in text.lines() {
        writeln!(output, "{}", plain::line(line))?;
    }
    output.finish()?;
    Ok(ExitCode::SUCCESS)
}

fn list(analyzer: &Analyzer, format: ReportFormat) -> Result<String> {
    let rows = catalogue::list(analyzer);
    Ok(match format {
        ReportFormat::Text => columns(&rows),
        ReportFormat::Json => json::pretty(&rows)?,
        ReportFormat::Markdown => page(&rows),
    })
}

fn columns(rows: &[ListedSignature]) -> String {
    let width = rows.iter().map(|row| row.id.len()).max().unwrap_or(0);
    rows.iter()
        .map(|ListedSignature { id, category, is, title }| {
            format!("{id:width$}  {category:13}  {is:8}  {title}\n")
        })
        .collect()
}

fn page(rows: &[ListedSignature]) -> String {
    let mut page = String::from(
        "# Catalogue of signatures\n\nMade by `whyfail signatures list --markdown`. A tick marks advice that [the lab](lab.md) has run.\n",
    );
    for section in rows.chunk_by(|first, second| first.category == second.category) {
        page += &format!(
            "\n## {} ({})\n\n| id | is | title | lab |\n|---|---|---|---|\n",
            section[0].category,
            section.len()
        );
        for ListedSignature { id, category, is, title } in section {
            let title = title.replace('|', "\\|").replace('<', "\\<");
            let lab = if RUN_IN_LAB.lines().any(|line| line == *id) { "✓ " } else { "" };
            page += &format!(
                "| [{id}](../grammars/signatures/{category}/{id}.toml) | {is} | {title} | {lab}|\n"
            );
        }
    }
    page
}

fn show(analyzer: &Analyzer, id: &str) -> Result<String> {
    catalogue::file(analyzer, id).with_context(|| {
        format!("no signature has the id {id}; `whyfail signatures list` shows them all")
    })
}

/// Tells each mistake. Where there is none, returns a summary.
fn check(dir: Option<&Path>) -> Option<String> {
    let (added, mut errors) = dir.map(signature::load).unwrap_or_default();
    let analyzer = Analyzer::with(added, Language::English);
    let is_wanted = |entry: &Entry| entry.path.is_some() == dir.is_some();
    if dir.is_none() {
        errors.extend(analyzer.database().entries.iter().flat_map(Entry::mistakes));
    }
    errors.extend(authoring::test(&analyzer, is_wanted));
    errors.iter().for_each(tell);
    let count = analyzer.database().entries.iter().filter(|entry| is_wanted(entry)).count();
    errors.is_empty().then(|| format!("{count} checked, no mistakes"))
}

fn draft(analyzer: &Analyzer, file: &Path) -> Result<String> {
    let mut input = Input::open(file, analyzer.language())?;
    let name = input.name.clone();
    let mut stream = analyzer.stream();
    input.for_each_chunk(|chunk| stream.push(chunk).with_context(|| name.clone()))?;
    let report = stream.finish().with_context(|| name.clone())?;
    let finding =
        report.findings.iter().min_by_key(|finding| (finding.is_known(), finding.confidence));
    if let Some(known) = finding.filter(|finding| finding.is_known()) {
        tell(format_args!(
            "{} already matches this failure, with {} confidence",
            known.id, known.confidence
        ));
    }
    finding.and_then(authoring::draft).with_context(|| {
        format!("{name} shows no failure to draft from; give a log that ends in one")
    })
}
