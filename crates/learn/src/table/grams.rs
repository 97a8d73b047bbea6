//! The n-grams of a text cell.

use serde::{Deserialize, Serialize};

/// Which runs of words count as n-grams.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pattern {
    /// Every run of up to the length: icsiboost's `ngram`.
    UpTo,
    /// Runs of just that length: `fgram`.
    Exactly,
    /// Single words, and the two ends of every longer run up to the length: `sgram`.
    Ends,
}

/// How a text column is cut into n-grams. The default is single words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grams {
    /// Which runs count.
    pub pattern: Pattern,
    /// The longest run, in words.
    pub length: usize,
    /// An n-gram in fewer training rows than this is not used.
    pub cutoff: usize,
}

impl Default for Grams {
    fn default() -> Self {
        Self { pattern: Pattern::UpTo, length: 1, cutoff: 1 }
    }
}

impl Grams {
    pub(super) fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// What stands between an n-gram's words, as in BoosTexter's models.
    pub const JOINER: char = '#';

    /// Calls `visit` with each n-gram of `text`, repeats included.
    pub fn for_each(&self, text: &str, mut visit: impl FnMut(&str)) {
        if self.length <= 1 {
            return text.split_ascii_whitespace().for_each(visit);
        }
        let words: Vec<&str> = text.split_ascii_whitespace().collect();
        let mut gram = String::new();
        for start in 0..words.len() {
            gram.clear();
            for (extra, word) in words[start..].iter().take(self.length).enumerate() {
                if extra > 0 {
                    if self.pattern == Pattern::Ends {
                        gram.truncate(words[start].len());
                    }
                    gram.push(Self::JOINER);
                }
                gram.push_str(word);
                if self.pattern != Pattern::Exactly || extra + 1 == self.length {
                    visit(&gram);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pattern_takes_its_own_runs() {
        let grams = |pattern| {
            let mut found = Vec::new();
            Grams { pattern, length: 3, cutoff: 1 }.for_each("a b  c", |gram| found.push(gram.to_owned()));
            found.join(" ")
        };
        assert_eq!(grams(Pattern::UpTo), "a a#b a#b#c b b#c c");
        assert_eq!(grams(Pattern::Exactly), "a#b#c");
        assert_eq!(grams(Pattern::Ends), "a a#b a#c b b#c c");
    }
}
