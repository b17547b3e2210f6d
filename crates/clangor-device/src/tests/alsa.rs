//! The ALSA fallback, against PCMs that write to files.

use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use clangor_testkit::pulse::Server;
use clangor_testkit::wait_until;

use super::feeds::{Calls, Counter, request};
use crate::{Output, Request, devices};

/// `default` takes any format. `narrow` takes only 16-bit samples in six channels.
const CONFIG: &str = r#"
pcm.default { type file; file "FOLDER/default.raw"; slave.pcm { type null } }
pcm.narrow {
    type multi
    slaves.a.channels 6
    slaves.a.pcm {
        type linear
        slave.format S16_LE
        slave.pcm { type file; file "FOLDER/narrow.raw"; slave.pcm { type null } }
    }
    bindings [
        { slave a; channel 0 } { slave a; channel 1 } { slave a; channel 2 }
        { slave a; channel 3 } { slave a; channel 4 } { slave a; channel 5 }
    ]
    hint.description "Six speakers"
}
"#;

/// ALSA's configuration is chosen by the environment, so the calling test is run again in a process
/// of its own, with no sound server. There, `body` is given the folder that the PCMs write to.
fn isolated(config: &str, body: impl FnOnce(&Path)) {
    const FOLDER: &str = "CLANGOR_TEST_ALSA_FOLDER";
    if let Some(folder) = env::var_os(FOLDER) {
        return body(&PathBuf::from(folder));
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("alsa.conf");
    fs::write(
        &path,
        config.replace("FOLDER", folder.path().to_str().unwrap()),
    )
    .unwrap();
    let no_server = Server::stopped();
    let mut test = no_server.command(env::current_exe().unwrap());
    test.args(["--exact", thread::current().name().unwrap()]);
    let output = test
        .env("ALSA_CONFIG_PATH", path)
        .env(FOLDER, folder.path())
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("ok. 1 passed"), "{report}");
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
}

/// The first `length` bytes that reach a PCM. It has no clock, so the output is ended at once.
fn recording(output: Output, path: &Path, length: usize) -> Vec<u8> {
    let enough = || fs::metadata(path).is_ok_and(|file| file.len() >= length as u64);
    wait_until("the PCM has written enough", enough);
    drop(output);
    fs::read(path).unwrap()[..length].to_vec()
}

#[test]
fn with_no_server_alsa_plays_every_frame() {
    isolated(CONFIG, |folder| {
        let output = Output::start(Counter::default(), request()).unwrap();
        assert_eq!(
            output.device().as_deref(),
            Some("default"),
            "{:?}",
            output.absence()
        );
        let bytes = recording(output, &folder.join("default.raw"), 8 * 48_000);
        let samples: Vec<_> = bytes
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(f32::from_le_bytes)
            .collect();
        // On a very busy machine the clock may start first, and the sound then fades in.
        Counter::first_frame_of(&samples[2 * 1000..]);
    });
}

#[test]
fn samples_and_channels_are_converted_for_a_device_that_needs_it() {
    isolated(CONFIG, |folder| {
        let listed = devices()
            .into_iter()
            .find(|device| device.name() == "narrow");
        assert_eq!(listed.unwrap().description(), "Six speakers");

        let frame = [0.5, -0.25, 2.0, -2.0, 0.125];
        let feed = Calls(move |out: &mut [f32]| out.as_chunks_mut().0.fill(frame));
        let request = Request {
            channels: 5,
            device: Some("narrow".to_owned()),
            ..request()
        };
        let output = Output::start(feed, request).unwrap();
        assert_eq!(output.absence(), None);
        let bytes = recording(output, &folder.join("narrow.raw"), 12 * 1000);
        let last = bytes[12 * 999..]
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(i16::from_le_bytes);
        // The rear pair comes before the centre, and what is too loud is clamped.
        assert_eq!(
            last.collect::<Vec<_>>(),
            [16_384, -8_192, -32_768, 4_096, 32_767, 0]
        );
    });
}

#[test]
fn a_named_server_is_not_swapped_for_alsa() {
    isolated(CONFIG, |_| {
        let server = Server::stopped();
        let request = Request {
            server: Some(server.address()),
            ..request()
        };
        assert_eq!(
            Output::start(Counter::default(), request).unwrap().device(),
            None
        );
    });
}

#[test]
fn with_no_card_either_both_reasons_are_given_and_nothing_is_printed() {
    isolated("", |_| {
        let output = Output::start(Counter::default(), request()).unwrap();
        let reason = output.absence().unwrap();
        assert!(
            reason.contains("no PulseAudio") && reason.contains("ALSA"),
            "{reason}"
        );
    });
}
