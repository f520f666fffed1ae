//! Ansible's JSON callback: one indented document at the end of the run.
//!
//! It is followed line by line, since it can be far too large to hold.

use crate::{
    dialect::token::between,
    event::{Kind, Own, Status},
    input::{Line, Transcript},
    report::Tool::Ansible,
};

const DEEPEST: usize = 64;

#[derive(Default)]
pub(in crate::dialect) struct Document {
    /// The keys of the open objects and arrays, below `plays` or `stats`.
    path: Vec<String>,
    result: Transcript,
    failed: bool,
}

pub(in crate::dialect) fn opens_document(text: &str) -> bool {
    text == "\"plays\": [" || text == "\"stats\": {"
}

impl Document {
    pub(in crate::dialect) fn is_open(&self) -> bool {
        !self.path.is_empty()
    }

    pub(in crate::dialect) fn push(&mut self, line: Line, emit: &mut impl FnMut(Kind)) {
        let text = line.text.trim_ascii_start();
        let key = between(text, "\"", '"').unwrap_or_default();
        let path: Vec<&str> = self.path.iter().map(String::as_str).collect();
        let closes = text.starts_with(['}', ']']);
        match path[..] {
            ["plays", _, "tasks", _] if key == "hosts" => {
                emit(Kind::Step { tool: Ansible, within: None, name: "" })
            }
            ["plays", _, "tasks", _, "task"] if key == "name" => {
                let name = between(text, ": \"", '"').unwrap_or_default();
                emit(Kind::Own(Own::StepName {
                    name: name.split_once(" : ").map_or(name, |(_, name)| name),
                }));
            }
            ["plays", _, "tasks", _, "hosts", host] if closes => {
                emit(match self.failed {
                    true => Kind::Own(Own::Result { host: Some(host), body: &self.result }),
                    false => Kind::Status { tool: Ansible, host, status: Status::Ok },
                });
                self.result.clear();
                self.failed = false;
            }
            ["plays", _, "tasks", _, "hosts", _, ref inner @ ..] => {
                self.failed |= inner.is_empty()
                    && matches!(key, "failed" | "unreachable")
                    && text.contains("true");
                self.result.push(line);
            }
            ["stats", host] if closes => {
                emit(Kind::Own(Own::Recap { host, failed: std::mem::take(&mut self.failed) }))
            }
            ["stats", _] => {
                self.failed |= matches!(key, "failures" | "unreachable") && !text.contains(": 0")
            }
            _ => {}
        }
        if closes {
            self.path.pop();
        } else if text.ends_with(['{', '[']) && self.path.len() < DEEPEST {
            self.path.push(key.to_owned());
        }
    }
}
