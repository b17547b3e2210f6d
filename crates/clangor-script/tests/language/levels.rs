//! `.req` files, `.st4` lists, and munged configs written back as text.

use clangor_script::Required::{self, Bank, Config, Level, Stream};
use clangor_script::{MungedText, Names, Platform, hash, read_quad_list, read_req, resolve};

use crate::summaries;

fn req(text: &str, platform: Platform) -> (Vec<(Required, String)>, Vec<String>) {
    let mut diagnostics = Vec::new();
    let items = read_req("a.req", text.as_bytes(), platform, &mut diagnostics);
    let items = items
        .into_iter()
        .map(|(required, name)| (required, name.to_string()));
    (items.collect(), summaries(&diagnostics))
}

#[test]
fn a_req_gives_its_names_in_order_for_the_platform() {
    let text = "ucft\n{\n REQN { \"STR\" \"align=2048\" \"wind\" } // \"not\"\n REQN { \"bnk\" }\n\
        REQN { \"bnk\"\n#ifplatform xbox pc\n \"big\"\n#endifplatform xbox pc\n}\n\
        reqn{\"config\"\"b\" \"a\"} REQN { \"lvl\" \"cw\" } }";
    let mut expected = [
        (Stream, "wind"),
        (Bank, "big"),
        (Config, "b"),
        (Config, "a"),
        (Level, "cw"),
    ]
    .map(|(required, name)| (required, name.to_owned()))
    .to_vec();
    assert_eq!(req(text, Platform::Pc), (expected.clone(), vec![]));
    expected.remove(1);
    assert_eq!(req(text, Platform::Ps2), (expected, vec![]));
}

#[test]
fn a_slip_in_a_req_is_reported_and_the_rest_is_read() {
    for (section, problem) in [
        (
            "REQN { \"confg\" \"x\" }",
            "this section is ignored -> config",
        ),
        (
            "REQ { \"config\" \"x\" }",
            "in no `REQN` section, and is ignored -> REQN",
        ),
        ("REQN { \"config\" \"x\n }", "no closing quote"),
        ("REQN { \"config\" x }", "should be in quotes"),
        ("REQN { \"config\" \"x\"", "has no `}`"),
    ] {
        let text = format!("ucft {{ {section} REQN {{ \"lvl\" \"last\" }} }}");
        let (items, problems) = req(&text, Platform::Pc);
        assert_eq!(items.last(), Some(&(Level, "last".to_owned())));
        assert!(
            problems.len() == 1 && problems[0].contains(problem),
            "{problems:?}"
        );
    }
}

#[test]
fn a_quad_list_that_is_out_of_step_says_so() {
    let mut diagnostics = Vec::new();
    let text = b"a_fnt.wav a\nb_fnt.wav b\nb_bck.wav";
    let entries = read_quad_list("a.st4", text, Platform::Pc, &mut diagnostics);
    assert_eq!(entries.len(), 2);
    assert_eq!(
        summaries(&diagnostics),
        [
            "warning: `b_bck` has no second line, for its rear speakers",
            "warning: this line is the rear of `a`, so its own name is ignored",
        ]
    );
}

#[test]
fn only_0x_and_eight_digits_spell_a_hash() {
    assert_eq!(["0xDEADbeef", "0Xdeadbeef"].map(hash), [0xDEAD_BEEF; 2]);
    for name in ["deadbeef", "0xdeadbee", "0x+deadbee", "0x0deadbeef"] {
        assert!(![0xDEAD_BEEF, 0x0DEA_DBEE].contains(&hash(name)), "{name}");
    }
}

#[test]
fn a_munged_number_keeps_every_bit() {
    // The shortest text of the first is misread by way of an `f64`.
    let awkward = [7.038_531e-26, 1e-45, 0.1, 1.0 - f32::EPSILON / 2.0];
    let spread = (0..0x3F80_0000).step_by(1_000_003).map(f32::from_bits);
    for value in awkward.into_iter().chain(spread) {
        let (names, mut diagnostics) = (Names::default(), Vec::new());
        let mut text = MungedText::new(&names);
        text.statement(hash("SoundProperties"), &[]);
        text.open();
        text.statement(hash("Name"), &[1.5_f32.to_bits()]);
        text.statement(hash("Gain"), &[value.to_bits()]);
        text.close();
        let config = text.read("a.config".as_ref(), &mut diagnostics);
        let sound = &resolve([&config], "modern", &mut diagnostics).sounds[0];
        assert_eq!((sound.name.text(), sound.gain), ("0x3fc00000", value));
    }
}
