#!/usr/bin/env python3
"""Measures a binary on inputs far beyond real use, each under `ulimit -v 2000000`.

Usage: extremes.py BINARY [REGEX]

Prints a row for each input, setting and command that REGEX finds in `input/setting/command`, and
fails if a run crashes, takes over 10 s of CPU or gives a large report. It needs GNU time.
"""

import gzip
import io
import json
import re
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from pathlib import Path

SIZE, MILLION = 10_000_000, 1_000_000
MOST_SECONDS, LARGEST_REPORT = 10, 256 << 10
CAUSE = "[ERROR FileExisting-conntrack]: conntrack not found in system path"
PIECES = {
    "letter": "a",
    "space": " ",
    "tab": "\t",
    "cr": "\r",
    "nul": "\0",
    "backspace": "a\b",
    "escape": "\x1b",
    "colour": "\x1b[31m",
    "open-colour": "\x1b[",
    "title-code": "\x1b]0;",
    "quote": '"',
    "apostrophe": "'",
    "backslash": "\\",
    "backtick": "`",
    "star": "*",
    "dash": "-",
    "bracket": "[",
    "brace": "{",
    "paren": "(",
    "less": "<",
    "greater": "> ",
    "ampersand": "&",
    "colon": ": ",
    "digit": "1.",
    "han": "中",
    "curly": "“",
    "override": "\u202e",
    "accent": "\u0301",
    "escaped-newline": "a\\n",
    "password": "password: ",
    "address": "://a:",
    "flag": "--token ",
    "login": "docker login -p ",
    "key": "-----BEGIN PRIVATE KEY-----",
    "image": "![a](",
    "cause": CAUSE + " ",
    "nested-json": '{"a":',
    "nested-results": '{"results":[',
    "nested-html": "<blockquote>",
    "nested-bbcode": "[quote]",
    "nested-ansible": 'fatal: [a]: FAILED! => {"msg": "',
    "nested-kubekey": "failed: [a] [B] exec failed after 1 retries: ",
    "nested-kubeadm": "error execution phase a: ",
}


def repeated(piece: str) -> str:
    return piece * (SIZE // len(piece.encode()))


def numbered(template: str, count: int) -> str:
    return "".join(template.replace("#", str(number)) for number in range(count))


def ansible(text: str) -> str:
    return f"TASK [a : b] ***\nfatal: [node1]: FAILED! => {json.dumps({'msg': text}, ensure_ascii=False)}\n"


def in_ansible(text: str) -> str:
    """Escaped, most inputs would pass the limit of a line, and no parser would see them."""
    return ansible(text[: len(text) * SIZE // len(ansible(text))])


def kubekey(text: str) -> str:
    return (
        "error: Pipeline[CreateClusterPipeline] execute failed: Module[A] exec failed: \n"
        f"failed: [node1] [B] exec failed after 3 retries: {text}\n"
    )


def thread(bodies: Iterable[str]) -> str:
    replies = [{"user": {"login": "ann"}, "body": body} for body in bodies]
    issue = {"html_url": "https://github.com/a/b/issues/1", "user": {"login": "ann"}, "body": "Help"}
    return json.dumps(issue | {"comments": replies}, ensure_ascii=False)


def as_tar(members: Iterable[bytes]) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for number, member in enumerate(members):
            header = tarfile.TarInfo(f"{number}.txt")
            header.size = len(member)
            archive.addfile(header, io.BytesIO(member))
    return packed.getvalue()


def as_zip(members: Iterable[bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, member in enumerate(members):
            archive.writestr(f"{number}.txt", member)
    return packed.getvalue()


def wrapped(depth: int) -> str:
    text = CAUSE
    for _ in range(depth):
        text = ansible(kubekey(text))
    return text


INPUTS: dict[str, Callable[[], str]] = {f"line-{name}": partial(repeated, piece) for name, piece in PIECES.items()}
INPUTS |= {
    "line-too-long": lambda: "a" * (17 << 20),
    "record-too-large": lambda: ("a" * 99 + "\n") * 400_000,
    "blank-lines": lambda: "\n" * MILLION,
    "quote-lines": lambda: "\"\n'\n" * (MILLION // 2),
    "backslash-lines": lambda: "\\\n\\\\\n" * (MILLION // 2),
    "bracket-lines": lambda: "[\n{\n" * (MILLION // 2),
    "fence-lines": lambda: "```\n~~~\n" * (MILLION // 2),
    "quoted-lines": lambda: numbered("> error: line #\n\n", 400_000),
    "full-rows": lambda: "".join(f"{number:x<80}\n" for number in range(120_000)),
    "hosts-ansible": lambda: "TASK [a] ***\n" + numbered('fatal: [h#]: FAILED! => {"msg": "no"}\n', MILLION),
    "hosts-kubekey": lambda: numbered("10:00:00 UTC failed: [h#]\n", MILLION),
    "hosts-recap": lambda: "PLAY RECAP ***\n" + numbered("h# : ok=1 changed=0 unreachable=0 failed=1\n", MILLION),
    "secrets": lambda: numbered("password: h7Kq#mZ\n", 500_000),
    "long-secrets": lambda: numbered("password: " + "a1" * 1000 + "#\n", 256) + ("a1" * 500 + "\n") * 9000,
    "causes": lambda: numbered(CAUSE + " #\n", 140_000),
    "journal": lambda: numbered('Mar 01 10:00:00 n kubelet[1]: E0301 10:00:00.000000 1 a.go:1] "failed #"\n', 140_000),
    "endless-json": lambda: 'fatal: [a]: FAILED! => {"msg": "' + numbered("and #\n", MILLION),
    "endless-message": lambda: "10:00:00 UTC message: [a]\n" + numbered("and #\n", MILLION),
    "runs": lambda: numbered("10:00:00 UTC [GreetingsModule] Greetings\n" + kubekey(CAUSE + " #"), 100_000),
    "nested-yaml": lambda: "fatal: [a]: FAILED! => \n" + "".join(" " * depth + "msg:\n" for depth in range(2, 4400)),
    "nested-wrappers": lambda: wrapped(18),
}
# Tables, configurations and other installers, each below a failure that it could explain.
TIMEOUT = "error execution phase wait-control-plane: couldn't initialize a Kubernetes cluster\n```\n"
CLUSTER = "apiVersion: kubekey.kubesphere.io/v1alpha2\nkind: Cluster\nspec:\n  hosts:\n"
TSV = "level\tpage_num\tblock_num\tpar_num\n"
PASTES: dict[str, Callable[[], str]] = {
    "table-pods": lambda: numbered("kube-system etcd-cp# 0/1 CrashLoopBackOff 9 20m\n", 200_000),
    "table-events": lambda: numbered(
        "Warning FailedMount 3m kubelet no volume x#\nNormal Pulled 2m kubelet\n", 150_000
    ),
    "table-containers": lambda: numbered("0123456789abc 0123456789abc 2 minutes ago Exited etcd #\n", 200_000),
    "table-headings": lambda: numbered("Name: pod-#\nNamespace: a\nNode: n#\n", 300_000),
    "dialect-rke": lambda: numbered("WARN[0001] Failed to set up SSH tunneling for host [h#]: no\n", 200_000),
    "dialect-k0s": lambda: numbered("FATA [ssh] h#:22: no\nerror: no\n", 300_000),
    "dialect-kind": lambda: numbered(" • Preparing nodes ...\nerror: #\nERROR: failed to create cluster: #\n", 150_000),
    "dialect-minikube": lambda: "X Exiting due to GUEST_START: no\n" + numbered("* Suggestion: #\nand #\n", 400_000),
    "dialect-sealos": lambda: numbered("10:00:00 [EROR] [ssh][h#:22]no\n", 300_000),
}
CONFIGS: dict[str, Callable[[], str]] = {
    "config-hosts": lambda: (
        CLUSTER + numbered("  - {name: H#, address: 10.0.0.1, internalAddress: 10.0.0.1}\n", 30_000)
    ),
    "config-ranges": lambda: "[kube_node]\n" + numbered("h#x[0:99999999]\n", 90_000),
    "config-groups": lambda: "[etcd]\na\n" + numbered("[g#:children]\ng#1\netcd\n", 60_000),
    "config-nested": lambda: CLUSTER + "    " + "[" * MILLION,
    "config-aliases": lambda: (
        CLUSTER + "  a0: &a0 [x]\n" + "".join(f"  a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(60))
    ),
    "config-documents": lambda: (CLUSTER + "  - {name: a}\n  roleGroups:\n    etcd: ['a[1:999]']\n---\n") * 15_000,
    "config-toml": lambda: "version = 2\n[plugins" + ".a" * 900_000 + "]\n",
    "config-json": lambda: '{\n"exec-opts": ' + "[" * MILLION,
}
# The most that a picture may hold, and more.
RECOGNIZED: dict[str, Callable[[], str]] = {
    "recognized-words": lambda: TSV + numbered("5\t1\t1\t1\t#\t1\t0\t#0\t90\t9\t9\tfai1ed\n", 7000),
    "recognized-line": lambda: TSV + numbered("5\t1\t1\t1\t1\t1\t#0\t0\t9\t9\t9\tl\n", 24_000),
    "recognized-word": lambda: TSV + "5\t1\t1\t1\t1\t1\t0\t0\t9\t9\t9\t" + "Il1|" * 12_000 + "\n",
    "recognized-too-much": lambda: TSV + numbered("5\t1\t1\t1\t#\t1\t0\t#0\t90\t9\t9\tfai1ed\n", 200_000),
}
BUNDLES: dict[str, Callable[[], bytes]] = {
    "bundle-members": lambda: as_tar(kubekey(f"{CAUSE} {number}").encode() for number in range(9999)),
    "bundle-secrets": lambda: as_tar(f"password: h7Kq{number}mZ\n{CAUSE}".encode() for number in range(9999)),
    "bundle-too-many": lambda: as_zip(b"a" for _ in range(100_000)),
    "bundle-bombs": lambda: as_zip(b"a b\nb c\n" * MILLION for _ in range(100)),
    "bundle-layers": lambda: reduce(lambda inner, _: as_zip([inner]), range(100), CAUSE.encode()),
}
SETTINGS: dict[str, Callable[[str], str]] = {"alone": lambda text: text, "ansible": in_ansible, "kubekey": kubekey}
# Made of many members, which is quick; one member packs no tighter.
BOMBS = {"gzip-line": CAUSE + "\n", "gzip-two-lines": f"{CAUSE}\nerror: no\n", "gzip-blank": "\n", "gzip-one-line": "a"}
# Threads and archives, for the commands that read them.
EXPORTS: dict[str, Callable[[], str]] = {
    "threads": lambda: numbered(json.dumps({"title": "#", "body": kubekey("a new failure, #x")}) + "\n", 100_000),
    "replies": lambda: thread(f"{CAUSE} {number}" for number in range(50_000)),
    "quoting-replies": lambda: thread(f"> said {number} before\n\n{'and so on ' * 20}" for number in range(50_000)),
    "long-quoting-replies": lambda: thread(numbered(f"> x{number}x#\n\n", 32) + "x1" * 75_000 for number in range(199)),
    "secret-replies": lambda: thread(f"password: h7Kq{number}mZ\n{CAUSE}" for number in range(50_000)),
    "too-many-replies": lambda: thread(["a"] * MILLION),
    "deep-arrays": lambda: "[" * SIZE + "{}",
    "deep-objects": lambda: '{"body":' * MILLION,
    "empty-records": lambda: "{}\n" * MILLION,
    "long-title": lambda: json.dumps({"title": "a " * (SIZE // 2), "body": CAUSE}),
    "csv-columns": lambda: "title,body\n" + "," * SIZE,
    "csv-open-quote": lambda: 'title,body\n"' + "a\n" * 2 * SIZE,
    "csv-rows": lambda: "title,body\n" + numbered("#,a\n", 200_000),
}
# What each command takes, and whether it prints a report, not a copy of its input.
COMMANDS = {
    "diagnose": ("log.txt --all", True),
    "tee": ("log.txt --tee --format json --output report", True),
    "check": ("check log.txt", True),
    "triage": ("triage export", True),
    "reply": ("reply log.txt", True),
    "events": ("events log.txt", False),
    "redact": ("redact log.txt", False),
}


def cases(wanted: Callable[[str], list[str]]) -> Iterator[tuple[str, bytes, bytes]]:
    """Each case's name, its log, and an export that holds it as a reply."""
    for name, make in INPUTS.items():
        for setting, wrap in SETTINGS.items():
            if wanted(f"{name}/{setting}"):
                log = wrap(make())
                yield f"{name}/{setting}", log.encode(), thread([log]).encode()
    for name, make in EXPORTS.items():
        if wanted(f"{name}/export"):
            export = make().encode()
            yield f"{name}/export", export, export
    for name, make in (PASTES | CONFIGS).items():
        if wanted(f"{name}/pasted"):
            log = TIMEOUT + make()
            yield f"{name}/pasted", log.encode(), thread([log]).encode()
    for name, make in (CONFIGS | RECOGNIZED).items():
        if wanted(f"{name}/alone"):
            log = make()
            yield f"{name}/alone", log.encode(), thread([log]).encode()
    for name, pack in BUNDLES.items():
        if wanted(f"{name}/alone"):
            bundle = pack()
            yield f"{name}/alone", bundle, bundle
    for name, piece in BOMBS.items():
        if wanted(f"{name}/alone"):
            bomb = gzip.compress((piece * (SIZE // len(piece))).encode()) * 100
            yield f"{name}/alone", bomb, bomb


def measure(binary: Path, folder: Path, command: str) -> tuple[bool, str]:
    arguments, is_report = COMMANDS[command]
    stdout = "report" if is_report and command != "tee" else "/dev/null"
    limits = f"ulimit -v 2000000; ulimit -t {MOST_SECONDS + 2}; : > report"
    script = f'{limits}; exec /usr/bin/time -o cost -f "%U %S %M" "$0" {arguments} > {stdout}'
    run = subprocess.run(["bash", "-c", script, binary], cwd=folder, stderr=subprocess.PIPE, check=False)
    user, system, peak = (folder / "cost").read_text().split()[-3:]
    seconds, size = float(user) + float(system), (folder / "report").stat().st_size
    is_good = run.returncode in (0, 1, 2) and seconds <= MOST_SECONDS and size <= LARGEST_REPORT
    said = run.stderr.decode(errors="replace").partition("\n")[0][:120] if run.returncode else ""
    return is_good, f"{seconds:.2f} s\t{int(peak) // 1024} MiB\t{size} B\texit {run.returncode}\t{said}"


def main(binary: str, pattern: str = "") -> int:
    def commands(case: str) -> list[str]:
        return [name for name in COMMANDS if re.search(pattern, f"{case}/{name}")]

    all_good = True
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for case, log, export in cases(commands):
            (folder / "log.txt").write_bytes(log)
            (folder / "export").write_bytes(export)
            for command in commands(case):
                is_good, figures = measure(Path(binary).resolve(), folder, command)
                print("ok" if is_good else "FAILED", f"{case}/{command}", figures, sep="\t", flush=True)
                all_good &= is_good
    return 0 if all_good else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else __doc__)
