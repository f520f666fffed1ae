//! The library's entry points for several sources: named texts, or the posts of a thread.

use crate::{
    analyzer::Analyzer,
    case::Case,
    error::Error,
    redact::Secrets,
    report::Report,
    skipped::{Reason, Skipped, shown},
    thread::{
        Thread,
        asker::{self, ReadPost},
    },
};

impl Analyzer {
    /// Diagnoses several sources as one case, such as an installer's log and a node's journal.
    ///
    /// Each is a name and its bytes. Evidence gives the name as its `source`, unless there is only
    /// one. A binary source is skipped with a note, if any other is text.
    ///
    /// ```
    /// let report = whyfail::Analyzer::builder().build()?.analyze_together([
    ///     ("init.log", "error execution phase wait-control-plane: couldn't initialize a Kubernetes cluster"),
    ///     ("journal.txt", "Jun 02 08:11:00 cp1 kubelet[77]: failed to run Kubelet: running with swap on is not supported"),
    /// ])?;
    /// assert_eq!(report.findings[0].id, "swap-enabled");
    /// assert_eq!(report.findings[0].evidence[0].source.as_deref(), Some("journal.txt"));
    /// # Ok::<(), whyfail::Error>(())
    /// ```
    pub fn analyze_together(
        &self,
        sources: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
    ) -> Result<Report, Error> {
        let sources = Vec::from_iter(sources);
        if let [(name, only)] = &sources[..] {
            return self.analyze(only).map_err(|error| in_source(name.as_ref(), error));
        }
        let (mut files, mut skipped) = (Vec::new(), Skipped::default());
        for (name, bytes) in &sources {
            let name = shown(name.as_ref());
            let mut stream = self.stream_of_file(&name);
            match stream.push(bytes).and_then(|()| stream.into_reading()) {
                Ok(reading) => files.push((name, reading)),
                Err(Error::Binary) => skipped.add(Reason::Binary, &name),
                Err(error) => return Err(in_source(&name, error)),
            }
        }
        if let (Some((name, _)), true) = (sources.first(), files.is_empty()) {
            return Err(in_source(name.as_ref(), Error::Binary));
        }
        let case = Case::of_files(files.iter().map(|(name, reading)| (name.as_str(), reading)));
        let mut report = self.report(&case, self.language());
        report.notes.extend(skipped.notes(self.language()));
        Ok(report)
    }

    /// Diagnoses a thread: the posts of the first author who shows a failure, read as one case.
    ///
    /// If they have since got further and failed anew, it is about that failure.
    /// Bots' posts and quotations are left out. Evidence names its `post`.
    pub fn analyze_thread(&self, thread: &Thread) -> Result<Report, Error> {
        let mut secrets = Secrets::default();
        secrets.observe(&thread.title);
        let mut readings = Vec::new();
        for (place, (post, text)) in thread.posts.iter().zip(thread.own_texts()).enumerate() {
            if !post.author.is_bot {
                secrets.observe(&text);
                let reading = self.read(text.as_bytes());
                readings
                    .push((place, reading.map_err(|error| in_source(asker::name(post), error))?));
            }
        }
        let all = readings.iter().map(|(place, reading)| ReadPost {
            place: *place,
            post: &thread.posts[*place],
            reading,
        });
        let own = asker::posts(&all.collect::<Vec<_>>());
        let mut report = asker::report(self, &own, |name| secrets.mask(name).into_owned());
        // The title or another member may give away what the asker shows with nothing to mark it.
        secrets.mask_report(&mut report);
        Ok(report)
    }
}

fn in_source(name: &str, error: Error) -> Error {
    Error::Source { name: shown(name), error: Box::new(error) }
}
