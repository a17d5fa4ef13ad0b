//! A ModernBERT of one narrow layer, with seeded random weights.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use candle_core::{Device, Tensor};
use serde_json::{Map, Value, json};

const WIDTH: usize = 16;
const SPECIAL: [&str; 4] = ["[UNK]", "[CLS]", "[SEP]", "[MASK]"];

/// Writes the model's three files. Its pieces are the `words`, which are in lower case.
pub fn write(folder: &Path, words: &[&str]) {
    let pieces = SPECIAL.iter().chain(words).enumerate();
    let vocabulary: Map<_, _> = pieces.map(|(id, &it)| (it.to_owned(), id.into())).collect();
    let config = json!({
        "model_type": "modernbert", "vocab_size": vocabulary.len(), "hidden_size": WIDTH,
        "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": WIDTH,
        "max_position_embeddings": 128, "layer_norm_eps": 1e-5, "pad_token_id": 0,
        "global_attn_every_n_layers": 1, "global_rope_theta": 1e4,
        "local_attention": 128, "local_rope_theta": 1e4,
    });
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("config.json"), config.to_string()).unwrap();
    candle_core::safetensors::save(&weights(vocabulary.len()), folder.join("model.safetensors"))
        .unwrap();
    fs::write(folder.join("tokenizer.json"), tokenizer(vocabulary).to_string()).unwrap();
}

fn tokenizer(vocabulary: Map<String, Value>) -> Value {
    let special = |(id, content)| {
        json!({
            "id": id, "content": content, "special": true, "normalized": false,
            "single_word": false, "lstrip": false, "rstrip": false,
        })
    };
    json!({
        "added_tokens": SPECIAL.iter().enumerate().map(special).collect::<Value>(),
        "normalizer": {
            "type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true,
            "lowercase": true,
        },
        "pre_tokenizer": { "type": "BertPreTokenizer" },
        "post_processor": { "type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2] },
        "model": { "type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]" },
    })
}

fn weights(pieces: usize) -> HashMap<&'static str, Tensor> {
    let shapes: [(_, &[usize]); 11] = [
        ("model.embeddings.tok_embeddings.weight", &[pieces, WIDTH]),
        ("model.embeddings.norm.weight", &[WIDTH]),
        ("model.layers.0.attn.Wqkv.weight", &[3 * WIDTH, WIDTH]),
        ("model.layers.0.attn.Wo.weight", &[WIDTH, WIDTH]),
        ("model.layers.0.mlp_norm.weight", &[WIDTH]),
        ("model.layers.0.mlp.Wi.weight", &[2 * WIDTH, WIDTH]),
        ("model.layers.0.mlp.Wo.weight", &[WIDTH, WIDTH]),
        ("model.final_norm.weight", &[WIDTH]),
        ("head.dense.weight", &[WIDTH, WIDTH]),
        ("head.norm.weight", &[WIDTH]),
        ("decoder.bias", &[pieces]),
    ];
    let mut random = fastrand::Rng::with_seed(0);
    let mut tensor = |shape: &[usize]| {
        let cells = (0..shape.iter().product::<usize>()).map(|_| 2.0 * random.f32() - 1.0);
        Tensor::from_iter(cells, &Device::Cpu).unwrap().reshape(shape).unwrap()
    };
    shapes.into_iter().map(|(name, shape)| (name, tensor(shape))).collect()
}
