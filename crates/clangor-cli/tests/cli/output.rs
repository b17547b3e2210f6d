use std::fs::{self, Permissions};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};

use clangor_testkit::wait_until;

use crate::desk::{Desk, PROGRAM, Said};

/// A desk with an earlier `out.wav`.
fn used_desk() -> Desk {
    let desk = Desk::new();
    desk.write("out.wav", "earlier");
    desk
}

#[track_caller]
fn assert_untouched(desk: &Desk) {
    assert_eq!(desk.outputs(), ["out.wav"]);
    assert_eq!(desk.read("out.wav"), b"earlier");
}

#[test]
fn running_out_of_room_leaves_everything_as_it_was() {
    let desk = used_desk();
    for words in [
        "render p --sound hum -o out.wav --trace t",
        "convert p/tone.wav -o out.wav",
        "build p -o out.wav",
        "demo --seconds 1 -o out.wav",
    ] {
        Said::by(desk.after("ulimit -f 8", words), 1).mentions(&["cannot write `out.wav`"]);
        assert_untouched(&desk);
    }
}

#[test]
fn running_out_of_room_leaves_no_part_of_a_plot_a_project_or_an_entry() {
    let desk = used_desk();
    let plot = "render p --sound beep --seconds 0.01 -o out.wav --plot p.png";
    Said::by(desk.after("ulimit -f 16", plot), 1).mentions(&["cannot write `p.png`"]);
    assert_untouched(&desk);
    Said::by(desk.after("ulimit -f 8", "init new"), 1).mentions(&["cannot write `new/"]);
    Said::by(desk.after("ulimit -f 8", "extract p/tone.wav -o wavs"), 1)
        .mentions(&["cannot write `wavs/"]);
    assert_eq!(desk.tool("find", "new wavs -type f").text(), "");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_device_is_named_with_the_cause() {
    let desk = Desk::new();
    desk.run("render p --sound beep -o /dev/full", 1)
        .mentions(&["`/dev/full`", "No space left"]);
    for words in ["list p", "check p --json", "render p --sound beep -o -"] {
        Said::by(desk.after("exec >/dev/full", words), 1)
            .mentions(&["standard output", "No space left"]);
    }
}

#[test]
fn a_closed_pipe_fails_a_file_but_not_a_report() {
    let desk = used_desk();
    let closed = || std::io::pipe().unwrap().1;
    for words in ["list p", "list p --json", "check p", "--help"] {
        let mut command = desk.command(words);
        command.stdout(closed()).stderr(closed());
        Said::by(command, 0);
    }
    for words in [
        "render p --sound beep -o -",
        "render p --sound beep -o out.wav --trace -",
    ] {
        let mut command = desk.command(words);
        command.stdout(closed());
        Said::by(command, 1).mentions(&["cannot write to standard output", "pipe"]);
        assert_untouched(&desk);
    }
}

#[test]
fn an_unreadable_file_is_named_with_the_cause() {
    let desk = Desk::new();
    let allow =
        |name, mode| fs::set_permissions(desk.path(name), Permissions::from_mode(mode)).unwrap();
    // Root can read anything, so it runs the program as nobody, from where nobody can reach it.
    let is_root = desk.tool("id", "-u").text() == "0\n";
    let mut copy = Command::new("cp");
    copy.arg(PROGRAM).arg(desk.path("clangor"));
    Said::by(copy, 0);
    allow(".", 0o777);
    for name in ["p/tone.wav", "p/sounds.snd", "p"] {
        allow(name, 0);
        for words in [
            "check p",
            "build p -o out.wav",
            "render p --sound beep -o out.wav",
        ] {
            let mut command = desk.prepare(Command::new(desk.path("clangor")), words);
            if is_root {
                command.uid(65_534);
            }
            Said::by(command, 1).mentions(&[name, "Permission denied"]);
            assert_eq!(desk.outputs(), ["clangor"]);
        }
        allow(name, 0o755);
    }
}

#[test]
fn a_trace_that_cannot_be_written_holds_back_the_audio() {
    let desk = used_desk();
    let said = desk.run("render p --sound beep -o out.wav --trace no/t", 1);
    said.mentions(&["cannot write `no/t`"]);
    assert_untouched(&desk);
}

#[test]
fn an_interruption_leaves_everything_as_it_was() {
    for signal in [2, 15] {
        let desk = used_desk();
        let words = "render p --sound hum --seconds 10000 -o out.wav --trace t";
        let child = desk.command(words).stderr(Stdio::piped()).spawn().unwrap();
        wait_until("both drafts exist", || desk.outputs().len() == 3);
        let mut kill = Command::new("sh");
        kill.args(["-c", &format!("kill -{signal} {}", child.id())]);
        Said::by(kill, 0);
        let ended = child.wait_with_output().unwrap();
        assert_eq!(ended.status.signal(), Some(signal));
        let said = String::from_utf8(ended.stderr).unwrap();
        assert_eq!(
            said,
            "error: interrupted; nothing was written to `out.wav` or `t`\n"
        );
        assert_untouched(&desk);
    }
}

#[test]
fn a_new_file_follows_the_umask_and_a_replaced_one_keeps_its_permissions() {
    let desk = Desk::new();
    let path = desk.path("out.wav");
    let mode_after_render = || {
        let command = desk.after("umask 022", "render p --sound beep -o out.wav");
        Said::by(command, 0);
        fs::metadata(&path).unwrap().permissions().mode() & 0o777
    };
    assert_eq!(mode_after_render(), 0o644);
    fs::set_permissions(&path, Permissions::from_mode(0o660)).unwrap();
    assert_eq!(mode_after_render(), 0o660);
}

#[test]
fn a_fifo_gets_the_whole_file_and_stays_a_fifo() {
    let desk = Desk::new();
    desk.render("--scene late");
    desk.tool("mkfifo", "pipe");
    let path = desk.path("pipe");
    let reader = std::thread::spawn(move || fs::read(path).unwrap());
    desk.run("render p --scene late -o pipe", 0);
    let kind = fs::metadata(desk.path("pipe")).unwrap().file_type();
    assert!(kind.is_fifo());
    assert!(reader.join().unwrap() == desk.read("out.wav"));
}

#[test]
fn a_link_is_written_through() {
    let desk = Desk::new();
    symlink("target.wav", desk.path("out.wav")).unwrap();
    desk.render("--sound beep");
    assert!(desk.path("out.wav").is_symlink());
    assert_eq!(desk.audio("target.wav")[0].len(), 4800);
}

#[test]
fn an_input_or_a_folder_is_not_replaced() {
    let desk = Desk::new();
    let before = desk.read("p/sounds.snd");
    desk.run("render p/sounds.snd --sound beep -o ./p/sounds.snd", 2);
    assert_eq!(desk.read("p/sounds.snd"), before);
    let said = desk.run("render p --sound beep -o p", 1);
    said.mentions(&["is a folder"]);
}

#[test]
fn no_file_that_the_project_loads_is_replaced() {
    let desk = Desk::with(
        r#"SoundStream() { Name("air"); SegmentList() { Segment("wind"); } }
        Sound() { Name("far"); SampleList() { Sample("outside"); } }"#,
    );
    desk.write("p/list.sfx", "../outside.wav");
    for copy in ["p/wind.wav", "outside.wav"] {
        desk.write(copy, desk.read("p/tone.wav"));
    }
    symlink("p/tone.wav", desk.path("link.wav")).unwrap();
    for file in [
        "p/tone.wav",
        "p/wind.wav",
        "outside.wav",
        "link.wav",
        "p/../p/more.snd",
        "p/list.sfx",
    ] {
        let before = desk.read(file);
        for words in [
            "render p --sound beep -o",
            "render p --sound beep -o x --trace",
            "play p --sound beep --trace",
        ] {
            let mut command = desk.command(&format!("{words} {file}"));
            command.env(
                "PULSE_SERVER",
                format!("unix:{}", desk.path("none").display()),
            );
            Said::by(command, 2).mentions(&[file, "both an input and an output"]);
            assert_eq!(desk.read(file), before);
        }
    }
}

#[test]
fn an_earlier_render_inside_the_project_is_replaced() {
    let desk = Desk::new();
    desk.run("render p --sound beep -o p/take.wav", 0);
    desk.run("render p --scene late -o p/take.wav", 0);
    assert_eq!(desk.audio("p/take.wav")[0].len(), 48_000);
}

#[cfg(target_os = "linux")]
#[test]
fn convert_needs_less_memory_than_its_file() {
    let desk = Desk::new();
    desk.tool("ffmpeg", "-f lavfi -i sine=d=400 long.wav");
    assert!(desk.path("long.wav").metadata().unwrap().len() > 32 << 20);
    Said::by(
        desk.after("ulimit -d 16384", "convert long.wav -o out.wav"),
        0,
    );
    assert_eq!(desk.probe("out.wav", "duration"), "400.000000");
}
