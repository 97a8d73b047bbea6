//! Compares streaming with batch on reference transcripts: sentence F, time a word, and the growth of memory.
//!
//! Usage: `stream_benchmark WORDS FILE...`, where `WORDS` is how many words to push for the test of memory.

use std::collections::{HashMap, VecDeque};
use std::error::Error;
use std::time::Instant;

use interpunct::score::blinded;
use interpunct::{Model, Options, Patience, Stream, Transcript, Word, formats};
use learn::Counts;

fn stream() -> Result<Stream, interpunct::Error> {
    Stream::new(Model::builtin().clone(), Options::default(), Patience::default())
}

/// Whether each word ends a sentence when streamed. Adds each push's seconds to `times`.
fn streamed(blind: &Transcript, times: &mut Vec<f64>) -> Result<Vec<bool>, interpunct::Error> {
    let (mut stream, mut finished) = (stream()?, Vec::new());
    for word in &blind.words {
        let started = Instant::now();
        finished.extend(stream.push(word.clone()));
        times.push(started.elapsed().as_secs_f64());
    }
    finished.extend(stream.finish());
    let mut ends: HashMap<_, VecDeque<bool>> = HashMap::new();
    for word in finished.iter().flat_map(|sentence| &sentence.words) {
        ends.entry(word.stream_key()).or_default().push_back(word.ends_sentence());
    }
    let end = |word: &Word| {
        ends.iter_mut().find(|(key, _)| **key == word.stream_key()).and_then(|(_, ends)| ends.pop_front())
    };
    Ok(blind.words.iter().map(end).map(|end| end.expect("every word comes out")).collect())
}

fn resident_memory() -> Result<String, Box<dyn Error>> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    Ok(status.lines().find_map(|line| line.strip_prefix("RssAnon:")).ok_or("this needs Linux")?.trim().into())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let length: usize = arguments.next().ok_or("usage: stream_benchmark WORDS FILE...")?.parse()?;
    let references = arguments.map(|path| formats::read_file(path, None)).collect::<Result<Vec<_>, _>>()?;
    let first = blinded(references.first().ok_or("no files")?);

    let mut long = stream()?;
    for (word, count) in first.words.iter().cycle().zip(1..=length) {
        long.push(word.clone());
        if count == 10_000 || count == length {
            println!("memory after {count} words: {}", resident_memory()?);
        }
    }

    let (mut live, mut batch, mut times) = (Counts::default(), Counts::default(), Vec::new());
    for reference in &references {
        let mut blind = blinded(reference);
        let ends = streamed(&blind, &mut times)?;
        Model::builtin().restore(&mut blind, &Options::default())?;
        for ((truth, whole), end) in reference.words.iter().zip(&blind.words).zip(ends) {
            live.record(truth.ends_sentence(), end);
            batch.record(truth.ends_sentence(), whole.ends_sentence());
        }
    }
    times.sort_by(f64::total_cmp);
    let (mean, slow) =
        (1000.0 * times.iter().sum::<f64>() / times.len() as f64, 1000.0 * times[times.len() * 99 / 100]);
    println!("sentence F: {:.1} streamed, {:.1} in batch", 100.0 * live.f(), 100.0 * batch.f());
    println!("a word: {mean:.3} ms on average, {slow:.3} ms at the 99th percentile");
    Ok(())
}
