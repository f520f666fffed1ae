//! Holds each signature to its own examples.

use rayon::prelude::*;

use crate::{
    advise::rulings::Ruling,
    analyzer::Analyzer,
    case::Case,
    error::Error,
    report::Report,
    signature::{Entry, Is, Signature},
};

/// The mistakes that only the whole database can show, in the entries that `is_wanted`.
pub(crate) fn test(analyzer: &Analyzer, is_wanted: impl Fn(&Entry) -> bool + Sync) -> Vec<Error> {
    let entries = analyzer.database().entries.par_iter().filter(|entry| is_wanted(entry));
    entries.flat_map_iter(|entry| test_entry(analyzer, entry)).collect()
}

/// An example, diagnosed.
struct Tried {
    report: Report,
    rulings: Vec<Ruling>,
}

fn test_entry(analyzer: &Analyzer, entry: &Entry) -> Vec<Error> {
    let Some(signature) = entry.signature() else { return Vec::new() };
    let mut errors = Vec::new();
    let mut note = |near: &str, problem: String| errors.push(entry.error(near, problem));
    if signature.matches.is_empty() {
        note("patterns", "`matches` needs an example".into());
    }
    if signature.source.is_empty() {
        note("patterns", "`source` must say where the message is printed".into());
    }
    for id in signature.refines.iter().chain(&signature.causes) {
        if analyzer.database().find(id).is_none() {
            note(id, format!("no signature has the id {id}"));
        }
    }
    let mut won = Vec::new();
    let examples = signature.matches.iter().map(|example| (example, true));
    for (example, must_win) in examples.chain(signature.ignores.iter().map(|it| (it, false))) {
        match diagnose(analyzer, example) {
            Ok(tried) if is_won(entry, signature, &tried.report) != must_win => {
                note(example, loss(&tried.report, must_win))
            }
            Ok(tried) => won.extend(Some(tried).filter(|_| must_win)),
            Err(error) => note(example, error.to_string()),
        }
    }
    // Format 1 asked for one example only, and its files stay valid.
    if signature.format > 1 {
        unsupported(analyzer, entry, signature, &won, &mut note);
    }
    errors
}

fn diagnose(analyzer: &Analyzer, example: &str) -> Result<Tried, Error> {
    let reading = analyzer.read(example.as_bytes())?;
    let (case, language) = (Case::of_one(&reading), analyzer.language());
    Ok(Tried {
        report: analyzer.report(&case, language),
        rulings: case.rulings(analyzer.database(), language),
    })
}

fn is_won(entry: &Entry, signature: &Signature, report: &Report) -> bool {
    match signature.is {
        Is::Harmless => report.harmless.iter().any(|harmless| harmless.id == entry.id),
        _ if !signature.check.is_empty() => report.findings.iter().any(|it| it.id == entry.id),
        _ => report.findings.first().is_some_and(|finding| finding.id == entry.id),
    }
}

fn loss(report: &Report, must_win: bool) -> String {
    if !must_win {
        return "this look-alike is matched".to_owned();
    }
    let given = report.findings.first().map_or("no finding", |finding| &finding.id);
    format!("this example gives {given} (outcome: {})", report.outcome)
}

/// Notes each pattern and each `causes` edge that none of the examples shows.
fn unsupported(
    analyzer: &Analyzer,
    entry: &Entry,
    signature: &Signature,
    won: &[Tried],
    note: &mut impl FnMut(&str, String),
) {
    let rulings = || won.iter().flat_map(|tried| &tried.rulings);
    let claimed =
        || rulings().filter(|ruling| ruling.id == entry.id).map(|ruling| ruling.text.as_str());
    // A claim is masked and cut, and a pattern can be for a second line, so the example counts too.
    let written: Vec<String> = signature.matches.iter().flat_map(|it| lines(it)).collect();
    for pattern in signature.rules().flat_map(|rule| &rule.patterns) {
        if !claimed().chain(written.iter().map(String::as_str)).any(|text| pattern.is_match(text)) {
            note(&pattern.text, "no example in `matches` shows this pattern".into());
        }
    }
    for id in &signature.causes {
        let effect = analyzer.database().find(id).map(|found| analyzer.database().entry(found));
        let is_shown = |tried: &Tried| {
            let mut links = tried.report.findings.iter().take(1).flat_map(|finding| &finding.chain);
            links.any(|link| effect.is_some_and(|effect| link.id == effect.id))
        };
        if !won.iter().any(is_shown) {
            note(id, format!("no example in `matches` shows {id} as an effect of this"));
        }
    }
}

fn lines(example: &str) -> Vec<String> {
    let parts = example.lines().flat_map(|line| line.split("\\n"));
    parts.map(|line| crate::observe::cleaned(line).into_owned()).collect()
}
