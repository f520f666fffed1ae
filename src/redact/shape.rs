//! The shapes of secrets, as `grammars/secrets.toml` gives them.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::Deserialize;

use super::{
    anchor::Anchors,
    assignment::Names,
    command::PasswordFlags,
    phrase::SecretPhrase,
    table::Headings,
    token::{JoinToken, Prefix},
};

pub(super) const FILE: &str = include_str!("../../grammars/secrets.toml");

pub(super) static GRAMMAR: LazyLock<Grammar> =
    LazyLock::new(|| toml::from_str(FILE).expect("a test has loaded the built-in file"));

/// Each anchor, with the shapes to try at it.
pub(super) static ANCHORS: LazyLock<Anchors<Vec<&Shape>>> = LazyLock::new(|| {
    let mut shapes = BTreeMap::<&str, Vec<_>>::new();
    for shape in &GRAMMAR.shapes {
        shape.anchors.iter().for_each(|anchor| shapes.entry(anchor).or_default().push(shape));
    }
    Anchors::new(shapes)
});

/// These have no anchor but a dot.
pub(super) static JOIN_TOKENS: LazyLock<Vec<&JoinToken>> = LazyLock::new(|| {
    let token = |shape: &'static Shape| match &shape.form {
        SecretForm::JoinToken(token) => Some(token),
        _ => None,
    };
    GRAMMAR.shapes.iter().filter_map(token).collect()
});

#[derive(Deserialize)]
pub(super) struct Grammar {
    pub(super) words: KnownWords,
    #[serde(rename = "shape")]
    pub(super) shapes: Vec<Shape>,
}

/// Values that are not what they look like.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct KnownWords {
    pub(super) published: Vec<String>,
    pub(super) stand_ins: Vec<String>,
    pub(super) numbered: Vec<String>,
    pub(super) terms: Vec<String>,
}

/// Its id and examples are for the tests.
#[derive(Deserialize)]
pub(super) struct Shape {
    /// The literals at which it is tried. Case matters, and each has three bytes or more.
    #[serde(default)]
    anchors: Vec<String>,
    #[serde(flatten)]
    pub(super) form: SecretForm,
}

/// How a shape is read.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum SecretForm {
    Name(Names),
    Phrase(SecretPhrase),
    Command(PasswordFlags),
    Table(Headings),
    Prefix(Prefix),
    JoinToken(JoinToken),
    Pipe {},
    Url {},
    PrivateKey {},
}
