//! A short soak. It counts the whole process's memory, and so has one to itself.

#[test]
fn ten_minutes_leave_nothing_behind_and_keep_time() {
    let readings: Vec<_> = clangor_stress::soak::soak(60, 1).take(10).collect();
    let last = &readings[9];
    assert!(
        last.plays > 5000 && last.bank_changes > 50 && last.reloads >= 10,
        "{last:?}"
    );
    // One reading may catch a bank that is on its way to being freed.
    let least = |from: usize| {
        readings[from..from + 3]
            .iter()
            .map(|it| it.bytes)
            .min()
            .unwrap()
    };
    assert!(least(7) < least(1) + (64 << 10), "{readings:?}");
    let drifts = readings.iter().flat_map(|reading| reading.drift);
    assert!(
        drifts.map(f64::abs).all(|frames| frames <= 0.5),
        "{readings:?}"
    );
}
