use proptest::{prelude::*, test_runner::RngSeed};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::markdown;
use crate::report::Report;

fn sample() -> Report {
    serde_json::from_str(include_str!("sample.json")).unwrap()
}

/// The sample with `text` wherever a log can put its own.
fn sample_with(text: &str, span: (usize, usize)) -> Report {
    let mut report = sample();
    let text = text.to_owned();
    report.failures[0].step = Some(text.clone());
    report.failures[0].hosts = vec![text.clone()];
    report.stopped_at = Some(text.clone());
    report.harmless[0].text = text.clone();
    report.notes = vec![text.clone()];
    for finding in &mut report.findings {
        finding.title = text.clone();
        finding.explanation = text.clone();
        finding.steps[0].text = text.clone();
        finding.evidence[0].text = text.clone();
        finding.evidence[0].span = span;
    }
    report
}

fn awkward_text() -> impl Strategy<Value = String> {
    const PIECES: &[&str] = &[
        "@bob",
        "#12",
        "/close",
        "a.io",
        "https://a.io",
        "<b>",
        "![x](y)",
        "*",
        "_",
        "~~",
        "`",
        "```",
        "\\",
        "|",
        "&amp;",
        "[",
        "(",
        ")",
        "\"",
        "-",
        ">",
        "1.",
        "!",
        ":",
        " ",
        " ",
        "\n",
        "\r",
        "\t",
        "\x1b[2J",
        "\u{9b}",
        "\u{202e}",
        "\u{2028}",
        "\u{3000}",
        "e\u{301}",
        "word",
        "节点",
        "，",
        "🙂",
    ];
    prop::collection::vec(prop::sample::select(PIECES), 0..60).prop_map(|pieces| pieces.concat())
}

fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

#[test]
fn markdown_is_a_flat_run_of_blocks() {
    insta::assert_snapshot!(markdown::body(&sample()));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn log_text_means_nothing_in_markdown(text in awkward_text()) {
        let body = markdown::body(&sample_with(&text, (0, 0)));
        prop_assert!(!body.lines().any(|line| line.trim_start().starts_with('/')), "{body}");
        let (mut quoted, mut links, mut fences) = (false, 0, 0);
        for event in Parser::new_ext(&body, Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::CodeBlock(_)) => (quoted, fences) = (true, fences + 1),
                Event::Start(Tag::Link { .. }) => (quoted, links) = (true, links + 1),
                Event::End(TagEnd::CodeBlock | TagEnd::Link) => quoted = false,
                Event::Text(words) if !quoted => {
                    let live = words.contains(['@', '#', '<', '[', '`', '*', '\\']) || words.contains("a.io");
                    prop_assert!(!live, "{words:?} in {body}");
                }
                Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::Strong)
                | Event::End(_) | Event::Text(_) | Event::Code(_) => {}
                other => prop_assert!(false, "{other:?} in {body}"),
            }
        }
        prop_assert_eq!((links, fences), (1, 5), "{}", body);
    }
}

#[cfg(feature = "cli")]
mod terminal {
    use super::*;
    use crate::{
        render::text::{Layout, render, wrap},
        report::Language,
    };

    fn drawn(report: &Report, width: usize, all: bool) -> String {
        render(report, "install.log", Layout { width, height: None, colour: false, all })
    }

    #[test]
    fn the_first_finding_is_in_full_and_the_rest_brief() {
        insta::assert_snapshot!(drawn(&sample(), 80, false));
    }

    #[test]
    fn all_shows_every_finding_and_reference() {
        let text = drawn(&sample(), 80, true);
        assert!(text.contains("sudo swapoff -a") && text.contains("https://example.com/reset"));
    }

    #[test]
    fn the_cause_is_repeated_where_it_would_scroll_away() {
        let headlines = |height| {
            let layout = Layout { width: 80, height: Some(height), colour: false, all: false };
            render(&sample(), "install.log", layout).matches("error: /var/lib/etcd").count()
        };
        assert_eq!((headlines(24), headlines(12)), (1, 2));
    }

    #[test]
    fn chinese_lines_up() {
        let mut report =
            sample_with("目录 /var/lib/etcd 不是空的，里面还留着上一个集群的数据。", (3, 21));
        report.language = Language::Chinese;
        insta::assert_snapshot!(drawn(&report, 44, false));
    }

    #[test]
    fn a_long_message_is_cut_around_its_telling_part() {
        let mut report = sample();
        let evidence = &mut report.findings[0].evidence[0];
        evidence.text = format!("{}no such host {}", "before ".repeat(30), "after ".repeat(40));
        evidence.span = (210, 222);
        let text = drawn(&report, 60, false);
        assert_eq!(text.matches('…').count(), 2, "{text}");
        assert!(text.contains("no such host") && text.contains(" ────────────\n"), "{text}");
    }

    #[test]
    fn a_long_telling_part_keeps_its_end() {
        let mut report = sample();
        let evidence = &mut report.findings[0].evidence[0];
        evidence.text = format!("{}unknown authority", "wrapper: ".repeat(50));
        evidence.span = (0, evidence.text.len());
        let text = drawn(&report, 60, false);
        assert!(text.contains("41 │ …") && text.contains("authority\n"), "{text}");
    }

    #[test]
    fn a_wide_command_stays_on_one_line() {
        let mut report = sample();
        let command = format!("kubectl get {}", "pods,".repeat(30));
        report.findings[0].steps[0].command = Some(command.clone());
        assert!(drawn(&report, 60, false).lines().any(|line| line.trim_start() == command));
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn any_text_fits_and_is_inert(
            text in awkward_text(),
            span in (0..200_usize, 0..200_usize),
            width in 40..200_usize,
            all: bool,
        ) {
            for line in drawn(&sample_with(&text, span), width, all).split('\n') {
                prop_assert!(wrap::width(line) <= width, "{line:?}");
                prop_assert!(!line.contains(|c: char| c.is_control() || c == '\u{202e}'), "{line:?}");
            }
        }
    }
}
