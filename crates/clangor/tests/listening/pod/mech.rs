//! A game that sets values for watchers, and what is heard and audited of it.

use clangor::{Gap, Value};

use super::rig::*;

/// A set of watchers on an emitter at the listener.
pub struct Mech {
    pub rig: Rig,
    body: EmitterId,
}

impl Mech {
    pub fn new(watchers: &str, sounds: &str, zones: Vec<ZoneRecord>) -> Self {
        let text = format!(r#"Watchers() {{ Name("set"); {watchers} }} {sounds}"#);
        let mut rig = Pod::new(text).program(0, zones).rig();
        let body = rig.audio.emitter([0.0; 3]);
        rig.audio.play_on(body, "set");
        Self { rig, body }
    }

    /// `blip` is a constant for a tenth of a second, on the left.
    pub fn blipping(watchers: &str, more: &str) -> Self {
        Self::new(watchers, &(direct("blip") + more), vec![once(FLAT, &[])])
    }

    /// Gives a value each of these in turn, a quarter of a second apart.
    pub fn sweep<T: Into<Value> + Copy>(&mut self, name: &str, values: &[T]) -> &mut Self {
        for &value in values {
            self.set(name, value).rig.game(0.25, |_, _| {});
        }
        self
    }

    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> &mut Self {
        self.rig.audio.set(self.body, name, value);
        self
    }

    /// The left side in the middle of each quarter of a second so far.
    pub fn quarters(&self) -> Vec<Signal> {
        let left = self.rig.mix().left;
        let starts = (0..(left.len() + DELAY) / 12_000).map(|quarter| quarter as f64 / 4.0);
        starts
            .map(|start| left.during(start + 0.03..start + 0.09))
            .collect()
    }

    /// For each of those, 1 if anything is heard.
    pub fn heard(&self) -> Vec<u8> {
        self.quarters()
            .iter()
            .map(|quarter| u8::from(quarter.peak() > 1e-3))
            .collect()
    }

    /// The findings of one kind, each as its name and its message.
    pub fn found(&mut self, gap: Gap) -> Vec<String> {
        self.rig.audio.update();
        let audit = self.rig.audio.audit();
        let findings = audit.findings().iter().filter(|it| it.gap() == gap);
        findings
            .map(|it| format!("{}: {}", it.name(), it.message()))
            .collect()
    }

    #[track_caller]
    pub fn assert_finds(&mut self, gap: Gap, name: &str, words: &str) {
        let found = self.found(gap);
        let is_it = |it: &String| it.starts_with(&format!("{name}: ")) && it.contains(words);
        assert!(found.iter().any(is_it), "{}", self.rig.audio.audit());
    }

    #[track_caller]
    pub fn assert_covered(&mut self) {
        self.rig.audio.update();
        let audit = self.rig.audio.audit();
        assert!(
            audit.coverage() == 1.0 && audit.findings().is_empty(),
            "{audit}"
        );
    }
}

pub fn direct(name: &str) -> String {
    patch(name, 0, r#"Mode3D(0); Speaker("front_left");"#)
}

/// The times at which sound follows silence.
pub fn onsets(signal: &Signal) -> Vec<f64> {
    let loud: Vec<_> = (0..signal.len())
        .filter(|&frame| signal[frame].abs() > 1e-3)
        .collect();
    let runs = loud.chunk_by(|a, b| b - a < 240);
    runs.map(|run| run[0] as f64 / 48_000.0).collect()
}
