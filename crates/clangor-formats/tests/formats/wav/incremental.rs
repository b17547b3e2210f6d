//! Reading and seeking piece by piece.

use std::io::Cursor;

use clangor_formats::{Decoder, Samples, decode};

use crate::reference::encode;

#[test]
fn any_reads_and_seeks_equal_the_whole_file() {
    for codec in [
        "pcm_s16le",
        "pcm_s24le",
        "pcm_mulaw",
        "adpcm_ms",
        "adpcm_ima_wav",
    ] {
        let file = encode(2, &format!("-c:a {codec} -f wav OUT"));
        let whole = decode(&file).unwrap().samples.to_f32();
        let length = whole.len() / 2;
        let mut decoder = Decoder::new(Cursor::new(&file)).unwrap();
        assert_eq!(decoder.info().frames, length as u64);

        for start in [12_345, 0, length - 1, 1017, 1016, length, length + 5, 1] {
            decoder.seek(start as u64);
            let mut out = Samples::F32(Vec::new());
            let counts = [1, 0, 441, 9000].map(|frames| decoder.read(frames, &mut out).unwrap());
            let (start, end) = (start.min(length), (start + 9442).min(length));
            assert_eq!(counts.iter().sum::<usize>(), end - start);
            assert_eq!(decoder.position(), end as u64);
            assert!(
                out.to_f32() == whole[2 * start..2 * end],
                "{codec} from {start}"
            );
        }
    }
}
