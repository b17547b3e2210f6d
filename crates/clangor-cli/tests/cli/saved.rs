//! However a config and a list were saved, they give the same audio, or a message that names the cause.

use encoding_rs::WINDOWS_1252;

use crate::desk::Desk;

const CONFIG: &str = r#"// Le café
Sound()
{
    Name("café");
    Gain(0.25);
    Pan(-0.5);
    SampleList() { Sample("tasse", 1); }
}
"#;
const LIST: &str = "// Les bruits\n\"effets sonores/été/Tasse à thé.wav\" tasse\n";

fn desk(config: &[u8], list: &[u8]) -> Desk {
    let desk = Desk::new();
    desk.write("mes sons à moi/a.snd", config);
    desk.write("mes sons à moi/a.sfx", list);
    desk.write(
        "mes sons à moi/effets sonores/été/Tasse à thé.wav",
        desk.read("p/tone.wav"),
    );
    std::fs::rename(desk.path("mes sons à moi"), desk.path("p/mes sons à moi")).unwrap();
    desk
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

fn curly(text: &str) -> String {
    let pieces = text.split('"').zip(["“", "”"].into_iter().cycle());
    let text: String = pieces.flat_map(|(piece, quote)| [piece, quote]).collect();
    text.trim_end_matches('“').to_owned()
}

#[test]
fn every_way_of_saving_sounds_the_same() {
    type Way = fn(&str) -> Vec<u8>;
    let ways: [(&str, Way); 14] = [
        ("UTF-8", |text| text.into()),
        ("with a mark", |text| format!("\u{feff}{text}").into()),
        ("UTF-16", |text| {
            utf16(&format!("\u{feff}{text}"), u16::to_le_bytes)
        }),
        ("UTF-16, big-endian", |text| {
            utf16(&format!("\u{feff}{text}"), u16::to_be_bytes)
        }),
        ("UTF-16, unmarked", |text| utf16(text, u16::to_le_bytes)),
        ("Windows-1252", |text| {
            WINDOWS_1252.encode(&curly(text)).0.into()
        }),
        ("CR LF", |text| text.replace('\n', "\r\n").into()),
        ("CR", |text| text.replace('\n', "\r").into()),
        ("no last line end", |text| text.trim_end().into()),
        ("capitals", |text| text.to_ascii_uppercase().into()),
        ("tabs", |text| {
            text.replace("    ", "\t").replace("\" ", "\"\t").into()
        }),
        ("curly quotes and dashes", |text| {
            curly(text).replace('-', "–").into()
        }),
        ("backslashes", |text| {
            text.replace("s/é", "s\\é").replace("é/", "é\\").into()
        }),
        ("accents apart from their letters", |text| {
            text.replace("été", "e\u{301}te\u{301}").into()
        }),
    ];
    for (way, save) in ways {
        let desk = desk(&save(CONFIG), &save(LIST));
        assert_eq!(desk.run("check p --json", 0).text(), "[]\n", "{way}");
        let peaks = desk.render("--sound café").map(|side| side.peak());
        assert_eq!(peaks, [0.125, 0.0625], "{way}");
    }
}

#[test]
fn a_file_that_was_named_on_macos_is_found() {
    for (file, list) in [
        ("the\u{301}.wav", ""),
        ("e\u{301}te\u{301}/a.wav", "été/a.wav thé"),
    ] {
        let desk = Desk::with(&CONFIG.replace("tasse", "thé"));
        desk.write("p/a.sfx", list);
        desk.write(&format!("p/{file}"), desk.read("p/tone.wav"));
        assert_eq!(desk.render("--sound café")[0].peak(), 0.125, "{file}");
    }
}

#[test]
fn a_decimal_comma_is_named() {
    // This one could be a weight and the next argument.
    desk(CONFIG.replace(", 1)", ", 0,5)").as_bytes(), LIST.as_bytes())
        .run("check p", 0)
        .mentions(&["a.snd:7:", "`0,5` is read as two numbers"]);
    for (point, comma) in [("0.25", "0,25"), ("-0.5", "-0,5")] {
        let desk = desk(CONFIG.replace(point, comma).as_bytes(), LIST.as_bytes());
        desk.run("render p --sound café -o out.wav", 1)
            .mentions(&["a.snd", "decimal"]);
        assert!(desk.outputs().is_empty());
    }
}
