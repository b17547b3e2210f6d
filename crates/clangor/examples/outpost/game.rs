//! A game that plays itself, and knows nothing of audio.

pub const FRAMES_A_SECOND: u32 = 60;
pub const SECONDS: u32 = 22;
const WALKING_SPEED: f32 = 2.0;
const FRAMES_A_STEP: u32 = 30;

#[derive(Clone, Copy, Debug)]
pub enum Happening {
    Step(&'static str),
    Shot,
    Radio(&'static str),
    Alarm,
    Menu(bool),
    Slider(&'static str, f32),
    LevelEnds,
}

const SCRIPT: &[(f32, Happening)] = &[
    (2.0, Happening::Radio("radio_hello")),
    (2.2, Happening::Radio("radio_warning")),
    (7.2, Happening::Shot),
    (9.0, Happening::Alarm),
    (13.7, Happening::Shot),
    (16.0, Happening::Menu(true)),
    (17.0, Happening::Slider("music", 0.5)),
    (18.0, Happening::Menu(false)),
    (21.0, Happening::LevelEnds),
];

pub struct World {
    pub player: [f32; 3],
    pub truck: [f32; 3],
    pub truck_speed: f32,
    is_paused: bool,
}

impl World {
    pub fn new() -> Self {
        Self {
            player: [0.0; 3],
            truck: [4.0, 0.0, -8.0],
            truck_speed: 0.0,
            is_paused: false,
        }
    }

    /// The player crosses the yard and the hangar, and stops in the office. The truck drives off after a while.
    pub fn advance(&mut self, frame: u32) -> Vec<Happening> {
        let is_due =
            |(time, _): &&(f32, Happening)| (time * FRAMES_A_SECOND as f32).round() as u32 == frame;
        let mut happenings: Vec<_> = SCRIPT
            .iter()
            .filter(is_due)
            .map(|(_, happening)| *happening)
            .collect();
        if let [Happening::Menu(is_open)] = happenings[..] {
            self.is_paused = is_open;
        }
        if self.is_paused {
            return happenings;
        }
        let seconds = 1.0 / FRAMES_A_SECOND as f32;
        if frame > 4 * FRAMES_A_SECOND {
            self.truck_speed = (self.truck_speed + 2.0 * seconds).min(5.0);
            self.truck[0] -= self.truck_speed * seconds;
        }
        if self.player[0] < 26.0 {
            self.player[0] += WALKING_SPEED * seconds;
            if frame.is_multiple_of(FRAMES_A_STEP) {
                let is_in_hangar = (10.0..22.0).contains(&self.player[0]);
                happenings.push(Happening::Step(if is_in_hangar {
                    "metal"
                } else {
                    "gravel"
                }));
            }
        }
        happenings
    }
}
