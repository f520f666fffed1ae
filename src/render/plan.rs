//! Numbers a finding's steps, so that alternatives do not read as a sequence.

use crate::{
    messages::say,
    report::{Language, Step},
};

/// A step with its number, and the word that starts its part of the plan if it is the first of one.
pub(super) struct Numbered<'a> {
    pub(super) step: &'a Step,
    pub(super) number: usize,
    pub(super) opens: Option<&'static str>,
}

/// Each alternative counts on from the step before the choice.
pub(super) fn numbered(steps: &[Step], language: Language) -> Vec<Numbered<'_>> {
    let (mut all, mut before_choice, mut highest) = (Vec::<Numbered>::new(), 0, 0);
    for step in steps {
        let last = all.last().map_or((None, 0), |last| (last.step.option, last.number));
        let (opens, previous) = match (last.0, step.option) {
            (last_option, option) if last_option == option => (None, last.1),
            (None, _) => {
                before_choice = last.1;
                (Some(say!(language, report.either)), before_choice)
            }
            (_, Some(_)) => (Some(say!(language, report.or)), before_choice),
            (_, None) => (Some(say!(language, report.then)), highest),
        };
        highest = highest.max(previous + 1);
        all.push(Numbered { step, number: previous + 1, opens });
    }
    all
}

/// The steps of the likeliest alternative, with those that all share.
pub(super) fn likeliest(steps: &[Step]) -> Vec<Step> {
    let route = steps.iter().filter(|step| step.option.is_none_or(|option| option == 1));
    route.map(|step| Step { option: None, ..step.clone() }).collect()
}

/// Such as `Replace POD with the pod's name.`, or nothing for a step with no blank.
pub(super) fn blanks(step: &Step, language: Language, quote: fn(&str) -> String) -> Option<String> {
    let each = step.blanks.iter().map(|blank| {
        let (name, hint) = (quote(&blank.name), &blank.hint);
        say!(language, report.blank_hint, name, hint)
    });
    let all = each.collect::<Vec<_>>().join(say!(language, report.between_blanks));
    (!all.is_empty()).then(|| say!(language, report.replace_blanks, all))
}
