//! A short soak. It counts the whole process's memory, and so has one to itself.

#[test]
fn ten_minutes_leave_nothing_behind_and_keep_time() {
    let readings: Vec<_> = clangor_stress::soak::soak(60, 1).take(10).collect();
    let last = &readings[9];
    assert!(
        last.plays > 5000 && last.bank_changes > 50 && last.reloads >= 10,
        "{last:?}"
    );
    // Pools have grown to their size by the middle.
    assert!(last.bytes < readings[3].bytes + (256 << 10), "{readings:?}");
    let drifts = readings.iter().flat_map(|reading| reading.drift);
    assert!(
        drifts.map(f64::abs).all(|frames| frames <= 0.5),
        "{readings:?}"
    );
}
