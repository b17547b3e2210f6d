//! Builds the synthesizer of each `Midi`.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::project::Project;
use super::{Midi, Sound, space};
use crate::check::Setting;
use crate::schema::{MIDI, REVERB};
use crate::{Diagnostic, SoundKind, hash};

/// `objects` has the index of each sound's object.
pub(super) fn attach(project: &mut Project, sounds: &mut [Sound], objects: &[usize]) {
    let parent = |index| project.named_by(index, "Inherit", &MIDI);
    let parents: HashSet<_> = project.all(&MIDI).into_iter().filter_map(parent).collect();
    // By the address of the first setting, so that heirs share one copy.
    let mut shared: HashMap<_, Arc<[_]>> = HashMap::default();
    for (sound, &index) in sounds.iter_mut().zip(objects) {
        if sound.kind != SoundKind::Midi {
            continue;
        }
        let object = &project.objects[index];
        let settings = object.every("SoundFont");
        let font = |font: &Arc<Setting>| Some((font.name(0)?.clone(), font.number(1)? as u16));
        let fonts = shared
            .entry(settings.first().map(Arc::as_ptr))
            .or_insert_with(|| settings.iter().filter_map(font).collect());
        let is_console = object.choice("Synthesizer") == Some("ps2");
        let reverb = match object.get("Reverb") {
            Some(_) => project.named_by(index, "Reverb", &REVERB),
            None if is_console => project.find_hash(REVERB.word, hash("BuiltInSpuHall")),
            None => project.find_hash(REVERB.word, hash("BuiltInHall")),
        };
        let midi = Midi {
            song: object.symbol("Song").cloned(),
            fonts: Arc::clone(fonts),
            reverb: reverb.map(|preset| space::reverb(&project.objects[preset])),
            reverb_gain: object.number("ReverbGain"),
            chorus_gain: object.number("ChorusGain"),
            is_console,
            port_voices: object.optional("PortVoices").map(|most| most as u32),
        };
        let is_template = midi.song.is_none() && parents.contains(&index);
        if midi.fonts.is_empty() && !is_template && !object.is_orphan {
            let message = format!("`{}` has no `SoundFont`", object.name);
            let error = Diagnostic::error(object.name.span(), message)
                .with_help("name the font that gives its instruments, as in `SoundFont(\"gm\");`");
            project.report([index], error);
        }
        sound.reverb_gain = 0.0;
        sound.is_endless |= midi.song.is_none();
        sound.midi = Some(midi);
    }
}
