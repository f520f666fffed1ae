//! `whyfail collect [LOG] [--ssh HOST]...`: a masked paste of what the nodes know.

use std::{
    fs,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
    process::ExitCode,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use clap::ValueHint;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{input::Input, options::AnalyzerOptions, output::Output, tell};
use crate::{
    collect::{self, InstallerLog, Request},
    messages::say,
    render::plain,
    report::Language,
};

/// Where kk writes its log, under the folder in which it is run.
const KK_LOGS: &str = "kubekey/logs";
/// More would leave no room in one post for the first error of each component.
const MOST_HOSTS: usize = 12;
const PASSWORD_TIME: Duration = Duration::from_secs(60);

/// Gather the nodes' journals, logs and settings into one masked paste
#[derive(clap::Args)]
#[command(after_help = say!(Language::English, examples.collect))]
pub(super) struct Args {
    /// The installer's log; `-` is standard input [default: the newest in kubekey/logs]
    #[arg(value_hint = ValueHint::FilePath)]
    log: Option<PathBuf>,

    /// Ask this node through ssh, in place of this machine; repeat it for more
    #[arg(long, value_name = "HOST", value_hint = ValueHint::Hostname)]
    ssh: Vec<String>,

    /// Write to FILE, which is replaced only once it is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// List the commands, and run none
    #[arg(long)]
    dry_run: bool,

    /// Give up on a command or a host after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 15)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,

    #[command(flatten)]
    analyzer: AnalyzerOptions,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    ensure!(
        args.ssh.len() <= MOST_HOSTS,
        "--ssh has a limit of {MOST_HOSTS} hosts; name those that failed"
    );
    for host in &args.ssh {
        ensure!(
            is_destination(host),
            "--ssh takes a host such as cp1 or root@192.0.2.10, and not {host}"
        );
    }
    let path = args.log.clone().or_else(newest_kk_log);
    super::output::ensure_logs_are_kept(args.output.as_deref(), path.as_slice())?;
    let mut output = Output::open(args.output.as_deref())?;
    let text =
        if args.dry_run { collect::outline(&args.ssh) } else { gather(&args, path.as_deref())? };
    output.write_all(text.as_bytes())?;
    output.finish()?;
    Ok(ExitCode::SUCCESS)
}

fn gather(args: &Args, path: Option<&Path>) -> Result<String> {
    let analyzer = args.analyzer.build()?;
    let log = path.map(|path| read_log(path, args)).transpose()?;
    let name = log.as_ref().map_or_else(String::new, |log| log.name.clone());
    let bar = ProgressBar::no_length()
        .with_style(ProgressStyle::with_template("{spinner} {wide_msg}")?)
        .with_finish(ProgressFinish::AndClear);
    let progress = |host: &str, command: Option<&str>| {
        // ssh may ask for a password, on a line that must not be drawn over.
        if command.is_none() && !bar.is_hidden() {
            bar.println(format!("{host} …"));
        }
        bar.set_message(command.map(|it| plain::line(it).into_owned()).unwrap_or_default());
    };
    let request = Request {
        destinations: &args.ssh,
        limit: Duration::from_secs(args.timeout),
        login_time: if io::stderr().is_terminal() { PASSWORD_TIME } else { Duration::ZERO },
        progress: &progress,
    };
    let collection = collect::collect(log, request, &analyzer).context(name)?;
    drop(bar);
    for host in &collection.silent {
        tell(format_args!("{host} gave nothing; the paste says why"));
    }
    for host in collection.passed_over.iter().take(MOST_HOSTS) {
        tell(format_args!("the log fails on {host}, which was not asked; name it with --ssh"));
    }
    Ok(collection.paste)
}

fn read_log(path: &Path, args: &Args) -> Result<InstallerLog> {
    let mut input = Input::open(path, args.analyzer.language())?;
    // A picture is refused: as text in the paste, its misreadings would pass for facts.
    let text = input.read_whole().and_then(|bytes| Ok(crate::input::decode(&bytes)?));
    let text = text.with_context(|| input.name.clone())?;
    Ok(InstallerLog { name: input.name, text })
}

fn newest_kk_log() -> Option<PathBuf> {
    let paths = fs::read_dir(KK_LOGS).ok()?.flatten().map(|entry| entry.path());
    paths
        .filter(|path| path.is_file())
        .max_by_key(|path| path.metadata().and_then(|it| it.modified()).ok())
}

/// ssh hands parts of a destination to the shell of a `ProxyCommand`.
fn is_destination(host: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "._-@:/[]%".contains(c);
    !host.is_empty() && !host.starts_with('-') && host.chars().all(is_allowed)
}
