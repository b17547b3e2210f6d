use clangor_formats::{Samples, decode};
use clangor_testkit::sony;
use clangor_testkit::soundfont::{BankFile, zone};

use crate::desk::Desk;

/// A looped ramp, and a sample with no name that plays once.
fn bank(major: u16) -> BankFile {
    let mut file = BankFile::of_one_zone(major, zone(&[]), zone(&[(54, 1)]));
    file.add_sample("", &[5, -5, 9], [0, 2]);
    file.instruments[0].push(zone(&[(53, 1)]));
    file
}

#[test]
fn samples_are_written_with_their_rates_and_loops() {
    // The version is known from the content, whatever the file is called.
    for (major, name, rate, region) in [
        (2, "a.sbk", 22_050, 200..800),
        (1, "a.bin", 44_100, 201..802),
    ] {
        let desk = Desk::new();
        desk.write(name, bank(major).bytes());
        desk.run(&format!("extract {name} -o out"), 0);
        assert_eq!(desk.names_in("out"), ["ramp.wav", "sample1.wav"]);
        let ramp = decode(&desk.read("out/ramp.wav")).unwrap();
        assert_eq!((ramp.rate, ramp.loop_region), (rate, Some(region)));
        assert_eq!(ramp.samples, Samples::I16((0..1000).collect()));
        let once = decode(&desk.read("out/sample1.wav")).unwrap();
        assert_eq!(
            (once.samples, once.loop_region),
            (Samples::I16(vec![5, -5, 9]), None)
        );
    }
}

#[test]
fn a_sample_in_the_rom_is_a_warning_and_a_damaged_one_an_error() {
    let (desk, mut file) = (Desk::new(), bank(2));
    file.add_sample("piano", &[0; 9], [0, 0]).kind = 0x8001;
    desk.write("a.sf2", file.bytes());
    desk.run("extract a.sf2 -o out", 0)
        .mentions(&["1 sample", "ROM"]);

    file.samples[0].addresses[1] = 1 << 30;
    desk.write("a.sf2", file.bytes());
    desk.run("extract a.sf2 -o rest", 1)
        .mentions(&["a.sf2:ramp", "`shdr`, at byte"]);
    assert_eq!(desk.names_in("rest"), ["sample1.wav"]);
}

#[test]
fn either_half_of_a_ps2_bank_gives_its_waves() {
    let waves = [
        (22_050, sony::wave(&[1; 28], None)),
        (8000, sony::wave(&[-3; 84], Some(1))),
    ];
    let (desk, [hd, bd]) = (
        Desk::new(),
        sony::bank(&[(0, sony::Program::of_wave(0))], &waves),
    );
    desk.write("se.hd", hd);
    desk.run("extract se.hd -o out", 1)
        .mentions(&["`se.bd` beside it"]);
    desk.write("se.bd", &bd);
    desk.run("extract se.bd -o out", 0);
    assert_eq!(desk.names_in("out"), ["wave0.wav", "wave1.wav"]);
    let looped = decode(&desk.read("out/wave1.wav")).unwrap();
    assert_eq!((looped.rate, looped.loop_region), (8000, Some(28..84)));
    assert_eq!(looped.samples, Samples::I16(vec![-6144; 84]));

    desk.write("se.bd", &bd[..16]);
    desk.run("extract se.hd -o rest", 1)
        .mentions(&["wave 1", "`Vagi`, at byte"]);
    assert_eq!(desk.names_in("rest"), ["wave0.wav"]);
}
