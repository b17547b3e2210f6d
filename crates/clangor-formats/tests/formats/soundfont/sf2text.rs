use std::fs;

use clangor_formats::soundfont::{Records, ZoneRecord};
use clangor_testkit::soundfont::{BankFile, range, zone};

use super::*;
use crate::reference::{shell, test_data};

/// What `sf2text` calls the generators, in order of number.
const NAMES: &str = "startAddrs endAddrs startloopAddrs endloopAddrs startAddrsHi lfo1ToPitch \
    lfo2ToPitch env1ToPitch initialFilterFc initialFilterQ lfo1ToFilterFc env1ToFilterFc endAddrsHi \
    lfo1ToVolume env2ToVolume chorusEffectsSend reverbEffectsSend panEffectsSend auxEffectsSend \
    sampleVolume unused3 delayLfo1 freqLfo1 delayLfo2 freqLfo2 delayEnv1 attackEnv1 holdEnv1 decayEnv1 \
    sustainEnv1 releaseEnv1 autoHoldEnv1 autoDecayEnv1 delayEnv2 attackEnv2 holdEnv2 decayEnv2 \
    sustainEnv2 releaseEnv2 autoHoldEnv2 autoDecayEnv2 instrument nop keyRange velRange \
    startloopAddrsHi keynum velocity initAtten keyTuning endloopAddrsHi coarseTune fineTune sampleId \
    sampleFlags samplePitch scaleTuning keyExclusiveClass rootKey";

/// The numbers that `sf2text` prints, as a line for each preset, zone, generator and sample.
fn theirs(file: &[u8]) -> Vec<String> {
    let text = shell("sf2text IN", file);
    let mut lines = Vec::new();
    for line in String::from_utf8_lossy(&text).lines() {
        let after_name = line.rsplit('"').next().unwrap();
        let words = |text: &str| {
            text.replace(['(', ')'], " ")
                .split_whitespace()
                .map(str::to_owned)
                .collect::<Vec<_>>()
        };
        let (all, tail) = (words(line), words(after_name));
        if line.contains("\"EOP\"") || line.contains("\"EOS\"") {
            continue;
        } else if line.starts_with("  (layer") {
            lines.push("zone".to_owned());
        } else if line.starts_with("   (") {
            lines.push(all[..2].join(" "));
        } else if tail
            .first()
            .is_some_and(|word| word == "preset" || word.starts_with("0x"))
        {
            lines.push(tail.join(" "));
        } else if line.starts_with("          (") && all[0] != "0" {
            lines.push(all[..3].join(" "));
        }
    }
    lines
}

fn ours(records: &Records) -> Vec<String> {
    let names: Vec<_> = NAMES.split(' ').collect();
    let mut lines = Vec::new();
    let add_zones = |lines: &mut Vec<String>, zones: &[ZoneRecord]| {
        for zone in zones.iter().filter(|zone| !zone.generators.is_empty()) {
            lines.push("zone".to_owned());
            let line =
                |&(number, amount): &(u16, i16)| format!("{} {amount}", names[usize::from(number)]);
            lines.extend(zone.generators.iter().map(line));
        }
    };
    for preset in &records.presets {
        lines.push(format!("preset {} bank {}", preset.program, preset.bank));
        add_zones(&mut lines, &preset.zones);
    }
    for instrument in &records.instruments {
        add_zones(&mut lines, &instrument.zones);
    }
    for sample in &records.samples {
        let shift = u32::from(records.version.major == 1);
        let (frames, points) = (&sample.frames, &sample.loop_points);
        let addresses = [
            frames.start,
            frames.end,
            points.start - shift,
            points.end - 2 * shift,
        ];
        lines.push(addresses.map(|address| format!("{address:#x}")).join(" "));
        if records.version.major > 1 {
            lines.push(format!(
                "{} {} {}",
                sample.rate, sample.key, sample.correction
            ));
        }
    }
    lines
}

fn compare(file: &[u8]) -> Bank {
    let (ours, theirs) = (
        ours(&Records::read(&mut Cursor::new(file)).unwrap()),
        theirs(file),
    );
    for (index, (ours, theirs)) in ours.iter().zip(&theirs).enumerate() {
        assert_eq!(ours, theirs, "line {index}");
    }
    assert_eq!(ours.len(), theirs.len());
    Bank::read(&mut Cursor::new(file)).unwrap()
}

#[test]
fn generated_banks_of_both_versions_agree() {
    for major in [1, 2] {
        let instrument = zone(&[(KEYS, range(3, 90)), (52, -9)]);
        let mut file = BankFile::of_one_zone(major, zone(&[(48, 100)]), instrument);
        // `sf2text` cannot read the padding after an odd chunk.
        file.name = "Even\0\0".to_owned();
        assert_eq!(compare(&file.bytes()).name, "Even");
    }
}

#[test]
fn a_general_midi_bank_agrees_and_has_every_program() {
    let bank = compare(&fs::read("/usr/share/sounds/sf2/TimGM6mb.sf2").unwrap());
    assert_eq!(bank.warnings, []);
    assert!((0..128).all(|program| !bank.preset(0, program).unwrap().zones.is_empty()));
    assert_eq!(bank.preset(0, 73).unwrap().name, "Flute TB");
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn the_conformance_banks_agree() {
    for name in [
        "sf_spec_test.sf2",
        "filter_NRPN_test.sf2",
        "sample_interpolation_test.sf2",
    ] {
        assert_eq!(
            compare(&fs::read(test_data("sf2").join(name)).unwrap()).warnings,
            []
        );
    }
}
