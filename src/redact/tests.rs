use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed, TestRunner},
};

use serde::Deserialize;

use super::{
    MASK, Secrets, redact,
    shape::{FILE, GRAMMAR, SecretForm},
    value::REACH,
};

#[derive(Deserialize)]
struct Examples {
    id: String,
    /// Each secret is marked `«so»`.
    masks: Vec<String>,
    keeps: Vec<String>,
}

fn examples() -> Vec<Examples> {
    let mut file: toml::Table = FILE.parse().unwrap();
    file.remove("shape").unwrap().try_into().unwrap()
}

fn observed(text: &str) -> Secrets {
    let mut secrets = Secrets::default();
    text.split_inclusive('\n').for_each(|line| secrets.observe(line));
    secrets
}

#[test]
fn every_shape_has_examples_and_a_pattern_that_compiles() {
    for (shape, examples) in GRAMMAR.shapes.iter().zip(examples()) {
        let has_secrets = examples.masks.iter().all(|example| example.contains('«'));
        assert!(has_secrets && !examples.masks.is_empty(), "{} lacks a secret", examples.id);
        assert!(!examples.keeps.is_empty(), "{} lacks a look-alike", examples.id);
        if let SecretForm::Phrase(phrase) = &shape.form {
            assert!(!phrase.regex().is_match(b""), "{} matches anywhere", examples.id);
        }
    }
}

#[test]
fn masks_exactly_what_the_examples_mark() {
    let mut wrong = Vec::new();
    for Examples { id, masks, keeps } in examples() {
        for marked in masks.iter().chain(&keeps) {
            let text = marked.replace(['«', '»'], "");
            let parts = marked.split(['«', '»']).enumerate();
            let expected: String =
                parts.map(|(n, part)| if n % 2 == 1 { MASK } else { part }).collect();
            let masked = redact(&text);
            let warns = observed(&text).any();
            if masked != expected || observed(&masked).any() || warns != (masked != text) {
                wrong.push(format!("{id}: {masked}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_published_default_is_masked_but_raises_no_alarm() {
    let banner = "Password: P@88w0rd\n";
    assert_eq!(redact(banner), "Password: REDACTED\n");
    assert!(!observed(banner).any());
}

#[test]
fn a_remembered_value_is_masked_unescaped_or_cut_short() {
    let secrets = observed(r#"{"password": "h7\"Kq2mZ-long"}"#);
    assert_eq!(secrets.mask(r#"sh: h7"Kq2mZ-long: not found"#), "sh: REDACTED: not found");
    assert_eq!(secrets.mask(r#"sh: h7"Kq2m…"#), "sh: REDACTED…");
    assert!(!format!("{secrets:?}").contains("Kq2m"));
}

#[test]
fn a_password_at_the_end_of_its_programs_reach_is_masked_whole() {
    let start = format!("docker login {} -p", "a".repeat(REACH - 8));
    assert_eq!(redact(&format!("{start} h7Kq2mZ")), format!("{start} {MASK}"));
    assert_eq!(redact(&format!("{start} {MASK}")), format!("{start} {MASK}"));
}

#[test]
fn a_password_that_a_long_secret_kept_out_of_reach_is_masked() {
    let command = format!("docker login --token {} -p h7Kq2mZ", "a1".repeat(REACH));
    assert_eq!(redact(&command), "docker login --token REDACTED -p REDACTED");
}

#[test]
fn spliced_samples_keep_their_lines_and_are_masked_in_one_pass() {
    let samples = examples().into_iter().flat_map(|it| [it.masks, it.keeps].concat());
    let samples: Vec<_> = samples.map(|it| it.replace(['«', '»'], "")).collect();
    let piece = (prop::sample::select(samples), 0..60_usize, 1..80_usize).prop_map(
        |(sample, start, length)| sample.chars().skip(start).take(length).collect::<String>(),
    );
    let config = Config {
        cases: 2000,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&prop::collection::vec(piece, 1..6), |pieces| {
        let text = pieces.concat();
        let masked = redact(&text);
        prop_assert_eq!(masked.lines().count(), text.lines().count());
        prop_assert_eq!(redact(&masked), masked, "{}", text);
        Ok(())
    });
    result.unwrap();
}
