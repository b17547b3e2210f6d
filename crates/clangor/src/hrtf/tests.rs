use clangor_testkit::{Random, Signal, assert_near, decibels, float_wav};

use super::analysis::{Measurement, Transform};
use super::table::{FEWEST_FILTERS, MOST_FILTERS};
use super::*;
use crate::geometry::Vec3;
use crate::{Bank, Engine, Layout, Settings};

#[test]
fn the_built_in_table_is_what_kemars_sofa_file_gives() {
    let Hrtf(table) = Hrtf::load("/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa")
        .expect("Debian's libmysofa1 has this file");
    assert_eq!(table.filters.len(), FEWEST_FILTERS);
    if std::env::var_os("CLANGOR_UPDATE_HRTF").is_some() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/hrtf/kemar.bin");
        return std::fs::write(path, table.to_bytes()).unwrap();
    }
    assert!(
        table.to_bytes() == Hrtf::default().0.to_bytes(),
        "kemar.bin is stale: run this test with CLANGOR_UPDATE_HRTF=1"
    );
}

/// The HRTF of these responses, at 48 kHz, spaced evenly on the level ring from the right.
fn ring(pairs: &[[Vec<f32>; 2]], lag: f64) -> Hrtf {
    let measurement = |at: usize| {
        let (behind, right) = (std::f32::consts::TAU * at as f32 / pairs.len() as f32).sin_cos();
        Measurement {
            direction: Vec3([right, 0.0, behind]),
            ears: pairs[at].each_ref().map(Vec::as_slice),
            lag,
        }
    };
    let measurements: Vec<_> = (0..pairs.len()).map(measurement).collect();
    Hrtf(Arc::new(fit::table(&measurements, 48_000.0)))
}

/// What each ear hears of a click on the right.
fn heard(hrtf: Hrtf) -> Vec<Signal> {
    let click = Signal::from_fn(48_000, 100, |frame| f64::from(frame == 50) / 4.0);
    let bank = Bank::loader()
        .file(
            "it.snd",
            r#"Sound() { Name("it"); SampleList() { Sample("it"); } }"#,
        )
        .file("it.wav", float_wav(&[&click]));
    let settings = Settings::default().layout(Layout::Binaural).hrtf(hrtf);
    let (mut audio, mut renderer) = Engine::offline(bank.load().unwrap(), settings).unwrap();
    audio.play_at([1.0, 0.0, 0.0], "it");
    audio.update();
    let mut out = vec![0.0; 1024];
    renderer.render(&mut out);
    Signal::split(48_000, 2, &out)
}

#[test]
fn a_set_with_only_four_directions_gives_its_own_level_and_both_kinds_of_delay() {
    // Unlike any head, this is louder and earlier on the left: by 4 frames in the responses, and 6 beside them.
    let pair = [vec![1.0, 0.0, 0.0, 0.0, 0.0], vec![0.0, 0.0, 0.0, 0.0, 0.5]];
    let ears = heard(ring(&vec![pair; 4], -6.0));
    assert_near!(decibels(ears[0].rms() / ears[1].rms()), 6.02, 0.5);
    let peak = |ear: &Signal| {
        ear.samples
            .iter()
            .position(|&it| f64::from(it) == ear.peak())
    };
    assert_eq!(peak(&ears[1]), peak(&ears[0]).map(|frame| frame + 10));
}

#[test]
fn a_set_that_the_fewest_filters_cannot_fit_gets_more() {
    let mut random = Random(1);
    let mut noise = || {
        (0..64)
            .map(|_| random.below(201) as f32 / 100.0 - 1.0)
            .collect()
    };
    let pairs: Vec<[Vec<f32>; 2]> = (0..120).map(|_| [noise(), noise()]).collect();
    let hrtf = ring(&pairs, 0.0);
    assert_eq!(hrtf.0.filters.len(), MOST_FILTERS);

    let levels = |ears: [&[f32]; 2]| {
        let spectrum =
            |ear: &[f32]| Transform::for_table().spectrum(ear.iter().map(|&tap| tap.into()));
        analysis::levels(&ears.map(spectrum), analysis::STEP)
    };
    let ears = heard(hrtf);
    let wanted = levels([&pairs[0][0], &pairs[0][1]]);
    for (level, wanted) in levels([&ears[0].samples, &ears[1].samples])
        .into_iter()
        .zip(wanted)
    {
        assert_near!(level, wanted, 2.0);
    }
}
