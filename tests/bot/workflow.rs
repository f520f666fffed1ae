//! Runs the scripts of `examples/github-workflow.yml`, with a folder for the release page.

use std::{path::Path, process::Command};

use tempfile::TempDir;

use crate::{commands::Run, posts::*, stand_in::*};

/// A release as `release.yml` packs it. A link stands for the binary, which is slow to compress.
const RELEASE: &str = r#"
    name=whyfail-v1.2.3-x86_64-unknown-linux-gnu
    mkdir -p "o/whyfail/releases/download/v1.2.3/$name" && cd o/whyfail/releases/download/v1.2.3
    ln -s "$BINARY" "$name/whyfail"
    tar czf "$name.tar.gz" "$name"
    sha256sum ./*.tar.gz > SHA256SUMS
"#;

fn run_job(site: &StandIn, after_release: &str) -> Run {
    let steps = include_str!("../../examples/github-workflow.yml").split("run: |\n").skip(1);
    let lines = steps.flat_map(|step| step.lines().map_while(|it| it.strip_prefix("          ")));
    let (releases, workspace) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let bash = |folder: &Path, script: &str| {
        let mut command = Command::new("bash");
        command.args(["-ec", script]).current_dir(folder).envs([
            ("BINARY", env!("CARGO_BIN_EXE_whyfail")),
            ("GITHUB_SERVER_URL", &format!("file://{}", releases.path().display())),
            ("GITHUB_API_URL", &format!("http://{}", site.address)),
            ("GITHUB_REPOSITORY", "o/r"),
            ("REPOSITORY", "o/whyfail"),
            ("VERSION", "v1.2.3"),
            ("WHYFAIL_TOKEN", TOKEN),
            ("POST", ""),
        ]);
        Run::of(command.output().unwrap())
    };
    assert_eq!(bash(releases.path(), &format!("{RELEASE}{after_release}")).status, 0);
    bash(workspace.path(), &lines.collect::<Vec<_>>().join("\n"))
}

#[test]
fn the_example_runs_a_released_binary_whose_checksum_is_right() {
    let site = StandIn::start(GITHUB);
    site.forum().open(UNSUPPORTED);
    let damaged = run_job(&site, r#"tar czf "$name.tar.gz" "$name" SHA256SUMS"#);
    assert!(damaged.status != 0 && site.forum().requests.is_empty(), "{damaged:?}");
    let run = run_job(&site, "");
    assert!(run.status == 0 && run.stdout.contains(UNSUPPORTED_CAUSE), "{run:?}");
}
