//! Finding PS2 banks, and what damage to them costs.

use clangor::Severity;

use super::rig::*;

fn three_programs() -> [Vec<u8>; 2] {
    files(&[
        (0, flat()),
        (1, Program::of_wave(BLIP)),
        (3, Program::of_wave(5)),
    ])
}

fn text() -> String {
    format!("{PROFILE} {}", midi("port", ""))
}

fn open([hd, bd]: [Vec<u8>; 2]) -> Port {
    let loader = Bank::loader().file("test.snd", text()).file("se.hd", hd);
    let bank = loader.file("se.bd", bd).load().unwrap();
    Port::of(Rig::with(bank, settings()))
}

fn problems(rig: &Rig, severity: Severity) -> String {
    let all = rig.audio.diagnostics().iter();
    let chosen = all.filter(|it| it.severity() == severity);
    chosen.map(ToString::to_string).collect()
}

fn playable(port: &mut Port) -> [bool; 3] {
    [0, 1, 3].map(|program| {
        port.send(&[&[0xB0, 120, 0], &[0xC0, program], &[0x90, 60, 127]]);
        port.volumes() != [0, 0]
    })
}

fn chunk(hd: &[u8], tag: &[u8]) -> usize {
    hd.windows(4).position(|it| it == tag).unwrap() - 4
}

#[test]
fn a_pair_is_found_in_a_folder_in_any_letter_case() {
    let (folder, [hd, bd]) = (tempfile::tempdir().unwrap(), three_programs());
    for (name, bytes) in [
        ("test.snd", text().into_bytes()),
        ("SE.HD", hd),
        ("se.Bd", bd),
    ] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let mut port = Port::of(Rig::with(Bank::load(folder.path()).unwrap(), settings()));
    assert!(port.rig.audio.diagnostics().is_empty());
    assert_eq!(playable(&mut port), [true; 3]);

    std::fs::remove_file(folder.path().join("se.Bd")).unwrap();
    let rig = Rig::with(Bank::load(folder.path()).unwrap(), settings());
    assert!(problems(&rig, Severity::Error).contains("there is no `SE.bd` beside it"));
}

#[test]
fn a_wave_ends_or_loops_where_its_flags_say() {
    let codes = [[4; 28], [2; 28], [-2; 28]].concat();
    let waves = [None, Some(1)].map(|lap| (48_000, sony::wave(&codes, lap)));
    for (wave, expected) in [(0, [4, 2, -2, 0, 0, 0]), (1, [4, 2, -2, 2, -2, 2])] {
        let mut port = open(sony::bank(&[(0, Program::of_wave(wave))], &waves));
        let mix = port.send(&[&[0x90, 60, 127]]).rig.run(0.01).mix();
        let code = |block: i32| 4.0 * mix.gains_at(f64::from(28 * block + 14) / 48_000.0)[0];
        assert_eq!(
            [0, 1, 2, 3, 4, 5].map(|block| code(block).round() as i32),
            expected
        );
    }
}

#[test]
fn a_damaged_record_is_an_error_that_costs_only_its_program() {
    let [mut hd, bd] = three_programs();
    let entry = chunk(&hd, b"lpmS") + 16 + 4;
    hd[entry + 2] = 9;
    let mut port = open([hd, bd]);
    let errors = problems(&port.rig, Severity::Error);
    for phrase in [
        "se.hd",
        "program 1 is left out",
        &format!("in `Smpl`, at byte {entry}"),
    ] {
        assert!(errors.contains(phrase), "{errors}");
    }
    assert_eq!(playable(&mut port), [true, false, true]);
}

#[test]
fn damaged_audio_costs_only_the_programs_that_play_it() {
    let [hd, mut bd] = three_programs();
    bd.truncate(bd.len() - 32);
    bd[0] = 0xF1;
    let mut port = open([hd, bd]);
    let errors = problems(&port.rig, Severity::Error);
    for phrase in [
        "cut off",
        "wave 0 is left out",
        "wave 5 is left out",
        "in `Vagi`",
    ] {
        assert!(errors.contains(phrase), "{errors}");
    }
    assert_eq!(playable(&mut port), [false, true, false]);
}

#[test]
fn a_lost_table_is_an_error_that_says_where() {
    let [mut hd, bd] = three_programs();
    let sets = chunk(&hd, b"tesS");
    hd[sets] = 0;
    let errors = problems(&open([hd, bd]).rig, Severity::Error);
    for phrase in ["se.hd", "`Sset`", &format!("at byte {sets}")] {
        assert!(errors.contains(phrase), "{errors}");
    }
}

#[test]
fn what_is_not_played_is_a_warning() {
    let mut port = open(files(&[(0, flat().split(4, 0xFF).own(10, 3))]));
    assert!(problems(&port.rig, Severity::Warning).contains("without its crossfades, key follow"));
    assert_eq!(port.send(&[&[0x90, 127, 127]]).volumes(), [FULL; 2]);
}

#[test]
fn a_bank_with_random_faults_plays_or_is_refused() {
    let (mut random, mut heard) = (Random(6), 0);
    for _ in 0..300 {
        let [mut hd, bd] = three_programs();
        for _ in 0..8 {
            let at = 52 + random.below(hd.len() - 52);
            hd[at] = [0, 127, 128, 255, random.below(256) as u8][random.below(5)];
        }
        let mut port = open([hd, bd]);
        heard += usize::from(playable(&mut port).contains(&true));
        assert!(port.rig.output.iter().all(|sample| sample.abs() < 2.0));
    }
    assert!((100..300).contains(&heard), "{heard}");
}
