//! Each stage, a whole post, and a database ten times the size, on the logs in `corpus/`.
//!
//! The peer is a search of the same bytes for the messages that the corpus expects, as ripgrep does it.

use std::{
    fs,
    hint::black_box,
    path::{Path, PathBuf},
};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use regex::Regex;
use walkdir::WalkDir;
use whyfail::{Analyzer, stages};

const SMALL_DATABASE: usize = 300;
const LARGE_DATABASE: usize = 3000;

/// The files with this extension in the folders under `dir`, in order.
fn files(dir: &str, extension: &str) -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(dir);
    let walk = WalkDir::new(root).min_depth(2).max_depth(2).sort_by_file_name();
    let mut paths: Vec<_> = walk.into_iter().map(|entry| entry.unwrap().into_path()).collect();
    paths.retain(|path| path.extension().is_some_and(|end| end == extension));

    paths
}

fn corpus(extension: &str) -> Vec<String> {
    files("corpus", extension).iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

fn peer() -> Regex {
    let expected = corpus("expected").concat();
    let quoted = expected.lines().filter_map(|line| line.strip_prefix("  line ")?.split_once(": "));
    let ends =
        quoted.map(|(_, text)| &text[text.ceil_char_boundary(text.len().saturating_sub(40))..]);
    Regex::new(&ends.map(regex::escape).collect::<Vec<_>>().join("|")).unwrap()
}

fn stages(criterion: &mut Criterion) {
    let log = corpus("log").concat().repeat(20);
    let (bytes, peer) = (log.as_bytes(), peer());
    let mut group = criterion.benchmark_group("stages");
    group.throughput(Throughput::Bytes(bytes.len() as u64));
    group.bench_function("peer", |b| b.iter(|| peer.find_iter(&log).count()));
    group.bench_function("to lines", |b| b.iter(|| stages::to_lines(bytes).unwrap()));
    group.bench_function("to events", |b| b.iter(|| stages::to_events(bytes).unwrap()));
    group.bench_function("to failures", |b| b.iter(|| stages::to_failures(bytes).unwrap()));
    group.bench_function("to a report", |b| b.iter(|| whyfail::analyze(bytes).unwrap()));
    group.bench_function("redact", |b| b.iter(|| whyfail::redact(&log)));
}

fn posts(criterion: &mut Criterion) {
    let (posts, peer) = (corpus("log"), peer());
    let reports: Vec<_> = posts.iter().map(|post| whyfail::analyze(post).unwrap()).collect();
    let mut group = criterion.benchmark_group("posts");
    group.throughput(Throughput::Elements(posts.len() as u64));
    group.bench_function("peer", |b| b.iter(|| each(&posts, |post| peer.find_iter(post).count())));
    group.bench_function("analyze", |b| {
        b.iter(|| each(&posts, |post| whyfail::analyze(post).unwrap()))
    });
    group.bench_function("to JSON", |b| {
        b.iter(|| each(&reports, |report| serde_json::to_string(report).unwrap()))
    });
}

fn database_size(criterion: &mut Criterion) {
    let posts = corpus("log");
    let mut group = criterion.benchmark_group("signatures");
    group.throughput(Throughput::Elements(posts.len() as u64));
    for size in [SMALL_DATABASE, LARGE_DATABASE] {
        let analyzer = database(size, &posts);
        group.bench_function(size.to_string(), |b| {
            b.iter(|| each(&posts, |post| analyzer.analyze(post).unwrap()))
        });
    }
}

/// Some real signatures of every category, and more made of the logs' own words, which are near misses.
fn database(size: usize, posts: &[String]) -> Analyzer {
    let dir = tempfile::tempdir().unwrap();
    let write = |name: &Path, text: &str| {
        let path = dir.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    };
    let real = files("grammars/signatures", "toml");
    for path in (0..SMALL_DATABASE).map(|number| &real[number * real.len() / SMALL_DATABASE]) {
        let name = path.strip_prefix(path.ancestors().nth(2).unwrap()).unwrap();
        write(name, &fs::read_to_string(path).unwrap());
    }
    let is_word =
        |word: &&str| word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_alphabetic());
    let words: Vec<_> = posts.iter().flat_map(|post| post.split(' ')).filter(is_word).collect();
    for number in SMALL_DATABASE..size {
        let phrase = [7919, 104_729, 1_299_709, 15_485_863]
            .map(|prime| words[number * prime % words.len()])
            .join(" ");
        let text = format!(
            "confidence = 'low'\npatterns = ['{phrase} \\S+']\n[en]\ntitle = 'Made up'\nexplanation = 'Made up.'\nsteps = ['None.']"
        );
        write(Path::new(&format!("host/made-up-{number}.toml")), &text);
    }
    stages::analyzer_of(dir.path()).unwrap()
}

fn each<T, R>(items: &[T], work: impl Fn(&T) -> R) {
    items.iter().for_each(|item| _ = black_box(work(item)));
}

criterion_group!(benches, stages, posts, database_size);
criterion_main!(benches);
