//! Secrets that follow their name: `password: …`, `TOKEN=…`, `--certificate-key …`.

use std::ops::Range;

use serde::Deserialize;

use super::{
    looks,
    value::{self, REACH},
};

/// How far a name reaches to each side of its anchor, in bytes.
const MAX_NAME: usize = 48;

/// What a name says about its value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum NameKind {
    /// Anything that a person might choose.
    Password,
    /// The same, or the name of an entry in a Kubernetes Secret.
    SecretKey,
    /// Something generated, or the name of a Kubernetes Secret.
    Secret,
    /// Something generated. The same names also hold modes and the names of Kubernetes objects.
    Token,
    /// A long base64 string.
    Encoded,
    /// An HTTP scheme, then the credentials.
    Authorization,
}

/// How the names of each kind end, in lower case and without separators.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Names {
    password: Vec<String>,
    secret_key: Vec<String>,
    secret: Vec<String>,
    token: Vec<String>,
    encoded: Vec<String>,
    authorization: Vec<String>,
    /// Ends that look like those, and name no secret.
    others: Vec<String>,
}

pub(super) enum Assigned<'a> {
    Here(&'a str),
    NextLine(Awaited),
}

/// A value that the line before has announced.
#[derive(Clone, Copy)]
pub(super) enum Awaited {
    /// After a flag and a backslash, or after YAML's `|`.
    Word(NameKind),
    /// After a container's `name: DB_PASSWORD`.
    EnvValue(NameKind),
    /// After kubeadm's `Using certificate key:`.
    CertificateKey,
    /// After a name and a colon, which stood in this column. YAML indents the value further.
    Below(NameKind, usize),
    /// After a sentence or a command that announces a password.
    Chosen,
}

impl Awaited {
    pub(super) fn read(self, line: &str) -> Option<&str> {
        let (column, line) = (indent(line), line.trim_start());
        let alone = || {
            let line = line.strip_prefix("- ").unwrap_or(line);
            let word = value::any(line);
            let rest = value::skip_quote(&value::skip_quote(line)[word.len()..]);
            Some(word).filter(|_| rest.trim_matches([' ', ',', '}']).is_empty())
        };
        match self {
            Self::Below(kind, above) => {
                alone().and_then(|word| accept(kind, word)).filter(|word| {
                    looks::chosen(word)
                        || column > above && !word.ends_with(':') && !word.starts_with(['#', '-'])
                })
            }
            Self::Chosen => alone().filter(|word| looks::chosen(word)),
            Self::Word(kind) => setting(kind, line).filter(|word| !word.starts_with('-')),
            Self::EnvValue(kind) => {
                let rest = value::skip_quote(line).strip_prefix("value")?;
                setting(kind, value::skip_quote(rest).strip_prefix(':')?.trim_start())
            }
            Self::CertificateKey => value::head(line, REACH)
                .split(|character: char| !character.is_ascii_hexdigit())
                .find(|word| word.len() == 64),
        }
    }
}

impl Names {
    /// Reads what is assigned to the name around `anchor`.
    pub(super) fn read<'a>(&self, line: &'a str, anchor: Range<usize>) -> Option<Assigned<'a>> {
        let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
        let back = line[..anchor.start].bytes().rev().take(MAX_NAME).take_while(is_name).count();
        let on = line[anchor.end..].bytes().take(MAX_NAME).take_while(is_name).count();
        let (before, rest) = line.split_at(anchor.start - back);
        let (name, after) = rest.split_at(back + anchor.len() + on);
        if name == "key" && before.ends_with("Using certificate ") {
            return Some(here_or_next_line(Awaited::CertificateKey, after));
        }
        // A path, or `user / password: ops / …`, whose first value is no secret.
        let is_in_path = before.ends_with('/') || before.ends_with("/ ") || after.starts_with('/');
        (!is_in_path).then(|| assigned(self.kind_of(name)?, before, name, after))?
    }

    fn kind_of(&self, name: &str) -> Option<NameKind> {
        let letters = name.bytes().rev().filter(u8::is_ascii_alphanumeric).map(|byte| byte | 0x20);
        let last = letters.clone().next()?;
        let ends_with = |end: &String| {
            end.as_bytes().ends_with(&[last])
                && letters.clone().take(end.len()).eq(end.bytes().rev())
        };
        let kinds = [
            (NameKind::Password, &self.password),
            (NameKind::SecretKey, &self.secret_key),
            (NameKind::Secret, &self.secret),
            (NameKind::Token, &self.token),
            (NameKind::Encoded, &self.encoded),
            (NameKind::Authorization, &self.authorization),
        ];
        // sudo logs `PWD=`, `go test` prints `PASS:`, and only `SSHPASS` is a variable.
        let is_other =
            matches!(name, "PWD" | "PASS" | "sshpass") || self.others.iter().any(ends_with);
        let mut kinds = kinds.into_iter().filter(|_| !is_other);
        kinds.find(|(_, ends)| ends.iter().any(ends_with)).map(|(kind, _)| kind)
    }
}

fn assigned<'a>(kind: NameKind, before: &str, name: &str, after: &'a str) -> Option<Assigned<'a>> {
    let is_flag = name.starts_with('-') || before.ends_with(['–', '—']);
    let after_name = skip_colours(value::skip_quote(after)).trim_start_matches("**");
    let spaced = skip_spaces(after_name);

    let secret = if let Some(rest) = after_name.strip_prefix('=') {
        let stops: &[char] = if before.ends_with(['?', '&', ';']) { &['&'] } else { &[] };
        accept(kind, value::quoted(rest).unwrap_or_else(|| value::bare(rest, stops)))
    } else if let Some(rest) = spaced.strip_prefix([':', '：', '=']) {
        let rest = skip_spaces(rest.strip_prefix("** ").unwrap_or(rest));
        if matches!(value::head(rest, 8).trim_end(), "|" | "|-" | "|+" | ">" | ">-") {
            return Some(Assigned::NextLine(Awaited::Word(kind)));
        }
        if rest.is_empty() || rest.starts_with("# ") {
            return Some(Assigned::NextLine(Awaited::Below(kind, indent(before))));
        }
        // A script that waits for a prompt quotes it: `expect "password:" {`.
        let ends_quote = spaced.starts_with(":\" ") || spaced.starts_with(":' ");
        if ends_quote || is_next_field(before, spaced, rest) {
            return None;
        }
        if is_in_sentence(before, name) { mention(kind, rest) } else { setting(kind, rest) }
    } else if is_flag {
        if value::head(spaced, 8).trim_end() == "\\" {
            return Some(Assigned::NextLine(Awaited::Word(kind)));
        }
        if spaced.is_empty() {
            return Some(Assigned::NextLine(Awaited::Chosen));
        }
        argument(kind, after)
    } else if is_env_name(before) {
        return Some(here_or_next_line(Awaited::EnvValue(kind), spaced.trim_start_matches(',')));
    } else {
        mention(kind, spaced.strip_prefix("is ").filter(|_| kind != NameKind::Password)?)
    };
    secret.map(Assigned::Here)
}

fn here_or_next_line(awaited: Awaited, rest: &str) -> Assigned<'_> {
    awaited.read(rest).map_or(Assigned::NextLine(awaited), Assigned::Here)
}

/// The column at which a line's text starts, after any dash of a YAML list.
fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t', '-']).len()
}

/// Whether the value is empty and `rest` is the next field, as Go prints `{User: Password: Port:22}`.
fn is_next_field(before: &str, from_colon: &str, rest: &str) -> bool {
    let name = value::run(value::head(rest, MAX_NAME), b"_");
    let field_before = value::tail(before, REACH).rsplit(' ').nth(1).unwrap_or_default();
    from_colon.starts_with(": ")
        && name.starts_with(char::is_alphabetic)
        && rest[name.len()..].starts_with(':')
        && (before.ends_with(['{', '['])
            || field_before.contains(':') && !field_before.ends_with(','))
}

fn skip_spaces(text: &str) -> &str {
    let window = value::head(skip_colours(text), REACH);
    let spaces = window.len() - window.trim_start().len();
    skip_colours(skip_colours(text)[spaces..].trim_start_matches("&nbsp;"))
}

/// grep, jq and yq colour a name apart from its value.
fn skip_colours(mut text: &str) -> &str {
    while let Some(code) = text.strip_prefix("\u{1b}[") {
        let end = code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        text = end.strip_prefix(['m', 'K']).unwrap_or(end);
    }
    text
}

fn is_env_name(before: &str) -> bool {
    let is_filler = |character: char| " \\\"'“”:".contains(character);
    let before = value::tail(before, 16);
    before.contains(':') && before.trim_end_matches(is_filler).ends_with("name")
}

/// Whether the name is a word of a message, as in `failed to get token: timed out`.
fn is_in_sentence(before: &str, name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
        && before.strip_suffix(' ').is_some_and(|before| before.ends_with(char::is_alphabetic))
}

fn accept(kind: NameKind, secret: &str) -> Option<&str> {
    let is_generated = || secret.len() >= 8 && looks::random(secret) && !looks::like_a_term(secret);
    let fits = match kind {
        NameKind::Password => !looks::like_a_location(secret),
        NameKind::SecretKey => !looks::like_a_location(secret) && looks::words_in_name(secret) < 2,
        NameKind::Secret => is_generated() && looks::words_in_name(secret) == 0,
        NameKind::Token => is_generated() && looks::words_in_name(secret) < 2,
        NameKind::Encoded | NameKind::Authorization => {
            secret.len() >= 12 && value::run(secret, b"+/=") == secret && looks::random(secret)
        }
    };
    (fits || secret.len() > REACH).then_some(secret)
}

/// The value of a setting, unless a prompt such as `Password:` is followed by a message.
fn setting(kind: NameKind, text: &str) -> Option<&str> {
    if kind == NameKind::Authorization {
        let text = value::skip_quote(text.trim_start_matches('['));
        let scheme = value::run(value::head(text, 8), &[]).to_ascii_lowercase();
        let credentials = text[scheme.len()..].strip_prefix(' ')?;
        let is_known = matches!(scheme.as_str(), "basic" | "bearer" | "token");
        return is_known.then(|| value::bare(credentials, &[])).filter(|it| looks::random(it));
    }
    if let Some(secret) = value::quoted(text) {
        return accept(kind, secret);
    }
    let word = value::bare(text, &[]);
    let mut next_words = value::head(&text[word.len()..], MAX_NAME).split(' ');
    let goes_on = next_words.next() == Some("")
        && next_words.next().is_some_and(|next| {
            next.starts_with(char::is_alphabetic) && !next.contains([':', '='])
        });
    let is_message = word.ends_with(':') || word.starts_with(['<', '{']) || goes_on;
    accept(kind, word).filter(|word| !is_message || looks::random(word))
}

/// A value in a sentence, which counts only if it cannot be the sentence's next word.
fn mention(kind: NameKind, text: &str) -> Option<&str> {
    let is_status = |word: &str| word.len() < 4;
    setting(kind, text).filter(|word| looks::random(word) && !is_status(word))
}

/// The value after a flag, on a command line or in ansible's list of arguments.
fn argument(kind: NameKind, after_flag: &str) -> Option<&str> {
    let listed = value::quote(after_flag).and_then(|(_, rest)| rest.strip_prefix(','));
    let text = skip_spaces(listed.or_else(|| after_flag.strip_prefix(' '))?);
    let is_next_flag = value::skip_quote(text).starts_with(['-', '–']);
    // `--password via the CLI is insecure`, and a flag's line in `--help`.
    let is_prose = ["via ", "string ", "is ", "or ", "and ", "flag", "option", "to "]
        .iter()
        .any(|word| text.starts_with(word));
    if is_next_flag || is_prose { None } else { accept(kind, value::any(text)) }
}
