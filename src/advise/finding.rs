//! Words one chain as a finding.

use super::{
    Adviser,
    context::Context,
    facts::Facts,
    plan::{Plan, plan},
};
use crate::{
    claim::{Claim, PassedOver, quote},
    explain::{Chain, Item, Stance},
    messages::say,
    report::{ChainLink, Confidence, Evidence, Finding, Language, Report, UNKNOWN},
    signature::{Entry, Is, Signature, template},
};

const MOST_EVIDENCE: usize = 4;

impl Adviser<'_> {
    /// The finding, and the services that its plan passes over as well.
    pub(super) fn finding(
        &self,
        chain: &Chain,
        report: &Report,
        plans: bool,
    ) -> (Finding, Vec<String>) {
        let pool = &self.diagnosis.pool;
        let items: Vec<&Item> = chain.path.iter().map(|(place, _)| &pool[*place]).collect();
        let context = Context::new(self, chain, report);
        let facts = |claim| Facts { claim, context: &context, held: None };
        let mut finding = unknown(self.language);
        finding.confidence = chain.grade(pool, self.database);
        finding.severity = pool[chain.end()].account.lead.severity();
        finding.hosts.clone_from(&chain.hosts);
        finding.evidence = self.all_evidence(chain);
        finding.chain = self.links(&items, facts);

        // An error that no signature knows gets the advice of the nearest claim above it that has any.
        let known =
            items.iter().rev().find_map(|it| Some((*it, self.signature(&it.account.lead)?)));
        let facts = facts(&known.map_or(&pool[chain.end()], |(item, _)| item).account.lead);
        let signature = known.map(|(_, (_, signature))| signature);
        let Plan { steps, cleared } =
            if plans { plan(signature, facts, self.language) } else { Plan::default() };
        finding.steps = steps;
        let Some((item, (entry, signature))) = known else { return (finding, cleared) };
        let setting = signature.config.as_deref().and_then(|key| self.config_line(key, chain));
        let is_new = |new: &Evidence| {
            finding.evidence.iter().all(|it| (it.line, &it.source) != (new.line, &new.source))
        };
        let setting = setting.filter(is_new);
        finding.evidence.extend(setting);
        let finding = Finding {
            id: entry.id.to_string(),
            category: entry.category(),
            title: self.title(signature, item.stance, &facts),
            explanation: worded(&signature.advice(self.language).explanation, &facts),
            references: signature.references.clone(),
            ..finding
        };
        (finding, cleared)
    }

    /// A claim's signature. Where a known service has stopped for an unknown reason, that for its exits.
    fn signature(&self, claim: &Claim) -> Option<(&Entry, &Signature)> {
        let service = claim.message.origin.service.filter(|_| {
            claim.stops_its_subject()
                && (claim.message.is_last_word() || claim.message.origin.pod.is_none())
        });
        let exits = || self.database.find(service?.facts().exits.as_deref()?);
        let entry = self.database.entry(claim.signature.or_else(exits)?);
        Some((entry, entry.signature()?))
    }

    fn title(&self, signature: &Signature, stance: Stance, facts: &Facts) -> String {
        let advice = signature.advice(self.language);
        let waiting = advice.waiting.as_ref().filter(|_| stance == Stance::Waiting);
        worded(waiting.unwrap_or(&advice.title), facts)
    }

    /// The way from the failure to the cause, where it has more than one step.
    fn links<'a>(
        &self,
        items: &[&'a Item],
        facts: impl Fn(&'a Claim) -> Facts<'a>,
    ) -> Vec<ChainLink> {
        let mut links: Vec<ChainLink> = Vec::new();
        for item in items {
            let explained = item
                .account
                .passed_over
                .iter()
                .filter(|(_, why)| matches!(why, PassedOver::Explained(_)));
            let mut claims: Vec<&Claim> = explained
                .map(|(it, _)| it)
                .filter(|it| it.is > Some(Is::Place) && !it.is_by_step)
                .collect();
            claims.sort_by_key(|claim| std::cmp::Reverse(claim.shows.map(|it| it.height())));
            for claim in claims.into_iter().chain([&item.account.lead]) {
                let quoted = if std::ptr::eq(claim, &item.account.lead) {
                    item.account.quoted()
                } else {
                    claim
                };
                let (id, title) = match self.signature(claim) {
                    Some((entry, signature)) => {
                        (entry.id.to_string(), self.title(signature, item.stance, &facts(claim)))
                    }
                    None => (UNKNOWN.to_owned(), unknown(self.language).title),
                };
                let evidence = vec![self.evidence(item.source, quoted, item.host())];
                // Of two lines that say the same, the later in the chain says more.
                links.retain(|link| link.title != title);
                links.push(ChainLink { id, title, evidence });
            }
        }
        if links.len() > 1 { links } else { Vec::new() }
    }

    /// The message that states the cause, then the way back to the failure, then what bears it out.
    fn all_evidence(&self, chain: &Chain) -> Vec<Evidence> {
        let places = chain.path.iter().rev().map(|(place, _)| place).chain(&chain.absorbed);
        let items = places.map(|place| &self.diagnosis.pool[*place]);
        let leads = items.clone().flat_map(|item| {
            let lead = Some(&item.account.lead)
                .filter(|it| !it.is_by_step || item.account.below.is_none());
            item.account.below.as_deref().into_iter().chain(lead).map(move |claim| (item, claim))
        });
        let others = items.flat_map(|item| {
            let bears_out = |(claim, why): &&(Claim, PassedOver)| {
                claim.message.role.is_telling()
                    && matches!(
                        why,
                        PassedOver::Explained(_) | PassedOver::Refined | PassedOver::Outranked
                    )
            };
            item.account.passed_over.iter().filter(bears_out).map(move |(claim, _)| (item, claim))
        });
        let mut all: Vec<Evidence> = Vec::new();
        for (item, claim) in leads.chain(others) {
            let text = &claim.message.text;
            if all.len() == MOST_EVIDENCE {
                break;
            } else if all
                .iter()
                .all(|known| !known.text.ends_with(text) && !text.contains(&known.text))
            {
                all.push(self.evidence(item.source, claim, item.host()));
            }
        }
        let root = &self.diagnosis.pool[chain.root()];
        let suggestion = root.account.suggestion.as_deref();
        all.extend(suggestion.map(|claim| self.evidence(root.source, claim, None)));
        all
    }

    fn config_line(&self, key: &str, chain: &Chain) -> Option<Evidence> {
        let host = chain.hosts.first().map(String::as_str);
        self.sources.iter().find_map(|(label, reading)| {
            let line = reading.stated.config.iter().find(|line| line.is(key, host))?;
            Some(label.evidence(line.line, quote::clipped(&line.text, 400)))
        })
    }
}

fn worded(text: &str, facts: &Facts) -> String {
    template::fill(text, |name| facts.get(name))
        .or_else(|| template::fill(text, |name| facts.get(name).or(Some(quote::GAP.into()))))
        .unwrap_or_default()
}

fn unknown(language: Language) -> Finding {
    Finding {
        id: UNKNOWN.to_owned(),
        category: None,
        confidence: Confidence::Low,
        severity: None,
        title: say!(language, report.unknown_title).to_owned(),
        explanation: say!(language, report.unknown_explanation).to_owned(),
        hosts: Vec::new(),
        steps: Vec::new(),
        evidence: Vec::new(),
        chain: Vec::new(),
        references: Vec::new(),
    }
}
