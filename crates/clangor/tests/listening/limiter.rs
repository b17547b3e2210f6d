use crate::rig::*;

const CEILING: f64 = 0.891_251;

fn through(signal: &Signal, properties: &str) -> Mix {
    let mut rig = Rig::playing(float_wav(&[signal]), properties, Settings::default());
    rig.audio.play("it");
    rig.run(signal.len() as f64 / 48_000.0 + 0.01).mix()
}

#[test]
fn anything_under_minus_one_dbfs_is_untouched() {
    let tone = Signal::tone(RATE, 997.0, 0.891, 0.5);
    assert_eq!(through(&tone, "").left.during(0.0..0.5), tone);
}

#[test]
fn a_loud_tone_is_turned_down_and_not_distorted_and_keeps_its_balance() {
    for hertz in [25.0, 1000.0] {
        let mix = through(&Signal::tone(RATE, hertz, 1.0, 1.0), "Gain(4); Pan(0.5);");
        assert_near!(mix.right.peak(), CEILING, 1e-6);
        assert_near!(mix.left.peak(), CEILING / 2.0, 1e-6);
        assert!(mix.right.during(0.2..0.9).thd_n(hertz) < -70.0);
    }
}

#[test]
fn a_spike_on_any_frame_is_met_by_gain_and_the_gain_comes_back_to_exactly_one() {
    for spike in [1000, 1023, 1024, 1055] {
        let signal = Signal::from_fn(
            RATE,
            96_000,
            |frame| if frame == spike { 8.0 } else { 0.125 },
        );
        let left = through(&signal, "").left;
        assert_near!(left[spike].into(), CEILING, 1e-6);
        assert_near!(left[spike + 1].into(), CEILING / 64.0, 1e-6);
        assert_eq!((left[spike - 129], left[90_000]), (0.125, 0.125));
    }
}

#[test]
fn a_hundred_copies_at_once_stay_under_full_scale_unless_the_limiter_is_off() {
    let peak = |profile: &str| {
        let mut rig = Rig::new(&(sound("it", "tone", "") + profile));
        (0..100).for_each(|_| _ = rig.audio.play("it"));
        rig.run(0.2).mix().left.peak()
    };
    assert_near!(peak(""), CEILING, 1e-6);
    assert_near!(peak(&profile("Limiter(0);")), 100.0 * LEVEL, 1e-3);
}
