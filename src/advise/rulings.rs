//! For `--explain`: each claim of a case, and the rule that linked it or dropped it.

use serde::Serialize;

use super::{Adviser, SourceName};
use crate::{
    claim::{Claim, Doubt, Link, PassedOver},
    explain::{Cancelled, Chain, Item, Stance},
    messages::say,
    report::{Language, UNKNOWN},
};

/// One claim, and what became of it.
#[derive(Debug, Serialize)]
pub(crate) struct Ruling {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) source: Option<String>,
    pub(crate) line: u64,
    pub(crate) id: String,
    /// `cause`, `symptom`, `place`, `harmless` or `unknown`.
    pub(crate) is: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) host: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) service: Option<&'static str>,
    pub(crate) text: String,
    pub(crate) rule: String,
}

impl Adviser<'_> {
    /// In the order of the sources and their lines.
    pub(crate) fn rulings(&self) -> Vec<Ruling> {
        let mut all = Vec::new();
        for (place, item) in self.diagnosis.pool.items.iter().enumerate() {
            let lead = &item.account.lead;
            all.push(self.ruling(item.source, lead, self.fate(place, item)));
            let below = say!(self.language, explain.quoted);
            all.extend(
                item.account
                    .below
                    .iter()
                    .map(|claim| self.ruling(item.source, claim, below.to_owned())),
            );
            for (claim, why) in &item.account.passed_over {
                all.push(self.ruling(item.source, claim, self.passed_over(claim, lead, *why)));
            }
        }
        let harmless = say!(self.language, explain.harmless);
        for (source, (_, reading)) in self.sources.iter().enumerate() {
            all.extend(
                reading
                    .harmless
                    .iter()
                    .map(|claim| self.ruling(source, claim, harmless.to_owned())),
            );
        }
        all.sort_by(|one, other| (&one.source, one.line).cmp(&(&other.source, other.line)));
        all
    }

    fn ruling(&self, source: usize, claim: &Claim, mut rule: String) -> Ruling {
        if !claim.rivals.is_empty() {
            let ids: Vec<&str> =
                claim.rivals.iter().map(|id| &*self.database.entry(*id).id).collect();
            let ids = ids.join(", ");
            rule += &say!(self.language, explain.beat, ids);
        }
        let origin = &claim.message.origin;
        Ruling {
            source: match self.sources[source].0 {
                SourceName::Only => None,
                SourceName::File(name) | SourceName::Post(name) => Some(name.to_owned()),
            },
            line: origin.at.line,
            id: self.id(claim).to_owned(),
            is: claim.is.map_or(UNKNOWN, Into::into),
            host: origin.host.as_deref().map(str::to_owned),
            service: origin.service.map(|service| service.name()),
            text: claim.message.text.clone(),
            rule,
        }
    }

    fn id(&self, claim: &Claim) -> &str {
        claim.signature.map_or(UNKNOWN, |id| &self.database.entry(id).id)
    }

    fn fate(&self, place: usize, item: &Item) -> String {
        let language = self.language;
        let mut chains = (1..).zip(&self.diagnosis.chains);
        match (item.stance, chains.find(|(_, chain)| chain.has(place))) {
            (Stance::Cancelled(why), _) => cancelled(why, self.language),
            (_, Some((number, chain))) => self.part_in(number, chain, place),
            (Stance::Failure, None) => say!(language, explain.only_step_failed).into(),
            (Stance::Waiting, None) => say!(language, explain.shows_error_too).into(),
            _ => self.unlinked(item),
        }
    }

    fn part_in(&self, number: usize, chain: &Chain, place: usize) -> String {
        let (pool, language) = (&self.diagnosis.pool, self.language);
        let Some(step) = chain.path.iter().position(|(on_path, _)| *on_path == place) else {
            return say!(language, explain.merged, number);
        };
        let mut rule = match chain.path[step].1 {
            Some(link) => self.link(
                &pool[place].account.lead,
                &pool[chain.path[step - 1].0].account.lead,
                link,
            ),
            None => say!(language, explain.starts_here, number),
        };
        if place == chain.end() {
            let grade = chain.grade(pool, self.database);
            rule += &say!(language, explain.ends_here, number, grade);
            for why in chain.all_doubts(pool, self.database) {
                rule += say!(language, explain.doubt);
                rule += doubt(why, language);
            }
        }
        rule
    }

    /// Says what kept an account from explaining the first failure.
    fn unlinked(&self, item: &Item) -> String {
        let pool = &self.diagnosis.pool;
        let path = self.diagnosis.chains.iter().take(1).flat_map(|chain| &chain.path);
        let mut effects = path.map(|(place, _)| &pool[*place].account.lead);
        let language = self.language;
        let why = if effects.any(|it| item.account.lead.explains(it, self.database).is_some()) {
            say!(language, explain.explains_less)
        } else {
            say!(language, explain.explains_nothing)
        };
        why.to_owned()
    }

    fn link(&self, cause: &Claim, effect: &Claim, link: Link) -> String {
        let id = self.id(effect);
        let name =
            |component: Option<crate::signature::Component>| component.map_or("", |it| it.name());
        let (broken, shown, logged) =
            (name(cause.breaks.or(cause.subject())), name(cause.shows), name(cause.subject()));
        let language = self.language;
        match link {
            Link::Named => say!(language, explain.named, id),
            Link::Breaks(_) => say!(language, explain.breaks, id, broken),
            Link::Shows(_) => say!(language, explain.shows, id, shown),
            Link::LoggedBy(_) => say!(language, explain.logged_by, id, logged),
            Link::Beside => say!(language, explain.beside, id),
        }
    }

    fn passed_over(&self, claim: &Claim, lead: &Claim, why: PassedOver) -> String {
        let (id, language) = (self.id(lead), self.language);
        match why {
            PassedOver::Explained(link) => format!("{id} {}", self.link(lead, claim, link)),
            PassedOver::Refined => say!(language, explain.refined, id),
            PassedOver::Outranked => {
                say!(language, explain.outranked, id)
            }
            PassedOver::LaterAttempt => say!(language, explain.later_attempt).into(),
            PassedOver::EarlierExit => say!(language, explain.earlier_exit).into(),
            PassedOver::Harmless => say!(language, explain.line_is_harmless).into(),
        }
    }
}

fn cancelled(why: Cancelled, language: Language) -> String {
    match why {
        Cancelled::Recovered(line) => say!(language, explain.recovered, line),
        Cancelled::StoppedAgain(line) => say!(language, explain.stopped_again, line),
        Cancelled::Resolved(line) => say!(language, explain.resolved, line),
        Cancelled::InstalledSince => say!(language, explain.installed_since).into(),
    }
}

fn doubt(doubt: Doubt, language: Language) -> &'static str {
    match doubt {
        Doubt::UnknownErrorBelow => {
            say!(language, explain.doubt_unknown_error)
        }
        Doubt::UsuallyHarmless => say!(language, explain.doubt_usually_harmless),
        Doubt::LineCut => say!(language, explain.doubt_line_cut),
        Doubt::NoInstallInSight => {
            say!(language, explain.doubt_no_install)
        }
        Doubt::HostUnsure => say!(language, explain.doubt_host),
        Doubt::ServiceWentOn => say!(language, explain.doubt_service_went_on),
        Doubt::OnlyInConfig => say!(language, explain.doubt_only_in_config),
        Doubt::OnlyAWarning => say!(language, explain.doubt_only_a_warning),
        Doubt::ReadFromAPicture => say!(language, explain.doubt_picture),
        Doubt::Unlinked => say!(language, explain.doubt_unlinked),
    }
}
