//! The bot's configuration file.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use ureq::http::uri::Authority;

use crate::{
    bot::{HOUR, Policy},
    report::Language,
    thread::Forum,
};

/// The environment variable that holds the token or API key.
pub(crate) const TOKEN_VARIABLE: &str = "WHYFAIL_TOKEN";

/// A year: far beyond use, and safe to add to any clock.
const MAX_SECONDS: f64 = 365.0 * 24.0 * 3600.0;

/// The file as written. `docs/bots.md` describes each key.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BotFile {
    forum: ForumName,
    url: Option<String>,
    repository: Option<String>,
    account: String,
    user_id: Option<u64>,
    archive: Option<PathBuf>,
    ca_file: Option<PathBuf>,
    #[serde(default)]
    screenshots: bool,
    #[serde(default)]
    screenshot_hosts: Vec<String>,

    ask: Option<bool>,
    max_age_hours: Option<u32>,
    max_per_thread: Option<usize>,
    max_per_hour: Option<usize>,
    #[serde(default)]
    maintainers: Vec<String>,
    #[serde(default)]
    bots: Vec<String>,
    skip_labels: Option<Vec<String>>,
    feedback_url: Option<String>,
    language: Option<Language>,

    poll_seconds: Option<f64>,
    timeout_seconds: Option<f64>,
    read_pause_seconds: Option<f64>,
    write_pause_seconds: Option<f64>,
}

/// A forum that the bot can write for.
#[derive(Clone, Copy, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ForumName {
    Github,
    Flarum,
    Discourse,
}

impl From<ForumName> for Forum {
    fn from(name: ForumName) -> Self {
        match name {
            ForumName::Github => Self::GitHub,
            ForumName::Flarum => Self::Flarum,
            ForumName::Discourse => Self::Discourse,
        }
    }
}

/// A checked configuration, with every default filled in.
pub(crate) struct BotConfig {
    pub(crate) forum: ForumName,
    /// The forum's address, or that of GitHub's API, with no slash at its end.
    pub(crate) url: String,
    /// On GitHub, `owner/name`.
    pub(super) repository: String,
    /// The authorities to trust in place of the public ones.
    pub(super) ca_file: Option<PathBuf>,
    /// The rows of a triage, whose solved threads the replies link to.
    pub(crate) archive: Option<PathBuf>,
    /// If pictures are read, the hosts that may serve them besides the forum's own.
    pub(super) screenshot_hosts: Option<Vec<String>>,
    pub(crate) policy: Policy,
    pub(crate) poll: Duration,
    pub(super) timeout: Duration,
    pub(super) read_pause: Duration,
    pub(super) write_pause: Duration,
}

impl BotConfig {
    pub(crate) fn load(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        // Notepad saves with a byte order mark, and PowerShell in UTF-16.
        let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
        // An example copied from a web page has no-break spaces, which TOML refuses.
        Self::parse(&text.replace('\u{a0}', " "), path).with_context(|| path.display().to_string())
    }

    fn parse(text: &str, path: &Path) -> Result<Self> {
        // The error's own display quotes the line, which could hold a token.
        let file: BotFile = toml::from_str(text).or_else(|error: toml::de::Error| {
            let message = error.message();
            let start = error.span().map_or(0, |span| span.start);
            let line = text.bytes().take(start).filter(|&byte| byte == b'\n').count() + 1;
            if message.starts_with("unknown field `token`") {
                bail!("line {line}: give the token in {TOKEN_VARIABLE}, not in this file");
            }
            ensure!(!message.starts_with("missing field"), "{message}; see `whyfail bot --help`");
            if let Some((found, "f64" | "u32" | "u64" | "usize")) =
                message.rsplit_once(", expected ")
            {
                bail!("line {line}: {found}, expected a number without quotes, such as 10");
            }
            bail!("line {line}: {message}")
        })?;
        let (read_pause, write_pause) = match file.forum {
            ForumName::Github => (0.0, 1.0),
            ForumName::Flarum => (0.2, 10.0),
            ForumName::Discourse => (1.0, 5.0),
        };
        Ok(Self {
            forum: file.forum,
            url: file.url()?,
            repository: file.repository()?,
            ca_file: file.ca_file.as_ref().map(|file| path.with_file_name("").join(file)),
            archive: file.archive.as_ref().map(|file| path.with_file_name("").join(file)),
            screenshot_hosts: file.screenshot_hosts()?,
            poll: seconds("poll_seconds", file.poll_seconds.unwrap_or(300.0), 0.1)?,
            timeout: seconds("timeout_seconds", file.timeout_seconds.unwrap_or(30.0), 0.1)?,
            read_pause: seconds(
                "read_pause_seconds",
                file.read_pause_seconds.unwrap_or(read_pause),
                0.0,
            )?,
            write_pause: seconds(
                "write_pause_seconds",
                file.write_pause_seconds.unwrap_or(write_pause),
                0.0,
            )?,
            policy: file.policy()?,
        })
    }
}

impl BotFile {
    fn url(&self) -> Result<String> {
        let url = match (&self.url, self.forum) {
            (Some(url), _) => url.trim().trim_end_matches('/'),
            (None, ForumName::Github) => "https://api.github.com",
            (None, _) => bail!("`url` is missing; give the forum's address"),
        };
        ensure!(
            is_web_address(url) && !url.contains(['@', '?', '#']),
            "`url` must be like https://forum.example.com, with no user name or query"
        );
        ensure!(
            !format!("{url}/").starts_with("https://github.com/"),
            "`url` is the address of GitHub's API; leave it out, and set `repository`"
        );
        Ok(url.into())
    }

    fn repository(&self) -> Result<String> {
        let repository = self.repository.clone().unwrap_or_default();
        let is_name = |name: &str| {
            !name.trim_matches('.').is_empty()
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
        };
        match self.forum {
            ForumName::Github => ensure!(
                repository
                    .split_once('/')
                    .is_some_and(|(owner, name)| is_name(owner) && is_name(name)),
                "`repository` must be given, as \"owner/name\""
            ),
            _ => ensure!(repository.is_empty(), "`repository` is only for GitHub"),
        }
        Ok(repository)
    }

    fn screenshot_hosts(&self) -> Result<Option<Vec<String>>> {
        let is_host = |it: &String| it.parse::<Authority>().is_ok() && !it.contains(['@', '*']);
        ensure!(
            self.screenshot_hosts.iter().all(is_host),
            "`screenshot_hosts` must be a list of hosts, such as \"cdn.example.com\""
        );
        Ok(self.screenshots.then(|| self.screenshot_hosts.clone()))
    }

    fn policy(self) -> Result<Policy> {
        ensure!(
            !self.account.trim().is_empty(),
            "`account` must be the name that the bot posts as"
        );
        match (self.forum, self.user_id) {
            (ForumName::Flarum, None) => {
                bail!("`user_id` is missing; give the id of the bot's account")
            }
            (ForumName::Github | ForumName::Discourse, Some(_)) => {
                bail!("`user_id` is only for Flarum")
            }
            _ => {}
        }
        ensure!(
            self.feedback_url.as_deref().is_none_or(is_web_address),
            "`feedback_url` must start with https:// or http://"
        );
        let mut default = Policy::new(self.account.trim());
        default.account.id = self.user_id.map(|id| id.to_string()).unwrap_or_default();
        Ok(Policy {
            account: default.account,
            ask: self.ask.unwrap_or(default.ask),
            max_age: self.max_age_hours.map_or(default.max_age, |hours| hours * HOUR),
            max_per_thread: self.max_per_thread.unwrap_or(default.max_per_thread),
            max_per_hour: self.max_per_hour.unwrap_or(default.max_per_hour),
            maintainers: self.maintainers,
            bots: self.bots,
            skip_labels: self.skip_labels.unwrap_or(default.skip_labels),
            feedback_url: self.feedback_url,
            language: self.language,
            archive: None,
        })
    }
}

pub(crate) fn is_web_address(text: &str) -> bool {
    let uri = text.parse::<ureq::http::Uri>();
    uri.is_ok_and(|uri| matches!(uri.scheme_str(), Some("http" | "https")) && uri.host().is_some())
}

fn seconds(key: &str, value: f64, least: f64) -> Result<Duration> {
    ensure!(
        (least..=MAX_SECONDS).contains(&value),
        "`{key}` must be from {least} to {MAX_SECONDS}"
    );
    Ok(Duration::from_secs_f64(value))
}
