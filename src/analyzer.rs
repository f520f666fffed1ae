//! The library's entry points, which join the stages into one flow.

use std::{
    borrow::Cow,
    fmt, io,
    ops::Deref,
    path::Path,
    sync::{Arc, LazyLock},
};

use crate::{
    case::Case,
    config::Gatherer,
    dialect::{self, NESTING, Parser},
    error::Error,
    input::{Line, Reader},
    observe::Subject,
    picture::Picture,
    reading::{Reading, Surroundings},
    redact::Secrets,
    report::{Language, Report},
    run::Tracker,
    signature::{self, Database, Entry},
};

/// One search of a block is much faster than one of each line.
const OBSERVED_AT_ONCE: usize = 16 << 10;

static BUILT_IN: LazyLock<Arc<Database>> = LazyLock::new(|| Arc::new(Database::new(Vec::new())));

/// Diagnoses one log or post with the built-in signatures, in English.
///
/// It fails only on binary input, damaged gzip, or input past a limit.
///
/// ```
/// let report = whyfail::analyze("[ERROR FileExisting-conntrack]: conntrack not found in system path")?;
/// assert_eq!(report.outcome, whyfail::Outcome::Failed);
/// assert_eq!(report.findings[0].category, Some(whyfail::Category::Host));
/// # Ok::<(), whyfail::Error>(())
/// ```
pub fn analyze(input: impl AsRef<[u8]>) -> Result<Report, Error> {
    Analyzer::builder().build()?.analyze(input)
}

/// A signature database, ready to diagnose any number of logs from any number of threads.
///
/// A clone shares the database.
#[derive(Clone)]
pub struct Analyzer {
    database: Arc<Database>,
    language: Language,
    /// Whether findings get their steps, which are most of the cost of wording a report.
    plans: bool,
}

/// Chooses an [`Analyzer`]'s signatures and language.
#[derive(Debug, Default)]
#[must_use]
pub struct AnalyzerBuilder {
    added: Vec<Entry>,
    language: Language,
}

impl AnalyzerBuilder {
    /// Adds the signatures under `dir`, each `CATEGORY/ID.toml`. One with a known id replaces it.
    ///
    /// It fails on the first file that cannot be read or holds a mistake.
    pub fn signatures_from(mut self, dir: impl AsRef<Path>) -> Result<Self, Error> {
        let (entries, errors) = signature::load(dir.as_ref());
        self.added.extend(entries);
        errors.into_iter().next().map_or(Ok(self), Err)
    }

    /// Adds one signature from its text. `path` is what its file would be called: `CATEGORY/ID.toml`.
    ///
    /// It fails if the text holds a mistake.
    ///
    /// ```
    /// let text = r#"
    /// format = 2
    /// is = "place"
    /// patterns = ["widget is jammed"]
    /// en = { title = "A widget is jammed", explanation = "It does not turn." }
    /// "#;
    /// let analyzer = whyfail::Analyzer::builder().signature("host/widget.toml", text)?.build()?;
    /// let report = analyzer.analyze("error execution phase preflight: the widget is jammed")?;
    /// assert_eq!(report.findings[0].id, "widget");
    /// # Ok::<(), whyfail::Error>(())
    /// ```
    pub fn signature(mut self, path: impl AsRef<Path>, text: &str) -> Result<Self, Error> {
        self.added.push(signature::from_text(path.as_ref(), text)?);
        Ok(self)
    }

    /// Sets the language of the advice.
    pub fn language(self, language: Language) -> Self {
        Self { language, ..self }
    }

    /// Builds the analyzer.
    pub fn build(self) -> Result<Analyzer, Error> {
        Ok(Analyzer::with(self.added, self.language))
    }
}

impl Analyzer {
    /// Starts from the built-in signatures, in English.
    pub fn builder() -> AnalyzerBuilder {
        AnalyzerBuilder::default()
    }

    /// Diagnoses one log or post: text, Markdown or HTML, in any usual encoding, gzipped or not.
    pub fn analyze(&self, input: impl AsRef<[u8]>) -> Result<Report, Error> {
        Ok(self.report(&Case::of_one(&self.read(input.as_ref())?), self.language))
    }

    /// Starts a log that arrives in pieces. Memory does not grow with its length.
    pub fn stream(&self) -> Stream<'_> {
        self.stream_of_file("")
    }

    /// Starts a stream that owns its analyzer, and so can be stored or sent to another thread.
    pub fn into_stream(self) -> Stream<'static> {
        Stream::new(Cow::Owned(self), "")
    }

    /// Starts one of several files. Its path can say whose log it is.
    pub(crate) fn stream_of_file(&self, path: &str) -> Stream<'_> {
        Stream::new(Cow::Borrowed(self), path)
    }

    pub(crate) fn with(added: Vec<Entry>, language: Language) -> Self {
        let database =
            if added.is_empty() { BUILT_IN.clone() } else { Arc::new(Database::new(added)) };
        Self { database, language, plans: true }
    }

    #[cfg(feature = "bench-stages")]
    pub(crate) fn with_only(entries: Vec<Entry>) -> Self {
        Self {
            database: Arc::new(Database::of(entries)),
            language: Language::default(),
            plans: true,
        }
    }

    /// For reports that are only counted.
    #[cfg(feature = "cli")]
    pub(crate) fn without_steps(&self) -> Self {
        Self { plans: false, ..self.clone() }
    }

    pub(crate) fn language(&self) -> Language {
        self.language
    }

    #[cfg(feature = "cli")]
    pub(crate) fn database(&self) -> &Database {
        &self.database
    }

    /// Reads one post, of a thread or by itself.
    pub(crate) fn read(&self, input: &[u8]) -> Result<Reading, Error> {
        let mut stream = self.stream();
        stream.push(input)?;
        stream.into_reading()
    }

    pub(crate) fn report(&self, case: &Case, language: Language) -> Report {
        case.report(&self.database, language, self.plans)
    }
}

impl fmt::Debug for Analyzer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Analyzer").field("language", &self.language).finish_non_exhaustive()
    }
}

/// A log that arrives in pieces. Any split of the same bytes gives the same report.
pub struct Stream<'a> {
    analyzer: Cow<'a, Analyzer>,
    reader: Reader,
    lookout: Box<Lookout>,
    stages: Box<Stages>,
    /// Once some input is refused, so is the rest: a report on part of a log would mislead.
    refusal: Option<Error>,
}

/// Searches all the lines for secrets.
#[derive(Default)]
struct Lookout {
    secrets: Secrets,
    /// The lines that have yet to be searched.
    unobserved: String,
}

impl Lookout {
    fn push(&mut self, line: Line) {
        self.unobserved.push_str(line.text);
        self.unobserved.push('\n');
        if self.unobserved.len() >= OBSERVED_AT_ONCE {
            self.secrets.observe(&self.unobserved);
            self.unobserved.clear();
        }
    }

    fn finish(mut self) -> Secrets {
        self.secrets.observe(&self.unobserved);
        self.secrets
    }
}

/// Takes clean lines as far as a reading.
pub(crate) struct Stages {
    database: Arc<Database>,
    gatherer: Gatherer,
    parser: Parser,
    tracker: Tracker,
    surroundings: Surroundings,
}

impl Stages {
    pub(crate) fn new(analyzer: &Analyzer, path: &str) -> Self {
        let (parser, tracker) = (Parser::default(), Tracker::new(NESTING));
        Self {
            database: Arc::clone(&analyzer.database),
            gatherer: Gatherer::default(),
            parser,
            tracker,
            surroundings: Surroundings::new(Subject::of_file(path)),
        }
    }

    /// `host` is the one that the line's prefix named. `secrets` gives those seen so far.
    pub(crate) fn push<S: Deref<Target = Secrets>>(
        &mut self,
        line: Line,
        host: Option<&str>,
        secrets: impl FnOnce() -> S,
    ) {
        if self.parser.passes_over(line) {
            return;
        }
        self.surroundings.labels.note(line.at.line, host);
        self.gatherer.push(line);
        self.parser.push(line, &mut |event| dialect::track(&mut self.tracker, event));
        if self.tracker.loose.is_overfull() {
            self.surroundings.make_room(&self.database, &mut self.tracker);
            self.surroundings.seal_long(&secrets());
        }
    }

    pub(crate) fn finish(self, secrets: Secrets, picture: Option<Picture>) -> Reading {
        let Self { database, gatherer, parser, mut tracker, surroundings } = self;
        parser.finish(&mut |event| dialect::track(&mut tracker, event));
        let configs = gatherer.finish(&secrets);
        let picture = picture.map(|picture| Box::new(picture.masked(&secrets)));
        Reading {
            configs,
            picture,
            ..Reading::of(&tracker.finish(), surroundings, &database, secrets)
        }
    }
}

impl<'a> Stream<'a> {
    fn new(analyzer: Cow<'a, Analyzer>, path: &str) -> Self {
        Self {
            reader: Reader::new(dialect::opening),
            lookout: Box::default(),
            stages: Box::new(Stages::new(&analyzer, path)),
            refusal: None,
            analyzer,
        }
    }

    /// Reads the next piece. After an error, every later call fails in the same way.
    pub fn push(&mut self, chunk: impl AsRef<[u8]>) -> Result<(), Error> {
        if self.refusal.is_none() {
            let mut sink = sink(&mut self.lookout, &mut self.stages);
            self.refusal = self.reader.push(chunk.as_ref(), &mut sink).err();
        }
        self.refusal.clone().map_or(Ok(()), Err)
    }

    /// Ends the log and diagnoses it.
    pub fn finish(self) -> Result<Report, Error> {
        let analyzer = self.analyzer.clone();
        Ok(analyzer.report(&Case::of_one(&self.into_reading()?), analyzer.language))
    }

    pub(crate) fn into_reading(mut self) -> Result<Reading, Error> {
        self.refusal.map_or(Ok(()), Err)?;
        let picture = self.reader.finish(&mut sink(&mut self.lookout, &mut self.stages))?;
        Ok(self.stages.finish(self.lookout.finish(), picture))
    }
}

fn sink(lookout: &mut Lookout, stages: &mut Stages) -> impl FnMut(Line, Option<&str>) {
    |line, host| {
        lookout.push(line);
        stages.push(line, host, || &lookout.secrets);
    }
}

impl io::Write for Stream<'_> {
    fn write(&mut self, chunk: &[u8]) -> io::Result<usize> {
        self.push(chunk).map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))?;
        Ok(chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl fmt::Debug for Stream<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream").finish_non_exhaustive()
    }
}
