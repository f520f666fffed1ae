//! Unpacks and decodes one file, and tells from its first bytes how to cut it into records.

use std::{
    io::{self, BufReader, Read},
    iter,
    sync::Arc,
};

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::memmem;

use super::{
    ExportError, json,
    record::{self, Content, Place, Record},
    table::{Rows, TableLayout},
};
use crate::{
    input::{
        encoding,
        packing::{Allowance, Packing},
    },
    unpack::{Growth, Peeked},
};

const HEAD_BYTES: usize = 64 << 10;
const ALLOWANCE: Allowance = Allowance { ratio: 200, free_bytes: 4 << 20, free_lines: u64::MAX };

/// The records of a file, and an error for each part that cannot be read.
pub(crate) type Records<'a> = Box<dyn Iterator<Item = Result<Record, ExportError>> + Send + 'a>;

/// Reads JSON, CSV or one plain post, gzipped or not. `name` is a hint, and names it in errors.
pub(crate) fn records<'a>(name: &str, reader: impl Read + Send + 'a) -> Records<'a> {
    let place = Place::whole(name);
    open(&place, reader).unwrap_or_else(|error| Box::new(iter::once(Err(error))))
}

fn open<'a>(place: &Place, reader: impl Read + Send + 'a) -> Result<Records<'a>, ExportError> {
    let file = Arc::clone(&place.file);
    let mut reader = Peeked::with_length(decoded(reader), HEAD_BYTES);
    let head = reader.head();
    let name = file.to_lowercase();
    let extension = name.trim_end_matches(".gz").rsplit_once('.').map_or("", |parts| parts.1);
    let is_post = matches!(extension, "txt" | "log" | "out" | "md" | "markdown" | "html" | "htm");
    let is_table = matches!(extension, "csv" | "tsv");

    if reader.packing() == Packing::Zip {
        return Err(place.error("this is a zip or Excel file; unpack it, or save it as CSV"));
    }
    if reader.packing() == Packing::Tar {
        return Err(place.error("this is a tar file; unpack it, and give the folder"));
    }
    if head.trim_ascii().is_empty() && head.len() < HEAD_BYTES && !is_post {
        io::copy(&mut reader, &mut io::sink()).map_err(|error| place.read_error(&error))?;
        return Err(place.error("this is empty; did the export fail?"));
    }
    // etcd and others log in JSON, so a saved log is an export only if it has an export's keys.
    let is_json = starts_like_json(head) && (!is_post || has_export_key(head));
    if is_json || matches!(extension, "json" | "jsonl" | "ndjson") {
        return Ok(Box::new(json::JsonRecords::new(file, reader)));
    }
    match TableLayout::find(head) {
        Some(layout) if is_table || (layout.title_lines == 0 && layout.columns > 1) => {
            return Ok(Box::new(Rows::new(file, BufReader::new(reader), layout)));
        }
        None if is_table => {
            return Err(place.error("no column is headed `body`; so name the one with the posts"));
        }
        _ => {}
    }

    let mut bytes = Vec::new();
    let read = reader.take(record::MAX_BYTES as u64 + 1).read_to_end(&mut bytes);
    if read.map_err(|error| place.read_error(&error))? > record::MAX_BYTES {
        return Err(place.error(record::too_large() + ", or diagnose it alone with `whyfail FILE`"));
    }
    let content = Content::Document { name: file, bytes, is_guess: !is_post };
    Ok(Box::new(iter::once(Ok(Record { place: place.clone(), content }))))
}

/// A log can start with a bracket too, as in `[init]` or `[root@node1 ~]#`.
fn starts_like_json(head: &[u8]) -> bool {
    let mut marks = head.iter().filter(|byte| !byte.is_ascii_whitespace() && **byte != b'[');
    matches!(
        (marks.next(), marks.next()),
        (Some(b'{'), Some(b'"' | b'}') | None) | (Some(b']'), Some(b']' | b',' | b'{') | None)
    )
}

fn has_export_key(head: &[u8]) -> bool {
    let keys = [r#""body""#, r#""payload""#, r#""relationships""#, r#""post_number""#];
    keys.iter().any(|key| memmem::find(head, key.as_bytes()).is_some())
}

/// Undoes gzip, drops a byte order mark, and turns UTF-16, which PowerShell's `>` writes, into UTF-8.
fn decoded<'a>(reader: impl Read + Send + 'a) -> impl Read + Send + 'a {
    let file = Peeked::new(reader);
    let unpacked: Box<dyn Read + Send> = if file.packing() == Packing::Gzip {
        let growth = Growth::new(ALLOWANCE, || {
            io::Error::other(format!(
                "the gzip data has grown past the limit of {} times its size; \
                 if it is a real export, unpack it first",
                ALLOWANCE.ratio
            ))
        });
        Box::new(growth.gunzipped(growth.packed(file)))
    } else {
        Box::new(file)
    };
    let unpacked = Peeked::new(unpacked);
    let mut builder = DecodeReaderBytesBuilder::new();
    builder.encoding(encoding::utf16(unpacked.head())).utf8_passthru(true).strip_bom(true);
    builder.build(unpacked)
}
