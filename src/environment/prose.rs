//! What the poster's own words show: their language, and whether they attach a picture.

use crate::{
    dialect::{self, prose},
    event::Kind,
    input::Transcript,
    report::Language,
    search,
};

const PICTURES: [&str; 5] =
    ["![", "<img ", "[img]", "[upl-image-preview", "user-attachments/assets"];
/// An English sentence has at least this many plain words.
const SENTENCE_WORDS: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Prose {
    /// `None` where the post is all log.
    pub(crate) language: Option<Language>,
    pub(crate) has_screenshot: bool,
}

impl Prose {
    pub(crate) fn read(loose: &Transcript) -> Self {
        let (mut chinese, mut english, mut has_screenshot, mut in_fence) = (0, 0, false, false);
        for text in loose.iter().map(|line| line.text) {
            in_fence ^= text.starts_with("```");
            let opens_picture = |byte, next| {
                ((byte == b'!') & (next == b'['))
                    | (((byte == b'<') | (byte == b'[')) & ((next == b'i') | (next == b'u')))
            };
            has_screenshot |= (search::any_pair(text, opens_picture) || text.starts_with("http"))
                && PICTURES.iter().any(|mark| text.contains(mark));
            // A program's message has a colon, and an issue form's headings are not the poster's words.
            if in_fence
                || text.starts_with(['#', '<', '[', '-'])
                || (text.contains(": ") && !prose::is_personal(text))
            {
                continue;
            }
            if !text.is_ascii() {
                chinese += text.chars().filter(|c| prose::is_chinese(*c)).count();
            }
            let words = text
                .split_ascii_whitespace()
                .filter(|word| word.bytes().all(|byte| byte.is_ascii_alphabetic()))
                .count();
            if words >= SENTENCE_WORDS && matches!(dialect::kind(text), Kind::Text) {
                english += words;
            }
        }
        // Unfenced output passes for English, so a little Chinese outweighs much of it.
        let language = match (chinese, english) {
            (0, 0) => None,
            _ if chinese * 8 >= english => Some(Language::Chinese),
            _ => Some(Language::English),
        };
        Self { language, has_screenshot }
    }
}
