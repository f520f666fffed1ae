//! `--lang` and the locale, for advice, errors and help.

use crate::*;

fn has_chinese(text: &str) -> bool {
    text.contains(|character| ('一'..='龥').contains(&character))
}

#[test]
fn a_tag_or_a_locale_names_the_language() {
    for (tag, title) in [
        ("zh-CN", CHINESE_TITLE),
        ("zh_CN.UTF-8", CHINESE_TITLE),
        ("ZH-Hans", CHINESE_TITLE),
        ("en-US", TITLE),
        ("en_GB.utf8", TITLE),
    ] {
        assert!(run(&mut diagnosing(&[FAILED, "--lang", tag])).1.contains(title), "{tag}");
    }
    // An alias can hold a `--lang` already.
    assert!(run(&mut diagnosing(&[FAILED, "--lang", "zh", "--lang", "en"])).1.contains(TITLE));
    for tag in ["fr-FR", "zhx", ""] {
        assert_eq!(run(&mut whyfail(&[FAILED, "--lang", tag])).0, 2, "{tag}");
    }
}

#[test]
fn it_may_come_before_a_subcommand() {
    for args in [
        &["--lang", "zh", "triage", FAILED][..],
        &["--lang=zh-CN", "reply", FAILED],
        &["--lang", "zh", "signatures", "list"],
        &["signatures", "--lang", "zh", "list"],
    ] {
        let (status, stdout, stderr) = run(&mut diagnosing(args));
        assert!(status == 0 && has_chinese(&stdout), "{args:?}: {stdout}{stderr}");
    }
    let (status, _, stderr) = run(&mut whyfail(&["--all", "triage"]));
    assert!(status == 2 && stderr.contains("triage: no such file"), "{stderr}");
}

#[test]
fn errors_about_the_input_come_in_chinese() {
    let binary = env!("CARGO_BIN_EXE_whyfail");
    for (args, expected) in [
        (&["missing.log"][..], "missing.log: 文件不存在"),
        (&[binary], "这是二进制文件"),
        (&["redact", "tests"], "tests 是目录"),
        (&["events", binary], "这是二进制文件"),
        (&["triage", "missing.json"], "missing.json: 文件或目录不存在"),
        (&["triage", "Cargo.lock"], "这不是已知格式的导出文件"),
        (&["triage", "--since", "May"], "日期请写成"),
        (&["bot", "missing.toml"], "无法读取 missing.toml：文件或目录不存在"),
        (&["--togther"], "错误：无法识别参数 '--togther'"),
    ] {
        let by_flag = run(whyfail(args).args(["--lang", "zh"]));
        let by_locale = run(whyfail(args).env("LANG", "zh_CN.UTF-8"));
        for (status, _, stderr) in [by_flag, by_locale] {
            assert!(status == 2 && stderr.contains(expected), "{args:?}: {stderr}");
        }
        let in_english = run(whyfail(args).args(["--lang", "en"]).env("LANG", "zh_CN.UTF-8"));
        assert!(!has_chinese(&in_english.2), "{args:?}");
    }
}

#[test]
fn every_help_page_is_chinese_throughout() {
    let mut pending = vec![String::new()];
    let mut pages = 0;
    while let Some(path) = pending.pop() {
        let args: Vec<_> = path.split_whitespace().chain(["--help"]).collect();
        let (status, help, _) = run(whyfail(&["--lang", "zh"]).args(&args));
        assert_eq!(status, 0, "{path}");
        assert!(has_chinese(&run(whyfail(&args).env("LC_ALL", "zh_CN")).1), "{path}");
        let (frame, _) = help.split_once("示例:").unwrap();
        for english in ["Usage", "Options", "Print", "default", "ossible values", " the "] {
            assert!(!frame.contains(english), "{help}");
        }
        let commands = help.split("命令:\n").skip(1).flat_map(str::lines);
        let names = commands.map_while(|line| line.split_whitespace().next());
        pending.extend(names.filter(|name| *name != "help").map(|name| format!("{path} {name}")));
        pages += 1;
    }
    assert!(pages > 10, "{pages}");
}
