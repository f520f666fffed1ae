//! Words a reply. The diagnosis is the Markdown report, which does all quoting of log text.

use super::{
    Policy, Reply,
    marker::{self, Marker},
    matter::{Matter, MatterKind},
};
use crate::{
    messages::say,
    render::{markdown, quote},
    report::{Confidence, Report, Step},
    thread::{Forum, Thread},
};

/// Half of Discourse's limit, the lowest. Flarum counts its own markup too, against 65,535.
const MAX_DIAGNOSIS_BYTES: usize = 16_000;

/// What is left of each text in a diagnosis that is too long.
const CLIPPED_BYTES: usize = 1000;

/// The answer or question that `matter` calls for.
pub(super) fn write(matter: &Matter, thread: &Thread, policy: &Policy) -> Reply {
    let language = matter.report.language;
    if matter.kind == MatterKind::Screenshot {
        let why = match matter.report.read_from_picture {
            true => say!(language, bot.no_log_in_picture),
            false => say!(language, bot.cannot_read_pictures),
        };
        let request = say!(language, bot.paste_as_text);
        return sign(vec![[why, request].concat()], matter, thread, policy);
    }
    let mut shown = essentials(matter);
    if thread.forum == Forum::Discourse && matter.solved_before.is_some() {
        // Of the two links that a new account may post, a solved thread is worth more.
        shown.findings.iter_mut().for_each(|finding| finding.references.clear());
    }
    let has_check = shown.findings.iter().any(|finding| !finding.steps.is_empty());
    let mut blocks = vec![within_length(shown)];
    if matter.report.read_from_picture {
        let caveat = say!(language, bot.read_from_picture);
        blocks.push(caveat.into());
    }
    blocks.extend(matter.solved_before.clone());
    if matter.kind == MatterKind::Question {
        let request = if has_check {
            say!(language, bot.do_this_check)
        } else {
            say!(language, bot.paste_whole_log)
        };
        blocks.push(request.into());
        blocks.extend(
            matter
                .collect_command()
                .map(quote::code_span)
                .map(|command| say!(language, bot.collect, command)),
        );
    }
    sign(blocks, matter, thread, policy)
}

/// What replaces a reply whose post no longer shows the failure that it answered.
pub(super) fn withdraw(matter: &Matter, thread: &Thread, policy: &Policy) -> Reply {
    let notice = say!(matter.report.language, bot.withdrawn);
    let matter = Matter { kind: MatterKind::Nothing, ..matter.clone() };
    sign(vec![notice.into()], &matter, thread, policy)
}

/// The report less every guess: an answer keeps the sure findings, and a question one safe check.
fn essentials(matter: &Matter) -> Report {
    let mut report = matter.report.clone();
    report.notes.clear();
    if matter.kind == MatterKind::Question {
        report.harmless.clear();
        report.findings.truncate(1);
        for finding in &mut report.findings {
            let check = matter.check().map(|check| Step { option: None, ..check.clone() });
            finding.steps = check.into_iter().collect();
        }
    } else {
        report.findings.retain(|finding| finding.confidence == Confidence::High);
        // Discourse allows a new account two links, and the footer has one.
        report.findings.iter_mut().skip(1).for_each(|finding| finding.references.clear());
    }
    report
}

/// Shortens the report and not its Markdown, where a cut could drop a closing fence.
fn within_length(mut report: Report) -> String {
    loop {
        let body = markdown::body(&report);
        if body.len() <= MAX_DIAGNOSIS_BYTES || !shorten(&mut report) {
            return body;
        }
    }
}

/// Drops the least needed part that is left, and says whether there was one.
fn shorten(report: &mut Report) -> bool {
    if report.findings.len() > 1 || !report.harmless.is_empty() || !report.failures.is_empty() {
        report.findings.truncate(1);
        report.harmless.clear();
        report.failures.clear();
        return true;
    }
    let Some(finding) = report.findings.first_mut() else { return false };
    let steps = finding.steps.iter_mut().map(|step| &mut step.text);
    let long = [&mut finding.title, &mut finding.explanation]
        .into_iter()
        .chain(steps)
        .find(|text| text.len() > CLIPPED_BYTES);
    let Some(text) = long else {
        return finding.steps.pop().is_some() || finding.references.pop().is_some();
    };
    text.truncate(text.floor_char_boundary(CLIPPED_BYTES - '…'.len_utf8()));
    text.push('…');
    true
}

/// Adds the warning about a secret, the footer and the marker.
fn sign(mut blocks: Vec<String>, matter: &Matter, thread: &Thread, policy: &Policy) -> Reply {
    let language = matter.report.language;
    if matter.report.shows_secret {
        let warning = say!(language, bot.shows_secret);
        let hint = say!(language, bot.look_at_picture);
        blocks.push([warning, if matter.report.read_from_picture { hint } else { "" }].concat());
    }
    let marker = Marker::new(&matter.post, &matter.topic(), gist(matter));

    let feedback = match policy.feedback_url.as_deref().map(quote::link) {
        Some(link) => say!(language, bot.report_at, link),
        None => say!(language, bot.say_so_here).into(),
    };
    let footer = say!(language, bot.footer, feedback);
    blocks.push("---".into());
    blocks.push(match thread.forum {
        Forum::GitHub => format!("{footer}\n\n<!-- {marker} -->"),
        // Discourse refuses a text that the account has just posted, even in another topic.
        Forum::Discourse if !thread.id.is_empty() => {
            format!("{footer} `{marker}:{}`", marker::field(&thread.id))
        }
        // Flarum shows a comment as text, and Discourse drops it from its HTML.
        _ => format!("{footer} `{marker}`"),
    });
    let body = blocks.iter().map(|block| block.trim_end()).collect::<Vec<_>>().join("\n\n") + "\n";
    Reply { body, report: Box::new(matter.report.clone()), marker }
}

/// What a reply is updated for. Line numbers are left out, since any edit above the log moves them.
fn gist(matter: &Matter) -> impl Iterator<Item = &str> {
    let findings = matter.report.findings.iter().filter(|_| matter.kind != MatterKind::Nothing);
    let texts = findings.flat_map(|finding| {
        let quoted = finding.evidence.iter().take(1).map(|evidence| evidence.text.as_str());
        let steps = finding.steps.iter().map(|step| step.text.as_str());
        [finding.title.as_str(), finding.confidence.as_str()].into_iter().chain(quoted).chain(steps)
    });
    texts.chain(matter.report.shows_secret.then_some("secret"))
}
