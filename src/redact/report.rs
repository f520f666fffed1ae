//! Masks, in a finished report, the secrets that another text has given away.

use super::Secrets;
use crate::report::{Evidence, Report};

const MAX_EVIDENCE_CHARS: usize = 500;

impl Secrets {
    pub(crate) fn mask_report(&self, report: &mut Report) {
        // Advice can look like a secret, as in `--token abc`, and only a known one must go.
        let mask = |text: &mut String| {
            let masked = self.mask(text).into_owned();
            let repeats_secret = masked != Self::default().mask(text);
            if repeats_secret {
                *text = masked;
            }
            repeats_secret
        };
        let mut texts = Vec::from_iter(&mut report.stopped_at);
        texts.extend(report.failures.iter_mut().flat_map(|failure| &mut failure.step));
        texts.extend(report.harmless.iter_mut().flat_map(|h| [&mut h.text, &mut h.explanation]));
        let mut quoted = Vec::new();
        for finding in &mut report.findings {
            texts.extend([&mut finding.title, &mut finding.explanation]);
            for step in &mut finding.steps {
                texts.extend(
                    [&mut step.text].into_iter().chain(&mut step.command).chain(&mut step.on),
                );
            }
            quoted.extend(&mut finding.evidence);
            for link in &mut finding.chain {
                texts.push(&mut link.title);
                quoted.extend(&mut link.evidence);
            }
        }
        for evidence in quoted {
            if mask(&mut evidence.text) {
                refit(evidence);
            }
        }
        for text in texts {
            mask(text);
        }
    }
}

/// A mask can be longer than its secret. The start goes, since a chain of errors ends in its root.
fn refit(evidence: &mut Evidence) {
    let length = evidence.text.chars().count();
    if length > MAX_EVIDENCE_CHARS {
        let end = evidence.text.chars().skip(length + 1 - MAX_EVIDENCE_CHARS);
        evidence.text = ['…'].into_iter().chain(end).collect();
    }
    evidence.span = (0, length.min(MAX_EVIDENCE_CHARS));
}
