//! Forward passes, in batches.
//!
//! A text's result must not depend on the others in its batch. So it is padded to a length that
//! only its own decides, and no product of matrices is small enough for gemm to sum in another order.

use std::collections::{BTreeMap, HashMap};
use std::iter::{repeat, zip};

use candle_core::safetensors::SliceSafetensors;
use candle_core::{DType, Device, Result, Tensor};
use rayon::prelude::*;

use super::encoder::{Config, Encoder};
use super::head::Head;
use crate::parallel::checkpoint;

/// The number of a word, or of a part of one, in the model's vocabulary.
pub(super) type Piece = u32;

/// Lengths are rounded up to a multiple of this, so that more texts share a batch.
const LENGTH_STEP: usize = 4;

/// The most pieces in a batch. Fewer would read the weights too often, and more outgrow the cache.
const BATCH_PIECES: usize = 768;

/// The most masks whose logits are in memory at once.
const BATCH_MASKS: usize = 64;

/// A product with no more cells, or with one row, takes another path through gemm.
const SMALL_PRODUCT: usize = 256;

/// A text with a mask.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Masked {
    pub pieces: Vec<Piece>,
    /// Where the mask is.
    pub at: usize,
}

pub(super) struct Transformer {
    encoder: Encoder,
    head: Head,
    /// The fewest rows that make no small product.
    min_rows: usize,
}

impl Transformer {
    /// `weights` is a safetensors file.
    pub fn load(config: &Config, weights: &[u8]) -> Result<Self> {
        let file = SliceSafetensors::new(weights)?;
        let tensors = file.tensors().into_par_iter().map(|(name, _)| {
            let tensor = file.load(&name, &Device::Cpu)?.to_dtype(DType::F32)?;
            Ok((name, tensor))
        });
        let (encoder, head) = Encoder::load(config, tensors.collect::<Result<HashMap<_, _>>>()?)?;
        let (pieces, width) = head.embeddings.dims2()?;
        let min_rows = (SMALL_PRODUCT / pieces.min(width).max(1) + 1).max(2);
        Ok(Self { encoder, head, min_rows })
    }

    /// Calls `each` for every text, in order, with the logit of each piece at its mask.
    pub fn predict<E: From<candle_core::Error>>(
        &self,
        texts: &[&Masked],
        mut each: impl FnMut(usize, Vec<f32>) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let states = self.states_at_masks(texts)?;
        for (number, batch) in states.chunks(BATCH_MASKS).enumerate() {
            let rows: Vec<_> = batch.iter().cycle().take(batch.len().max(self.min_rows)).collect();
            let logits = self.head.logits(&Tensor::stack(&rows, 0)?)?;
            for row in 0..batch.len() {
                each(number * BATCH_MASKS + row, logits.get(row)?.to_vec1()?)?;
            }
        }
        Ok(())
    }

    fn states_at_masks(&self, texts: &[&Masked]) -> Result<Vec<Tensor>> {
        let mut by_length = BTreeMap::<_, Vec<_>>::new();
        for (number, text) in texts.iter().enumerate() {
            let length = text.pieces.len().max(self.min_rows).next_multiple_of(LENGTH_STEP);
            by_length.entry(length).or_default().push((number, text));
        }
        let mut found = BTreeMap::new();
        for (length, group) in by_length {
            let batches = (group.len() * length).div_ceil(BATCH_PIECES);
            for batch in group.chunks(group.len().div_ceil(batches)) {
                checkpoint().map_err(candle_core::Error::wrap)?;
                let padded = |cell: fn(&Piece) -> u32| {
                    let rows = batch.iter().map(|(_, text)| text.pieces.iter().map(cell));
                    let cells = rows.flat_map(|row| row.chain(repeat(0)).take(length));
                    Tensor::from_iter(cells, &Device::Cpu)?.reshape((batch.len(), length))
                };
                let states = self.encoder.states(&padded(|&piece| piece)?, &padded(|_| 1)?)?;
                for (row, &(number, text)) in zip(0.., batch) {
                    found.insert(number, states.get(row)?.get(text.at)?.force_contiguous()?);
                }
            }
        }
        Ok(found.into_values().collect())
    }

    /// The size of its vocabulary.
    pub fn pieces(&self) -> usize {
        self.head.embeddings.dims()[0]
    }

    /// The sum of the input embeddings of `pieces`.
    pub fn embed(&self, pieces: &[Piece]) -> Result<Vec<f32>> {
        self.head.embeddings.embedding(&Tensor::new(pieces, &Device::Cpu)?)?.sum(0)?.to_vec1()
    }
}
