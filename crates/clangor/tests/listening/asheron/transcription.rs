//! The pure functions, against the same rules written out plainly in double precision.

use clangor::law::asheron::{self, Ambience, Ambient, Ring};
use clangor_testkit::Random;

use crate::rig::assert_near;
use crate::trials::{CASES, between, is_nearly_whole};

#[test]
fn level_pan_and_gains_agree_on_random_cases() {
    let (mut random, mut compared, mut refused) = (Random(1), 0, 0);
    while compared < CASES {
        let reach = [6.0, 30.0, 120.0][compared % 3];
        let listener = [(); 3].map(|()| between(&mut random, -200.0, 200.0));
        let source = listener.map(|part| part + between(&mut random, -reach, reach));
        let [heading, volume, slider] = [(-360.0, 720.0), (0.0, 3.0), (0.0, 1.0)]
            .map(|(least, most)| between(&mut random, least, most));

        let [x, y, z] = [0, 1, 2].map(|axis| f64::from(source[axis]) - f64::from(listener[axis]));
        let d = (x * x + y * y + z * z).sqrt();
        let falls_to = if d < 5.0 { 1.0 } else { 25.0 / (d * d) };
        let level = 20.0 * ((f64::from(volume) * falls_to).min(1.0) * f64::from(slider)).log10();
        let pan = 15.0 * (x.atan2(y) - f64::from(heading).to_radians()).sin();
        if is_nearly_whole(level, 1e-4) || is_nearly_whole(pan, 1e-4) || (d - 5.0).abs() < 1e-4 {
            continue;
        }
        let (level, pan) = (level.ceil() as i32, if d < 5.0 { 0 } else { pan as i32 });

        compared += 1;
        assert_eq!(asheron::pan(source, listener, heading), pan);
        assert_eq!(
            asheron::level(d as f32, volume, slider),
            (level >= -50).then_some(level)
        );
        if level < -50 {
            refused += 1;
            continue;
        }
        let sides = if pan > 0 {
            [level - pan, level]
        } else {
            [level, level + pan]
        };
        for (gain, side) in asheron::gains(level, pan).into_iter().zip(sides) {
            assert_near!(20.0 * f64::from(gain).log10(), side.into(), 1e-4);
        }
    }
    assert!((1000..5000).contains(&refused), "{refused}");
}

#[test]
fn the_ring_agrees_on_random_cases() {
    let (mut random, mut ring) = (Random(2), Ring::default());
    let (mut busy, mut priorities, mut cursor) = ([false; 16], [0.0; 16], 0);
    for _ in 0..CASES {
        let ended = random.below(24);
        ring.release(ended);
        if ended < 16 {
            busy[ended] = false;
        }
        let priority = random.below(6) as f32;
        let mut found = None;
        for step in 0..32 {
            let slot = (cursor + step) % 16;
            if step < 16 && !busy[slot] || step >= 16 && priorities[slot] < priority {
                (found, busy[slot], priorities[slot]) = (Some(slot), true, priority);
                cursor = (slot + 1) % 16;
                break;
            }
        }
        assert_eq!((ring.claim(priority), ring.cursor()), (found, cursor));
    }
}

#[test]
fn tables_agree_on_random_cases() {
    let (mut random, mut generator, mut state) = (Random(3), asheron::Random::new(99), 99u64);
    for _ in 0..CASES {
        let (rows, draw) = (1 + random.below(8), between(&mut random, 0.0, 1.0));
        let row = ((rows - 1) as f64 * f64::from(draw)).trunc() as usize;
        assert_eq!(asheron::row(rows, draw, false), Some(row));

        state = (state * 214_013 + 2_531_011) % (1 << 32);
        let (roll, probability) = (state / 65_536 % 32_768, between(&mut random, 0.0, 1.0));
        assert_eq!(u64::from(generator.roll()), roll);
        let passes = roll as f64 * f64::from(3.051_851e-5_f32) < f64::from(probability);
        assert_eq!(asheron::passes(roll as u16, probability), passes);
    }
}

#[test]
fn ambient_shares_and_sectors_agree_on_random_cases() {
    let mut random = Random(4);
    let entries = [
        Ambient::new(1.0, 0.0, 1.0, 1.0),
        Ambient::new(1.0, 1e6, 1.0, 1.0),
    ];
    for seed in 0..CASES as u32 {
        let cells =
            [(); 2].map(|()| [100.0, 100.0, 0.0].map(|reach| between(&mut random, -reach, reach)));
        let mut ambience = Ambience::new(entries, seed);
        ambience.listen_from([0.0; 3], [(cells[0], &[0, 1][..]), (cells[1], &[])]);
        let cues: Vec<_> = ambience.due(0.0).collect();

        let [own, other] = cells.map(|[x, y, _]| match f64::from(x).hypot(y.into()) {
            ..20.0 => 1.0,
            d @ ..=120.0 => 400.0 / (d * d),
            _ => 0.0,
        });
        if own == 0.0 {
            assert!(cues.is_empty());
            continue;
        }
        let share = own / (own + other);
        assert_eq!(cues.len(), if share >= 0.03 { 2 } else { 1 });
        if let [continuous, _] = cues[..] {
            assert_near!(continuous.volume.into(), share, 1e-6);
        }

        let ([x, y, _], [east, north, _]) = (cells[0], cues.last().unwrap().position.unwrap());
        if x * x + y * y < 200.0 {
            assert_near!(east.hypot(north).into(), 7.0, 3.001);
            continue;
        }
        let part = |own: f32, other: f32| {
            if other.abs() > 2.0 * own.abs() {
                0.0
            } else {
                own.signum()
            }
        };
        let turn = (east.atan2(north) - part(x, y).atan2(part(y, x))).to_degrees();
        assert_near!(
            ((turn + 180.0).rem_euclid(360.0) - 180.0).into(),
            0.0,
            11.251
        );
        assert_near!(east.hypot(north).into(), x.hypot(y).into(), 10.001);
    }
}
