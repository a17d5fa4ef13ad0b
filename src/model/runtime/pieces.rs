//! Text as the model reads it.

use std::iter::zip;

use tokenizers::{Result, Tokenizer};

use super::transformer::Piece;

/// How the tokenizers of masked models spell their mask.
const MASKS: [&str; 2] = ["[MASK]", "<mask>"];

/// The model's own tokenizer.
pub(super) struct Splitter {
    tokenizer: Tokenizer,
    pub mask: Piece,
    /// The special pieces before, between and after a pair of texts.
    pub frame: [Vec<Piece>; 3],
}

impl Splitter {
    /// Reads a `tokenizer.json`.
    pub fn parse(json: &[u8]) -> Result<Self> {
        let mut tokenizer = Tokenizer::from_bytes(json)?;
        tokenizer.with_padding(None).with_truncation(None)?;
        // "[MASK]" in a user's sentence is only text.
        tokenizer.set_encode_special_tokens(true);
        let mask = MASKS.iter().find_map(|mask| tokenizer.token_to_id(mask));
        let mask = mask.ok_or("it has no mask, so the model is no masked language model")?;

        let pair = tokenizer.encode(("a", "a"), true)?;
        let (mut frame, mut part) = (<[Vec<Piece>; 3]>::default(), 0);
        for (&piece, text) in zip(pair.get_ids(), pair.get_sequence_ids()) {
            match text {
                Some(number) => part = number.min(1) + 1,
                None => frame[part].push(piece),
            }
        }
        Ok(Self { tokenizer, mask, frame })
    }

    /// The pieces of three parts of a text, which is split as a whole. The middle part gets any
    /// piece that it shares, and is a mask if the tokenizer drops it.
    pub fn split(&self, parts: [&str; 3]) -> Result<[Vec<Piece>; 3]> {
        let encoding = self.tokenizer.encode(parts.concat(), false)?;
        let middle = parts[0].len()..parts[0].len() + parts[1].len();
        let mut pieces = <[Vec<Piece>; 3]>::default();
        for (&piece, &(start, end)) in zip(encoding.get_ids(), encoding.get_offsets()) {
            let part = usize::from(end > middle.start) + usize::from(start >= middle.end);
            pieces[part].push(piece);
        }
        if pieces[1].is_empty() {
            pieces[1].push(self.mask);
        }
        Ok(pieces)
    }

    /// The text of a piece, without the space before it.
    pub fn spell(&self, piece: Piece) -> Result<String> {
        Ok(self.tokenizer.decode(&[piece], true)?.trim().to_owned())
    }
}
