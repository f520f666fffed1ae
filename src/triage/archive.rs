//! Reads records in parallel, and joins them into threads.

use std::{
    iter, mem,
    sync::{Mutex, PoisonError},
};

use rayon::prelude::*;

use super::{account::RecordCounts, digest::Digest, filter::Filter, period::Periods};
use crate::{
    analyzer::Analyzer,
    thread::{
        Forum,
        export::{
            ExportError,
            join::{Joined, Joiner, Part, Piece},
            record::{Content, Place, Record},
            shape::{self, ExportItem, Skip},
            source::Records,
        },
    },
};

/// A worker takes records up to either of these, so that it seldom waits for the others.
const BATCH_BYTES: usize = 256 << 10;
const BATCH_RECORDS: usize = 512;

/// How to read an archive.
#[derive(Debug)]
pub(crate) struct ArchiveSettings {
    pub(crate) filter: Filter,
    /// The forum's address, where the export lacks it.
    pub(crate) base_url: Option<String>,
    /// The logins of bots that look like people.
    pub(crate) bots: Vec<String>,
    /// The length in days of the two periods to compare.
    pub(crate) compare: Option<u32>,
}

/// The threads of an archive, oldest first, without their text.
pub(crate) struct Archive {
    pub(super) threads: Vec<(Use, Box<Joined<Digest>>)>,
    pub(super) periods: Option<Periods>,
    pub(crate) account: RecordCounts,
}

/// What a thread is there for. Any thread can be another's solved twin.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Reported,
    /// It is too old for the report, and counts only in the comparison of periods.
    Compared,
    OnlyAsTwin,
}

/// What a worker made of a record or a part of one.
enum RecordOutcome {
    Part(Part<Digest>),
    Read,
    Skipped(Skip),
    Error(ExportError),
}

impl Archive {
    /// Reads `records` on rayon's current pool. `other_files` were passed over in finding them.
    pub(crate) fn read(
        analyzer: &Analyzer,
        settings: &ArchiveSettings,
        records: Records,
        other_files: usize,
    ) -> Self {
        let shared = Mutex::new((Joiner::default(), RecordCounts::default()));
        batches(records).par_bridge().for_each(|batch| {
            let mut worker = Worker { analyzer, settings, entries: Vec::new() };
            batch.into_iter().for_each(|record| worker.record(record));
            let (joiner, account) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
            for entry in worker.entries {
                match entry {
                    RecordOutcome::Part(part) => joiner.add(part),
                    RecordOutcome::Read => account.read += 1,
                    RecordOutcome::Skipped(reason) => account.skip(reason, 1),
                    RecordOutcome::Error(error) => account.fail(error),
                }
            }
        });

        let (joiner, mut account) = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        account.skip(Skip::OtherFile, other_files);
        let threads = joiner.finish(settings.base_url.as_deref());
        let filter = &settings.filter;
        let dates = threads.iter().filter_map(|joined| joined.thread.created);
        let newest = dates.filter(|date| filter.before.is_none_or(|end| *date < end)).max();
        let periods = newest.zip(settings.compare).map(|(newest, days)| Periods { newest, days });
        account.has_no_dates = settings.compare.is_some() && newest.is_none();
        let with_use = |joined: Box<Joined<Digest>>| {
            if filter.allows(&joined.thread, newest) {
                return (Use::Reported, joined);
            }
            account.filtered += 1;
            account.undated += usize::from(filter.needs_date() && joined.thread.created.is_none());
            let is_compared = periods.is_some() && filter.allows_but_for_start(&joined.thread);
            (if is_compared { Use::Compared } else { Use::OnlyAsTwin }, joined)
        };
        Self { threads: threads.into_iter().map(with_use).collect(), periods, account }
    }
}

fn batches(records: Records) -> impl Iterator<Item = Vec<Result<Record, ExportError>>> {
    let mut records = records.fuse();
    iter::from_fn(move || {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while bytes < BATCH_BYTES
            && batch.len() < BATCH_RECORDS
            && let Some(record) = records.next()
        {
            bytes += record.as_ref().map_or(0, |record| record.content.size());
            batch.push(record);
        }
        (!batch.is_empty()).then_some(batch)
    })
}

struct Worker<'a> {
    analyzer: &'a Analyzer,
    settings: &'a ArchiveSettings,
    entries: Vec<RecordOutcome>,
}

impl Worker<'_> {
    fn record(&mut self, record: Result<Record, ExportError>) {
        match record {
            Err(error) => self.entries.push(RecordOutcome::Error(error)),
            Ok(Record { place, content: Content::Document { name, bytes, is_guess } }) => {
                self.document(&place, shape::document(&name, String::new()), &bytes, is_guess);
            }
            Ok(Record { place, content }) => {
                for item in shape::items(content) {
                    match item {
                        ExportItem::Piece(piece) => self.piece(&place, *piece),
                        ExportItem::Skipped(reason) => {
                            self.entries.push(RecordOutcome::Skipped(reason))
                        }
                        ExportItem::Bad(problem) => {
                            self.entries.push(RecordOutcome::Error(place.error(problem)))
                        }
                    }
                }
            }
        }
    }

    fn document(&mut self, place: &Place, piece: Piece, bytes: &[u8], is_guess: bool) {
        const UNKNOWN_SHAPE: &str = "this is no known export and holds no log; \
            if it is a post, give it a name that ends in .txt";
        if !self.settings.filter.allows_repository(&piece.thread) {
            return self.entries.push(RecordOutcome::Skipped(Skip::OtherRepository));
        }
        match Digest::of_document(self.analyzer, bytes) {
            Ok(mut digest) if digest.has_log() || !is_guess => {
                let part = piece.keep(place, |_| mem::take(&mut digest));
                self.entries.extend([RecordOutcome::Part(part), RecordOutcome::Read]);
            }
            Ok(_) => self.entries.push(RecordOutcome::Error(place.error(UNKNOWN_SHAPE))),
            Err(error) => self.entries.push(RecordOutcome::Error(place.error(error.to_string()))),
        }
    }

    fn piece(&mut self, place: &Place, mut piece: Piece) {
        if !self.settings.filter.allows_repository(&piece.thread) {
            return self.entries.push(RecordOutcome::Skipped(Skip::OtherRepository));
        }
        for author in piece.thread.posts.iter_mut().map(|post| &mut post.author) {
            author.is_bot |=
                self.settings.bots.iter().any(|b| b.eq_ignore_ascii_case(&author.login));
        }
        // These still go to the joiner: a bot can be quoted, and a deletion hides other copies.
        let mut fate = if piece.is_withdrawn || piece.withdrawn_post.is_some() {
            RecordOutcome::Skipped(Skip::Withdrawn)
        } else if piece.thread.posts.last().is_some_and(|post| post.author.is_bot) {
            RecordOutcome::Skipped(Skip::Bot)
        } else {
            RecordOutcome::Read
        };
        // Replies reach a thread of no forum only from inside its own record, which counts them.
        let may_be_quoted = piece.thread.forum != Forum::Other || piece.replies.is_some();
        let part = piece.keep(place, |post| {
            let digest = Digest::of_post(self.analyzer, post, may_be_quoted);
            post.body = String::new();
            digest.unwrap_or_else(|error| {
                fate = RecordOutcome::Error(place.error(format!("in a post here, {error}")));
                Digest::default()
            })
        });
        self.entries.extend([RecordOutcome::Part(part), fate]);
    }
}
