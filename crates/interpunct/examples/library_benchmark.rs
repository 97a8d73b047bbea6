//! Times each of the library's calls on one thread, on the first 50 and 100,000 words of reference transcripts.
//!
//! Usage: `library_benchmark FILE...`

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use interpunct::formats::{self, OutputFormat, WriteOptions};
use interpunct::score::{Scores, blinded};
use interpunct::{Model, Options, Patience, Stream, Transcript, Word};

fn report<T, E: Error + 'static>(name: &str, mut call: impl FnMut() -> Result<T, E>) -> Result<(), Box<dyn Error>> {
    let mut least = Duration::MAX;
    for _ in 0..3 {
        let started = Instant::now();
        black_box(call()?);
        least = least.min(started.elapsed());
    }
    println!("  {name}: {least:.2?}");
    Ok(())
}

fn restored(blind: &Transcript, options: &Options) -> Result<Transcript, interpunct::Error> {
    let mut transcript = blind.clone();
    Model::builtin().restore(&mut transcript, options).map(|()| transcript)
}

fn streamed(blind: &Transcript) -> Result<usize, interpunct::Error> {
    let mut stream = Stream::new(Model::builtin().clone(), Options::default(), Patience::default())?;
    Ok(blind.words.iter().map(|word| stream.push(word.clone()).len()).sum::<usize>() + stream.finish().len())
}

fn main() -> Result<(), Box<dyn Error>> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let mut words = Vec::new();
    for path in std::env::args().skip(1) {
        let recording = Some(path.as_str().into());
        let own = formats::read_file(&path, None)?.words;
        words.extend(own.into_iter().map(|word| Word { recording: recording.clone(), ..word }));
    }
    for size in [50, 100_000] {
        let reference = Transcript::from(words.get(..size).ok_or("the files have too few words")?.to_vec());
        let (blind, clean) = (blinded(&reference), Options { clean: true, ..Options::default() });
        let mut finished = restored(&blind, &Options::default())?;
        let write = || {
            let mut json = Vec::new();
            formats::write(&finished, OutputFormat::Json, &WriteOptions::default(), &mut json).map(|()| json)
        };
        let json = write()?;
        println!("{size} words");
        report("write native JSON", write)?;
        report("read it", || formats::read(&json, None))?;
        report("restore", || restored(&blind, &Options::default()))?;
        report("restore and clean", || restored(&blind, &clean))?;
        report("stream", || streamed(&blind))?;
        finished.words.iter_mut().step_by(7).for_each(|word| *word = Word::new("misheard"));
        report("score, with a word in seven wrong", || Ok::<_, interpunct::Error>(Scores::of(&reference, &finished)))?;
    }
    Ok(())
}
