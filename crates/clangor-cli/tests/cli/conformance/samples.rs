//! Offsets and interpolation.

use super::players::{Piece, SPEC, SPEC_BY_FLUIDSYNTH, Take};
use super::{assert_within, cents, every, ratio};

/// Asserts that the timpani's notes leave next to nothing above their sample's band, where a poor interpolator puts
/// images. Each is given as its start and its cents from the sample's own rate.
fn assert_no_images(what: &str, takes: [&Take; 2], notes: impl Iterator<Item = (f64, f64)>) {
    for (start, cents) in notes {
        let band = 0.0..0.6 * 11_025.0 * ratio(cents);
        let [own, theirs] = takes.map(|take| {
            take.spectrum(start + 0.1..start + 0.9)
                .outside(band.clone())
        });
        println!("{what}: images at {own:.1} dB, and FluidSynth's at {theirs:.1}");
        assert!(own < -85.0 && own < theirs, "{own} dB at {start} s");
    }
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn test_16_an_offset_skips_the_first_word() {
    let frames = SPEC.left(167.0..168.9).sounding().end;
    let expected = (22_368.0 - 6720.0) / 22_050.0;
    assert_within(
        "16, ms",
        1.0,
        [1000.0 * (frames as f64 / 48_000.0 - expected)],
    );

    let contour = |take: &Take, at: f64| take.level(at..at + 0.1) - take.level(167.0..167.7);
    let errors = every(0.1, 167.0, 0..7)
        .map(|(at, _)| contour(&SPEC, at) - contour(&SPEC_BY_FLUIDSYNTH, at));
    assert_within("16, dB from FluidSynth", 2.0, errors);
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn test_19_a_slowed_sample_has_no_images() {
    let notes = every(1.0, 230.0, [-300.0, -900.0, -1500.0, -2100.0]);
    assert_no_images("19", [&SPEC, &SPEC_BY_FLUIDSYNTH], notes);
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn the_interpolation_song_is_clean_at_every_pitch() {
    let piece = Piece::outside("sample_interpolation_test");
    let (own, theirs) = (piece.dry(), piece.by_fluidsynth());

    // A sine of 1,760 Hz, played 69 keys down, which an envelope lifts by 11,000 cents and lets fall for 30 s.
    let sweep =
        |time: f64| 1760.0 * ratio(11_000.0 * (1.0 - (time - 0.506) / ratio(5888.0)) - 6900.0);
    let moments =
        || every(1.0, 1.5, 0..28).map(|(time, _)| (time - 0.05..time + 0.05, sweep(time)));
    let errors = moments().map(|(span, hertz)| cents(own.left(span).frequency() / hertz));
    assert_within("sweep, cents", 3.0, errors);
    let [dirt, their_dirt] = [&own, &theirs].map(|take| {
        let dirt = moments().map(|(span, hertz)| {
            take.spectrum(span)
                .outside(0.97 * hertz - 50.0..1.03 * hertz + 50.0)
        });
        dirt.fold(f64::MIN, f64::max)
    });
    println!("sweep: the rest is at {dirt:.1} dB, and FluidSynth's at {their_dirt:.1}");
    assert!(dirt < -55.0 && dirt < their_dirt);

    // An electric piano and a guitar, within a few keys of their roots.
    let piano = every(0.25, 34.02, 0..24).map(|(at, _)| at..at + 0.22);
    let guitar = every(1.0, 43.02, 0..15).map(|(at, _)| at..at + 0.9);
    let notes: Vec<_> = piano.chain(guitar).collect();
    let pitches = notes.iter().cloned().map(|span| {
        let alignment = own.spectrum(span.clone()).against(&theirs.spectrum(span));
        assert!(alignment.likeness > 0.99, "{alignment:?}");
        alignment.cents
    });
    assert_within("piano and guitar, cents from FluidSynth", 1.0, pitches);
    let excess = |note: usize| own.level(notes[note].clone()) - theirs.level(notes[note].clone());
    let levels = (0..notes.len()).map(|note| excess(note) - excess(0));
    assert_within("piano and guitar, dB from FluidSynth", 0.5, levels);

    let notes = every(1.5, 60.0, (0..7).map(|step| 22.0 - 400.0 * f64::from(step)));
    assert_no_images("timpani", [&own, &theirs], notes);
}
