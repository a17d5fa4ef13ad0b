//! Fills blanks: one pass over a short window for each, and what its mask says of the candidates.

use std::iter::zip;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use itertools::Itertools;

use super::files;
use super::pieces::Splitter;
use super::transformer::{Masked, Piece, Transformer};
use crate::model::blank::{Blank, Fill, Filling, Reading};
use crate::parallel::checkpoint;
use crate::{Error, Result};

/// The pieces that the model sees on each side of a blank.
const WINDOW: usize = 9;

/// The bytes that are split to find them.
const WINDOW_BYTES: usize = 20 * WINDOW;

/// The most pieces of a blank's own words that the model sees.
const MAX_OWN: usize = 32;

/// No model for one language has so many pieces.
const MULTILINGUAL_PIECES: usize = 100_000;

/// Either candle's error or the tokenizer's.
type Fallible<T> = tokenizers::Result<T>;

pub(super) struct Reader {
    folder: PathBuf,
    splitter: Splitter,
    transformer: Transformer,
}

/// A blank, in pieces.
struct Question<'b> {
    blank: &'b Blank<'b>,
    /// The text that the blank's words are split with: a space, or else the word before.
    lead: String,
    own: Vec<Piece>,
}

impl Reader {
    pub fn open(folder: &Path) -> Result<Self> {
        let config = files::read_config(folder)?;
        let (splitter, transformer) =
            rayon::join(|| files::read_tokenizer(folder), || files::read_weights(folder, &config));
        Ok(Self { folder: folder.to_owned(), splitter: splitter?, transformer: transformer? })
    }

    fn try_fill(&self, blanks: &[Blank]) -> Fallible<Vec<Filling>> {
        // Overlapping phrases ask about the same words.
        let mut passes = IndexMap::<_, Vec<_>>::new();
        for (number, blank) in blanks.iter().enumerate() {
            let (masked, question) = self.pose(blank)?;
            passes.entry(masked).or_default().push((number, question));
        }
        let mut fillings = Vec::new();
        self.transformer.predict(&passes.keys().collect_vec(), |pass, logits| -> Fallible<()> {
            let log_probs = log_softmax(logits);
            for (number, question) in &passes[pass] {
                fillings.push((*number, self.answer(question, &log_probs)?));
            }
            Ok(())
        })?;
        fillings.sort_by_key(|&(number, _)| number);
        Ok(fillings.into_iter().map(|(_, filling)| filling).collect())
    }

    fn pose<'b>(&self, blank: &'b Blank) -> Fallible<(Masked, Question<'b>)> {
        let start =
            blank.before.floor_char_boundary(blank.before.len().saturating_sub(WINDOW_BYTES));
        let end = blank.after.floor_char_boundary(WINDOW_BYTES);
        let (before, after) = (tidy(&blank.before[start..]), tidy(&blank.after[..end]));
        let (before, after) = (before.trim_start(), after.trim_end());
        let [left, own, right] = self.splitter.split([before, blank.text, after])?;
        let left = &left[left.len().saturating_sub(WINDOW)..];
        let (shown, right) = (&own[..own.len().min(MAX_OWN)], &right[..right.len().min(WINDOW)]);

        let [open, between, close] = &self.splitter.frame;
        let mut pieces = open.clone();
        if blank.is_primed {
            pieces.extend([left, shown, right, between].concat());
        }
        let at = pieces.len() + left.len();
        pieces.extend([left, &[self.splitter.mask], right, close].concat());
        let lead = before[before.rfind(' ').unwrap_or(0)..].to_owned();
        Ok((Masked { pieces, at }, Question { blank, lead, own }))
    }

    /// `log_probs` has ln p of each piece at the mask.
    fn answer(&self, question: &Question, log_probs: &[f32]) -> Fallible<Filling> {
        let Question { blank, lead, own } = question;
        let meaning = self.transformer.embed(own)?;
        let read = |pieces: &[Piece]| -> Fallible<Reading> {
            // It fails for a piece that the weights lack.
            let cosine = cosine(&meaning, &self.transformer.embed(pieces)?);
            let own_log_probs = pieces.iter().map(|&piece| log_probs[piece as usize]).collect_vec();
            let first = own_log_probs[0];
            Ok(Reading {
                pieces: pieces.len(),
                mean: own_log_probs.iter().sum::<f32>() / pieces.len() as f32,
                first,
                rank: log_probs.iter().filter(|&&other| other > first).count(),
                cosine,
            })
        };
        let split = |text: &str| self.splitter.split([lead, text, ""]).map(|[_, it, _]| it);

        let others = zip(0.., log_probs).filter(|&(piece, _)| piece != own[0]);
        let likeliest = others.k_largest_by(blank.proposals.max(1), |a, b| a.1.total_cmp(b.1));
        let likeliest = likeliest.collect_vec();
        let mut proposals = Vec::new();
        for &(piece, _) in &likeliest[..blank.proposals.min(likeliest.len())] {
            let text = self.splitter.spell(piece)?;
            if !text.is_empty() && text.chars().all(char::is_alphabetic) && split(&text)? == [piece]
            {
                proposals.push((text, read(&[piece])?));
            }
        }
        Ok(Filling {
            own: read(own)?,
            best_other: likeliest.first().map_or(0.0, |&(_, &log_prob)| log_prob),
            candidates: blank.candidates.iter().map(|text| read(&split(text)?)).try_collect()?,
            proposals,
        })
    }
}

impl Fill for Reader {
    fn fill(&self, blanks: &[Blank]) -> Result<Vec<Filling>> {
        let fillings = self.try_fill(blanks);
        // A cancelled job is no fault of the model.
        checkpoint()?;
        fillings.map_err(|cause| {
            Error::input(&self.folder, None, format!("the model does not run: {cause}"))
        })
    }

    fn is_multilingual(&self) -> bool {
        self.transformer.pieces() > MULTILINGUAL_PIECES
    }
}

/// Text as models have seen it: with single spaces, and none before a closing mark.
fn tidy(text: &str) -> String {
    let spaced = text.chars().map(|it| if it.is_whitespace() { ' ' } else { it });
    let is_needless = |first, next| first == ' ' && " ,.;:?!)".contains(next);
    spaced.coalesce(|a, b| if is_needless(a, b) { Ok(b) } else { Err((a, b)) }).collect()
}

fn log_softmax(mut logits: Vec<f32>) -> Vec<f32> {
    let most = logits.iter().copied().fold(f32::MIN, f32::max);
    let sum: f64 = logits.iter().map(|logit| f64::from((logit - most).exp())).sum();
    let total = most + sum.ln() as f32;
    logits.iter_mut().for_each(|logit| *logit -= total);
    logits
}

fn cosine(one: &[f32], other: &[f32]) -> f32 {
    let dot = |a: &[f32], b: &[f32]| zip(a, b).map(|(a, b)| a * b).sum::<f32>();
    dot(one, other) / (dot(one, one) * dot(other, other)).sqrt().max(f32::MIN_POSITIVE)
}
