#!/usr/bin/env python3
"""Parse plain text with spaCy and print CoNLL-U, for `pivot dirt` and `pivot cotrain`.

    pip install spacy click && python -m spacy download en_core_web_sm
    python scripts/to_conllu.py book.txt > book.conllu

Each line of the text is a sentence or a paragraph: no sentence runs over a line end.
"""

import argparse
import io
import signal
import sys
from collections.abc import Iterable, Iterator

import spacy
from spacy.tokens import Span


def paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """Yield the lines that hold text, singly spaced: spaCy makes tokens of other white space."""
    for line in lines:
        if words := line.split():
            yield " ".join(words)


def conllu(sentence: Span) -> str:
    """Return one sentence, with the blank line that ends it."""
    rows = [f"# text = {sentence.text}"]
    for token in sentence:
        head = 0 if token.head.i == token.i else token.head.i - sentence.start + 1
        columns = [
            str(token.i - sentence.start + 1),
            token.text,
            token.lemma_,
            token.pos_,
            token.tag_,
            str(token.morph),
            str(head),
            token.dep_,
            "",
            "" if token.whitespace_ else "SpaceAfter=No",
        ]
        rows.append("\t".join(column or "_" for column in columns))
    return "\n".join(rows) + "\n\n"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "text", nargs="?", default="-", help="a text file (default: stdin)"
    )
    parser.add_argument(
        "--model", default="en_core_web_sm", help="default: %(default)s"
    )
    parser.add_argument("--encoding", default="utf-8-sig", help="default: UTF-8")
    parser.add_argument("--processes", type=int, default=1, help="default: %(default)s")
    args = parser.parse_args()

    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        with sys.stdin.buffer if args.text == "-" else open(args.text, "rb") as source:
            lines = io.TextIOWrapper(source, encoding=args.encoding, newline="\n")
            nlp = spacy.load(args.model, exclude=["ner"])
            for document in nlp.pipe(
                paragraphs(lines), batch_size=128, n_process=args.processes
            ):
                sys.stdout.buffer.write("".join(map(conllu, document.sents)).encode())
    except UnicodeError as error:
        sys.exit(f"error: {args.text}: {error}; name its encoding with --encoding")
    except (OSError, LookupError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
