//! `whyfail triage PATH...`: reports on an archive of issues or forum threads.

use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    process::ExitCode,
    time::SystemTime,
};

use anyhow::{Context, Result, bail, ensure};
use clap::{ValueEnum, ValueHint, builder::RangedU64ValueParser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{REFUSED, options::AnalyzerOptions, output::Output, tell};
use crate::{
    analyzer::Analyzer,
    messages::say,
    report::Language,
    thread::{State, export::files::ExportFiles},
    time,
    triage::{Archive, ArchiveSettings, DAY, Filter, Format, Since, Solved, Style},
};

/// No archive is older.
const MAX_DAYS: u32 = 36_500;

/// Rank the failures in an export of issues or forum threads
#[derive(clap::Args)]
#[command(after_help = say!(Language::English, examples.triage))]
pub(super) struct Args {
    /// Exports of GitHub, Flarum or Discourse, JSON or CSV with a `body`, posts, or folders of
    /// these, gzipped or not; `-` is standard input
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,

    /// How to write the report [default: by the ending of --output, or text]
    #[arg(short, long)]
    format: Option<Format>,

    /// Write the report to FILE, which is replaced only once it is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// List up to N entries in each list of text, Markdown and the FAQ
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    top: Option<usize>,

    /// Only threads of this repository, or of all of OWNER's; may be repeated
    #[arg(short = 'R', long, value_name = "OWNER/NAME")]
    repo: Vec<String>,

    /// Only threads opened on or after this day (UTC), as 2024-07-19; or those of the last period,
    /// as 7d, which is then compared
    #[arg(long, value_name = "DATE|PERIOD", value_parser = since)]
    since: Option<Since>,

    /// Set the last period, as 7d or 4w, against the one before; it ends with the newest thread
    #[arg(long, value_name = "PERIOD", value_parser = days)]
    compare: Option<u32>,

    /// Only threads opened on or before this day (UTC)
    #[arg(long, value_name = "DATE", value_parser = date)]
    until: Option<SystemTime>,

    /// Only threads in this state
    #[arg(long, ignore_case = true, default_value = "all")]
    state: StateChoice,

    /// The forum's address, for links where the export lacks it
    #[arg(long, value_name = "URL", value_parser = web_address)]
    base_url: Option<String>,

    /// Leave out this account's posts, as those of bots are; may be repeated
    #[arg(long, value_name = "LOGIN")]
    bot: Vec<String>,

    /// How many cores to use [default: all]
    #[arg(short, long, value_name = "N")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=256))]
    jobs: Option<usize>,

    #[command(flatten)]
    analyzer: AnalyzerOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum StateChoice {
    Open,
    Closed,
    All,
}

fn date(text: &str) -> Result<SystemTime> {
    time::parse(text).filter(|_| !text.contains(':')).context("write a day as 2024-07-19")
}

fn days(text: &str) -> Result<u32> {
    let count = |unit| text.strip_suffix(unit)?.parse::<u32>().ok();
    let days = count('d').or_else(|| count('w')?.checked_mul(7));
    days.filter(|days| (1..=MAX_DAYS).contains(days))
        .context("write a period as 7d or 4w, from one day to a hundred years")
}

fn since(text: &str) -> Result<Since> {
    let is_period =
        text.starts_with(|c: char| c.is_ascii_digit()) && text.ends_with(char::is_alphabetic);
    if is_period { days(text).map(Since::LastDays) } else { date(text).map(Since::Day) }
}

fn web_address(text: &str) -> Result<String> {
    let rest = text.strip_prefix("https://").or(text.strip_prefix("http://"));
    ensure!(rest.is_some_and(|rest| !rest.is_empty()), "write it as https://forum.example.com");
    Ok(text.into())
}

impl Args {
    fn format(&self) -> Format {
        let ending = || self.output.as_deref()?.extension()?.to_str();
        self.format.or_else(|| Format::from_str(ending()?, true).ok()).unwrap_or(Format::Text)
    }

    fn settings(&self) -> Result<ArchiveSettings> {
        let compare = match self.since {
            Some(Since::Day(since)) if self.until.is_some_and(|until| since > until) => {
                bail!("--since is after --until, which leaves no thread; swap them")
            }
            Some(Since::LastDays(days)) => self.compare.or(Some(days)),
            _ => self.compare,
        };
        let filter = Filter {
            repositories: self.repo.clone(),
            since: self.since,
            before: self.until.map(|day| day + DAY),
            state: match self.state {
                StateChoice::Open => Some(State::Open),
                StateChoice::Closed => Some(State::Closed),
                StateChoice::All => None,
            },
        };
        Ok(ArchiveSettings {
            filter,
            base_url: self.base_url.clone(),
            bots: self.bot.clone(),
            compare,
        })
    }

    fn files(&self) -> Result<ExportFiles> {
        let output = self.output.as_deref();
        if self.paths.is_empty() {
            let is_piped = !io::stdin().is_terminal();
            ensure!(is_piped, "name an export or a folder; see `whyfail triage --help`");
            return Ok(ExportFiles::find(&["-".into()], output));
        }
        let real = |path: &Path| path.canonicalize().ok().filter(|path| path.is_file());
        if let Some(output) = output.and_then(real)
            && self.paths.iter().any(|path| real(path).as_ref() == Some(&output))
        {
            bail!("--output would replace an input; give it another name");
        }
        Ok(ExportFiles::find(&self.paths, output))
    }
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let (settings, format) = (args.settings()?, args.format());
    let analyzer = args.analyzer.build()?;
    let files = args.files()?;
    let mut output = Output::open(args.output.as_deref())?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.jobs.unwrap_or(0)).build();
    let pool = pool.context("cannot start the workers; try a lower --jobs")?;

    let progress = progress(files.total_bytes())?;
    let other_files = files.passed_over();
    let records = files.records(|file| progress.wrap_read(file));
    let archive = pool.install(|| Archive::read(&analyzer, &settings, records, other_files));
    progress.finish_and_clear();

    let account = &archive.account;
    account.errors().into_iter().for_each(tell);
    if account.is_only_errors() {
        return Ok(ExitCode::from(REFUSED));
    }
    if !format.accounts_for_records() || args.output.is_some() {
        tell(account.sentences(analyzer.language()));
    }
    let status = if account.is_whole() { ExitCode::SUCCESS } else { ExitCode::from(REFUSED) };

    let Output { width, colour, .. } = output;
    let style = Style { language: analyzer.language(), top: args.top, width, colour };
    let written = pool.install(|| archive.write(&analyzer, format, style, &mut output));
    match written.map_err(Into::into).and_then(|()| output.finish()) {
        // `whyfail triage exports/ | head` still tells that an input was not read whole.
        Err(error) if !super::is_closed_pipe(&error) => Err(error),
        _ => Ok(status),
    }
}

/// The solved threads in the rows that an earlier triage wrote to `path`.
pub(super) fn solved(path: &Path, analyzer: &Analyzer) -> Result<Solved> {
    let solved = Solved::open(path, analyzer.database())?;
    if solved.is_empty() {
        let name = path.display();
        tell(format_args!(
            "{name} holds no solved thread; if an earlier release wrote it, run triage again"
        ));
    }
    Ok(solved)
}

/// A bar on stderr, which shows only on a terminal.
fn progress(total_bytes: Option<u64>) -> Result<ProgressBar> {
    let (bar, template) = match total_bytes {
        Some(total) => (ProgressBar::new(total), "{wide_bar} {bytes}/{total_bytes}, {eta} left"),
        None => (ProgressBar::no_length(), "{spinner} {bytes}"),
    };
    Ok(bar
        .with_style(ProgressStyle::with_template(template)?)
        .with_finish(ProgressFinish::AndClear))
}
