//! sealos, from v3 to v5.

use nom::{
    Parser,
    branch::alt,
    combinator::{opt, value},
};

use super::{
    Dialect, Said,
    stepwise::Stepwise,
    token::{Parsed, between, bracketed, literal, shape},
};
use crate::{
    event::{Event, Kind, Level, Own, Role},
    report::Tool,
    run::Tracker,
    search::Starts,
};

const TOOL: Tool = Tool::Sealos;

const SUCCESSES: Starts = Starts::new(&[
    "succeeded in creating a new cluster",
    "succeeded in scaling this cluster",
    "succeeded in deleting current cluster",
    "succeeded install app in this cluster",
    "sealos install success",
]);

const PROGRESS: Starts = Starts::new(&[
    "checker:",
    "start to install app in this cluster",
    "start to scale this cluster",
    "start to init master0",
    "start to join ",
    "start to copy kubeadm config",
    "start to sync lvscare",
    "succeeded in joining ",
]);

/// Those of its closing errors that no other program has.
const ERRORS: Starts = Starts::new(&[
    "Applied to cluster error: ",
    "failed to run checker: ",
    "failed to init init master0",
    "failed to init masters",
    "failed to init generator config",
    "failed to init exec ",
    "failed to copy entry ",
    "run command `",
    "cluster status is not ClusterSuccess",
    "can't apply ApplicationImage",
    "can't apply application type images",
]);

const LOGO: Starts = Starts::new(&["Website: https://", "Website :https://", "BuildVersion: "]);

pub(super) struct Sealos;

impl Dialect for Sealos {
    fn tool(&self) -> Tool {
        TOOL
    }

    fn may_start_with(&self, first: u8) -> bool {
        first.is_ascii_digit() || b",/ABEW[\\_ei".contains(&first)
    }

    fn read<'a>(&self, text: &'a str) -> Option<Said<'a>> {
        let kind = match text.as_bytes().first()? {
            b'0'..=b'9' | b'[' | b'i' | b'e' => record(text)?,
            b'E' if ERRORS.begin(text.strip_prefix("Error: ")?) => fatal(text),
            b',' if text.ends_with(". Please clean and reinstall") => fatal(text),
            b'/' | b'\\' | b'_' if is_logo_row(text) => Kind::Filler,
            b'A' if text.ends_with(" github.com/labring/sealos") => Kind::Filler,
            _ => LOGO.begin(text).then_some(Kind::Filler)?,
        };
        Some(kind.into())
    }

    /// The scripts in its images print `ERROR [date] >> …`, often in the middle of a progress bar.
    fn marks(&self) -> &'static [&'static str] {
        &["] >> "]
    }

    fn read_marked<'a>(&self, text: &'a str, mark: &'a str) -> Option<Said<'a>> {
        let (before, time) = text[..text.len() - mark.len()].rsplit_once(" [")?;
        shape("0000-00-00 00:00:00")(time).ok()?;
        Some(
            if before.ends_with("ERROR") { fatal(text) } else { Kind::Progress { tool: TOOL } }
                .into(),
        )
    }

    fn role(&self, kind: Kind, text: &str) -> Option<Role> {
        let Kind::Fatal { .. } = kind else { return None };
        if text.starts_with(',') || text.ends_with("-- check error") || text.ends_with("===") {
            Some(Role::Verdict)
        } else {
            // The command's output starts on this line, and its error is most often further down.
            text.contains(", output: ").then_some(Role::Wrapper)
        }
    }

    fn is_started_by(&self, program: &str, argument: &str) -> bool {
        program == "sealos"
            && matches!(argument, "run" | "apply" | "add" | "init" | "join" | "pull")
    }

    fn wraps(&self) -> &'static [Tool] {
        &[Tool::Kubeadm, Tool::Helm]
    }

    #[inline]
    fn track(&self, tracker: &mut Tracker, event: Event) -> bool {
        if let Kind::Step { tool: TOOL, within: Some("DeleteProcessor"), .. } = event.kind {
            tracker.follow(event);
            tracker.run.is_cleanup = true;
            return true;
        }
        let closes = |event: Event| event.line.text.starts_with("Error: ");
        Stepwise { tool: TOOL, closes }.track(tracker, event)
    }
}

fn record(text: &str) -> Option<Kind<'_>> {
    // No level starts with a capital, as KubeKey's time zone does.
    if matches!(text.as_bytes(), [_, _, b':', _, _, b':', _, _, b' ', b'A'..=b'Z', ..]) {
        return None;
    }
    let (message, level) = head(text).ok()?;
    // v3 names the file that logs.
    let source = bracketed(message).ok().filter(|(_, source)| source.contains(".go:"));
    let message = source.map_or(message, |(rest, _)| rest.trim_ascii_start());
    if level == Level::Fatal || (level == Level::Error && ERRORS.begin(message)) {
        Some(fatal(message))
    } else if level != Level::Info {
        None
    } else if let Some(step) = message.strip_prefix("Executing ") {
        let (name, processor) = step.trim_end_matches('.').split_once(" in ")?;
        let name = name.strip_prefix("pipeline ").or_else(|| name.strip_suffix(" Pipeline"))?;
        Some(Kind::Step { tool: TOOL, within: Some(processor), name })
    } else if message.starts_with("Start to create a new cluster") {
        Some(Kind::Start { tool: TOOL })
    } else if message.starts_with("guest cmd is ") || message.starts_with("[ssh][") {
        Some(Kind::Own(Own::Executing { tool: TOOL }))
    } else if SUCCESSES.begin(message) {
        Some(Kind::Succeeded { tool: TOOL })
    } else {
        PROGRESS.begin(message).then_some(Kind::Progress { tool: TOOL })
    }
}

/// A record's level, after its time where that has not gone with the prefixes.
fn head(input: &str) -> Parsed<'_, Level> {
    let time =
        alt((shape("0000-00-00T00:00:00 "), shape("0000-00-00 00:00:00 "), shape("00:00:00 ")));
    let level = alt((
        value(Level::Info, alt((literal("info "), literal("[INFO] ")))),
        value(Level::Error, literal("error ")),
        // Up to v4.0. No other installer spells it so.
        value(Level::Fatal, literal("[EROR] ")),
    ));
    (opt(time), level).map(|(_, level)| level).parse(input)
}

fn fatal(message: &str) -> Kind<'_> {
    let address = between(message, "` on ", ',').or_else(|| between(message, "[ssh][", ']'));
    let host = address.map(|address| address.rsplit_once(':').map_or(address, |(host, _)| host));
    Kind::Fatal { tool: TOOL, host, task: None }
}

fn is_logo_row(text: &str) -> bool {
    const NARROWEST: usize = 20;
    text.len() >= NARROWEST && text.bytes().all(|byte| b"/\\_:~| ".contains(&byte))
}
