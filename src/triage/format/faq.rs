//! A page of the top causes, with their advice and solved threads, to pin on a forum.

use super::{Style, twins};
use crate::{
    messages::say,
    render::{markdown, quote::prose},
    report::{Finding, Language},
    triage::summary::{CauseGroup, Summary},
};

const TOP: usize = 10;
/// Discourse's limit for a post is 32,000 characters, and the lowest. `--top` overrides it.
const MAX_CHARS: usize = 30_000;

pub(super) fn page(summary: &Summary, Style { language, top, .. }: Style) -> String {
    let mut page = String::from(say!(language, triage.faq_opening));
    let causes = summary.causes();
    let entries = causes.iter().filter_map(|(_, group)| entry(group, language));
    for entry in entries.take(top.unwrap_or(TOP)) {
        if top.is_none() && page.chars().count() + entry.chars().count() > MAX_CHARS {
            break;
        }
        page += &entry;
    }
    if causes.is_empty() {
        page += say!(language, triage.faq_empty);
    }
    page
}

fn entry(group: &CauseGroup, language: Language) -> Option<String> {
    let (finding, threads) = (general(group.advice.as_ref()?, language), group.threads);
    let count = say!(language, triage.faq_threads, threads);
    let mut blocks = vec![format!("## {}", prose(&finding.title)), count];
    blocks.extend(markdown::advice(&finding, language));
    let blocks: Vec<_> = blocks.iter().map(|block| block.trim_end()).collect();
    Some(format!("\n{}\n{}", blocks.join("\n\n"), twins::markdown(&group.solved, language)))
}

/// A finding less what only its own asker needs: their chain of events, and their host as the place.
pub(super) fn general(finding: &Finding, language: Language) -> Finding {
    let mut finding = Finding { chain: Vec::new(), ..finding.clone() };
    finding.evidence.truncate(1);
    let is_host = |name: &str| finding.hosts.iter().any(|host| host == name);
    for on in finding.steps.iter_mut().filter_map(|step| step.on.as_mut()) {
        if on.split(", ").all(is_host) {
            *on = say!(language, triage.the_failed_node).into();
        }
    }
    finding
}
