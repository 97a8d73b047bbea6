//! Prints what the readers make of each file, with no model involved: `words [--json] FILE...`.

use std::error::Error;
use std::io;

fn main() -> Result<(), Box<dyn Error>> {
    let (flags, paths): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|argument| argument == "--json");
    for path in paths {
        let transcript = interpunct_formats::read_file(&path, None).map_err(|error| format!("{path}: {error}"))?;
        if flags.is_empty() {
            println!("{path}\t{}", transcript.words.len());
        } else {
            interpunct_formats::native::write(&transcript, io::stdout().lock())?;
        }
    }
    Ok(())
}
