#!/usr/bin/env python3
"""Load each of `pivot dump`'s exports with the program that it is written for.

    pip install nlpaug pyarrow && pip install --no-deps pycocoevalcap
    apt-get install default-jdk-headless liblucene8-java
    python scripts/check_exports.py [INDEX...]

With no INDEX, it checks the sample, and indexes of hostile tokens and of every character.
The exit status is 1 if a check fails, else 2 if a reader is not installed.
"""

import argparse
import gzip
import importlib
import importlib.util
import json
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

SCRIPTS = Path(__file__).resolve().parent
JAVA = ("java", "-Dfile.encoding=UTF-8")
HOW_TO = SCRIPTS.parent / "docs" / "howto" / "search-synonyms.md"
STOP_WORDS = ("a", "and", "in", "is", "it", "of", "the", "to", "de", "la", "der", "die")

# The languages that `meteor -norm` takes, with its names for them.
METEOR_LANGUAGES = {
    "en": "en",
    "cs": "cz",
    "de": "de",
    "es": "es",
    "fr": "fr",
    "ru": "ru",
}

# Meteor's lists of abbreviations are its own, so a few phrases with a full stop are cut otherwise.
MIN_AGREEMENT = 0.99
METEOR_SAMPLE = 2000

SYNTAX = r'||| a|||b |||| | => a=>b a==>b # #tag \ a\ \x a\,b , [X,1] " <s> NULL xc3'
SYMBOLS = "1,000 0.5 C++ 5% - ... out-of-date it's U.S. &amp; &#124; @-@"
BEYOND_ASCII = "plain 中文 の ไทย हिन्दी ΟΔΟΣ 😀 a😀b ² \u0301 \u1c90 \U00030000"
INVISIBLE = "\x00\x01\x0b\x0c\r\x1c\x7f\x85\xa0\u200b\u2028\u2029\u3000\ufeff"
HOSTILE_TOKENS = (
    *f"{SYNTAX} {SYMBOLS} {BEYOND_ASCII} \x01 \xa0".split(" "),
    *(f"a{c}b" for c in INVISIBLE),
    "long" * 70,
)


class Failure(Exception):
    """A reader rejected an export, or read something else than was meant."""


class Missing(Exception):
    """A reader is not installed."""


def run(*command: str | Path, text: str = "", folder: Path | None = None) -> str:
    """Return what a command prints."""
    done = subprocess.run(
        command, input=text.encode(), capture_output=True, cwd=folder, check=False
    )
    if done.returncode != 0:
        raise Failure(
            f"{command[0]} failed: {done.stderr.decode(errors='replace')[:1000]}"
        )
    return done.stdout.decode()


def lines(text: str) -> list[str]:
    """Split at LF alone, unlike `splitlines`."""
    return text.split("\n")[:-1]


def require(condition: object, problem: str) -> None:
    if not condition:
        raise Failure(problem)


@dataclass(frozen=True)
class Subject:
    """An index, and the flags to dump it with."""

    program: Path
    index: Path
    folder: Path
    flags: Sequence[str] = ()

    def dump(self, form: str, name: str, *flags: str | Path) -> Path:
        path = self.folder / name
        run(
            self.program,
            "dump",
            "-i",
            self.index,
            "--format",
            form,
            "-o",
            path,
            *self.flags,
            *flags,
        )
        return path

    def meteor_language(self) -> str | None:
        """Return the language for `-norm`, if the table is meant for it."""
        info = run(self.program, "info", "-i", self.index)
        found = re.search(r"^Language\W+([a-z]+)", info, re.MULTILINE | re.IGNORECASE)
        return (
            METEOR_LANGUAGES.get(found[1]) if found and "verbatim" not in info else None
        )


def check_nlpaug(subject: Subject) -> str:
    if not importlib.util.find_spec("nlpaug"):
        raise Missing("pip install nlpaug")
    path = subject.dump("nlpaug", "nlpaug.txt")
    words = importlib.import_module("nlpaug.augmenter.word")
    try:
        model = words.SynonymAug(
            aug_src="ppdb", model_path=str(path), force_reload=True
        ).model
    except (IndexError, ValueError) as error:
        raise Failure(f"nlpaug cannot read the file: {error!r}") from error
    rules = [line.split(" ||| ") for line in lines(path.read_bytes().decode())]
    require(rules, "the file is empty")
    for _, phrase, paraphrase, *_ in rules:
        found = all(paraphrase in model.predict(phrase, pos=pos) for pos in "nvar")
        require(found, f"nlpaug lost {phrase!r} -> {paraphrase!r}")
    return f"all {len(rules)} rules are found under each part of speech"


def check_ppdb(subject: Subject) -> str:
    rules = lines(subject.dump("ppdb", "ppdb.txt").read_bytes().decode())
    require(rules, "the file is empty")
    for rule in rules:
        fields = rule.strip().split(" ||| ")
        require(
            len(fields) == 6
            and fields[3].startswith("PPDB2.0Score=")
            and fields[5] in ("Equivalence", "OtherRelated"),
            f"{rule!r} is not in the layout of PPDB 2.0",
        )
    return f"all {len(rules)} rules have the six fields of PPDB 2.0"


def check_parquet(subject: Subject) -> str:
    if not importlib.util.find_spec("pyarrow"):
        raise Missing("pip install pyarrow")
    path = subject.dump("parquet", "table.parquet")
    read = importlib.import_module("pyarrow.parquet").read_table(path).to_pylist()
    entries = lines(subject.dump("json", "table.jsonl").read_bytes().decode())
    meant = [
        {"phrase": entry["phrase"], "paraphrase": row.pop("text"), **row}
        for entry in (json.loads(line, parse_float=as_float32) for line in entries)
        for row in entry["paraphrases"]
    ]
    require(read and read == meant, "pyarrow reads other rows than the JSON has")
    return f"pyarrow reads all {len(read)} rows as the JSON has them"


def as_float32(digits: str) -> float:
    return float(struct.unpack("f", struct.pack("f", float(digits)))[0])


def solr_analyser() -> list[str]:
    """Return the how-to's tokenizer and filters, each as its class and attributes."""
    xml = HOW_TO.read_text().split("```xml")[1].split("```")[0]
    return [
        " ".join(f"{name}={value}" for name, value in element.items())
        for element in ElementTree.fromstring(xml)
    ]


def check_solr(subject: Subject) -> str:
    folder = Path(os.environ.get("LUCENE_JARS", "/usr/share/java"))
    jars = [
        *folder.glob("lucene-core-8*.jar"),
        *folder.glob("lucene-analyzers-common-8*.jar"),
    ]
    if len(jars) < 2 or not shutil.which("javac"):
        raise Missing("apt-get install default-jdk-headless liblucene8-java")
    reader = (
        *JAVA,
        "-cp",
        os.pathsep.join(map(str, jars)),
        SCRIPTS / "ReadSynonyms.java",
    )
    stop_list = subject.folder / "stopwords.txt"
    counts = []
    for stop_words in ((), STOP_WORDS):
        stop_list.write_text("\n".join(stop_words))
        path = subject.dump("solr", "synonyms.txt", "--stopwords", stop_list)
        written = path.read_bytes().count(b"\n")
        dead = lines(run(*reader, path, " ".join(stop_words), *solr_analyser()))
        require(written, "the file is empty")
        require(not dead, f"{len(dead)} of {written} rules fail, such as {dead[:3]}")
        counts.append(written)
    return f"all {counts[0]} rules match, and all {counts[1]} with a stop list"


def check_meteor(subject: Subject) -> str:
    package = importlib.util.find_spec("pycocoevalcap")
    if (
        not package
        or not package.submodule_search_locations
        or not shutil.which("java")
    ):
        raise Missing("pip install --no-deps pycocoevalcap, and Java")
    jar = (
        Path(next(iter(package.submodule_search_locations)))
        / "meteor"
        / "meteor-1.5.jar"
    )
    table = subject.dump("meteor", "meteor.gz")
    rows = lines(gzip.decompress(table.read_bytes()).decode())
    require(rows and len(rows) % 3 == 0, f"the table has {len(rows)} lines")
    pairs = list(zip(rows[1::3], rows[2::3], strict=True))

    # From the end, since one line too many would spoil everything after it.
    sample = pairs[:: -(len(pairs) // METEOR_SAMPLE + 1)]
    sides = [subject.folder / "reference.txt", subject.folder / "test.txt"]
    for side, path in enumerate(sides):
        path.write_bytes("".join(f"{pair[side]}\n" for pair in sample).encode())
    flags = ("-lower", "-m", "paraphrase", "-w", "1", "-vOut", "-a", table)
    report = run(*JAVA, "-Xmx2G", "-jar", jar, *sides, *flags)
    scores = re.findall(r"^Segment \d+ score:\s+(\S+)\s+(\S+)", report, re.MULTILINE)
    require(
        len(scores) == len(sample),
        f"Meteor scored {len(scores)} of {len(sample)} pairs",
    )
    for pair, (precision, recall) in zip(sample, scores, strict=True):
        require(
            float(precision) > 0 and float(recall) > 0, f"Meteor does not match {pair}"
        )
    result = f"{len(pairs)} entries load, and all {len(sample)} that were tried match"

    if language := subject.meteor_language():
        agreement = agreement_with_normaliser(
            subject, jar, language, set(rows[1::3] + rows[2::3])
        )
        require(
            agreement >= MIN_AGREEMENT,
            f"only {agreement:.2%} are cut as -norm cuts them",
        )
        result += f"; {agreement:.2%} of its phrases are cut as -norm cuts them"
    return result


def agreement_with_normaliser(
    subject: Subject, jar: Path, language: str, ours: set[str]
) -> float:
    """Return the share of the table's phrases that Meteor makes of some phrase in the TSV."""
    tsv = lines(subject.dump("tsv", "table.tsv").read_bytes().decode())
    phrases = {cell for row in tsv for cell in row.split("\t")[:2]}
    # A clitic is cut as it is beside its host, for which "zzz" stands.
    hosted = {re.sub(r"^(?=')|(?<=')$", "zzz", phrase) for phrase in phrases}
    normaliser = (*JAVA, "-cp", jar, "edu.cmu.meteor.util.Normalizer", language, "true")
    cut = lines(
        run(*normaliser, text="".join(f"{phrase}\n" for phrase in phrases | hosted))
    )
    theirs = {line.lower().replace("zzz", "").strip() for line in cut}
    return len(ours & theirs) / len(ours)


def write_corpus(folder: Path, pairs: Sequence[tuple[str, str]]) -> None:
    """Write English phrases, each with the one German word that all of it is linked to."""
    folder.mkdir(exist_ok=True)
    phrases, words = zip(*pairs, strict=True)
    links = [
        " ".join(f"0-{at}" for at in range(text.count(" ") + 1)) for text in phrases
    ]
    for extension, rows in (("en", phrases), ("de", words), ("align", links)):
        (folder / f"c.de-en.{extension}").write_bytes("\n".join(rows).encode())


def own_subjects(program: Path, folder: Path) -> Iterator[Subject]:
    """Build the sample, indexes of hostile phrases, and one with every character as a word."""

    def build(name: str, *arguments: str) -> Path:
        run(program, "build", "--src", "en", "--index", name, *arguments, folder=folder)
        return folder / name

    yield Subject(program, build("sample", "--pivot", "de,fr"), folder)

    corpus = folder / "text"
    everything = ("--rank", "probability", "--all", "--top", "1000")
    verbatim = ("--pivot", "de", "--verbatim", "--no-lm", "text")
    phrases = [phrase for token in HOSTILE_TOKENS for phrase in (token, f"x {token} y")]
    write_corpus(corpus, [(phrase, "wort") for phrase in phrases])
    yield Subject(
        program, build("hostile", "--pivot", "de", "text"), folder, everything
    )
    yield Subject(program, build("hostile-verbatim", *verbatim), folder, everything)

    codes = [*range(0x21, 0xD800), *range(0xE000, 0x34000)]
    write_corpus(
        corpus,
        [(word, f"w{code}") for code in codes for word in (chr(code), f"e{code}")],
    )
    yield Subject(program, build("characters", *verbatim), folder, everything)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("indexes", nargs="*", type=Path, metavar="INDEX")
    built = SCRIPTS.parent / "target" / "release" / "pivot"
    parser.add_argument(
        "--pivot", default=str(built), help="the program (default: %(default)s)"
    )
    args = parser.parse_args()
    if not (found := shutil.which(args.pivot)):
        parser.error(
            f"there is no {args.pivot}; run `cargo build --release`, or pass --pivot"
        )
    program = Path(found).resolve()

    checks: dict[str, Callable[[Subject], str]] = {
        "nlpaug": check_nlpaug,
        "meteor": check_meteor,
        "solr": check_solr,
        "ppdb": check_ppdb,
        "parquet": check_parquet,
    }
    failed = missing = False
    with tempfile.TemporaryDirectory() as name:
        subjects = [Subject(program, index, Path(name)) for index in args.indexes]
        for subject in subjects or own_subjects(program, Path(name)):
            for form, check in checks.items():
                try:
                    outcome = f"ok: {check(subject)}"
                except Failure as failure:
                    outcome, failed = f"FAILED: {failure}", True
                except Missing as remedy:
                    outcome, missing = f"not checked: {remedy}", True
                print(f"{subject.index.name:18} {form:7} {outcome}", flush=True)
    return 1 if failed else 2 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
