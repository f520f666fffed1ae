//! Several files, a folder or an archive as one case.

use std::{
    fs::{self, File},
    io::{Cursor, Write},
    os::unix::{fs::symlink, net::UnixListener},
};

use flate2::{Compression, write::GzEncoder};
use serde_json::Value;
use tempfile::{TempDir, tempdir};

use crate::*;

type Members<'a> = [(&'a str, &'a [u8])];

const LOG: &[u8] = b"[ERROR FileExisting-conntrack]: conntrack not found in system path\n";
const PICTURE: &[u8] = b"\x89PNG\r\n\x1a\n";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn tar(members: &Members) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, name, *bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

fn zip(members: &Members) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn folder(members: &Members) -> TempDir {
    let dir = tempdir().unwrap();
    for (name, bytes) in members {
        let path = dir.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    dir
}

fn run_in(dir: &TempDir, args: &[&str]) -> (i32, String, String) {
    run(whyfail(args).current_dir(dir))
}

/// The JSON report, which must have found the cause in `LOG`.
#[track_caller]
fn found((status, stdout, stderr): (i32, String, String)) -> Value {
    assert_eq!((status, stderr.as_str()), (0, ""));
    let report: Value = serde_json::from_str(&stdout).unwrap();
    assert_eq!(report["findings"][0]["id"], "conntrack-missing", "{stdout}");
    report
}

#[track_caller]
fn is_refused(dir: &TempDir, path: &str, cause: &str) {
    let (status, stdout, stderr) = run_in(dir, &[path]);
    assert_eq!((status, stdout.as_str(), stderr.lines().count()), (2, "", 1), "{stderr}");
    assert!(stderr.contains(path) && stderr.contains(cause), "{stderr}");
}

#[test]
fn every_kind_of_bundle_is_one_case() {
    let rotated = gzip(LOG);
    let members: &Members =
        &[("a.txt", b"hello\n"), ("logs/kk.log.1.gz", &rotated), ("shot.png", PICTURE)];
    let nested = zip(&[("n1", &gzip(&tar(&[("inner", &zip(members))])))]);
    let mut runs = vec![run_in(&folder(members), &[".", "-f", "json"])];
    for archive in [tar(members), gzip(&tar(members)), zip(members), nested] {
        let dir = folder(&[("upload", &archive)]);
        runs.push(run_in(&dir, &["upload", "-f", "json"]));
        let stdin = File::open(dir.path().join("upload")).unwrap();
        runs.push(run(whyfail(&["-f", "json"]).stdin(stdin)));
    }
    for report in runs.into_iter().map(found) {
        assert!(report["findings"][0]["evidence"].to_string().contains("/logs/kk.log.1.gz"));
        let note = report["notes"][0].as_str().unwrap();
        assert!(note.starts_with("Skipped as binary") && note.contains("/shot.png"), "{note}");
    }
}

#[test]
fn together_gives_one_report_in_any_order() {
    let dir = folder(&[("a", b"hello\n"), ("b", LOG)]);
    let together = |one, other| run_in(&dir, &["--together", one, other, "-f", "json"]);
    assert_eq!(found(together("a", "b")), found(together("b", "a")));
    let (status, stdout, stderr) = together("b", "missing");
    assert!(status == 2 && stdout.is_empty() && stderr.contains("no such file"), "{stderr}");

    let apart = run_in(&dir, &["a", "b"]).1;
    assert_eq!((apart.matches("==> ").count(), apart.matches("--together").count()), (2, 1));
    assert!(!run_in(&dir, &["b"]).1.contains("--together"));
}

const TIMEOUT: &[u8] =
    b"error execution phase wait-control-plane: couldn't initialize a Kubernetes cluster\n";
const SWAP: &[u8] = br#"Jun 02 08:11:00 alpha kubelet[77]: E0602 08:11:00.000000 77 run.go:74] "command failed" err="failed to run Kubelet: running with swap on is not supported" with Zq7vLm2xKe9"#;

#[test]
fn a_chain_crosses_files_and_names_each() {
    let dir =
        folder(&[("init.log", TIMEOUT), ("journal", SWAP), ("z.yaml", b"password: Zq7vLm2xKe9\n")]);
    let json = run_in(&dir, &["--together", "journal", "init.log", "z.yaml", "-f", "json"]).1;
    let report: Value = serde_json::from_str(&json).unwrap();
    let chain = report["findings"][0]["chain"].as_array().unwrap();
    let links: Vec<_> = chain.iter().map(|it| [&it["id"], &it["evidence"][0]["source"]]).collect();
    assert_eq!(links, [["control-plane-not-up", "init.log"], ["swap-enabled", "journal"]]);
    assert_eq!(chain[1]["evidence"][0]["host"], "alpha");
    assert!(!json.contains("Zq7vLm2xKe9"), "one file gives away what another repeats: {json}");
}

#[test]
fn explain_shows_each_claim_and_repeats_no_secret() {
    let dir =
        folder(&[("init.log", TIMEOUT), ("journal", SWAP), ("z.yaml", b"password: Zq7vLm2xKe9\n")]);
    let text = run_in(&dir, &[".", "--explain"]).1;
    for part in ["control-plane-not-up", "swap-enabled", "kubelet"] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
    let json = run_in(&dir, &[".", "--explain", "-f", "json"]).1;
    assert!(serde_json::from_str::<Value>(&json).unwrap()["claims"].as_array().unwrap().len() >= 2);
    assert!(!(text + &json).contains("Zq7vLm2xKe9"));
    assert_eq!(run_in(&dir, &[".", "--explain", "-f", "markdown"]).0, 2);
}

#[test]
fn a_folder_follows_links_to_files_and_nothing_else() {
    let dir = folder(&[("pods/0.log", LOG), ("containers/empty", b"")]);
    let link = |target, name| symlink(target, dir.path().join("containers").join(name)).unwrap();
    link("../pods/0.log", "etcd.log");
    link("..", "up");
    link("loop", "loop");
    let _socket = UnixListener::bind(dir.path().join("containers/socket")).unwrap();
    let fifo = dir.path().join("containers/pipe");
    assert!(Command::new("mkfifo").arg(fifo).status().unwrap().success());

    let report = found(run_in(&dir, &["containers", "-f", "json", "--lang", "zh"]));
    let notes = [
        "已跳过非普通文件：`containers/pipe`、`containers/socket`、`containers/up`。",
        "无法打开：`containers/loop`。",
    ];
    assert_eq!(report["notes"], Value::from(notes.to_vec()));
}

#[test]
fn an_earlier_report_in_the_folder_is_no_evidence() {
    let dir = folder(&[("a.txt", b"hello\n"), ("report.txt", LOG)]);
    assert_eq!(run_in(&dir, &[".", "-o", "report.txt", "--exit-code"]).0, 0);
}

#[test]
fn names_are_masked_and_inert() {
    let name = format!("d/password={PASSWORD} `@all` \x1b[2J\n/close");
    let dir = folder(&[("b", &tar(&[(&name, LOG), (&format!("{name}.png"), PICTURE)]))]);
    for format in ["text", "json", "markdown"] {
        let stdout = run_in(&dir, &["b", "-f", format]).1;
        assert!(stdout.contains("password=REDACTED") && !stdout.contains(PASSWORD), "{stdout}");
        assert!(!stdout.contains('\x1b') && !stdout.contains("`@all"), "{stdout}");
    }
    let markdown = run_in(&dir, &["b", "-f", "markdown"]).1;
    assert!(markdown.contains("`b/d/password=REDACTED '@all'  /close.png`"), "{markdown}");
}

#[test]
fn damage_and_emptiness_are_refused() {
    let whole = tar(&[("kk.log", &LOG.repeat(100))]);
    let (packed, zipped) = (gzip(&whole), zip(&[("kk.log", LOG)]));
    let dir = folder(&[
        ("cut.tar", &whole[..2000]),
        ("cut.tgz", &packed[..packed.len() - 4]),
        ("cut.zip", &zipped[..zipped.len() - 30]),
        ("pictures/a.png", PICTURE),
    ]);
    for path in ["cut.tar", "cut.tgz", "cut.zip"] {
        is_refused(&dir, path, "damaged or cut short");
    }
    is_refused(&dir, "pictures", "no text file");
}

#[test]
fn of_very_many_failures_those_with_a_known_cause_are_kept() {
    let names: Vec<String> = (0..600).map(|number| format!("{number}.txt")).collect();
    let unknown: &[u8] = b"error execution phase preflight: the widget is jammed\n";
    let mut members: Vec<(&str, &[u8])> = names.iter().map(|it| (it.as_str(), unknown)).collect();
    members.push(("last.txt", LOG));
    let report = found(run_in(&folder(&[("all", &tar(&members))]), &["all", "-f", "json"]));
    assert_eq!(report["findings"][0]["id"], "conntrack-missing");
    assert!(report["notes"].to_string().contains("89"), "{}", report["notes"]);
}

#[test]
fn each_limit_is_named() {
    let layered = |layers| (0..layers).fold(LOG.to_vec(), |inner, _| tar(&[("t", &inner)]));
    // No member is large by itself.
    let blank = gzip(&vec![b'\n'; 1_000_000]);
    // A zip is refused by the size that its index states, before any of it is read.
    let mut stating = zip(&[("log", LOG)]);
    let index = stating.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    stating[index + 24..index + 28].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    let dir = folder(&[
        ("stating", &stating),
        ("six", &layered(6)),
        ("seven", &layered(7)),
        ("many", &tar(&[("d/", &b""[..]); 10_001])),
        ("bombs", &tar(&[("blank.gz", &blank[..]); 3])),
        ("long", &tar(&[(&"n".repeat(5000), LOG)])),
        (&format!("deep/{}log", "d/".repeat(32)), LOG),
    ]);
    found(run_in(&dir, &["six", "-f", "json"]));
    is_refused(&dir, "seven", "layers than the limit of 6");
    is_refused(&dir, "many", "limit of 10000");
    is_refused(&dir, "bombs", "limit of 100 times");
    is_refused(&dir, "stating", "limit of 100 times");
    is_refused(&dir, "long", "limit of 4096 bytes");
    is_refused(&dir, "deep", "limit of 32 levels");
}
