//! A mech walks into trouble. This says where things are and what state they are in, and names no sound.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use clangor::{EmitterId, Engine};

pub const SECONDS: usize = 30;
pub const TICKS_A_SECOND: usize = 60;
const TICK: f32 = 1.0 / TICKS_A_SECOND as f32;

// The story, in seconds.
const POWERED: Range<f32> = 0.2..28.0;
const ZOOMS: [f32; 3] = [1.0, 1.35, 1.7];
const WALKING: Range<f32> = 2.0..11.0;
const TWISTING: Range<f32> = 3.0..5.4;
const RECHARGING: Range<f32> = 7.0..8.6;
/// Each has the side that is struck. The second ends the walk.
const COLLISIONS: [(f32, f32); 2] = [(6.0, -1.0), (WALKING.end, 1.0)];
const LAUNCH: f32 = 12.0;
/// For each subsystem.
const LEAKS: [Range<f32>; 3] = [19.0..21.8, 21.25..24.2, 0.0..0.0];
const COOKING_OFF: Range<f32> = 25.0..27.4;

const ACCELERATION: f32 = 1.8;
/// The distance from one footfall to the next, when barely moving, and what each unit of speed adds.
const STRIDE: [f32; 2] = [1.5, 0.4];
/// A foot is down while the hips are no higher than this.
const CONTACT_HEIGHT: f32 = -0.8;
/// Where the missile starts and where it bursts, from the mech.
const FLIGHT: [[f32; 3]; 2] = [[-320.0, 60.0, -730.0], [12.0, 0.0, 9.0]];
const FLIGHT_SECONDS: f32 = 5.5;

pub struct Game {
    pub mech: EmitterId,
    pub missile: EmitterId,
    pub subsystems: [EmitterId; 3],
    ticks: usize,
    travelled: f32,
    steps: f32,
}

impl Game {
    pub fn new(world: &mut Engine) -> Self {
        Self {
            mech: world.emitter([0.0; 3]),
            missile: world.emitter(FLIGHT[0]),
            subsystems: [(); 3].map(|()| world.emitter([0.0; 3])),
            ticks: 0,
            travelled: 0.0,
            steps: 0.0,
        }
    }

    pub fn tick(&mut self, world: &mut Engine) {
        let time = self.ticks as f32 / TICKS_A_SECOND as f32;
        self.ticks += 1;
        self.walk(world, time);
        self.work_the_controls(world, time);
        self.fly_the_missile(world, time);
        for (subsystem, leak) in self.subsystems.into_iter().zip(LEAKS) {
            world.set(subsystem, "report_leak", leak.contains(&time));
        }
        world.set(self.mech, "cook_off_armed", COOKING_OFF.contains(&time));
    }

    fn walk(&mut self, world: &mut Engine, time: f32) {
        let speed_at = |time: f32| ACCELERATION * (time - WALKING.start);
        if WALKING.contains(&time) {
            let speed = speed_at(time);
            self.travelled += speed * TICK;
            self.steps += speed * TICK / (STRIDE[0] + STRIDE[1] * speed);
        }
        let place = [0.0, 0.0, -self.travelled];
        world.move_to(self.mech, place);
        world.move_to(world.listener(), place);
        let hip_height = (TAU * self.steps).cos();
        world.set(self.mech, "foot_down", hip_height <= CONTACT_HEIGHT);

        let collision = COLLISIONS
            .into_iter()
            .find(|(start, _)| (*start..start + 0.2).contains(&time));
        world.set(
            self.mech,
            "collision",
            if collision.is_some() { "hit" } else { "clear" },
        );
        if let Some((start, side)) = collision {
            world.set(self.mech, "collision_speed", speed_at(start));
            world.set(
                self.mech,
                "contact_point",
                [9.0 * side, 0.0, place[2] - 6.0],
            );
        }
    }

    fn work_the_controls(&self, world: &mut Engine, time: f32) {
        world.set(self.mech, "power", POWERED.contains(&time));
        world.set(
            self.mech,
            "zoom",
            ZOOMS.partition_point(|&zoom| zoom <= time) as f32,
        );
        let twist = (time - TWISTING.start) / (TWISTING.end - TWISTING.start);
        world.set(self.mech, "torso_speed", (PI * twist.clamp(0.0, 1.0)).sin());
        world.set(
            self.mech,
            "laser",
            if RECHARGING.contains(&time) {
                "fired"
            } else {
                "loaded"
            },
        );
    }

    fn fly_the_missile(&self, world: &mut Engine, time: f32) {
        let progress = (time - LAUNCH) / FLIGHT_SECONDS;
        let [from, to] = FLIGHT;
        let [x, y, z] =
            [0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * progress.clamp(0.0, 1.0));
        let stage = match progress {
            ..0.0 => "racked",
            0.0..1.0 => "flying",
            _ => "burst",
        };
        world.move_to(self.missile, [x, y, z - self.travelled]);
        world.set(self.missile, "stage", stage);
        world.set(self.mech, "incoming_lock", stage == "flying");
        world.set(self.mech, "missile_distance", x.hypot(y).hypot(z));
    }
}
