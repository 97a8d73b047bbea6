use interpunct_prosody::{Baseline, Contour, Summary, Track, time_of};

#[test]
fn a_region_holds_the_voiced_frames_from_its_start_up_to_its_end() {
    let f0 = vec![50.0, 50.0, 50.0, 50.0, 50.0, 50.0, 50.0, 200.0, 0.0, 400.0, 100.0, 50.0];
    let track = Track { f0, ..Track::default() };
    let expected = Summary { min: 0.0, max: 24.0, mean: 12.0, first: 12.0, last: 0.0 };
    assert_eq!(track.pitch_in(0.07, 0.11).summary(), Some(expected));
    for (start, end) in [(0.08, 0.09), (0.1, 0.05), (5.0, 6.0), (-2.0, -1.0), (f64::NAN, f64::NAN)] {
        assert_eq!(track.pitch_in(start, end).summary(), None);
    }
}

#[test]
fn lines_break_at_turns_and_at_gaps() {
    let rise_and_fall = (0..40).map(|frame| (time_of(frame), 5.0 - 0.25 * (frame as f32 - 19.5).abs()));
    let contour: Contour =
        rise_and_fall.chain((50..60).map(|frame| (time_of(frame), 3.0))).chain([(0.7, 9.0)]).collect();
    let lines: Vec<_> = contour.lines(0.3).iter().map(|line| (line.start, line.end, line.slope.round())).collect();
    assert_eq!(lines, [(0.0, 0.19, 25.0), (0.2, 0.39, -25.0), (0.5, 0.59, 0.0)]);
    assert_eq!(contour.lines(9.0).len(), 2);
    let line = Contour { points: vec![(1.0, 2.0), (2.0, 4.0), (4.0, 8.0)] }.line().unwrap();
    assert_eq!((line.first, line.slope, line.last()), (2.0, 2.0, 8.0));
    assert_eq!(Contour { points: vec![(1.0, 2.0), (2.0, 4.0)] }.line(), None);
}

#[test]
fn halved_frames_do_not_move_a_speakers_baseline() {
    let mut random = fastrand::Rng::with_seed(1);
    // Twelve uniform numbers sum to a bell with a standard deviation of 1.
    let mut pitch = || 10.0 + 2.0 * ((0..12).map(|_| random.f32()).sum::<f32>() - 6.0);
    let baseline = Baseline::fit((0..5_000).map(|frame| pitch() - if frame % 5 == 0 { 12.0 } else { 0.0 })).unwrap();
    assert!((baseline.mean - 10.0).abs() < 0.1 && (baseline.spread - 2.0).abs() < 0.1, "{baseline:?}");
    assert_eq!(baseline.baseline, baseline.mean - 6.0);
    assert_eq!(Baseline::fit([3.0; 9]), None);
    assert_eq!(Baseline::fit([3.0; 10]).map(|monotone| (monotone.mean, monotone.spread)), Some((3.0, 0.25)));
}
