//! The layer that turns a state into a probability for every piece.
//!
//! candle's own heads run at every position. This one runs only at the masks.

use candle_core::{Module, Result, Tensor};
use candle_nn::{LayerNorm, LayerNormConfig, Linear, VarBuilder};

/// The names of a head's weights.
pub(super) struct Names {
    dense: &'static str,
    norm: &'static str,
    /// Most models lack it, and use their embeddings.
    decoder: &'static str,
    bias: &'static str,
    embeddings: &'static str,
}

pub(super) struct Head {
    dense: Linear,
    norm: LayerNorm,
    decoder: Linear,
    /// The encoder's input, with a row for each piece.
    pub embeddings: Tensor,
}

impl Head {
    pub const MODERN_BERT: Names = Names {
        dense: "head.dense",
        norm: "head.norm",
        decoder: "decoder.weight",
        bias: "decoder.bias",
        embeddings: "model.embeddings.tok_embeddings.weight",
    };
    pub const ROBERTA: Names = Names {
        dense: "lm_head.dense",
        norm: "lm_head.layer_norm",
        decoder: "lm_head.decoder.weight",
        bias: "lm_head.bias",
        embeddings: "roberta.embeddings.word_embeddings.weight",
    };
    pub const BERT: Names = Names {
        dense: "cls.predictions.transform.dense",
        norm: "cls.predictions.transform.LayerNorm",
        decoder: "cls.predictions.decoder.weight",
        bias: "cls.predictions.bias",
        embeddings: "bert.embeddings.word_embeddings.weight",
    };
    pub const DISTIL_BERT: Names = Names {
        dense: "vocab_transform",
        norm: "vocab_layer_norm",
        decoder: "vocab_projector.weight",
        bias: "vocab_projector.bias",
        embeddings: "distilbert.embeddings.word_embeddings.weight",
    };

    pub fn load(weights: &VarBuilder, names: &Names, eps: f64) -> Result<Self> {
        let embeddings = weights.get_unchecked(names.embeddings)?;
        let (pieces, width) = embeddings.dims2()?;
        let (dense, norm) = (weights.pp(names.dense), weights.pp(names.norm));
        let has_biases = dense.contains_tensor("bias");
        let config = LayerNormConfig { eps, remove_mean: true, affine: has_biases };
        let is_tied = !weights.contains_tensor(names.decoder);
        let decoder = if is_tied { names.embeddings } else { names.decoder };
        Ok(Self {
            dense: candle_nn::linear_b(width, width, has_biases, dense)?,
            norm: candle_nn::layer_norm(width, config, norm)?,
            decoder: Linear::new(
                weights.get((pieces, width), decoder)?,
                Some(weights.get(pieces, names.bias)?),
            ),
            embeddings,
        })
    }

    /// For each row of `states`, the logit of each piece.
    pub fn logits(&self, states: &Tensor) -> Result<Tensor> {
        self.decoder.forward(&states.apply(&self.dense)?.gelu_erf()?.apply(&self.norm)?)
    }
}
