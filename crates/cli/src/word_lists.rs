//! The options that choose the word lists behind the fragment features.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use interpunct::language::Language;
use study::corpus::Recording;

#[derive(clap::Args)]
#[command(next_help_heading = "Fragments")]
pub struct WordLists {
    /// The language of the built-in word lists: en, nl or fr [default: the transcripts' own, or else en]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// Your own lists of fillers, conjunctions and the like
    #[arg(long, value_name = "FILE", conflicts_with = "language")]
    pub word_lists: Option<PathBuf>,
}

impl WordLists {
    pub fn for_recordings(&self, recordings: &[Recording]) -> Result<Language> {
        if let Some(path) = &self.word_lists {
            return learn::files::read_text(path)?.parse().with_context(|| path.display().to_string());
        }
        let declared = || recordings.iter().find_map(|recording| recording.transcript.language.as_deref());
        let code = self.language.as_deref().or_else(declared).unwrap_or("en");
        if Language::of(code).code().is_none() {
            bail!("there are no built-in word lists for the language {code:?}: give --word-lists FILE");
        }
        Ok(Language::of(code).clone())
    }
}
