#!/usr/bin/env python3
"""What PyTorch makes of a masked language model, in fp32 on one core.

  time     Prints the seconds that it takes for the batch lines on standard input. It reads
           each sentence whole and then masked, one query at a time.
  figures  Prints fixtures/model/pytorch.tsv, which a test holds pivot's own passes to.

It needs torch and transformers.
"""

import argparse
import re
import sys
import time

import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer

ENGLISH = "answerdotai/ModernBERT-base"

# A model of each architecture, a sentence that fits pivot's window, and a word for its blank.
CASES = [
    (ENGLISH, "They [[buy]] old books.", "purchase"),
    ("FacebookAI/xlm-roberta-base", "Le prix est [[élevé]].", "haut"),
    ("distilbert/distilbert-base-uncased", "They [[buy]] old books.", "purchase"),
    ("google-bert/bert-base-cased", "They [[buy]] old books.", "purchase"),
]


class Peer:
    def __init__(self, name: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModelForMaskedLM.from_pretrained(name, dtype=torch.float32)

    def pieces(self, text: str) -> list[int]:
        return list(self.tokenizer(text, add_special_tokens=False).input_ids)

    def chances(self, sentence: str) -> torch.Tensor:
        """ln p of each piece in place of the [[words]]."""
        before, words, after = re.split(r"\[\[|\]\]", sentence, maxsplit=2)
        whole = before + words + after
        pair = self.tokenizer(whole, whole, return_offsets_mapping=True)
        blank = [
            at
            for at, (start, end) in enumerate(pair.offset_mapping)
            if pair.sequence_ids()[at] == 1
            and len(before) < end
            and start < len(before + words)
        ]
        pieces = list(pair.input_ids)
        pieces[blank[0] : blank[-1] + 1] = [self.tokenizer.mask_token_id]
        return self.model(torch.tensor([pieces])).logits[0, blank[0]].log_softmax(0)


def print_time() -> None:
    peer, sentences = (
        Peer(ENGLISH),
        [line.rstrip("\n").split("\t")[1] for line in sys.stdin],
    )
    peer.chances(sentences[0])
    start = time.process_time()
    for sentence in sentences:
        peer.chances(sentence)
    print(time.process_time() - start)


def print_figures() -> None:
    print("model\tsentence\tword\tlikelihood")
    for name, sentence, word in CASES:
        peer = Peer(name)
        likelihood = peer.chances(sentence)[peer.pieces(f" {word}")].mean()
        print(f"{name}\t{sentence}\t{word}\t{likelihood:.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    jobs = {"time": print_time, "figures": print_figures}
    parser.add_argument("job", choices=jobs)
    job = jobs[parser.parse_args().job]
    torch.set_num_threads(1)
    with torch.inference_mode():
        job()


if __name__ == "__main__":
    main()
