//! Keeps what the lines outside a run claim. However many there are, each is read, and few are kept.

use std::ops::RangeInclusive;

use crate::{
    claim::{Account, Claim, HarmlessLines, Matcher, Scope},
    dialect::{self, NESTING, prose},
    event::{Kind, Role},
    input::Transcript,
    observe::{Labels, Message, Recovery, RecoveryKind, Section, Sections, Subject, Voice, is_cut},
    redact::Secrets,
    report::Tool,
    run::{Run, Tracker},
    signature::Database,
};

/// Past this many different claims, a new one takes the place of the one that says least.
const MOST_OBSERVED: usize = 64;
/// How many pods are kept that have one kind of trouble.
const MOST_ALIKE: usize = 4;
const MOST_RECOVERIES: usize = 64;

/// An account from outside the installer's run.
#[derive(Clone, Debug)]
pub(crate) struct Observed {
    pub(crate) account: Account,
    /// The installer that its own lines show.
    pub(crate) tool: Option<Tool>,
    /// It comes after the last output of any installer.
    pub(crate) is_after_run: bool,
    /// It is the output of a command that tried to change something.
    pub(crate) is_action: bool,
}

#[derive(Default)]
pub(crate) struct Surroundings {
    pub(crate) labels: Labels,
    sections: Sections,
    /// How many of the loose lines that are still held have been read.
    lines_read: usize,
    seen: Seen,
    harmless: HarmlessLines,
}

#[derive(Default)]
pub(super) struct Seen {
    pub(super) observed: Vec<Observed>,
    pub(super) recoveries: Vec<Recovery>,
    pub(super) cut_line: Option<u64>,
    pub(super) shows_install: bool,
}

impl Surroundings {
    pub(crate) fn new(file: Subject) -> Self {
        Self { sections: Sections::new(file), ..Self::default() }
    }

    /// Reads the loose lines so far, and then lets the tracker drop some of them.
    pub(crate) fn make_room(&mut self, database: &Database, tracker: &mut Tracker) {
        let since = tracker.first_live_line();
        let mut spans: Vec<_> =
            tracker.live_failures().filter_map(|failure| failure.span()).collect();
        spans.push(0..=since.saturating_sub(1));
        self.read_outside(database, &tracker.loose, &tracker.run, &spans, tracker.last_output);
        self.forget_before(since);
        tracker.loose.drop_middle();
        self.lines_read = tracker.loose.iter().len();
    }

    /// Masks and cuts the long messages that are kept, so that they do not add up.
    pub(crate) fn seal_long(&mut self, secrets: &Secrets) {
        let accounts = self.seen.observed.iter_mut().flat_map(|it| it.account.claims_mut());
        let claims = accounts.chain(&mut self.harmless.claims);
        claims.filter(|it| it.message.text.len() > 4 << 10).for_each(|claim| claim.seal(secrets));
    }

    /// Reads the rest of the loose lines, but for those of earlier runs and of the failures' `spans`.
    pub(super) fn read(
        &mut self,
        database: &Database,
        loose: &Transcript,
        run: &Run,
        spans: &[RangeInclusive<u64>],
        last_output: u64,
    ) {
        let spans = [spans, &[0..=run.since.saturating_sub(1)]].concat();
        self.read_outside(database, loose, run, &spans, last_output);
        for it in &mut self.seen.observed {
            it.is_after_run = it.account.lead.message.origin.last.line > last_output;
        }
    }

    pub(super) fn finish(mut self, since: u64, harmless: &mut HarmlessLines) -> Seen {
        self.forget_before(since);
        harmless.extend(self.harmless);
        self.seen.shows_install = !self.sections.sight.tools.is_empty();
        self.seen
    }

    fn read_outside(
        &mut self,
        database: &Database,
        loose: &Transcript,
        run: &Run,
        spans: &[RangeInclusive<u64>],
        last_output: u64,
    ) {
        let mut is_open = false;
        let mut previous = 0;
        for line in loose.iter().skip(self.lines_read) {
            let is_owned = spans.iter().any(|span| span.contains(&line.at.line));
            if is_open && (is_owned || (previous..line.at.line).contains(&last_output)) {
                let section = self.sections.interrupt();
                self.add(database, section, run);
            }
            (is_open, previous) = (!is_owned, line.at.line);
            if let Some(section) = is_open
                .then(|| self.sections.push(line, self.labels.host_at(line.at.line)))
                .flatten()
            {
                self.add(database, section, run);
            }
        }
        let section = self.sections.close();
        self.add(database, section, run);
    }

    fn forget_before(&mut self, line: u64) {
        self.seen.observed.retain(|it| it.account.lead.message.origin.last.line >= line);
        self.seen.recoveries.retain(|it| it.origin.last.line >= line);
        self.seen.cut_line.take_if(|cut| *cut < line);
        self.harmless.claims.retain(|it| it.message.origin.at.line >= line);
    }

    fn add(&mut self, database: &Database, section: Section, run: &Run) {
        let Section { messages, recoveries, tools: shown, is_action } = section;
        let mut tools = self.sections.sight.tools.clone();
        run.tools.iter().for_each(|tool| NESTING.add(&mut tools, *tool));
        let scope = Scope { messages: &messages, step: "", tools: &tools, is_failure: false };
        let mut matcher = Matcher::new(database, scope);
        let harmless = self.harmless.read(&mut matcher);
        let observed = |account| Observed {
            account,
            tool: shown.first().copied(),
            is_after_run: false,
            is_action,
        };

        let output = Account::of_output(&mut matcher, &harmless);
        if let Some(account) =
            output.filter(|it| it.lead.signature.is_some() || is_error(it, &messages, run))
        {
            self.seen.keep(observed(account));
        }
        for (place, message) in messages.iter().enumerate() {
            if message.voice == Voice::Tool || harmless.contains(&place) {
                continue;
            }
            let unknown = || message.role.is_error().then(|| Claim::unknown(message));
            if let Some(claim) = matcher.claim(message).or_else(unknown) {
                self.seen.keep(observed(Account::of_claim(claim)));
            }
        }
        let cut = messages.iter().find(|message| message.role.is_error() && is_cut(&message.text));
        self.seen.cut_line = self.seen.cut_line.or(cut.map(|message| message.origin.at.line));
        recoveries.into_iter().for_each(|recovery| self.seen.keep_recovery(recovery));
    }
}

impl Seen {
    fn keep(&mut self, new: Observed) {
        let lead = &new.account.lead;
        let is_alike = |known: &Claim| {
            let (one, other) = (&known.message, &lead.message);
            (known.signature, one.role, one.voice, one.origin.service, &one.origin.host)
                == (
                    lead.signature,
                    other.role,
                    other.voice,
                    other.origin.service,
                    &other.origin.host,
                )
                && one.resolved_at.is_some() == other.resolved_at.is_some()
        };
        let is_same = |known: &&mut Observed| {
            let known = &known.account.lead;
            // The last word of a service, and the error of a command, count by what they say.
            let counts_by_words = lead.message.role == Role::Fatal
                || lead.message.ends_log
                || lead.message.voice == Voice::Tool;
            is_alike(known)
                && known.message.origin.pod == lead.message.origin.pod
                && (!counts_by_words || known.telling_words() == lead.telling_words())
        };
        if let Some(known) = self.observed.iter_mut().find(is_same) {
            known.is_action |= new.is_action;
            return known.account.lead.message.origin.last.advance_to(lead.message.origin.last);
        }
        let alike = self.observed.iter().filter(|known| is_alike(&known.account.lead)).count();
        if lead.message.origin.pod.is_some() && alike >= MOST_ALIKE {
            return;
        }
        self.observed.push(new);
        let worth = |it: &Observed| {
            (
                it.account.lead.is_cause(),
                it.account.lead.message.role == Role::Fatal,
                it.account.lead.is,
            )
        };
        if self.observed.len() > MOST_OBSERVED
            && let Some(least) =
                (0..self.observed.len()).min_by_key(|place| worth(&self.observed[*place]))
        {
            self.observed.remove(least);
        }
    }

    fn keep_recovery(&mut self, new: Recovery) {
        // A table can list hundreds of pods, and only those with an earlier claim matter.
        let has_claim = |it: &Observed| it.account.lead.message.origin.pod == new.origin.pod;
        if new.kind == RecoveryKind::Ready && !self.observed.iter().any(has_claim) {
            return;
        }
        let is_same = |known: &&mut Recovery| {
            let (one, other) = (&known.origin, &new.origin);
            (known.kind, one.service, &one.host, &one.pod)
                == (new.kind, other.service, &other.host, &other.pod)
        };
        if let Some(known) = self.recoveries.iter_mut().find(is_same) {
            known.origin.last.advance_to(new.origin.last);
        } else if self.recoveries.len() < MOST_RECOVERIES {
            self.recoveries.push(new);
        }
    }
}

/// Whether a command's output that no signature knows is an error all the same.
fn is_error(account: &Account, messages: &[Message], run: &Run) -> bool {
    let Message { role, text, origin, .. } = &account.lead.message;
    let is_last =
        || messages.iter().all(|it| !it.role.is_telling() || it.origin.at.line <= origin.at.line);
    match role {
        Role::Fatal => true,
        Role::Wrapper => matches!(dialect::kind(text), Kind::Error { .. }),
        // In a run that goes on, an error that is not the last word did not stop it.
        Role::Error => prose::is_error_chain(text) && (run.tools.is_empty() || is_last()),
        _ => false,
    }
}
