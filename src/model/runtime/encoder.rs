//! The layers that turn pieces into states, for each architecture that candle has.

use std::collections::HashMap;

use candle_core::{DType, Device, Result, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::{bert, distilbert, modernbert, xlm_roberta};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::head::Head;

/// What a model's `config.json` says.
#[derive(Deserialize)]
#[serde(tag = "model_type", rename_all = "lowercase")]
pub(super) enum Config {
    ModernBert(modernbert::Config),
    #[serde(rename = "xlm-roberta", alias = "roberta", alias = "camembert")]
    Roberta(xlm_roberta::Config),
    Bert(bert::Config),
    DistilBert(distilbert::Config),
}

impl Config {
    const TYPES: [&str; 6] =
        ["modernbert", "xlm-roberta", "roberta", "camembert", "bert", "distilbert"];

    /// The settings that candle divides by.
    const DIVISORS: [&str; 3] = ["num_attention_heads", "n_heads", "global_attn_every_n_layers"];

    /// An error is the problem, in words.
    pub fn parse(json: &[u8]) -> std::result::Result<Self, String> {
        let invalid = |cause| format!("not a model's configuration: {cause}");
        let mut fields: Map<String, Value> = serde_json::from_slice(json).map_err(invalid)?;
        let kind = fields.get("model_type").and_then(Value::as_str).unwrap_or_default();
        if !Self::TYPES.contains(&kind) {
            return Err(format!(
                "the architecture {kind:?} is unknown; choose a masked language model of one of these: {}",
                Self::TYPES.join(", ")
            ));
        }
        if let Some(name) = Self::DIVISORS.iter().find(|&&it| fields.get(it) == Some(&0.into())) {
            return Err(format!("{name:?} is 0, and must be at least 1"));
        }
        fields.entry("position_embedding_type").or_insert("absolute".into());
        serde_json::from_value(fields.into()).map_err(invalid)
    }
}

pub(super) enum Encoder {
    ModernBert(modernbert::ModernBert),
    Roberta(xlm_roberta::XLMRobertaModel),
    Bert(bert::BertModel),
    DistilBert(distilbert::DistilBertModel),
}

impl Encoder {
    /// The encoder, and the head that reads its states. The two share their embeddings.
    pub fn load(config: &Config, tensors: HashMap<String, Tensor>) -> Result<(Self, Head)> {
        let weights = VarBuilder::from_tensors(tensors, DType::F32, &Device::Cpu);
        Ok(match config {
            Config::ModernBert(config) => (
                Self::ModernBert(modernbert::ModernBert::load(weights.clone(), config)?),
                Head::load(&weights, &Head::MODERN_BERT, config.layer_norm_eps)?,
            ),
            Config::Roberta(config) => (
                Self::Roberta(xlm_roberta::XLMRobertaModel::new(config, weights.pp("roberta"))?),
                Head::load(&weights, &Head::ROBERTA, config.layer_norm_eps)?,
            ),
            Config::Bert(config) => (
                Self::Bert(bert::BertModel::load(weights.pp("bert"), config)?),
                Head::load(&weights, &Head::BERT, config.layer_norm_eps)?,
            ),
            Config::DistilBert(config) => (
                Self::DistilBert(distilbert::DistilBertModel::load(
                    weights.pp("distilbert"),
                    config,
                )?),
                Head::load(&weights, &Head::DISTIL_BERT, 1e-12)?,
            ),
        })
    }

    /// The state of each piece. Both tensors have a row for each text, and `is_text` has 0 for
    /// padding.
    pub fn states(&self, pieces: &Tensor, is_text: &Tensor) -> Result<Tensor> {
        let segments = pieces.zeros_like()?;
        match self {
            Self::ModernBert(model) => model.forward(pieces, is_text),
            Self::Roberta(model) => model.forward(pieces, is_text, &segments, None, None, None),
            Self::Bert(model) => model.forward(pieces, &segments, Some(is_text)),
            Self::DistilBert(model) => {
                model.forward(pieces, &is_text.eq(0u32)?.unsqueeze(1)?.unsqueeze(1)?)
            }
        }
    }
}
