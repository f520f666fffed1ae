use super::*;

/// Each record's text, or its error.
fn cut(json: &str) -> Vec<String> {
    let show = |record: Result<Record, ExportError>| match record.map(|record| record.content) {
        Ok(Content::Json(text)) => String::from_utf8(text).unwrap(),
        Ok(other) => panic!("{other:?}"),
        Err(error) => error.to_string(),
    };
    JsonRecords::new("f".into(), json.as_bytes()).map(show).collect()
}

#[test]
fn every_framing_gives_the_same_records() {
    let (a, b) = (r#"{"a":"}\"\\"}"#, r#"{"b":[{},{}]}"#);
    for framing in
        ["A\nB\n", "AB", "[A,B]", "[A][B]", "[[A],[],[B]]", "\u{feff}[\r\n A,\r\n B\r\n]"]
    {
        assert_eq!(cut(&framing.replace('A', a).replace('B', b)), [a, b], "{framing}");
    }
}

#[test]
fn a_scan_ends_at_the_same_byte_wherever_its_input_is_split() {
    let object = br#"{"a":"\\\"}\\\\","b":["\"",""]}"#;
    for size in 1..object.len() {
        let mut scan = Scan::default();
        let ends: Vec<_> = object.chunks(size).map(|chunk| scan.feed(chunk).1).collect();
        let (last, others) = ends.split_last().unwrap();
        assert!(*last == Some(End::Closed) && others.iter().all(Option::is_none), "{size}");
    }
}

#[test]
fn a_line_cut_at_any_byte_costs_only_that_line() {
    let line = r#"{"a":[1,{"b":"c\n"}],"d":{"e":null}}"#;
    for length in 1..line.len() {
        for followers in 1..=3 {
            let records =
                cut(&format!("{}\n{}", &line[..length], format!("{line}\n").repeat(followers)));
            assert_eq!(
                records[0],
                "f:1: this record is cut short or damaged; reading goes on at line 2"
            );
            assert_eq!(records[1..], vec![line; followers], "{length}");
        }
    }
}

#[test]
fn a_file_cut_at_any_byte_says_so_once() {
    let file = "[\n {\n  \"a\": [\n   {}\n  ]\n },\n {}\n]";
    for length in 1..file.len() {
        let mut errors = cut(&file[..length]);
        errors.retain(|record| !record.starts_with('{'));
        assert!(matches!(&errors[..], [error] if error.ends_with(CUT_OFF)), "{length}: {errors:?}");
    }
}

#[test]
fn a_record_past_a_limit_is_named_and_the_next_is_read() {
    for (value, limit) in [
        (format!("\"{}\"", "x".repeat(record::MAX_BYTES)), "32 MiB"),
        ("[".repeat(MAX_DEPTH) + &"]".repeat(MAX_DEPTH), "100 levels"),
        (format!("[{}0]", "0,".repeat(MAX_VALUES)), "500000 values"),
    ] {
        let records = cut(&format!(r#"[{{"a":{value}}},{{}}]"#));
        assert!(records[0].starts_with("f:1: ") && records[0].contains(limit), "{limit}");
        assert_eq!(records[1..], ["{}"]);
    }
}

#[test]
fn text_between_records_is_named() {
    let error = "f:2: this is not a JSON object; reading goes on at line 4";
    assert_eq!(cut("{}\n<html>\n502\n{}"), ["{}", error, "{}"]);
}
