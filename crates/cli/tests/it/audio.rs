use crate::sandbox::{Sandbox, timed};

/// Three seconds: 150 Hz on the left from 0.5 s, and 240 Hz on the right from 2 s, each for half a second.
fn sandbox() -> Sandbox {
    let sandbox =
        Sandbox::with(&[("short.json", &timed("so we went home", 2)), ("long.json", &timed("so we went home", 5))]);
    sandbox.write("tones.flac", include_bytes!("../../../prosody/tests/fixtures/tones.flac"));
    sandbox
}

#[test]
fn prosody_writes_a_row_for_every_10_ms() {
    let sandbox = sandbox();
    let out = sandbox.run("prosody tones.flac").succeeds().out;
    let rows: Vec<&str> = out.lines().collect();
    assert_eq!((rows.len(), rows[0], rows[2]), (301, "time,f0,energy", "0.01,0.00,-120.00"));
    let pitch = |out: &str, frame: usize| {
        out.lines().nth(frame + 1).unwrap().split(',').nth(1).unwrap().parse::<f32>().unwrap().round()
    };
    assert_eq!([pitch(&out, 75), pitch(&out, 225)], [150.0, 240.0]);
    let right = sandbox.run("prosody tones.flac --channel 2").succeeds().out;
    assert_eq!([pitch(&right, 75), pitch(&right, 225)], [0.0, 240.0]);
    assert_eq!(sandbox.run("prosody tones.flac --lines").succeeds().out.lines().count(), 3);
    assert_eq!(pitch(&sandbox.run("prosody tones.flac --channel 1 --baseline").succeeds().out, 0), 150.0);
}

#[test]
fn bad_audio_is_named_and_never_overwritten() {
    let sandbox = sandbox();
    sandbox.run("prosody tones.flac --channel 3").fails(1, "there is no channel 3");
    sandbox.run("prosody short.json").fails(1, "short.json: the audio is damaged, or is not WAV");
    assert_ne!(sandbox.run("prosody tones.flac -o tones.flac").code, Some(0));
    sandbox.run("short.json --audio tones.flac").succeeds();
    sandbox.run("long.json --audio tones.flac").fails(1, "the words run past the audio's end");
}
