//! What people say around a log decides whether it is anyone's trouble.

use std::{sync::LazyLock, time::SystemTime};

use whyfail::{Analyzer, Author, Decision, Forum, Policy, Post, Silence, Thread};

use crate::posts::*;

const ERROR: &str = "[ERROR Swap]: running with swap on is not supported. Please disable swap";

static ANALYZER: LazyLock<Analyzer> = LazyLock::new(|| Analyzer::builder().build().unwrap());

/// Why the bot is silent, if it is. In a post, `LOG` stands for a fenced error.
fn silence(title: &str, posts: &[(&str, &str)]) -> Option<Silence> {
    let mut thread = Thread::new(Forum::GitHub, "7");
    thread.title = title.into();
    for (index, (login, body)) in posts.iter().enumerate() {
        let body = body.replace("LOG", &format!("\n```\n{ERROR}\n```\n"));
        let mut post = Post::reply(index.to_string(), body);
        (post.is_opening, post.author) = (index == 0, Author::new("", *login));
        thread.posts.push(post);
    }
    match Policy::new("doctor").decide(&ANALYZER, &thread, &[], SystemTime::UNIX_EPOCH) {
        Decision::Skip(silence) => Some(silence),
        _ => None,
    }
}

#[track_caller]
fn all_give(expected: Option<Silence>, texts: &[&str], decide: impl Fn(&str) -> Option<Silence>) {
    let results = texts.iter().map(|text| (text, decide(text)));
    let wrong: Vec<_> = results.filter(|(_, found)| *found != expected).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

const SOLVED: &[&str] = &[
    "Solved, thanks!",
    "Fixed by turning swap off.",
    "swapoff -a fixed it",
    "That worked, thank you.",
    "Thanks, it works now",
    "I disabled swap and it works now",
    "It's working now 🎉",
    "Never mind, my mistake.",
    "I figured it out: fstab had a swap line.",
    "The problem is gone after a reboot.",
    "The issue has been resolved.",
    "Turning it off did the trick. How do I add a node?",
    "It still failed, so I rebooted, and now it works.",
    "After swapoff the install succeeded.",
    "This can be closed.",
    "Closing, it was my fstab.",
    "The cluster is up and running.",
    "<p>Thanks!</p><p>Problem solved.</p>",
    "Works after a reboot.",
    "Solved. The `swap does not work` line was the clue.",
    "My mistake. Everything works.",
    "已解决",
    "关掉之后就 OK 了",
    "多谢，安装成功",
    "问题已经解决了，谢谢",
    "关掉 swap 就好了",
    "搞定了！",
    "重启之后可以了，感谢",
    "自己解决了，是 fstab 的问题",
    "关闭 swap 后安装成功",
    "之前还是不行，重装系统后就正常了",
];

const UNSOLVED: &[&str] = &[
    "Still not solved.",
    "Not fixed yet",
    "How can this be solved?",
    "Has anyone solved this",
    "Is it fixed in v3.1?",
    "Fixed that, but now I get something else.",
    "Fixed it. Now I get a timeout.",
    "I haven't solved it.",
    "That didn't fix it.",
    "None of these solved the problem.",
    "It isn't working now.",
    "I hope this is fixed soon.",
    "I thought I had fixed it.",
    "I will close this once it is solved.",
    "It works now on cp1, but not on cp2.",
    "It worked last week.",
    "The name is resolved by systemd-resolved.",
    "The nodes have a fixed IP.",
    "Thanks, I will try that.",
    "> Solved, thanks!\n\nNot for me.",
    "```\nissue fixed\n```",
    "Expected: the cluster is up.",
    "### What did you expect?\n\nThe install succeeded.",
    "docker is running fine now.",
    "未解决",
    "依赖已经装好了",
    "另一台机器就可以了",
    "还没有解决",
    "请问怎么解决？",
    "楼上解决了吗",
    "有人解决了没",
    "这个解决了，但是又报了别的错",
    "改好了还是不行",
    "配置都写好了",
    "试过了，解决不了",
    "本以为关掉就好了",
];

#[test]
fn the_authors_reply_or_last_line_settles_it() {
    for (expected, texts) in [(Some(Silence::Solved), SOLVED), (None, UNSOLVED)] {
        all_give(expected, texts, |text| silence("Help", &[("ann", "LOG"), ("ann", text)]));
        all_give(expected, texts, |text| silence("Help", &[("ann", &format!("LOG\n{text}"))]));
    }
    all_give(None, SOLVED, |text| silence("Help", &[("ann", "LOG"), ("bob", text)]));
}

#[test]
fn a_title_settles_it_only_with_a_mark() {
    let decide = |title: &str| silence(title, &[("ann", "What should I do? LOG")]);
    let marked = [
        "[Solved] init fails",
        "init fails (resolved)",
        "SOLVED: swap",
        "swap - fixed",
        "【已解决】初始化失败",
        "初始化失败（已解决）",
        "已解决：初始化失败",
    ];
    all_give(Some(Silence::Solved), &marked, decide);
    let unmarked = [
        "Fixed IP breaks init",
        "[Unsolved] init",
        "[not solved] init",
        "Can this be solved?",
        "【未解决】初始化失败",
        "【求解决】初始化失败",
        "是否已解决",
    ];
    all_give(None, &unmarked, decide);
}

#[test]
fn words_above_the_log_count_only_as_an_edit_or_a_record() {
    let decide = |post: &str| silence("Help", &[("ann", post)]);
    let solved = [
        "EDIT: fixed it with swapoff.\n\nLOG\nIt still fails. Any ideas?",
        "**Solved**\nLOG",
        "更新：关掉 swap 就好了\n\nLOG\n请问怎么办？",
        "I fixed it myself. For the record, this was the error: LOG",
    ];
    all_give(Some(Silence::Solved), &solved, decide);
    let open = [
        "There was a DNS error. I fixed that and ran it again: LOG",
        "Edit: fixed it.\nLOG\nEdit 2: spoke too soon.",
        "Update: fixed the DNS, but now I get this LOG",
        "DNS 的问题解决了，接着执行：LOG",
    ];
    all_give(None, &open, decide);
}

#[test]
fn a_later_log_or_word_opens_it_again() {
    for title in ["Help", "[Solved] Help"] {
        assert_eq!(
            silence(title, &[("ann", "LOG"), ("ann", "Solved!"), ("ann", STORED_VERSION)]),
            None
        );
        assert_eq!(
            silence(title, &[("ann", "LOG"), ("ann", "Solved!"), ("bob", STORED_VERSION)]),
            None
        );
    }
    assert_eq!(silence("", &[("ann", "LOG"), ("ann", "Solved!"), ("ann", "It is back.")]), None);
    let unknown = silence("", &[("ann", "LOG"), ("ann", "Solved!"), ("ann", UNKNOWN)]);
    assert_eq!(unknown, Some(Silence::UnknownCause));
}

#[test]
fn a_tutorial_shows_the_fix_and_asks_for_nothing() {
    let decide = |post: &str| {
        let (title, body) = post.split_once('|').unwrap();
        silence(title, &[("ann", body)])
    };
    let tutorials = [
        "How to install on Debian|If you see this: LOG turn swap off.",
        "Notes on kubeadm|LOG\n### Solution\n\nRun `swapoff -a`.",
        "[Tutorial] Three nodes|Step 3 prints LOG",
        "Three nodes|In this guide we build a cluster. LOG",
        "离线部署踩坑记录|LOG",
        "部署 KubeSphere|问题一：LOG\n解决方法：关闭 swap",
        "三节点部署|如果出现下面的错误，关闭 swap 即可。LOG",
    ];
    all_give(Some(Silence::Tutorial), &tutorials, decide);
    let questions = [
        "How to fix the swap error|LOG",
        "Following the tutorial fails|I followed this guide: LOG",
        "Swap|The docs say: if you see this, turn swap off. I did, and it still fails. LOG",
        "Swap|LOG\nSolution?",
        "按照教程安装失败|LOG\n有什么解决方法吗",
        "按照保姆级教程安装，求助|LOG",
    ];
    all_give(None, &questions, decide);
}

#[test]
fn another_member_is_answered_only_about_their_own_log() {
    let decide = |text: &str| silence("Help", &[("ann", "It hangs."), ("bob", text)]);
    let asides = [
        "If you see this, swap is on: LOG",
        "Check the output for LOG",
        "Do you get this? LOG",
        "Is it this one? LOG",
        "See if it says swapoff not found, or LOG",
        "是这个错吗 LOG",
        "Last year we had LOG on such a box.",
        "This is usually LOG",
        "看一下有没有这样的报错：LOG",
        "我以前见过 LOG",
    ];
    all_give(Some(Silence::OnlyMentioned), &asides, decide);
    let whole = format!("This is probably related.\n{STORED_VERSION}");
    let own = [
        "LOG",
        "Same here: LOG",
        "I get this too, did you find a fix? LOG",
        "我也遇到了同样的问题，你解决了吗 LOG",
        &whole,
    ];
    all_give(None, &own, decide);
    assert_eq!(silence("Help", &[("ann", "It hangs."), ("ann", "This is probably it: LOG")]), None);
}
