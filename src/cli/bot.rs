//! `whyfail bot CONFIG`: watches a forum and answers.

use std::{env, io::Write, path::PathBuf, process::ExitCode, thread};

use anyhow::{Result, ensure};

use super::{options::AnalyzerOptions, output::Output, tell};
use crate::{
    bot::{
        Decision,
        archive::EarlierTriage,
        watch::{
            Poll, Show, Watcher,
            config::{BotConfig, TOKEN_VARIABLE},
            name_of,
        },
    },
    messages::say,
    render::plain,
    report::Language,
    thread::Thread,
};

/// Watch GitHub issues, Flarum or Discourse, and answer failed logs
#[derive(clap::Args)]
#[command(after_help = say!(Language::English, examples.bot))]
#[command(mut_arg("lang", |arg| arg.help(super::reply::LANG_HELP)))]
pub(super) struct Args {
    /// The forum, the bot's account and its policy
    config: PathBuf,

    /// Poll once, and end with status 2 if anything was left undone
    #[arg(long)]
    once: bool,

    /// Really post; without this, replies are only shown
    #[arg(long)]
    post: bool,

    #[command(flatten)]
    analyzer: AnalyzerOptions,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let mut config = BotConfig::load(&args.config)?;
    config.policy.language = args.analyzer.lang.or(config.policy.language);
    let token = env::var(TOKEN_VARIABLE).ok().map(|token| token.trim().to_owned());
    let token = token.filter(|token| !token.is_empty());
    ensure!(
        token.is_some() || !args.post,
        "--post needs the bot's token or API key in {TOKEN_VARIABLE}"
    );
    let analyzer = args.analyzer.build()?;
    if let Some(path) = &config.archive {
        config.policy.archive = Some(EarlierTriage(super::triage::solved(path, &analyzer)?.into()));
    }

    let mut output = Output::stdout();
    let mut show = |thread: &Thread, decision: &Decision| show(&mut output, thread, decision);
    let show = (!args.post).then_some::<Show>(&mut show);
    let mut watcher = Watcher::new(&analyzer, &config, token, show, log)?;
    if !args.post {
        tell("only showing replies; add --post to post them");
    }
    loop {
        match watcher.poll()? {
            Poll::Complete { threads } if args.once => {
                tell(format_args!("recent threads read: {threads}"));
                return Ok(ExitCode::SUCCESS);
            }
            Poll::Complete { .. } => {}
            Poll::Troubled(error) if args.once => return Err(error),
            Poll::Troubled(error) => log(&error),
        }
        thread::sleep(config.poll);
    }
}

fn log(message: &dyn std::fmt::Display) {
    tell(disarmed(&message.to_string()));
}

fn show(output: &mut Output, thread: &Thread, decision: &Decision) -> Result<()> {
    let Some(reply) = decision.reply() else { return Ok(()) };
    let action = if let Decision::Post(_) = decision { "reply to" } else { "update its reply in" };
    let text = format!("==> would {action} {}\n\n{}", plain::line(&name_of(thread)), reply.body);
    writeln!(output, "{}", disarmed(&text))?;
    Ok(output.flush()?)
}

/// GitHub's runner obeys `##[name]` anywhere in a line of a job's output.
fn disarmed(text: &str) -> String {
    text.replace("##[", "## [")
}
