//! The sources that are diagnosed together: a paste, some files, or one author's posts.
//!
//! Every front end gets its report from here, and none chooses evidence of its own.

use std::cmp::Reverse;

use crate::{
    advise::{Adviser, SourceName},
    config, explain,
    reading::Reading,
    report::{Environment, Language, Outcome, Report},
    signature::Database,
};

pub(crate) struct Case<'a> {
    sources: Vec<(SourceName<'a>, &'a Reading)>,
    /// The places of the sources whose runs count.
    deciding: Vec<usize>,
}

impl<'a> Case<'a> {
    pub(crate) fn of_one(reading: &'a Reading) -> Self {
        Self { sources: vec![(SourceName::Only, reading)], deciding: vec![0] }
    }

    /// Files, in any order, or one with no name. Every failed run counts, unless its log has been rotated since.
    pub(crate) fn of_files(files: impl IntoIterator<Item = (&'a str, &'a Reading)>) -> Self {
        let mut files: Vec<_> = files.into_iter().collect();
        if let [("", only)] = files[..] {
            return Self::of_one(only);
        }
        files.sort_by_key(|(name, _)| rotation(name));
        // A later run in a newer file of the same log supersedes all that the older files show.
        // Two files of one name are two hosts' copies.
        let mut newest_run: Option<&str> = None;
        files.retain(|(name, reading)| {
            let log = rotation(name).0;
            let is_superseded =
                newest_run.is_some_and(|newest| newest != *name && rotation(newest).0 == log);
            if !is_superseded && reading.run_outcome != Outcome::NoLog {
                newest_run = Some(name);
            }
            !is_superseded
        });
        let worst = files.iter().map(|(_, reading)| urgency(reading)).max().flatten();
        let decides = |place: &usize| worst.is_some() && urgency(files[*place].1) == worst;
        let deciding = (0..files.len()).filter(decides).collect();
        Self {
            sources: files.into_iter().map(|(name, it)| (SourceName::File(name), it)).collect(),
            deciding,
        }
    }

    /// One author's posts, oldest first. The first failed run counts, and later posts can explain it.
    pub(crate) fn of_posts(posts: impl IntoIterator<Item = (&'a str, &'a Reading)>) -> Self {
        let sources: Vec<_> =
            posts.into_iter().map(|(name, it)| (SourceName::Post(name), it)).collect();
        let runs = (0..sources.len()).filter(|place| urgency(sources[*place].1).is_some());
        let deciding = runs.min_by_key(|place| Reverse(urgency(sources[*place].1)));
        Self { sources, deciding: deciding.into_iter().collect() }
    }

    pub(crate) fn report(&self, database: &Database, language: Language, plans: bool) -> Report {
        let mut report = self.advise(database, language, |adviser| adviser.report(plans));
        for secrets in self.shared_secrets() {
            secrets.mask_report(&mut report);
        }
        report
    }

    /// Each claim, and the rule that linked it or dropped it.
    #[cfg(feature = "cli")]
    pub(crate) fn rulings(
        &self,
        database: &Database,
        language: Language,
    ) -> Vec<crate::advise::rulings::Ruling> {
        let mut rulings = self.advise(database, language, |adviser| adviser.rulings());
        for secrets in self.shared_secrets() {
            rulings.iter_mut().for_each(|it| it.text = secrets.mask(&it.text).into_owned());
        }
        rulings
    }

    fn advise<T>(
        &self,
        database: &Database,
        language: Language,
        word: impl Fn(&Adviser) -> T,
    ) -> T {
        let readings: Vec<&Reading> = self.sources.iter().map(|(_, reading)| *reading).collect();
        let mut stated = Environment::default();
        readings.iter().for_each(|reading| stated.fill_from(&reading.stated.environment));
        let mistakes = config::mistakes(readings.iter().map(|it| &*it.configs), &stated, database);
        let diagnosis = &explain::diagnose(&readings, &self.deciding, &mistakes, database);
        word(&Adviser {
            sources: &self.sources,
            deciding: &self.deciding,
            environment: &stated,
            diagnosis,
            database,
            language,
        })
    }

    /// A reading has masked only its own source's secrets.
    fn shared_secrets(&self) -> impl Iterator<Item = &crate::redact::Secrets> {
        let sources = self.sources.iter().filter(|_| self.sources.len() > 1);
        sources.filter_map(|(_, reading)| reading.secrets.as_deref())
    }
}

/// Which of several runs a case is about: the one that went worst.
fn urgency(reading: &Reading) -> Option<u8> {
    match reading.run_outcome {
        Outcome::Failed => Some(2),
        Outcome::Incomplete => Some(1),
        Outcome::Succeeded => Some(0),
        Outcome::NoLog => None,
    }
}

/// A rotated file's log, and its age: `kk.log` is newer than `kk.log.1` or `kk.log.20240102`.
fn rotation(name: &str) -> (&str, u64, &str) {
    /// A count grows with age, and a date shrinks.
    const DATE_DIGITS: usize = 8;
    let Some((log, suffix)) = name.rsplit_once(".log") else { return (name, 0, name) };
    let digits: String = suffix.chars().filter(char::is_ascii_digit).collect();
    match digits.parse::<u64>() {
        _ if suffix.contains('/') => (name, 0, name),
        Ok(date) if digits.len() >= DATE_DIGITS => (log, u64::MAX - date, name),
        count => (log, count.unwrap_or(0), name),
    }
}
