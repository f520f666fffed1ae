//! What was read from a picture, and how far a match or a value in it can be trusted.

use super::{layout::median, mend::Mended, tsv::RecognizedPage, usual};
use crate::{claim::Claim, redact::Secrets, signature::Database};

/// Where the usual word is read less surely than this, the telling one may have been missed.
const LEGIBLE: f32 = 0.8;
/// A match on less literal text than this can come about by a slip.
const SHORTEST_SURE: usize = 12;
/// A shorter literal, without its spaces, is in too many texts to be missed in one.
const SHORTEST_NEAR_MISS: usize = 8;
/// A guess is found again in a message by so many bytes on each side.
const AROUND_GUESS: usize = 3;

#[derive(Clone, Debug)]
pub(crate) struct Picture {
    /// Each line ends in LF.
    pub(crate) text: String,
    /// The few characters around each guess.
    guesses: Vec<String>,
    /// Those with a word that may well be wrong.
    unsure_lines: Vec<u64>,
    is_legible: bool,
}

impl Picture {
    /// `lines` come with their indents.
    pub(super) fn new(page: &RecognizedPage, lines: impl Iterator<Item = (usize, Mended)>) -> Self {
        let sureness = median(page.rows.iter().flatten().map(|word| word.sureness));
        let is_legible = sureness.is_some_and(|sureness| sureness >= LEGIBLE);
        let mut picture =
            Self { text: String::new(), guesses: Vec::new(), unsure_lines: Vec::new(), is_legible };
        for (line, (indent, Mended { text, guesses, sureness })) in (1..).zip(lines) {
            picture.unsure_lines.extend((sureness < LEGIBLE).then_some(line));
            picture.guesses.extend(guesses.into_iter().map(|at| {
                let start = text.floor_char_boundary(at.saturating_sub(AROUND_GUESS));
                text[start..text.ceil_char_boundary(at + AROUND_GUESS)].to_owned()
            }));
            picture.text.extend([&" ".repeat(indent), &text, "\n"]);
        }
        picture
    }

    pub(crate) fn masked(self, secrets: &Secrets) -> Self {
        let text = secrets.mask(&self.text).into_owned();
        let guesses = self.guesses.into_iter().filter(|guess| text.contains(guess)).collect();
        Self { text, guesses, ..self }
    }

    /// Whether a misreading could have made this claim's match, or hidden a better one.
    pub(crate) fn may_have_made(&self, claim: &Claim, database: &Database) -> bool {
        // A check of a configuration compares names and numbers, of which any may be wrong.
        if claim.severity().is_some() {
            return true;
        }
        let text = &claim.message.text;
        let Some((signature, span)) = claim.signature.zip(claim.span.clone()) else { return false };
        let start = text.floor_char_boundary(span.start.saturating_sub(AROUND_GUESS));
        let matched = &text[start..text.ceil_char_boundary(span.end + AROUND_GUESS)];
        // No context tells a 403 from a 408.
        let rests_on_number = || {
            let rules = database.signature(signature).into_iter().flat_map(|it| it.rules());
            let patterns = rules.flat_map(|rule| &rule.patterns);
            let renumbered = with_other_numbers(text);
            patterns.clone().any(|it| it.is_match(text))
                && !patterns.clone().any(|it| it.is_match(&renumbered))
        };
        let (exact, loose) = (text.to_ascii_lowercase(), folded(text));
        let is_unsure = self.unsure_lines.contains(&claim.message.origin.at.line);
        let is_nearly_there = |literal: &str| {
            literal.len() >= SHORTEST_NEAR_MISS
                && (is_unsure || !exact.contains(literal))
                && loose.contains(&folded(literal))
        };
        !self.is_legible
            || claim.weight < SHORTEST_SURE
            || self.guesses.iter().any(|guess| matched.contains(guess))
            || rests_on_number()
            || database.has_refinement(signature, is_nearly_there)
    }

    /// Whether `value` may be a misreading: it is in the picture, and is no well-known word.
    pub(crate) fn may_have_misread(&self, value: &str) -> bool {
        // A version is given its `v`, and several hosts are listed.
        let mut words = value.split([' ', ',']).map(|word| (word, word.trim_start_matches('v')));
        words.any(|(word, bare)| {
            let is_plain = word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
            !bare.is_empty() && self.text.contains(bare) && !(is_plain && usual::has_word(word))
        })
    }
}

/// The text without all that is easily misread.
fn folded(text: &str) -> String {
    let alike = |character: char| match character.to_ascii_lowercase() {
        '1' | 'i' | '|' => 'l',
        '0' => 'o',
        other => other,
    };
    text.chars().map(alike).filter(|it| it.is_alphanumeric()).collect::<String>().replace("rn", "m")
}

/// The text with each number changed. A digit of a word, as in `x509` or `k8s`, is no number.
fn with_other_numbers(text: &str) -> String {
    let mut is_in_word = false;
    let changed = |character: char| match character.to_digit(10) {
        Some(digit) if !is_in_word => char::from_digit((digit + 5) % 10, 10).unwrap_or(character),
        Some(_) => character,
        None => {
            is_in_word = character.is_ascii_alphabetic() && character != 'v';
            character
        }
    };
    text.chars().map(changed).collect()
}
