#!/usr/bin/env python3
"""Fills fuzz/corpus/TARGET/ with seeds made from the logs in corpus/."""

import csv
import gzip
import hashlib
import html
import io
import json
import re
import tarfile
import textwrap
import zipfile
from pathlib import Path

FUZZ = Path(__file__).resolve().parent
ROOT = FUZZ.parent
# A failure is at the end of its log, and a short input runs faster.
TAIL_CHARS = 2000
DATE = "2024-03-01T10:00:00Z"
# As in fuzz_targets/exports.rs, where the first byte picks a name and a format.
NAMES, FORMATS = ["stdin", "json", "csv", "html"], 5


def save(target: str, seed: str | bytes) -> None:
    seed = seed.encode() if isinstance(seed, str) else seed
    folder = FUZZ / "corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    (folder / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


def as_html(log: str) -> str:
    return f"<p>安装失败 v1.24.3</p>\n<pre><code>{html.escape(log)}</code></pre>"


def pastes(log: str) -> list[str | bytes]:
    lines = log.splitlines()
    return [
        log.replace("\n", "\r\n"),
        log.encode("utf-16"),
        f"安装失败\n{log}".encode("gb18030"),
        gzip.compress(log.encode(), mtime=0),
        as_html(log),
        "".join(f"> {DATE} \x1b[31m{line}\x1b[0m\n" for line in lines),
        "\n".join(row for line in lines for row in textwrap.wrap(line, 80)),
    ]


def exports(log: str) -> list[tuple[str, str]]:
    address = "https://github.com/acme/kit/issues/1"
    issue = {
        "html_url": address,
        "number": 1,
        "title": "Help",
        "state": "open",
        "user": {"login": "ann"},
        "created_at": DATE,
        "body": log,
    }
    comment = {
        "id": 5,
        "html_url": f"{address}#issuecomment-5",
        "issue_url": address,
        "user": {"login": "bob"},
        "body": textwrap.indent(log[-200:], "> "),
    }
    flarum = {
        "type": "posts",
        "id": "8",
        "attributes": {"number": 1, "createdAt": DATE, "contentHtml": as_html(log)},
        "relationships": {"discussion": {"data": {"type": "discussions", "id": "7"}}},
    }
    discourse = {"id": 1, "topic_id": 3, "post_number": 1, "cooked": as_html(log)}
    table = io.StringIO()
    csv.writer(table).writerows([["Title", "Created At", "Body"], ["Help", "2024/3/1", log]])
    return [
        ("json", json.dumps([issue, comment])),
        ("stdin", f"{json.dumps(issue)}\n{json.dumps(comment)}\n"),
        ("json", json.dumps({"action": "created", "issue": issue, "comment": comment})),
        ("json", json.dumps({"links": {"first": "https://example.com/api/posts"}, "data": [flarum]})),
        ("json", json.dumps({"id": 3, "title": "Help", "post_stream": {"posts": [discourse]}})),
        ("csv", table.getvalue()),
        ("html", as_html(log)),
    ]


def bundles(log: str) -> list[bytes]:
    members = {"kubekey.log.1": log[:300].encode(), "pods/kube-system_etcd-cp1_0/etcd/0.log": log[-300:].encode()}
    tar, zipped = io.BytesIO(), io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w") as as_tar, zipfile.ZipFile(zipped, "w") as as_zip:
        for name, text in members.items():
            header = tarfile.TarInfo(name)
            header.size = len(text)
            as_tar.addfile(header, io.BytesIO(text))
            as_zip.writestr(zipfile.ZipInfo(name), text)
    # tarfile pads its output to ten kilobytes.
    return [tar.getvalue()[:3072], zipped.getvalue(), gzip.compress(tar.getvalue(), mtime=0)]


def main() -> None:
    for number, path in enumerate(sorted(ROOT.glob("corpus/*/*.log"))):
        whole = path.read_text(errors="replace")
        log = whole[-TAIL_CHARS:]
        save("dialects", log)
        save("dialects", whole[:TAIL_CHARS])
        save("redaction", log[-300:])
        save("recognized", log[-300:])
        save("bundles", bundles(log)[number % 3])
        for table in re.findall(r"^(?:NAME|CONTAINER|Events:|Name:|●).*(?:\n.+){1,12}", whole, re.MULTILINE):
            save("tables", chr(number % 4) + table)
        forms = pastes(log)
        save("input", forms[number % len(forms)])
        for body in re.findall(r"(?:=> |^\*{20,}\n(?=\{))(.*?)(?:\n\n|\Z)", whole, re.DOTALL | re.MULTILINE):
            save("results", chr(number % 4) + body[:TAIL_CHARS])
        shapes = exports(log[-600:])
        name, export = shapes[number % len(shapes)]
        save("exports", chr(NAMES.index(name) + len(NAMES) * (number % FORMATS)) + export)
    for path in sorted(ROOT.glob("tests/front/configs/*")):
        save("configs", path.read_bytes())
    # The corpus holds no secrets, so these come from the samples of the unit tests.
    for sample in re.findall(r'^    r?#?"(.*«.*)"#?,$', (ROOT / "src/redact/tests.rs").read_text(), re.MULTILINE):
        sample = re.sub("[«»]", "", sample)
        save("redaction", sample)
        save("redaction", sample.replace("\\n", "\n").replace('\\"', '"'))


if __name__ == "__main__":
    main()
