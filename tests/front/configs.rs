//! Configurations: checked as files, given alone, and pasted beside a log.

use std::{fs, path::Path};

use whyfail::{Confidence, Outcome, Report, Severity, analyze};

use crate::{run, whyfail};

const SOUND: [&str; 8] = [
    "kubekey.yaml",
    "kubekey-v4.yaml",
    "kubeadm.yaml",
    "kubespray.ini",
    "kubespray.yaml",
    "kubeasz.ini",
    "containerd.toml",
    "daemon.json",
];
const SECRET: &str = "vK3-plum-otter";
const WAIT_FAILED: &str =
    "error execution phase wait-control-plane: couldn't initialize a Kubernetes cluster\n";

/// A sound file, the text to replace in it, its replacement, and the one mistake that this makes.
#[rustfmt::skip]
const SLIPS: [(&str, &str, &str, &str); 36] = [
    ("kubekey.yaml", "- w1\n", "- w[1:9]\n", "role-names-no-host"),
    ("kubekey.yaml", "- {name: w1,", "- {name: cp1}\n  - {name: w1,", "host-name-repeated"),
    ("kubekey.yaml", "internalAddress: 192.168.8.21", "internalAddress: 192.168.8.13", "host-address-repeated"),
    ("kubekey.yaml", "internalAddress: 192.168.8.21", "internalAddress: w1.lab", "host-address-invalid"),
    ("kubekey.yaml", "privateKeyPath:", "arch: aarch64, privateKeyPath:", "host-architecture-misnamed"),
    ("kubekey.yaml", "privateKeyPath: \"~/.ssh/lab\"", "password: 90210777", "password-read-as-number"),
    ("kubekey.yaml", "privateKeyPath: \"~/.ssh/lab\"", "password:vK3-plum-otter", "config-colon-without-space"),
    ("kubekey.yaml", "    etcd:\n    - cp[1:3]\n", "    etcd: []\n", "etcd-has-no-host"),
    ("kubekey.yaml", "address: \"\"", "address: 192.168.8.100", "balancer-set-twice"),
    ("kubekey.yaml", "v1.26.5", "v1.26.99", "kubernetes-unknown-to-kk"),
    ("kubekey.yaml", "kubePodsCIDR: 10.233.64.0/18", "kubePodsCIDR: 10.233.0.0/16", "pod-and-service-networks-overlap"),
    ("kubekey.yaml", "10.233.64.0/18", "192.168.0.0/16", "node-inside-cluster-network"),
    ("kubekey.yaml", "kubePodsCIDR", "kubePodCIDR", "config-key-misspelt"),
    ("kubekey.yaml", "    worker:", "    workers:", "config-key-misspelt"),
    ("kubekey.yaml", "    containerManager", "  containerManager", "config-key-misplaced"),
    ("kubekey.yaml", "  addons", "addons", "config-key-misplaced"),
    ("kubekey.yaml", "\"registry.lab", "\"https://registry.lab", "registry-has-scheme"),
    ("kubekey.yaml", "    plugin", "\tplugin", "config-syntax-broken"),
    ("kubekey.yaml", "    port", "      port", "config-syntax-broken"),
    ("kubekey-v4.yaml", "v1.31.2", "v1.22.2", "kubernetes-unknown-to-kk"),
    ("kubekey-v4.yaml", "    etcd:\n      groups: [kube_control_plane", "    etcd:\n      groups: [kube_control_plane, kube_worker", "etcd-hosts-even"),
    ("kubeadm.yaml", "192.168.8.11", "1.2.3.4", "sample-address-left"),
    ("kubeadm.yaml", "name: cp1", "name: cp_1", "host-name-not-allowed"),
    ("kubeadm.yaml", "10.96.0.0/12", "10.96.0.0/11", "service-network-too-large"),
    ("kubeadm.yaml", "10.244.0.0/16", "10.244.0.0", "network-not-a-cidr"),
    ("kubeadm.yaml", "  serviceSubnet", "serviceSubnet", "config-key-misplaced"),
    ("kubespray.ini", "[etcd:children]\nkube_control_plane", "[etcd]\ncp[01:02]", "etcd-hosts-even"),
    ("kubespray.ini", " ip=192.168.8.22", " ip=192.168.8.21", "host-address-repeated"),
    ("kubespray.yaml", "        w1:", "        W1:", "host-name-not-allowed"),
    ("kubespray.yaml", "    kube_control_plane:\n      hosts:\n        cp1:\n", "    kube_control_plane:\n", "control-plane-has-no-host"),
    ("kubeasz.ini", "'w1'", "'cp1'", "host-name-repeated"),
    ("containerd.toml", "[]", "[\"io.containerd.grpc.v1.cri\"]", "containerd-cri-disabled"),
    ("containerd.toml", "= true", "= True", "config-syntax-broken"),
    ("daemon.json", "https://mirror", "mirror", "mirror-lacks-scheme"),
    ("daemon.json", "registry-mirrors", "registry-mirror", "config-key-misspelt"),
    ("daemon.json", "\"log-driver\"", "log-driver", "config-syntax-broken"),
];

/// Changes that look like slips, and that the real tool takes.
#[rustfmt::skip]
const HARMLESS: [(&str, &str, &str); 8] = [
    ("kubekey.yaml", "internalAddress", "internaladdress"),
    ("kubekey.yaml", "v1.26.5", "v1.26.99-k3s"),
    ("kubekey.yaml", "    worker:", "    gpu: [w1]\n    worker:"),
    ("kubekey.yaml", "internalAddress: 192.168.8.21", "internalAddress: \"192.168.8.21,fd00::21\""),
    ("kubeadm.yaml", "name: cp1", "name: CP1"),
    ("kubeadm.yaml", "10.244.0.0/16", "010.244.0.0/16,fd00::/56"),
    ("kubespray.ini", "[kube_control_plane]\ncp01\ncp02\ncp03", "[kube_control_plane:children]\nelsewhere"),
    ("daemon.json", "  \"", "\t\""),
];

fn sound(name: &str) -> String {
    fs::read_to_string(Path::new("tests/front/configs").join(name)).unwrap()
}

fn changed(name: &str, from: &str, to: &str) -> String {
    assert!(sound(name).contains(from), "{name} has no {from}");
    sound(name).replace(from, to)
}

/// The status, stdout and stderr of `whyfail check` on files with these contents.
fn check(contents: &[&str], args: &[&str]) -> (i32, String, String) {
    let dir = tempfile::tempdir().unwrap();
    let mut command = whyfail(&["check"]);
    for (index, content) in contents.iter().enumerate() {
        fs::write(dir.path().join(format!("file{index}")), content).unwrap();
        command.arg(format!("file{index}"));
    }
    run(command.args(args).current_dir(dir.path()))
}

fn checked(contents: &[&str], args: &[&str]) -> (i32, Report) {
    let (status, json, errors) = check(contents, &[args, &["--format", "json"]].concat());
    (status, serde_json::from_str(&json).expect(&errors))
}

fn ids(report: &Report) -> Vec<&str> {
    report.findings.iter().map(|finding| finding.id.as_str()).collect()
}

fn mistakes(report: &Report) -> Vec<&str> {
    let findings = report.findings.iter().filter(|it| it.severity == Some(Severity::Mistake));
    findings.map(|finding| finding.id.as_str()).collect()
}

fn flattened(text: &str) -> String {
    text.lines().flat_map(|line| [line.trim_start_matches([' ', '-']), "\n"]).collect()
}

#[test]
fn a_sound_file_has_no_finding() {
    let harmless = HARMLESS.map(|(name, from, to)| changed(name, from, to));
    for content in SOUND.map(sound).iter().chain(&harmless) {
        let expected = (0, "Mistakes: 0. Notes: 0.\n".to_owned(), String::new());
        assert_eq!(check(&[content], &[]), expected, "{content}");
    }
}

#[test]
fn each_slip_is_one_mistake_at_its_line_with_every_word_filled_in() {
    for (name, from, to, id) in SLIPS {
        let (content, start) = (changed(name, from, to), sound(name).find(from).unwrap());
        let first = content[..start].matches('\n').count() as u64 + 1;
        let (status, report) = checked(&[&content], &[]);
        assert_eq!((status, mistakes(&report)), (1, vec![id]), "{to}");
        let finding = &report.findings[0];
        assert!((first..=first + 1).contains(&finding.evidence[0].line), "{finding:?}");
        assert!(!finding.steps.is_empty() && !finding.title.contains('…'), "{finding:?}");
    }
}

#[test]
fn a_note_exits_0_until_the_release_of_kk_makes_it_a_mistake() {
    for (from, to, id) in [
        ("containerd", "docker", "docker-without-dockershim"),
        ("internalLoadbalancer: haproxy", "", "control-planes-without-balancer"),
    ] {
        let content = changed("kubekey.yaml", from, to).replace("v1.26.5", "v1.24.7");
        let (status, report) = checked(&[&content], &[]);
        assert_eq!((status, ids(&report)), (0, vec![id]));
        let (status, report) = checked(&[&content], &["--kk", "v3.0.7"]);
        assert_eq!((status, mistakes(&report)), (1, vec![id]));
    }
}

#[test]
fn yaml_that_only_a_strict_parser_refuses_is_a_note() {
    let content = changed("kubekey.yaml", "Mirrors: []", "Mirrors: [\n\"https://m.example\"\n]");
    let (status, report) = checked(&[&content], &[]);
    assert_eq!((status, ids(&report)), (0, vec!["config-syntax-broken"]));
}

#[test]
fn files_are_checked_against_each_other() {
    let runtime = changed("containerd.toml", "true", "false");
    let (status, report) = checked(&[&sound("kubeadm.yaml"), &runtime], &[]);
    assert_eq!((status, ids(&report)), (1, vec!["cgroup-drivers-differ"]));
    assert_eq!(report.findings[0].evidence[0].source.as_deref(), Some("file1"));
    // Docker's driver does not matter to a kubelet that talks to containerd.
    let docker = changed("daemon.json", "systemd", "cgroupfs");
    assert_eq!(ids(&checked(&[&sound("kubeadm.yaml"), &docker], &[]).1), [""; 0]);
}

#[test]
fn what_is_no_known_configuration_is_refused() {
    let post =
        format!("My install fails.\nThis is the file that I use:\n{}", sound("kubekey.yaml"));
    for content in
        ["", "apiVersion: v1\nkind: Pod\n", "{\"a\": 1}", "[db]\nport=1\n", WAIT_FAILED, &post]
    {
        let (status, stdout, stderr) = check(&[content], &[]);
        assert_eq!((status, stdout.as_str()), (2, ""), "{content}");
        assert!(stderr.contains("file0: this is no configuration"), "{stderr}");
    }
    assert!(check(&[&"#\n".repeat(2 << 20)], &[]).2.contains("limit of 2 MiB"));
    let many = vec![sound("kubekey.yaml"); 65].join("---\n");
    assert!(check(&[&many], &[]).2.contains("more configurations than the limit of 64"));
    assert!(check(&[""], &["--lang", "zh"]).2.contains("不是 whyfail 能识别的配置"));
    assert_eq!(check(&[&sound("kubekey.yaml")], &["--kk", "new"]).0, 2);
}

#[test]
fn no_format_shows_a_password() {
    for (from, to) in
        [("name: cp2", "name: cp_2"), ("password", "pasword"), ("otter\"}", "otter\"")]
    {
        let content = changed("kubekey.yaml", from, to);
        for format in ["text", "json", "markdown"] {
            let (status, stdout, _) = check(&[&content], &["--format", format]);
            assert!(
                status == 1 && stdout.contains("REDACTED") && !stdout.contains(SECRET),
                "{stdout}"
            );
        }
    }
}

#[test]
fn a_configuration_alone_is_checked_and_is_still_no_log() {
    let content = changed("kubekey.yaml", "- w1\n", "- w2\n");
    let quoted: String = content.lines().map(|line| format!("> {line}\r\n")).collect();
    for form in
        [flattened(&content), format!("Is this right?\n```yaml\n{content}```\n"), quoted, content]
    {
        let report = analyze(&form).unwrap();
        assert_eq!(
            (report.outcome, ids(&report)),
            (Outcome::NoLog, vec!["role-names-no-host"]),
            "{form}"
        );
    }
}

#[test]
fn a_sound_paste_has_no_mistake_however_it_is_cut() {
    for content in SOUND.map(sound).into_iter().flat_map(|it| [flattened(&it), it]) {
        let lines: Vec<&str> = content.split_inclusive('\n').collect();
        for at in 1..lines.len() {
            let (head, tail) = (lines[..at].concat(), lines[at..].concat());
            let rest = lines.get(at + 2..).unwrap_or_default().concat();
            for form in [format!("{head}  ...\n{rest}"), format!("{head}{WAIT_FAILED}"), head, tail]
            {
                assert_eq!(mistakes(&analyze(&form).unwrap()), [""; 0], "{form}");
            }
        }
    }
}

#[test]
fn a_mistake_comes_first_only_where_it_explains_the_failure() {
    let sample = changed("kubeadm.yaml", "192.168.8.11", "1.2.3.4");
    let with = |log: &str| analyze(format!("```\n{sample}```\n```\n{log}```\n")).unwrap();

    let explained = with(WAIT_FAILED);
    assert_eq!(ids(&explained), ["sample-address-left"]);
    assert_eq!(explained.findings[0].chain[0].id, "control-plane-not-up");

    let apart = with("[ERROR Swap]: running with swap on is not supported. Please disable swap\n");
    assert_eq!(ids(&apart), ["swap-enabled", "sample-address-left"]);
    assert_eq!(apart.findings[1].confidence, Confidence::Medium);

    let succeeded = with("Your Kubernetes control-plane has initialized successfully!\n");
    assert_eq!((succeeded.outcome, ids(&succeeded)), (Outcome::Succeeded, vec![]));
}

#[test]
fn a_mistake_that_the_log_states_is_quoted_under_it() {
    let content = changed("kubekey.yaml", "- w1\n", "- w2\n");
    let log = "09:12:40 UTC [FATA] [w2] is in [worker] group, but not in hosts list\n";
    let report = analyze(format!("```\n{content}```\n{log}")).unwrap();
    assert_eq!(ids(&report), ["role-group-host-unknown"]);
    assert_eq!(report.findings[0].evidence[1].text, "- w2");
}

#[test]
fn a_sample_host_explains_only_a_failure_at_its_address() {
    let host = "address: 172.16.0.2, password: Qcloud@123";
    let content = changed("kubekey.yaml", "address: 192.168.8.21", host);
    for (address, first) in
        [("172.16.0.2", "sample-host-left"), ("192.168.8.11", "ssh-host-unreachable")]
    {
        let log = format!(
            "failed: [w1] failed to connect to {address}: could not establish connection to {address}:22: dial tcp {address}:22: i/o timeout\n"
        );
        assert_eq!(ids(&analyze(format!("```\n{content}```\n{log}")).unwrap())[0], first);
    }
}

#[test]
fn the_advice_uses_the_configured_architecture() {
    let log = "failed: [w1] [GetVersion] exec failed after 3 retries: /usr/local/bin/kubeadm: cannot execute binary file: Exec format error\n";
    let report = analyze(format!("```\n{}```\n{log}", sound("kubekey.yaml"))).unwrap();
    let mut steps = report.findings[0].steps.iter();
    assert!(steps.any(|step| step.text.contains("every host amd64")), "{report:?}");
}

#[test]
fn the_advice_uses_the_configured_runtime() {
    let log = "[ERROR CRI]: container runtime is not running: output: , error: exit status 1\n";
    let content = changed("kubeadm.yaml", "containerd/containerd.sock", "crio/crio.sock");
    let report = analyze(format!("```\n{content}```\n{log}")).unwrap();
    let mut commands = report.findings[0].steps.iter().filter_map(|step| step.command.as_ref());
    assert!(commands.any(|command| command.contains("crio")), "{report:?}");
}
