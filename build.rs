//! Builds the signatures, steps, values and messages of `grammars/` into the library. A signature's
//! literals are worked out here, so that at run time it is parsed only once one of them is found.

use std::{
    collections::BTreeSet,
    env,
    error::Error,
    fmt::Write,
    fs, io,
    path::{Path, PathBuf},
};

use literal::Key;
use lzma_rust2::{LzmaOptions, LzmaWriter};
use regex_syntax::hir::{Hir, HirKind};
use toml::{Table, Value};
use walkdir::WalkDir;

#[path = "src/signature/literal.rs"]
mod literal;
#[path = "build/messages.rs"]
mod messages;
#[path = "src/signature/template.rs"]
#[allow(dead_code)]
mod template;

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut table = String::from("&[\n");
    let mut phrases = BTreeSet::new();
    let is_packed = env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm");
    let mut texts = Texts { packed: is_packed.then(String::new) };
    for path in files("signatures")? {
        table += &entry(&path, &mut phrases, &mut texts)
            .map_err(|problem| format!("{}: {problem}", path.display()))?;
    }
    fs::write(out.join("built_in.rs"), table + "]")?;
    fs::write(out.join("phrases.rs"), texts.embed(&Vec::from_iter(phrases).join("\n")))?;
    fs::write(out.join("steps.rs"), by_name("steps", "WrittenStep", &mut texts)?)?;
    fs::write(out.join("values.rs"), by_name("values", "Value", &mut texts)?)?;
    for path in files("messages")? {
        let module = messages::module(&fs::read_to_string(&path)?)
            .map_err(|problem| format!("{}: {problem}", path.display()))?;
        let name = path.file_stem().unwrap_or_default().display();
        fs::write(out.join(format!("messages-{name}.rs")), module)?;
    }
    if let Some(all) = texts.packed {
        let options = LzmaOptions::with_preset(6);
        let mut packer = LzmaWriter::new_use_header(Vec::new(), &options, Some(all.len() as u64))?;
        io::Write::write_all(&mut packer, all.as_bytes())?;
        fs::write(out.join("texts.lzma"), packer.finish()?)?;
    }
    Ok(())
}

/// The other half of `src/embedded.rs`.
struct Texts {
    /// For WebAssembly, all the texts so far.
    packed: Option<String>,
}

impl Texts {
    /// The expression for a text.
    fn embed(&mut self, text: &str) -> String {
        let Some(all) = &mut self.packed else {
            return format!("crate::embedded::Embedded({text:?})");
        };
        let start = all.len();
        all.push_str(text);
        format!("crate::embedded::Embedded({start}..{})", all.len())
    }

    /// A browser need not fetch what only a signature's author reads.
    fn embed_signature(&mut self, text: &str, mut file: Table) -> String {
        if self.packed.is_none() {
            return self.embed(text);
        }
        file.retain(|key, _| !["source", "matches", "ignores"].contains(&key));
        self.embed(&file.to_string())
    }
}

/// The TOML files under a folder of `grammars/`.
fn files(folder: &str) -> Result<Vec<PathBuf>, Box<dyn Error>> {
    println!("cargo::rerun-if-changed=grammars/{folder}");
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("grammars").join(folder);
    let mut paths = Vec::new();
    for entry in WalkDir::new(root).sort_by_file_name() {
        let path = entry?.into_path();
        paths.extend(path.extension().is_some_and(|end| end == "toml").then_some(path));
    }
    Ok(paths)
}

/// A static array of a folder's files, sorted by their names.
fn by_name(folder: &str, kind: &str, texts: &mut Texts) -> Result<String, Box<dyn Error>> {
    let mut paths = files(folder)?;
    paths.sort_by(|one, other| one.file_stem().cmp(&other.file_stem()));
    let mut items = String::new();
    for path in &paths {
        let name = path.file_stem().unwrap_or_default();
        let text = texts.embed(&fs::read_to_string(path)?);
        writeln!(items, "Named::new({name:?}, {text}),")?;
    }
    Ok(format!("static {}: [Named<{kind}>; {}] = [{items}];", folder.to_uppercase(), paths.len()))
}

/// A signature's entry. Adds its examples and literal text to `phrases`, for mending screenshots.
fn entry(
    path: &Path,
    phrases: &mut BTreeSet<String>,
    texts: &mut Texts,
) -> Result<String, Box<dyn Error>> {
    let text = fs::read_to_string(path)?;
    let file: Table = text.parse()?;
    let mut keys = String::new();
    for (rule, is_waiting) in
        [(Some(&file), false), (file.get("waiting").and_then(Value::as_table), true)]
    {
        let Some(rule) = rule else { continue };
        let patterns = ["patterns", "with", "unless"].map(|key| strings(rule, key)).concat();
        phrases.extend(
            patterns
                .into_iter()
                .filter_map(|it| regex_syntax::parse(it).ok())
                .flat_map(|it| literals(&it)),
        );
        phrases.extend(
            ["matches", "ignores"].iter().flat_map(|key| strings(rule, key)).map(Into::into),
        );
        let at_step = rule.get("at_step").and_then(Value::as_str);
        let found = literal::keys(&strings(rule, "patterns"), at_step, is_waiting);
        for Key { literal, also, is_waiting, pattern, weight } in
            found.map_err(|(_, problem)| problem)?
        {
            let pattern = pattern.map(|place| place.to_string()).unwrap_or_default();
            let is_waiting = if is_waiting { "waiting" } else { "" };
            for field in [&literal, &also, is_waiting, &pattern, &weight.to_string()] {
                keys.extend([field, "\x1f"]);
            }
        }
    }
    let name = |path: Option<&Path>| path.and_then(Path::file_stem).unwrap_or_default().to_owned();
    let (folder, id, former_ids) =
        (name(path.parent()), name(Some(path)), strings(&file, "former_ids"));
    let (text, keys) = (texts.embed_signature(&text, file.clone()), texts.embed(&keys));
    Ok(format!(
        "BuiltIn {{ folder: {folder:?}, id: {id:?}, former_ids: &{former_ids:?}, \
         text: {text}, keys: {keys} }},\n"
    ))
}

fn literals(hir: &Hir) -> Vec<String> {
    match hir.kind() {
        HirKind::Literal(text) if text.0.len() >= literal::SHORTEST_LITERAL => {
            vec![String::from_utf8_lossy(&text.0).into_owned()]
        }
        kind => kind.subs().iter().flat_map(literals).collect(),
    }
}

fn strings<'a>(table: &'a Table, key: &str) -> Vec<&'a str> {
    table
        .get(key)
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .collect()
}
