//! Decodes a picture, and has the program `tesseract` find its words.

use std::{
    io::{self, Cursor, Read, Seek, Write},
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use image::{
    DynamicImage, GrayImage, ImageDecoder, ImageFormat, ImageReader, imageops::FilterType,
};

use super::{
    MAX_TSV, PictureRefusal,
    chinese::Unread,
    prepare::{Grey, prepare},
    tsv::{EMPTY, HEADER},
};

pub(crate) const MAX_BYTES: usize = 20 << 20;
pub(super) const MAX_PIXELS: u64 = 25_000_000;
/// For one case.
pub(crate) const MAX_PICTURES: usize = 10;
/// For one picture.
pub(super) const MAX_TIME: Duration = Duration::from_secs(30);
/// A picture is enlarged no further than this, and tesseract takes no longer side.
const MOST_ENLARGED: (f32, f32) = (16e6, 30e3);

/// Whether a file that starts with these 12 bytes or more is a PNG, JPEG or WebP.
pub(crate) fn is_picture(head: &[u8]) -> bool {
    let format = image::guess_format(head);
    matches!(format, Ok(ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP))
}

/// Reads a picture's bytes, but only as many as show that it is past the limit.
pub(crate) fn read_bytes(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The words of a picture as TSV, which the library takes wherever it takes text.
///
/// It gives up at `deadline`, if that comes before its own limit.
pub(crate) fn recognize(
    picture: &[u8],
    deadline: Option<Instant>,
) -> Result<String, PictureRefusal> {
    let limit = Instant::now() + MAX_TIME;
    let deadline = deadline.map_or(limit, |deadline| deadline.min(limit));
    let rgb = decode(picture)?.into_rgb8();
    let Some((text, scale)) = prepare(&rgb, rgb.width() as usize) else {
        return Ok(EMPTY.to_owned());
    };
    let text = scaled(text, scale).ok_or(PictureRefusal::Damaged)?;
    let english = tesseract(&text, "eng", deadline)?;
    let Some(unread) = Unread::find(&english) else { return Ok(english) };
    // It fails where tesseract has no Chinese, and the rest of the picture may still say enough.
    let second = tesseract(&unread.picture(&text), "chi_sim", deadline).unwrap_or_default();
    Ok(unread.replaced_by(&second))
}

/// Whether pictures can be read here at all.
pub(crate) fn find_tesseract() -> Result<(), PictureRefusal> {
    Ok(Command::new("tesseract").arg("--version").output().map(drop)?)
}

fn decode(picture: &[u8]) -> Result<DynamicImage, PictureRefusal> {
    if picture.len() > MAX_BYTES {
        return Err(PictureRefusal::Bytes);
    }
    let refusal = |error| match error {
        image::ImageError::Limits(_) => PictureRefusal::Pixels,
        _ => PictureRefusal::Damaged,
    };
    let reader = ImageReader::new(Cursor::new(picture)).with_guessed_format();
    let mut decoder =
        reader.map_err(|_| PictureRefusal::Damaged)?.into_decoder().map_err(refusal)?;
    let (width, height) = decoder.dimensions();
    match u64::from(width) * u64::from(height) {
        0 => return Err(PictureRefusal::Damaged),
        pixels if pixels > MAX_PIXELS => return Err(PictureRefusal::Pixels),
        _ => {}
    }
    // A phone saves its pictures sideways, with a note of it.
    let orientation = decoder.orientation();
    let mut decoded = DynamicImage::from_decoder(decoder).map_err(refusal)?;
    orientation.into_iter().for_each(|it| decoded.apply_orientation(it));
    Ok(decoded)
}

fn scaled(text: Grey, scale: f32) -> Option<Grey> {
    let (width, height) = (text.width as f32, text.height() as f32);
    let room = (MOST_ENLARGED.0 / (width * height)).sqrt().min(MOST_ENLARGED.1 / width.max(height));
    let side = |length: f32| (length * scale.min(room)).ceil() as u32;
    let image = DynamicImage::from(GrayImage::from_raw(width as u32, height as u32, text.pixels)?);
    let image = image.resize_exact(side(width), side(height), FilterType::CatmullRom);
    Some(Grey { width: image.width() as usize, pixels: image.into_bytes() })
}

fn tesseract(text: &Grey, language: &str, deadline: Instant) -> Result<String, PictureRefusal> {
    // Files with no name, which neither side can block on and nobody else can open.
    let (mut input, mut errors) = (scratch()?, scratch()?);
    writeln!(input, "P5 {} {} 255", text.width, text.height())?;
    input.write_all(&text.pixels)?;
    input.rewind()?;
    let mut child = Command::new("tesseract")
        .args(["stdin", "stdout", "-l", language, "--psm", "6", "--dpi", "200"])
        .args(["-c", "tessedit_do_invert=0", "-c", "tessedit_create_tsv=1"])
        // More threads take more time, and on a busy machine far more.
        .env("OMP_THREAD_LIMIT", "1")
        .stdin(input)
        .stdout(Stdio::piped())
        .stderr(errors.try_clone()?)
        .spawn()?;
    let (sender, receiver) = mpsc::channel();
    let output = child.stdout.take();
    thread::spawn(move || {
        output.map(|output| sender.send(io::read_to_string(output.take(MAX_TSV as u64 + 1))))
    });
    let tsv = receiver.recv_timeout(deadline.saturating_duration_since(Instant::now()));
    if tsv.is_err() {
        child.kill()?;
    }
    let status = child.wait()?;
    let tsv = tsv.map_err(|_| PictureRefusal::Time)??;
    if tsv.starts_with(HEADER) && (status.success() || tsv.len() > MAX_TSV) {
        return Ok(tsv);
    }
    errors.rewind()?;
    let said = io::read_to_string(errors.take(300)).unwrap_or_default();
    Err(PictureRefusal::Tesseract(said.lines().next().map_or(status.to_string(), str::to_owned)))
}

fn scratch() -> Result<std::fs::File, PictureRefusal> {
    tempfile::tempfile().map_err(|error| PictureRefusal::Tesseract(error.to_string()))
}
