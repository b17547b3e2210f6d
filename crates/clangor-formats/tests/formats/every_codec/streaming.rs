//! What a stream needs: little memory, a cheap start, and recovery from a failed read.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use clangor_formats::{Decoder, Error, decode};
use clangor_testkit::bink::bik;

use super::compressed::{FLAC, MP3, OPUS, VORBIS};
use crate::reference::encode_busy;
use crate::seeking::assert_file_seeks;
use crate::vag;

/// A file that fails once it has given its allowance of bytes.
struct Rationed<'a> {
    file: Cursor<&'a [u8]>,
    allowance: &'a AtomicUsize,
}

impl Read for Rationed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        let spent = self
            .allowance
            .fetch_update(Relaxed, Relaxed, |left| left.checked_sub(count));
        spent.map(|_| count).map_err(|_| io::Error::other("busy"))
    }
}

impl Seek for Rationed<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

trait Source: Read + Seek + Send + Sync {}
impl<T: Read + Seek + Send + Sync> Source for T {}

#[test]
fn opening_reads_little_and_a_failed_read_can_be_tried_again_on_another_thread() {
    for options in [VORBIS, OPUS, FLAC, MP3] {
        let file = encode_busy(30, &format!("-b:a 256k {options}"));
        assert!(file.len() > 500_000, "{options}");
        let allowance = &AtomicUsize::new(250_000);
        let source: Box<dyn Source> = Box::new(Rationed {
            file: Cursor::new(&file),
            allowance,
        });
        let mut decoder = Decoder::new(source).expect(options);
        let mut out = decoder.info().empty_samples();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                while let Err(error) = decoder.read(usize::MAX, &mut out) {
                    assert!(matches!(error, Error::Io(_)));
                    allowance.store(100_000, Relaxed);
                }
            });
        });
        assert!(out == decode(&file).unwrap().samples, "{options}");
    }
}

#[test]
fn a_stereo_decoder_holds_under_600_kibibytes() {
    let mut files = [VORBIS, OPUS, FLAC, MP3]
        .map(|options| encode_busy(20, options))
        .to_vec();
    files.extend([
        bik(b'i', 44_100, &[20; 5]),
        vag::file(&vag::blocks(&[0; 100_000])),
    ]);
    for file in files {
        let used = allocation_counter::measure(|| {
            let mut decoder = Decoder::new(Cursor::new(&file)).unwrap();
            let mut out = decoder.info().empty_samples();
            while decoder.read(256, &mut out).unwrap() > 0 {
                out.clear();
            }
        });
        assert!(
            used.bytes_max < 600 * 1024,
            "{}: {used:?}",
            file[..4].escape_ascii()
        );
    }
}

#[test]
fn seeks_stay_exact_when_the_index_is_thinned() {
    assert_file_seeks("long", &vag::file(&vag::blocks(&vec![0; 300_000])), 0.0);
}
