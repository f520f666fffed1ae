//! Tells text from binary data, and one encoding from another.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::packing::Packing;

/// How the files that people attach in place of a log begin.
const BINARY_STARTS: [&[u8]; 11] = [
    b"\x7fELF",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"GIF8",
    b"RIFF",
    b"%PDF-",
    b"\xfd7zXZ",
    b"7z\xbc\xaf",
    b"Rar!\x1a",
    b"\x28\xb5\x2f\xfd",
    b"\xff\xfe\0\0",
];

pub(super) enum ByteForm {
    Binary,
    Utf16(&'static Encoding),
    /// An encoding in which ASCII is itself.
    Bytes,
}

pub(super) fn form(head: &[u8]) -> ByteForm {
    let is_archive = matches!(Packing::of(head), Packing::Tar | Packing::Zip);
    if is_archive || BINARY_STARTS.iter().any(|start| head.starts_with(start)) {
        return ByteForm::Binary;
    }
    // Without an early exit this compiles to vector instructions.
    let is_odd = |byte: u8| (byte < b'\t') | ((byte > b'\r') & (byte < b' ')) | (byte >= 0xfe);
    if !head.iter().fold(false, |any, byte| any | is_odd(*byte)) {
        return ByteForm::Bytes;
    }
    if let Some(encoding) = utf16(head) {
        return ByteForm::Utf16(encoding);
    }
    // NUL says little, since KubeKey pads curl's output with it.
    let controls = head.iter().filter(|byte| matches!(byte, 1..=6 | 14..=26 | 28..=31)).count();
    let is_blank = !head.is_empty() && head.iter().all(|&byte| byte == 0);
    if is_blank || controls > 1 + head.len() / 32 { ByteForm::Binary } else { ByteForm::Bytes }
}

/// Which UTF-16 it is, by its byte order mark or by the zeros between its ASCII letters.
///
/// chardetng does not look for UTF-16. Read as any other encoding, it would hide its secrets from `redact`.
pub(crate) fn utf16(head: &[u8]) -> Option<&'static Encoding> {
    let mostly = |is_ascii: fn(&[u8]) -> bool| {
        head.len() >= 4
            && head.chunks_exact(2).filter(|unit| is_ascii(unit)).count() > head.len() / 6
    };
    match head {
        [0xff, 0xfe, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] => Some(UTF_16BE),
        _ if mostly(|unit| matches!(unit, [b' '..=b'~', 0])) => Some(UTF_16LE),
        _ if mostly(|unit| matches!(unit, [0, b' '..=b'~'])) => Some(UTF_16BE),
        _ => None,
    }
}

/// One line, cell or record. Each is judged alone, because a log can mix the encodings of several hosts.
pub(crate) fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    let encoding = if str::from_utf8(bytes).is_ok() { UTF_8 } else { guess(bytes) };
    encoding.decode_without_bom_handling(bytes).0
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    /// The detector is slow, and this much after a line's opening ASCII is enough for it.
    const SAMPLE_BYTES: usize = 128;
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // These are not the last bytes, since they may end inside a character.
    detector.feed(&bytes[..end], false);
    detector.guess(None, Utf8Detection::Allow)
}

#[test]
fn decodes_what_windows_saves() {
    use encoding_rs::{GB18030, WINDOWS_1252};
    for text in ["kk 安装失败", "bash: conntrack: 未找到命令", "错误：无法", "权限不够"]
    {
        assert_eq!(text_of(&GB18030.encode(text).0), text);
    }
    for text in ["échec du déploiement", "Die Datei läßt sich nicht öffnen", "it’s “gone”"]
    {
        assert_eq!(text_of(&WINDOWS_1252.encode(text).0), text);
    }
}

#[test]
fn a_line_that_is_cut_inside_a_character_is_still_utf8() {
    assert_eq!(text_of(&"安装失败了".as_bytes()[..14]), "安装失败\u{fffd}");
}
