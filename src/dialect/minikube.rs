//! minikube. Each of its lines starts with an emoji, or with `*`, `!` or `X` where there are none.

use super::{Dialect, Said, stepwise::Stepwise};
use crate::{
    event::{Event, Kind, Own},
    report::Tool,
    run::Tracker,
    search::{self, Starts},
};

const TOOL: Tool = Tool::Minikube;
const FATAL: Kind = Kind::Fatal { tool: TOOL, host: None, task: None };

const STEPS: Starts = Starts::new(&[
    "Pulling base image",
    "Downloading Kubernetes v",
    "Downloading VM boot image",
    "Restarting existing ",
    "Running on localhost (CPUs=",
    "Preparing Kubernetes v",
    "Verifying Kubernetes components",
]);

/// What stands beside the code of its reason to exit, in each language that translates it.
const EXITS: [&str; 6] = [
    "Exiting due to ",
    "错误而退出",
    "が原因で終了します",
    "Terminiere aufgrund von ",
    "Fermeture en raison de ",
    "Saliendo por un error ",
];

const SUGGESTIONS: Starts = Starts::new(&[
    "Suggestion:",
    "Suggestion :",
    "建议：",
    "提案:",
    "권장:",
    "Vorschlag:",
    "Предложение:",
]);

const FIXED_TEXT: Starts = Starts::new(&[
    "If the above advice does not help",
    "Please run `minikube logs",
    "Please also attach the following file",
    "minikube is exiting due to an error",
    "Sorry that minikube crashed",
    "Related issue",
    "Documentation: http",
    "https://github.com/kubernetes/minikube/issues/",
]);

pub(super) struct Minikube;

impl Dialect for Minikube {
    fn tool(&self) -> Tool {
        TOOL
    }

    fn may_start_with(&self, first: u8) -> bool {
        b"*EWX\xe2\xf0".contains(&first)
    }

    fn read<'a>(&self, text: &'a str) -> Option<Said<'a>> {
        let kind = match text.as_bytes() {
            // Braille, of which spinners are made, is no emoji.
            [0xe2, 0xa0..=0xa3, ..] => return None,
            [b'*' | b'X', b' ', ..] | [0xe2 | 0xf0, ..] => styled(text)?,
            [b'E', b'x', ..] if is_exit(text) => FATAL,
            // Its own log file has the same lines, as warnings of klog.
            [b'W', b'0' | b'1', ..] => {
                let (_, line) = search::split_once(text, " out.go:")?.1.split_once("] ")?;
                styled(line)?
            }
            _ => return None,
        };
        Some(kind.into())
    }

    fn is_started_by(&self, program: &str, argument: &str) -> bool {
        program == "minikube" && argument == "start"
    }

    fn wraps(&self) -> &'static [Tool] {
        &[Tool::Kubeadm]
    }

    #[inline]
    fn track(&self, tracker: &mut Tracker, event: Event) -> bool {
        Stepwise { tool: TOOL, closes: |_| false }.track(tracker, event)
    }
}

fn styled(text: &str) -> Option<Kind<'_>> {
    if text.starts_with(['╭', '╰']) {
        return Some(Kind::Filler);
    }
    let (symbol, message) = text.split_once(' ')?;
    let message = message.trim_ascii();
    let is_happy = symbol == "😄" && message.contains("minikube v");
    if is_happy || (message.starts_with("minikube v") && message.contains(" on ")) {
        Some(Kind::Start { tool: TOOL })
    } else if is_exit(message) || is_older_exit(symbol, message) {
        Some(FATAL)
    } else if message.ends_with("...") && (STEPS.begin(message) || message.contains(" (CPUs=")) {
        let name = message.split(" (").next()?.trim_end_matches(['.', ' ']);
        Some(Kind::Step { tool: TOOL, within: None, name })
    } else if message.starts_with("Done! kubectl is ")
        || (symbol == "🏄" && message.contains("kube"))
    {
        Some(Kind::Succeeded { tool: TOOL })
    } else if SUGGESTIONS.begin(message) {
        Some(Kind::Own(Own::Suggestion))
    } else {
        FIXED_TEXT.begin(message).then_some(Kind::Filler)
    }
}

/// `Exiting due to GUEST_START: …`.
fn is_exit(message: &str) -> bool {
    let is_code = |word: &str| {
        word.contains('_')
            && word.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
    };
    if !search::any_byte(message, |byte| byte == b'_') {
        return false;
    }
    let head = message.split([':', '：']).next().unwrap_or(message);
    let words = || head.split(' ');
    words().nth(6).is_none() && words().any(is_code) && EXITS.iter().any(|it| head.contains(it))
}

/// The errors that have no code: those of old releases, and that of a driver which has given up.
fn is_older_exit(symbol: &str, message: &str) -> bool {
    symbol == "💣"
        || (symbol == "X"
            && (message.starts_with("Error ") || message.starts_with("Unable to start")))
        || (message.starts_with("Failed to start ") && message.contains("\" may fix it: "))
}
