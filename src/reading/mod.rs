//! What one source shows, in a small value that holds only masked text.

mod failures;
mod surroundings;
mod waiting;

pub(crate) use surroundings::{Observed, Surroundings};

use crate::{
    claim::{Account, Claim, HarmlessLines, quote},
    config::Config,
    dialect::NESTING,
    environment::{Prose, Stated},
    input::Line,
    observe::{Origin, Recovery},
    picture::Picture,
    redact::Secrets,
    report::{Failure, Language, Outcome, Tool},
    run::Tracked,
    signature::Database,
};

/// One post or file, read by itself.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    /// How the installer's run that decides has ended.
    pub(crate) run_outcome: Outcome,
    pub(crate) tools: Vec<Tool>,
    pub(crate) failures: Vec<Failure>,
    /// What each failure says. The origin of its lead has the failed host.
    pub(crate) failed: Vec<Account>,
    /// The last step of a run that has not ended.
    pub(crate) stopped_at: Option<String>,
    /// The known place at which such a run waits.
    pub(crate) waiting: Option<Box<Account>>,
    /// What the lines outside the run say.
    pub(crate) observed: Vec<Observed>,
    pub(crate) recoveries: Vec<Recovery>,
    pub(crate) harmless: Vec<Claim>,
    /// Whether any of it is of Kubernetes or an installer.
    pub(crate) shows_install: bool,
    pub(crate) stated: Stated,
    pub(crate) configs: Vec<Config>,
    pub(crate) shows_secret: bool,
    /// Its secrets, which another source of the case may repeat with nothing to mark them.
    pub(crate) secrets: Option<Box<Secrets>>,
    pub(crate) has_screenshot: bool,
    /// What was recognised, if the source is itself a picture.
    pub(crate) picture: Option<Box<Picture>>,
    /// The language of the prose around the log, where there is any.
    pub(crate) prose_language: Option<Language>,
    pub(crate) left_out: LeftOut,
}

/// What a source has that its reading lacks.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LeftOut {
    /// A line of a failure that a later run has superseded.
    pub(crate) earlier_failure: Option<u64>,
    pub(crate) failures: u64,
    /// The middle of a very long failure.
    pub(crate) text: bool,
    /// The first error whose end a pager has cut off.
    pub(crate) cut_line: Option<u64>,
}

impl Reading {
    pub(crate) fn of(
        tracked: &Tracked,
        mut surroundings: Surroundings,
        database: &Database,
        secrets: Secrets,
    ) -> Self {
        let run = &tracked.run;
        let mut harmless = HarmlessLines::default();
        let failures =
            failures::read(tracked, &surroundings.labels, database, &secrets, &mut harmless);
        let spans = failures.spans;
        surroundings.read(database, &tracked.loose, run, &spans, tracked.last_output);
        let seen = surroundings.finish(run.since, &mut harmless);
        let is_in_failure = |line: &Line| spans.iter().any(|span| span.contains(&line.at.line));
        let steps: Vec<Line> =
            tracked.aside.within(run.since..).filter(|it| !is_in_failure(it)).collect();
        harmless.read_steps(database, &steps, &run.tools);

        let mut installed = seen.recoveries.iter().filter_map(Recovery::installed);
        let has_succeeded = run.has_succeeded() || installed.any(|tool| run.is_by(tool));
        let is_open = failures.described.is_empty() && !has_succeeded;
        let waiting = is_open.then(|| waiting::read(tracked, database)).flatten().map(Box::new);
        let run_outcome = if !failures.described.is_empty() {
            Outcome::Failed
        } else if has_succeeded {
            Outcome::Succeeded
        } else if !run.tools.is_empty() || waiting.is_some() {
            Outcome::Incomplete
        } else {
            Outcome::NoLog
        };
        let mut tools = run.tools.clone();
        failures.tools.into_iter().for_each(|tool| NESTING.add(&mut tools, tool));
        let observed = seen.observed.iter().map(|it| &it.account.lead.message.origin);
        let origins = observed.chain(seen.recoveries.iter().map(|it| &it.origin));
        origins.filter_map(Origin::tool).for_each(|tool| NESTING.add(&mut tools, tool));
        let prose = Prose::read(&tracked.loose);
        let mut reading = Self {
            run_outcome,
            shows_install: seen.shows_install || tools.iter().any(|tool| *tool != Tool::Other),
            tools,
            failures: failures.described,
            failed: failures.accounts,
            stopped_at: Some(quote::name(&secrets, &run.step.name))
                .filter(|it| is_open && !it.is_empty()),
            waiting,
            observed: seen.observed,
            recoveries: seen.recoveries,
            harmless: harmless.claims,
            stated: Stated::read(&tracked.loose, |text| secrets.mask(text).into_owned()),
            configs: Vec::new(),
            shows_secret: secrets.any(),
            secrets: None,
            has_screenshot: prose.has_screenshot,
            picture: None,
            prose_language: prose.language,
            left_out: LeftOut {
                earlier_failure: tracked.earlier_failure,
                cut_line: failures.left_out.cut_line.or(seen.cut_line),
                ..failures.left_out
            },
        };
        reading.seal(secrets);
        reading.shrink();
        reading
    }

    /// An archive keeps a reading for each of its posts.
    fn shrink(&mut self) {
        self.failed.iter_mut().for_each(|account| account.passed_over.shrink_to_fit());
        self.failures.iter_mut().for_each(|failure| failure.within.shrink_to_fit());
        self.failures.shrink_to_fit();
        self.failed.shrink_to_fit();
        self.observed.shrink_to_fit();
        self.recoveries.shrink_to_fit();
        self.harmless.shrink_to_fit();
        self.stated.config.shrink_to_fit();
        self.stated.typed.shrink_to_fit();
    }

    fn seal(&mut self, secrets: Secrets) {
        let observed = self.observed.iter_mut().map(|it| &mut it.account);
        let accounts = self.failed.iter_mut().chain(self.waiting.as_deref_mut()).chain(observed);
        let claims = accounts.flat_map(Account::claims_mut).chain(&mut self.harmless);
        claims.for_each(|claim| claim.seal(&secrets));
        self.secrets = secrets.any().then(|| Box::new(secrets.at_rest()));
    }
}
