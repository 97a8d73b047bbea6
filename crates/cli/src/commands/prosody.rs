//! `interpunct prosody`

use std::borrow::Cow;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result};
use prosody::{Baseline, Track, Tracks, hertz, semitones, time_of};

use crate::{output, overwrite};

#[derive(clap::Args)]
pub struct Args {
    /// WAV, AIFF, FLAC, MP3, Ogg Vorbis, Opus or AAC/M4A
    audio: PathBuf,
    /// Track only this channel, counted from 1 [default: the loudest at each moment]
    #[arg(long, value_name = "N")]
    channel: Option<NonZeroUsize>,
    /// Write the pitch contour's line fits, each within this many semitones
    #[arg(long, value_name = "SEMITONES", num_args = 0..=1, require_equals = true, default_missing_value = "0.5")]
    lines: Option<f32>,
    /// Write the voice's pitch range
    #[arg(long, conflicts_with = "lines")]
    baseline: bool,
    /// The CSV file to write [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    args.output.as_deref().map_or(Ok(()), |output| overwrite::refuse(output, [&args.audio]))?;
    let name = || args.audio.display().to_string();
    let tracks = Tracks::from_file(&args.audio).with_context(name)?;
    let track = match args.channel {
        None => tracks.mixed(),
        Some(number) => Cow::Borrowed(tracks.channels.get(number.get() - 1).with_context(|| {
            format!("{}: there is no channel {number}; the audio has {}", name(), tracks.channels.len())
        })?),
    };
    output::write(args.output.as_deref(), |out| match args.lines {
        Some(tolerance) => write_lines(&track, tolerance, out),
        None if args.baseline => write_baseline(&track, out),
        None => write_frames(&track, out),
    })
}

fn write_frames(track: &Track, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "time,f0,energy")?;
    for (frame, (f0, energy)) in track.f0.iter().zip(&track.energy).enumerate() {
        writeln!(out, "{:.2},{f0:.2},{energy:.2}", time_of(frame))?;
    }
    Ok(())
}

fn write_lines(track: &Track, tolerance: f32, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "start,end,f0_start,f0_end,semitones_per_second")?;
    for line in track.pitch_in(0.0, f64::INFINITY).lines(tolerance) {
        let (first, last) = (hertz(line.first), hertz(line.last()));
        writeln!(out, "{:.2},{:.2},{first:.2},{last:.2},{:.2}", line.start, line.end, line.slope)?;
    }
    Ok(())
}

fn write_baseline(track: &Track, out: &mut dyn Write) -> Result<()> {
    let voiced = track.f0.iter().copied().filter(|&f0| f0 > 0.0);
    let range = Baseline::fit(voiced.map(semitones)).context("the audio has too little voice for a baseline")?;
    let [baseline, median, mean, topline] = [range.baseline, range.median, range.mean, range.topline].map(hertz);
    writeln!(out, "baseline,median,mean,topline,spread_in_semitones")?;
    Ok(writeln!(out, "{baseline:.2},{median:.2},{mean:.2},{topline:.2},{:.2}", range.spread)?)
}
