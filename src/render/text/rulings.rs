//! Draws `--explain`: each claim, with the rule that linked it or dropped it.

use super::{
    Layout, MIN_WIDTH,
    page::{FAINT, NORMAL, Page, STRONG},
    wrap,
};
use crate::{
    advise::rulings::Ruling,
    messages::say,
    render::{plain, words},
    report::Language,
};

const INDENT: &str = "  ";

pub(crate) fn render(rulings: &[Ruling], language: Language, layout: Layout) -> String {
    let mut page = Page::new(layout.width.max(MIN_WIDTH), layout.colour);
    page.row(&[]);
    let heading = match rulings {
        [] => say!(language, explain.no_claims),
        _ => say!(language, explain.claims),
    };
    page.row(&[(STRONG, heading)]);
    for ruling in rulings {
        let place = words::place(ruling.source.as_deref(), ruling.line, language, str::to_owned);
        let about = [Some(ruling.is), ruling.service, ruling.host.as_deref()];
        let about: Vec<&str> = about.into_iter().flatten().collect();
        page.hanging(&[], (STRONG, &format!("{place}: {} ({})", ruling.id, about.join(", "))));
        let text = wrap::clip_start(&plain::line(&ruling.text), page.width - INDENT.len());
        page.row(&[(NORMAL, INDENT), (FAINT, &text)]);
        page.hanging(&[(NORMAL, INDENT)], (NORMAL, &ruling.rule));
    }
    page.text
}
