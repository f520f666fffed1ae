//! `whyfail reply [FILE]...`: what the bot would say to a post, a thread or an archive.

use std::{collections::BTreeMap, io::Write, path::PathBuf, process::ExitCode};

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

use super::{REFUSED, input::Input, options::AnalyzerOptions, output::Output, tell};
use crate::{
    analyzer::Analyzer,
    bot::{
        Decision, Policy, Silence,
        replay::{decide_then, replay},
        watch::config::{BotConfig, ForumName, is_web_address},
    },
    messages::say,
    redact::redact,
    render::{json, quote},
    report::Language,
    thread::{
        ExportError, Forum, Thread,
        export::{files::ExportFiles, record::Record, source, whole_threads},
    },
};

pub(super) const LANG_HELP: &str =
    "The language of replies [default: that of the prose around the log]";

/// Print the bot's reply to a post or thread, or nothing
#[derive(clap::Args)]
#[command(after_help = say!(Language::English, examples.reply), mut_arg("lang", |arg| arg.help(LANG_HELP)))]
pub(super) struct Args {
    /// A post, or one thread in any shape that `triage` reads; `-` is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,

    /// The forum to write for [default: the thread's, or Markdown that suits them all]
    #[arg(long = "for", value_name = "FORUM", ignore_case = true)]
    forum: Option<ForumName>,

    /// `json` prints the decision, with its report or the reason for silence
    #[arg(short, long, value_enum, default_value_t = ReplyFormat::Markdown)]
    format: ReplyFormat,

    /// Ask for the one thing that would settle a symptom or a screenshot
    #[arg(long)]
    ask: bool,

    /// Read a whole archive, and show every reply that the bot would have made
    #[arg(long)]
    replay: bool,

    /// Take the policy from the configuration of `whyfail bot`
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// Where readers report a wrong answer [default: in the thread]
    #[arg(long, value_name = "URL")]
    feedback_url: Option<String>,

    #[command(flatten)]
    analyzer: AnalyzerOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ReplyFormat {
    #[value(alias = "md")]
    Markdown,
    Json,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let config = args.config.as_deref().map(BotConfig::load).transpose()?;
    let policy = args.policy(config.as_ref())?;
    let analyzer = args.analyzer.build()?;
    let (mut threads, errors) = args.read(&analyzer, config.as_ref().map(|it| it.url.as_str()))?;
    for thread in &mut threads {
        let configured =
            config.as_ref().filter(|_| thread.forum == Forum::Other).map(|it| it.forum);
        thread.forum = args.forum.or(configured).map_or(thread.forum, Forum::from);
    }

    let mut output = Output::stdout();
    if args.replay {
        errors.iter().for_each(tell);
        match args.format {
            ReplyFormat::Markdown => write_replay(&mut output, &analyzer, &policy, &threads)?,
            ReplyFormat::Json => write_replay_as_json(&mut output, &analyzer, &policy, &threads)?,
        }
    } else if let Some(error) = errors.first() {
        bail!("{error}");
    } else {
        let decision = decide(&analyzer, &policy, &threads)?;
        match args.format {
            ReplyFormat::Markdown => {
                write!(output, "{}", decision.reply().map_or("", |it| &it.body))?
            }
            ReplyFormat::Json => write!(output, "{}", json::pretty(&decision)?)?,
        }
    }
    output.finish()?;
    Ok(if errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(REFUSED) })
}

impl Args {
    fn policy(&self, config: Option<&BotConfig>) -> Result<Policy> {
        ensure!(
            self.feedback_url.as_deref().is_none_or(is_web_address),
            "--feedback-url must start with https:// or http://"
        );
        let mut policy = config.map(|config| config.policy.clone()).unwrap_or_default();
        policy.ask |= self.ask;
        policy.language = self.analyzer.lang.or(policy.language);
        policy.feedback_url = self.feedback_url.clone().or(policy.feedback_url);
        Ok(policy)
    }

    fn read(
        &self,
        analyzer: &Analyzer,
        base_url: Option<&str>,
    ) -> Result<(Vec<Thread>, Vec<ExportError>)> {
        if self.replay {
            let files = ExportFiles::find(&self.files, None);
            return Ok(whole_threads(files.records(|reader| reader), base_url));
        }
        let mut records = Vec::new();
        for path in &self.files {
            let Input { name, reader } = Input::open(path, analyzer.language())?;
            // Read as a `.txt` file, a log of JSON lines or an empty post is no broken export.
            let hint = if path.as_os_str() == "-" { "stdin.txt" } else { &name };
            records.extend(source::records(hint, reader).map(|mut record| {
                let (Ok(Record { place, .. }) | Err(ExportError { place, .. })) = &mut record;
                place.file = name.as_str().into();
                record
            }));
        }
        Ok(whole_threads(records.into_iter(), base_url))
    }
}

/// Decides on the one thread, and tells why there is no new reply.
fn decide(analyzer: &Analyzer, policy: &Policy, threads: &[Thread]) -> Result<Decision> {
    let thread = match threads {
        [] => {
            tell("no reply: the input holds no issue or discussion");
            return Ok(Decision::Skip(Silence::NoFailure));
        }
        [thread] => thread,
        _ => bail!("the input holds {} threads; give one, or add --replay", threads.len()),
    };
    let decision = decide_then(analyzer, policy, thread);
    match &decision {
        Decision::Post(_) => {}
        Decision::Update { post, .. } => tell(format_args!("this replaces the bot's post {post}")),
        Decision::Skip(Silence::Unreadable) => {
            for post in &thread.posts {
                analyzer.read(post.body.as_bytes()).context("cannot read the post")?;
            }
        }
        Decision::Skip(silence @ Silence::Unsure) => {
            tell(format_args!("no reply: {silence}; see --ask"))
        }
        Decision::Skip(silence) => tell(format_args!("no reply: {silence}")),
    }
    Ok(decision)
}

fn write_replay(
    output: &mut Output,
    analyzer: &Analyzer,
    policy: &Policy,
    threads: &[Thread],
) -> Result<()> {
    let mut silences = BTreeMap::<Silence, usize>::new();
    let mut replies = 0;
    for (thread, result) in threads.iter().zip(replay(analyzer, policy, threads)) {
        if result.replies.is_empty() {
            *silences.entry(result.silence).or_default() += 1;
            continue;
        }
        let name = name_of(thread);
        let title =
            if thread.title == name { String::new() } else { quote::prose(&redact(&thread.title)) };
        let heading = format!("{} {title}", quote::code_span(&redact(name)));
        writeln!(output, "## {}\n", heading.trim_end())?;
        for reply in &result.replies {
            writeln!(output, "{}", reply.body)?;
        }
        replies += result.replies.len();
    }
    let answered = threads.len() - silences.values().sum::<usize>();
    writeln!(output, "## Summary\n")?;
    writeln!(output, "- Threads: {}\n- Answered: {answered} (replies: {replies})", threads.len())?;
    for (silence, count) in silences {
        writeln!(output, "- Silent because {silence}: {count}")?;
    }
    Ok(())
}

/// A line for each thread: its replies, or the reason for silence.
fn write_replay_as_json(
    output: &mut Output,
    analyzer: &Analyzer,
    policy: &Policy,
    threads: &[Thread],
) -> Result<()> {
    for (thread, result) in threads.iter().zip(replay(analyzer, policy, threads)) {
        let mut row = json!({ "thread": redact(name_of(thread)), "replies": result.replies });
        if result.replies.is_empty() {
            row["reason"] = json!(result.silence);
        }
        write!(output, "{}", json::line(&row)?)?;
    }
    Ok(())
}

fn name_of(thread: &Thread) -> &str {
    thread.url.as_deref().unwrap_or(&thread.id)
}
