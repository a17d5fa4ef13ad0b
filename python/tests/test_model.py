"""`model=`, with a tiny model of random weights. It shows the plumbing, and nothing of quality."""

import json
import math
import multiprocessing
import random
import struct
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pivot_paraphrase as pivot
import pytest
from conftest import command, texts

SENTENCE = "They want to buy a house."
SPECIAL = ["[UNK]", "[CLS]", "[SEP]", "[MASK]"]
PIECES = [*SPECIAL, "they", "want", "to", "buy", "purchase", "a", "house", "problem"]
WIDTH = 16

CONFIG = {
    "model_type": "modernbert", "vocab_size": len(PIECES), "hidden_size": WIDTH,
    "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": WIDTH,
    "max_position_embeddings": 128, "layer_norm_eps": 1e-5, "pad_token_id": 0,
    "global_attn_every_n_layers": 1, "global_rope_theta": 1e4,
    "local_attention": 128, "local_rope_theta": 1e4,
}  # fmt: skip

FLAGS = {
    "special": True,
    "normalized": False,
    "single_word": False,
    "lstrip": False,
    "rstrip": False,
}
TOKENIZER = {
    "added_tokens": [
        {"id": at, "content": it, **FLAGS} for at, it in enumerate(SPECIAL)
    ],
    "pre_tokenizer": {"type": "BertPreTokenizer"},
    "post_processor": {
        "type": "BertProcessing",
        "cls": ["[CLS]", 1],
        "sep": ["[SEP]", 2],
    },
    "model": {
        "type": "WordLevel",
        "vocab": {it: at for at, it in enumerate(PIECES)},
        "unk_token": "[UNK]",
    },
}

SHAPES = {
    "model.embeddings.tok_embeddings.weight": [len(PIECES), WIDTH],
    "model.embeddings.norm.weight": [WIDTH],
    "model.layers.0.attn.Wqkv.weight": [3 * WIDTH, WIDTH],
    "model.layers.0.attn.Wo.weight": [WIDTH, WIDTH],
    "model.layers.0.mlp_norm.weight": [WIDTH],
    "model.layers.0.mlp.Wi.weight": [2 * WIDTH, WIDTH],
    "model.layers.0.mlp.Wo.weight": [WIDTH, WIDTH],
    "model.final_norm.weight": [WIDTH],
    "head.dense.weight": [WIDTH, WIDTH],
    "head.norm.weight": [WIDTH],
    "decoder.bias": [len(PIECES)],
}


def safetensors():
    header, data, chance = {}, b"", random.Random(0)
    for name, shape in SHAPES.items():
        start = len(data)
        data += b"".join(
            struct.pack("<f", chance.uniform(-1, 1)) for _ in range(math.prod(shape))
        )
        header[name] = {
            "dtype": "F32",
            "shape": shape,
            "data_offsets": [start, len(data)],
        }
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    return struct.pack("<Q", len(text)) + text + data


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    (folder / "config.json").write_text(json.dumps(CONFIG))
    (folder / "tokenizer.json").write_text(json.dumps(TOKENIZER))
    (folder / "model.safetensors").write_bytes(safetensors())
    return folder


def test_a_model_reranks_as_it_does_for_the_command(index, model):
    answer = index.query("buy", SENTENCE, all=True, model=model)
    flags = ["--context", SENTENCE, "--all", "--model", model, "--format", "json"]
    printed = json.loads(command("query", "-i", index.path, "buy", *flags).stdout)
    assert texts(answer) == [it["text"] for it in printed["paraphrases"]]
    assert answer != index.query("buy", SENTENCE, all=True)
    assert index.query_many(["buy"], [SENTENCE], all=True, model=model) == [answer]
    assert index.rewrite([SENTENCE], model=model) == [
        index.rewrite(SENTENCE, model=model)
    ]


def test_a_download_says_its_size_without_a_terminal(index, model, monkeypatch, capsys):
    class Hub(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            return str(model / path.rsplit("/", 1)[1])

        def end_headers(self):
            self.send_header("X-Repo-Commit", "c" * 40)
            self.send_header("Connection", "close")
            super().end_headers()

    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("HF_HUB_CACHE", "cache")
        monkeypatch.setenv("HF_TOKEN", "t")
        index.query("buy", SENTENCE, model="a/b")
        hub.shutdown()
    assert capsys.readouterr().err.count("Downloading model.safetensors (0.0 MB)") == 1


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.skipif(
    "fork" not in multiprocessing.get_all_start_methods(), reason="needs fork"
)
def test_a_forked_child_gets_an_error_and_does_not_hang(index, model):
    index.query("buy", SENTENCE, model=model)
    with (
        multiprocessing.get_context("fork").Pool(1) as pool,
        pytest.raises(pivot.UnsupportedError),
    ):
        pool.apply(index.query, ("buy", SENTENCE), {"model": model})
