//! The state of a cluster or a node, as kubectl, crictl, docker, systemctl and others print it.
//!
//! People filter these tables with `grep`, so a row is known by its own shape and not by a header.

use crate::event::Level;

/// A pod, a node or a claim that is younger than this may simply not be ready yet.
const STARTING_SECONDS: u64 = 120;
/// A container that has been restarted this often is not well just because it runs now.
const FEW_RESTARTS: u64 = 3;
/// No row has its deciding columns further right than this.
const COLUMNS_READ: usize = 16;

/// A row of a table.
#[derive(Debug, PartialEq)]
pub(crate) struct TableRow<'a> {
    pub(crate) object: Object<'a>,
    pub(crate) health: Health,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Object<'a> {
    Pod {
        name: &'a str,
        namespace: Option<&'a str>,
    },
    Container {
        name: &'a str,
    },
    Node {
        name: &'a str,
    },
    /// The unit that `systemctl status` has named above.
    Unit,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Health {
    Well,
    /// It is too young to judge, or its state is neither good nor bad.
    Undecided,
    /// It is no failure, but can explain one.
    Suspect,
    Unwell,
}

/// A row under `Events:`, or of `kubectl get events`.
pub(crate) struct PodEvent<'a> {
    pub(crate) level: Level,
    pub(crate) pod: Option<&'a str>,
    pub(crate) namespace: Option<&'a str>,
    /// The seconds since it was last seen.
    pub(crate) age: Option<u64>,
    /// How far the pod had come when this happened.
    pub(crate) stage: Option<Stage>,
}

/// The stages of a pod's start, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Scheduling,
    /// Its volumes and its network are set up.
    Sandbox,
    Pulling,
    Creating,
    Running,
}

pub(crate) fn row(text: &str) -> Option<TableRow<'_>> {
    let words: Vec<&str> = text.split_ascii_whitespace().take(COLUMNS_READ).collect();
    let other = |health| TableRow { object: Object::Other, health };
    pod(&words)
        .or_else(|| node(&words))
        .or_else(|| container(&words, text))
        .or_else(|| unit(&words))
        .or_else(|| storage(&words).or_else(|| host(&words)).map(other))
}

/// `[NAMESPACE] NAME READY STATUS RESTARTS AGE …`.
fn pod<'a>(words: &[&'a str]) -> Option<TableRow<'a>> {
    let counts = |word: &str| {
        let (ready, all) = word.split_once('/')?;
        ready.parse::<u8>().ok().zip(all.parse::<u8>().ok())
    };
    let at = (1..=2).find(|at| words.get(*at).is_some_and(|word| counts(word).is_some()))?;
    let ((ready, all), status) = (counts(words[at])?, *words.get(at + 1)?);
    if !status.starts_with(char::is_uppercase)
        || !words[..at].iter().all(|word| is_object_name(word))
    {
        return None;
    }
    let is_young = is_young(words.get(at + 3..).unwrap_or_default());
    // A new node's pods can find no configuration until its kubelet has read the services.
    let is_on_its_way =
        matches!(status, "Pending" | "ContainerCreating" | "PodInitializing" | "Running")
            || status.ends_with("CreateContainerConfigError")
            || (status.starts_with("Init:") && status.contains('/'));
    let health = match status {
        "Running" if ready == all => Health::Well,
        "Completed" | "Terminating" => Health::Undecided,
        _ if is_on_its_way && is_young => Health::Undecided,
        _ => Health::Unwell,
    };
    let (name, namespace) = (words[at - 1].trim_start_matches("pod/"), words[..at - 1].first());
    Some(TableRow { object: Object::Pod { name, namespace: namespace.copied() }, health })
}

/// `NAME STATUS ROLES AGE VERSION …`.
fn node<'a>(words: &[&'a str]) -> Option<TableRow<'a>> {
    let [name, status, rest @ ..] = words else { return None };
    let has_version = rest.iter().take(3).any(|word| word.starts_with("v1."));
    let health = match status.split(',').next().filter(|_| has_version)? {
        "Ready" => Health::Well,
        "NotReady" if is_young(rest) => Health::Undecided,
        "NotReady" => Health::Unwell,
        _ => return None,
    };
    Some(TableRow { object: Object::Node { name }, health })
}

/// `crictl ps -a` has `ID IMAGE CREATED STATE NAME ATTEMPT …`. `docker ps -a` ends in the name.
fn container<'a>(words: &[&'a str], text: &'a str) -> Option<TableRow<'a>> {
    let is_id = |word: &&&str| {
        (12..=13).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    words.first().filter(is_id)?;
    let state = &words[words.iter().position(|word| *word == "ago")? + 1..];
    let (name, attempt, is_running) = match state {
        ["Exited", "(0)", ..] => {
            return Some(TableRow { object: Object::Other, health: Health::Undecided });
        }
        [state @ ("Running" | "Exited"), name, attempt, ..] if !name.starts_with('(') => {
            (*name, *attempt, *state == "Running")
        }
        [state @ ("Up" | "Exited" | "Restarting"), ..] => {
            // The kubelet names a container `k8s_NAME_POD_NAMESPACE_UID_ATTEMPT`.
            let full = text.rsplit(' ').next()?;
            let name = full.strip_prefix("k8s_").and_then(|rest| rest.split('_').next());
            (name.unwrap_or(full), full.rsplit('_').next()?, *state == "Up")
        }
        _ => return None,
    };
    let health = match (is_running, attempt.parse::<u64>()) {
        (true, Ok(FEW_RESTARTS..)) if text.contains("second") => Health::Undecided,
        (true, _) => Health::Well,
        (false, _) => Health::Unwell,
    };
    Some(TableRow { object: Object::Container { name }, health })
}

/// `Active: failed (Result: exit-code) since …`.
fn unit<'a>(words: &[&str]) -> Option<TableRow<'a>> {
    let health = match words {
        ["Active:", "failed", ..] | ["Active:", "activating", "(auto-restart)", ..] => {
            Health::Unwell
        }
        ["Active:", "inactive", ..] => Health::Suspect,
        // A service that keeps crashing is active most of the time too.
        ["Active:", ..] => Health::Undecided,
        _ => return None,
    };
    Some(TableRow { object: Object::Unit, health })
}

/// A volume claim or a storage class.
fn storage(words: &[&str]) -> Option<Health> {
    match words {
        [.., "Delete" | "Retain", "Immediate" | "WaitForFirstConsumer", _, _] => {
            Some(Health::Suspect)
        }
        [_, "(default)", _, _] | ["No", "resources", "found" | "found."] => Some(Health::Suspect),
        [name, "Pending" | "Lost", rest @ ..] | [_, name, "Pending" | "Lost", rest @ ..]
            if is_object_name(name) && rest.iter().any(|word| seconds(word).is_some()) =>
        {
            Some(if is_young(rest) { Health::Undecided } else { Health::Unwell })
        }
        _ => None,
    }
}

/// A row of `etcdctl member list`, `kubeadm certs check-expiration`, `swapon --show` or `free`, or
/// a line of a TOML configuration.
fn host(words: &[&str]) -> Option<Health> {
    match words {
        [_, "unstarted,", ..] | ["|", _, "|", "unstarted", ..] => Some(Health::Unwell),
        [first, ..] if first.ends_with("[unstarted]:") => Some(Health::Unwell),
        [_, _, _, _, _, "UTC", "<invalid>", ..] => Some(Health::Unwell),
        [path, "partition" | "file", _, _, _] if path.starts_with('/') => Some(Health::Suspect),
        ["Swap:" | "交换：" | "交换:", _, _, _] => Some(Health::Suspect),
        [_, "=", value] | [_, "=", value, _]
            if value.starts_with(['[', '"']) || matches!(*value, "true" | "false") =>
        {
            Some(Health::Suspect)
        }
        _ => None,
    }
}

pub(crate) fn event(text: &str) -> Option<PodEvent<'_>> {
    let is_type = |word: &str| word == "Warning" || word == "Normal";
    // Most lines are no event, and this spares splitting them.
    let opening = &text.as_bytes()[..text.len().min(80)];
    let starts_type =
        |at: usize| opening[at..].starts_with(b"Warning ") || opening[at..].starts_with(b"Normal ");
    memchr::memchr2_iter(b'W', b'N', opening).find(|at| starts_type(*at))?;

    let words: Vec<&str> = text.split_ascii_whitespace().take(COLUMNS_READ).collect();
    let (before, after) = words.split_at(words.iter().take(6).position(|word| is_type(word))?);
    let [kind, reason, next, ..] = *after else { return None };
    let is_age = |word: &str| seconds(word).is_some() || word.starts_with('<');
    let age = before.iter().copied().chain([next]).find(|word| is_age(word));
    let has_source = next.starts_with("kubelet") || next == "default-scheduler";
    let is_reason =
        reason.starts_with(char::is_uppercase) && reason.chars().all(char::is_alphabetic);
    if !is_reason || (age.is_none() && !has_source) {
        return None;
    }
    // Some are `Normal` only because they will be retried.
    let is_trouble =
        kind == "Warning" || matches!(reason, "BackOff" | "FailedBinding" | "ExternalProvisioning");
    Some(PodEvent {
        level: if is_trouble { Level::Error } else { Level::Info },
        pod: next.strip_prefix("pod/"),
        namespace: before.first().copied().filter(|word| !is_age(word) && is_object_name(word)),
        age: age.and_then(seconds),
        stage: stage(reason, text),
    })
}

fn stage(reason: &str, text: &str) -> Option<Stage> {
    let is_pull = ["pull", "Pull"].iter().any(|word| text.contains(word));
    Some(match reason {
        "FailedScheduling" => Stage::Scheduling,
        "Scheduled"
        | "FailedMount"
        | "FailedAttachVolume"
        | "FailedCreatePodSandBox"
        | "NetworkNotReady" => Stage::Sandbox,
        "Pulling" => Stage::Pulling,
        "Failed" | "BackOff" if is_pull => Stage::Pulling,
        "Pulled" | "Created" | "Failed" => Stage::Creating,
        "Started" | "BackOff" | "Unhealthy" => Stage::Running,
        _ => return None,
    })
}

/// Whether the first age among these columns is a short one. `(5s ago)` is that of a restart.
fn is_young(columns: &[&str]) -> bool {
    columns.iter().find_map(|word| seconds(word)).is_some_and(|age| age < STARTING_SECONDS)
}

/// An age as kubectl writes it, such as `4d18h`.
fn seconds(age: &str) -> Option<u64> {
    let part = |part: &str| {
        let (count, unit) = part.split_at_checked(part.len() - 1)?;
        let units = [("s", 1), ("m", 60), ("h", 3600), ("d", 86_400), ("y", 31_536_000)];
        let (_, length) = units.iter().find(|(name, _)| *name == unit)?;
        Some(u64::from(count.parse::<u16>().ok()?) * length)
    };
    age.split_inclusive(char::is_alphabetic).take(3).map(part).sum()
}

pub(crate) fn is_object_name(word: &str) -> bool {
    let name = word.trim_start_matches("pod/");
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn judges_a_row_by_its_state_and_its_age() {
        for (text, health) in [
            ("web-0 1/1 Running 7 (2m ago) 9d", Health::Well),
            ("shop web-0 0/1 Pending 0 45s", Health::Undecided),
            ("shop web-0 0/1 Pending 0 2m5s", Health::Unwell),
            ("shop web-0 0/1 Running 9 (5s ago) 3h", Health::Unwell),
            ("web-0 0/1 ErrImagePull 0 3s", Health::Unwell),
            ("job-x 0/1 Completed 0 9d", Health::Undecided),
            ("cp1 NotReady control-plane 28s v1.30.1", Health::Undecided),
            ("cp1 NotReady,SchedulingDisabled <none> 8m v1.30.1", Health::Unwell),
            ("shop data-web-0 Pending local 11m", Health::Unwell),
            (
                "0123456789abc 0123456789abc 5 seconds ago Running etcd 8 0123456789abc",
                Health::Undecided,
            ),
            (
                "0123456789ab 0123456789ab \"etcd\" 1 hour ago Exited (1) 1 hour ago k8s_etcd_e_n_u_4",
                Health::Unwell,
            ),
        ] {
            assert_eq!(row(text).map(|row| row.health), Some(health), "{text}");
        }
        assert_eq!(row("only 1/2 of them start"), None);
    }
}
