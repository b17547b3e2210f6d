//! Sample lists.

use clangor_script::{ListEntry, Platform, read_sample_list};

use crate::summaries;

/// Each entry as `path|name|rate|alias`, and the diagnostics.
fn read(text: &str, platform: Platform) -> (Vec<String>, Vec<String>) {
    let mut diagnostics = Vec::new();
    let entries = read_sample_list("a.sfx", text.as_bytes(), platform, &mut diagnostics);
    let spell = |entry: &ListEntry| {
        let rate = entry.resample.as_ref().map_or(0, |(rate, _)| *rate);
        let alias = entry.alias.as_ref().map_or("", |alias| alias.text());
        format!("{}|{}|{rate}|{alias}", entry.path, entry.name)
    };
    (entries.iter().map(spell).collect(), summaries(&diagnostics))
}

#[test]
fn entries_take_the_options_and_blocks_of_their_platform() {
    let list = "\u{feff}// doors\r
..\\fx\\door.v2.WAV\t-resample ps2 11025 pc 22050 // the stem is its name\r
\"my fx/big slam.wav\" slam -alias ps2 door.v2 -resample xbox 8000\r
  #ifplatform ps2 // small\r
\"tiny tick.wav\"\r
#endifplatform ps2\r
/* gone.wav\r\n */";
    let (pc, problems) = read(list, Platform::Pc);
    assert_eq!(
        pc,
        [
            r"..\fx\door.v2.WAV|door.v2|22050|",
            "my fx/big slam.wav|slam|0|"
        ]
    );
    assert_eq!(problems, [""; 0]);
    assert_eq!(
        read(list, Platform::Ps2).0,
        [
            r"..\fx\door.v2.WAV|door.v2|11025|",
            "my fx/big slam.wav|slam|0|door.v2",
            "tiny tick.wav|tiny tick|0|",
        ]
    );
}

#[test]
fn a_bad_option_is_reported_and_its_entry_stays() {
    for (options, report) in [
        (
            "-resampel pc 8000",
            "error: no option named `-resampel` -> -resample",
        ),
        (
            "-resample pc 22k",
            "error: `22k` is not a rate in whole hertz",
        ),
        (
            "-resample 8000",
            "error: `-resample` takes pairs of a platform and a rate",
        ),
        (
            "-alias ps3 b",
            "error: no platform named `ps3`; the platforms are pc, ps2, xbox -> ps2",
        ),
    ] {
        let (entries, problems) = read(&format!("a.wav {options}"), Platform::Pc);
        assert_eq!(
            (entries, problems),
            (vec!["a.wav|a|0|".to_owned()], vec![report.to_owned()])
        );
    }
}

#[test]
fn a_line_that_cannot_be_split_is_not_guessed_at() {
    let (entries, problems) = read("big slam.wav\n\x1b[32ma.wav\nb.wav", Platform::Pc);
    assert_eq!(entries, ["b.wav|b|0|"]);
    assert_eq!(
        problems,
        [
            "error: a list entry is one path and at most one name",
            "error: this line holds a control character, and is ignored",
        ]
    );
}
