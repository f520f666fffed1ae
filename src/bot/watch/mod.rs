//! Polls a forum, and carries out what the policy decides.
//!
//! Each poll reads every thread that is young enough, whole. That shows edits, which no forum's
//! list of news does, and the bot's own replies, so nothing has to outlast the process.

mod api;
pub(crate) mod config;
mod discourse;
mod flarum;
mod github;
mod http;
mod network;
mod problem;
mod screenshots;

use std::{
    collections::{HashMap, HashSet},
    time::SystemTime,
};

use anyhow::{Result, bail};
use ureq::http::StatusCode;

use super::{Decision, HOUR, Reply, Silence, marker::Marker};
use crate::{analyzer::Analyzer, thread::Thread};
use api::Api;
use config::{BotConfig, ForumName};
use http::{ATTEMPTS, BotLog, Client, Login};
use problem::{FailedRequest, RequestFault};
use screenshots::Screenshots;

/// Takes each reply of a dry run.
pub(crate) type Show<'a> = &'a mut dyn FnMut(&Thread, &Decision) -> Result<()>;

/// A bot at work on one forum.
pub(crate) struct Watcher<'a> {
    analyzer: &'a Analyzer,
    config: &'a BotConfig,
    api: &'static dyn Api,
    client: Client<'a>,
    screenshots: Option<Screenshots<'a>>,
    log: BotLog,
    /// In a dry run, what gets the replies in the forum's place.
    show: Option<Show<'a>>,
    /// What this process has shown, posted or been refused as an edit, by thread. It is not tried
    /// again, even if a moderator deletes it or the forum is slow to list it.
    settled: HashMap<String, Vec<Marker>>,
    /// How many polls have had a new reply for a thread since the forum first refused one there.
    refused: HashMap<String, u32>,
    /// The last reason logged for each thread, so that only a change is logged.
    silences: HashMap<String, Silence>,
    /// When the bot replied, by thread, so that a second look at one counts nothing twice.
    reply_times: HashMap<String, Vec<SystemTime>>,
}

/// What a poll could read of the forum.
#[derive(Default)]
struct Harvest {
    /// The young threads, oldest first.
    threads: Vec<Thread>,
    unread: usize,
    /// The rate limit, if it kept some from being read.
    limit: Option<FailedRequest>,
}

/// How a poll went.
pub(crate) enum Poll {
    Complete {
        threads: usize,
    },
    /// Something is left for the next poll, which may go better.
    Troubled(anyhow::Error),
}

impl<'a> Watcher<'a> {
    pub(crate) fn new(
        analyzer: &'a Analyzer,
        config: &'a BotConfig,
        token: Option<String>,
        show: Option<Show<'a>>,
        log: BotLog,
    ) -> Result<Self> {
        let api: &dyn Api = match config.forum {
            ForumName::Github => &github::GitHub,
            ForumName::Flarum => &flarum::Flarum,
            ForumName::Discourse => &discourse::Discourse,
        };
        let login = token.map(|token| Login { headers: api.credentials(config, &token), token });
        Ok(Self {
            analyzer,
            config,
            api,
            client: Client::new(config, login, log)?,
            screenshots: Screenshots::new(config, log)?,
            log,
            show,
            settled: HashMap::new(),
            refused: HashMap::new(),
            silences: HashMap::new(),
            reply_times: HashMap::new(),
        })
    }

    /// Reads the forum once, and answers what needs it. It fails only where going on would harm.
    pub(crate) fn poll(&mut self) -> Result<Poll> {
        let Harvest { threads, unread: mut undone, limit } = match self.read_threads() {
            Ok(harvest) => harvest,
            Err(problem) => return Ok(Poll::Troubled(problem.into())),
        };
        match limit {
            // Nothing can be posted now, but a dry run needs no more requests.
            Some(limit) if self.show.is_none() => return Ok(Poll::Troubled(limit.into())),
            Some(limit) => (self.log)(&limit),
            None => {}
        }
        for thread in &threads {
            if let Err(error) = self.attend(thread) {
                let problem: FailedRequest = error.downcast()?;
                (self.log)(&format_args!("{}: {problem}", name_of(thread)));
                undone += 1;
            }
        }
        Ok(match undone {
            0 => Poll::Complete { threads: threads.len() },
            _ => Poll::Troubled(anyhow::anyhow!("threads left for the next poll: {undone}")),
        })
    }

    fn read_threads(&mut self) -> Result<Harvest, FailedRequest> {
        self.client.start_poll();
        // A thread that has just grown too old may hold a reply that counts towards the hourly cap.
        let since = SystemTime::now().checked_sub(self.config.policy.max_age + HOUR);
        let mut all =
            self.api.threads_since(&mut self.client, since.unwrap_or(SystemTime::UNIX_EPOCH))?;
        // A new thread shifts the pages, which then repeat one.
        let mut seen = HashSet::new();
        all.retain(|listed| seen.insert(listed.id.clone()));
        self.settled.retain(|id, _| seen.contains(id));
        self.refused.retain(|id, _| seen.contains(id));
        self.silences.retain(|id, _| seen.contains(id));
        self.screenshots.iter_mut().for_each(|it| it.keep_only(&seen));
        self.reply_times.retain(|id, _| seen.contains(id));

        // The newest are read first, in case a rate limit leaves some out.
        let mut harvest = Harvest::default();
        for listed in &all {
            match self.api.listed_thread(&mut self.client, listed) {
                Ok(thread) => {
                    self.note_replies(&thread);
                    harvest.threads.push(thread);
                }
                Err(problem) => {
                    match problem.cause {
                        RequestFault::Refused(StatusCode::NOT_FOUND | StatusCode::GONE) => continue,
                        RequestFault::Resting => harvest.limit = Some(problem),
                        _ => (self.log)(&problem),
                    }
                    harvest.unread += 1;
                }
            }
        }
        harvest.threads.reverse();
        Ok(harvest)
    }

    fn note_replies(&mut self, thread: &Thread) {
        let shown: Vec<_> = self.config.policy.reply_times(thread).collect();
        let known = self.reply_times.entry(thread.id.clone()).or_default();
        if shown.len() >= known.len() {
            *known = shown;
        }
    }

    fn attend(&mut self, thread: &Thread) -> Result<()> {
        let Some(decision) = self.decide(thread) else { return Ok(()) };
        if let Some(show) = &mut self.show {
            show(thread, &decision)?;
            self.count(thread, &decision);
            self.settle(thread, &decision);
            return Ok(());
        }
        if let (Decision::Post(_), Some(polls)) = (&decision, self.refused.get_mut(&thread.id)) {
            // An admin may have mended the cause. Each wait is twice the last, in case nobody has.
            *polls += 1;
            if !polls.is_power_of_two() {
                return Ok(());
            }
        }
        let mut attempts = 1..ATTEMPTS;
        let mut in_doubt = None;
        loop {
            // Looks again before each write: someone may have answered, or the last try got through.
            self.client.await_turn_to_write();
            let thread = self.api.thread(&mut self.client, &thread.id)?;
            self.note_replies(&thread);
            let Some(decision) = self.decide(&thread) else { return Ok(()) };
            if let Some(problem) = in_doubt {
                // The forum may yet store it, so only the next poll can tell.
                self.count(&thread, &decision);
                return Err(problem);
            }
            let Err(error) = self.carry_out(&thread, &decision) else { return Ok(()) };
            match error.downcast_ref::<FailedRequest>().map(|problem| problem.cause) {
                Some(RequestFault::Busy) if attempts.next().is_some() => {
                    (self.log)(&format_args!("{error}; looking at the thread again"));
                }
                Some(RequestFault::Unanswered | RequestFault::Garbled) => {
                    (self.log)(&format_args!("{error}; looking whether it got through"));
                    in_doubt = Some(error);
                }
                Some(RequestFault::Refused(_)) if matches!(decision, Decision::Post(_)) => {
                    self.refused.entry(thread.id).or_insert(1);
                    return Err(error);
                }
                Some(RequestFault::Refused(_)) => {
                    self.settle(&thread, &decision);
                    (self.log)(&format_args!(
                        "{}: edit refused, and skipped: {error}",
                        name_of(&thread)
                    ));
                    return Ok(());
                }
                _ => return Err(error),
            }
        }
    }

    /// The decision, if it calls for something that is not settled yet.
    fn decide(&mut self, thread: &Thread) -> Option<Decision> {
        let (policy, now) = (&self.config.policy, SystemTime::now());
        let recent_replies: Vec<_> = self.reply_times.values().flatten().copied().collect();
        let mut album = self.screenshots.as_mut().map(|it| it.of(thread));
        let pictures = &mut |text: &str| album.as_mut().map(|it| it.read(text)).unwrap_or_default();
        let decision =
            policy.decide_with_pictures(self.analyzer, thread, pictures, &recent_replies, now);
        // An answer is not withdrawn only because its picture is out of reach for a while.
        if matches!(decision, Decision::Update { .. }) && album.is_some_and(|it| it.is_incomplete) {
            return None;
        }
        if let Decision::Skip(silence) = decision
            && self.silences.insert(thread.id.clone(), silence) != Some(silence)
        {
            (self.log)(&format_args!("{}: no reply: {silence}", name_of(thread)));
        }
        let marker = &decision.reply()?.marker;
        let is_settled = self.settled.get(&thread.id).is_some_and(|all| all.contains(marker));
        (!is_settled).then_some(decision)
    }

    fn settle(&mut self, thread: &Thread, decision: &Decision) {
        let marker = decision.reply().map(|reply| reply.marker.clone());
        self.settled.entry(thread.id.clone()).or_default().extend(marker);
    }

    /// Counts a new reply that the forum does not show yet towards the hourly cap.
    fn count(&mut self, thread: &Thread, decision: &Decision) {
        if let Decision::Post(_) = decision {
            self.reply_times.entry(thread.id.clone()).or_default().push(SystemTime::now());
        }
    }

    fn carry_out(&mut self, thread: &Thread, decision: &Decision) -> Result<()> {
        match decision {
            Decision::Post(reply) => {
                self.post(thread, reply)?;
                self.refused.remove(&thread.id);
                self.count(thread, decision);
                self.settle(thread, decision);
            }
            Decision::Update { post, reply } => {
                self.api.edit(&mut self.client, post, &reply.body)?;
                (self.log)(&format_args!("{}: updated: {}", name_of(thread), reply.marker.topic));
            }
            Decision::Skip(_) => {}
        }
        Ok(())
    }

    fn post(&mut self, thread: &Thread, reply: &Reply) -> Result<()> {
        let author = self.api.post(&mut self.client, &thread.id, &reply.body)?;
        (self.log)(&format_args!("{}: replied: {}", name_of(thread), reply.marker.topic));
        let account = &self.config.policy.account;
        if let Some(author) = author.filter(|author| !author.is_same(account)) {
            bail!(
                "the token posts as {}, not as {}, so the bot would not know its own replies; \
                 correct the account in the configuration",
                if author.login.is_empty() { format!("user {}", author.id) } else { author.login },
                account.login
            );
        }
        Ok(())
    }
}

/// What a log line calls a thread. Its title is left out, because a CI runner obeys text in a log.
pub(crate) fn name_of(thread: &Thread) -> String {
    thread.url.clone().unwrap_or_else(|| format!("thread {}", thread.id))
}
