//! KubeKey v4, which runs playbooks of its own. Its step banners are those of v3.

use nom::{Parser, sequence::separated_pair};

use crate::{
    dialect::token::{between, host_tag, letters, spaces},
    event::{Kind, Own, Status},
    report::Tool::KubeKey,
};

/// What follows `[Playbook name]`.
pub(super) fn playbook(rest: &str) -> Kind<'_> {
    if rest.starts_with("ERROR: ") {
        closing(rest).unwrap_or(Kind::Fatal { tool: KubeKey, host: None, task: None })
    } else if !rest.starts_with("finish") {
        Kind::Start { tool: KubeKey }
    } else if rest.ends_with("failed: 0") && !rest.contains("total: 0,") {
        // The count is printed even where the playbook could not be loaded, and no task has run.
        Kind::Succeeded { tool: KubeKey }
    } else {
        Kind::Own(Own::Finished)
    }
}

/// A playbook's first or last line, copied without its time.
pub(super) fn untimed_playbook(text: &str) -> Option<Kind<'_>> {
    Some(playbook(text.strip_prefix("[Playbook ")?.split_once("] ")?.1))
}

/// `⠋ [node1] failed  [4m2s]`.
pub(super) fn host_status(text: &str) -> Option<Kind<'_>> {
    let is_spinner = |c| ('\u{2800}'..='\u{28ff}').contains(&c);
    let text = text.strip_prefix(is_spinner).map_or(text, str::trim_ascii_start);
    let (rest, (host, word)) = separated_pair(host_tag, spaces, letters).parse(text).ok()?;
    let status = match word {
        _ if !matches!(rest.trim_ascii_start().as_bytes(), [] | [b'[', ..]) => return None,
        "success" | "ignore" => Status::Ok,
        "skip" => Status::Skipped,
        "failed" => Status::Failed,
        "running" => return Some(Kind::Progress { tool: KubeKey }),
        _ => return None,
    };
    Some(Kind::Status { tool: KubeKey, host, status })
}

/// `task [name](id) run failed:`, which Markdown turns into `task name run failed:`.
pub(super) fn closing(text: &str) -> Option<Kind<'_>> {
    let (before, _) = text.split_once(" run failed")?;
    let (_, task) = before.split_once("task ")?;
    let task = match task.strip_prefix('[') {
        Some(named) => named.rsplit_once(']')?.0,
        None if task.contains(" | ") || before.starts_with("Error: task ") => task,
        None => return None,
    };
    Some(Kind::Own(Own::Closing { pipeline: None, module: None, task: Some(task) }))
}

/// `[node1][item=x][0]:` or `[node1][executor]: …`. Up to v4.0.2 it is `[node1]: …`, which only counts
/// `after_closing`.
pub(in crate::dialect) fn host_entry(text: &str, after_closing: bool) -> Option<Kind<'_>> {
    let (rest, host) = host_tag(text).ok()?;
    let is_entry = matches!(between(rest, "[", ']'), Some(tag) if rest.starts_with('[') && (tag == "executor" || tag.starts_with("item=")))
        || (after_closing && rest.starts_with(':'));
    is_entry.then_some(Kind::Fatal { tool: KubeKey, host: Some(host), task: None })
}
