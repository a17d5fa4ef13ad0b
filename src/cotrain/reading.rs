//! Reads one translation, plain or CoNLL-U.

use std::path::Path;

use itertools::Itertools;

use super::builder::TextBuilder;
use super::lexicon::CONTENT_TAGS;
use super::text::{Annotation, Text};
use crate::corpus::conllu::{self, Heads, Token, Written};
use crate::corpus::{BadLines, LineBlock, LineReader, Skips};
use crate::lang::{Kind, Tokenizer, Tokens};
use crate::parallel::checkpoint;
use crate::{Error, Result};

/// The most text that one file may hold, in bytes. Offsets into it are 32 bits wide.
const MAX_FILE_BYTES: usize = 1 << 30;

/// In wrapped text, the median line has more than this share of the width of a full one.
const WRAPPED_FILL: f64 = 0.8;

pub(super) fn read(mut reader: LineReader, tokenizer: Tokenizer) -> Result<Text> {
    let path = reader.path().to_owned();
    let too_long =
        || Error::Limit(format!("{}: the text is over the limit of 1 GiB", path.display()));
    let (mut blocks, mut bytes) = (Vec::new(), 0);
    while let Some(block) = reader.next_block()? {
        bytes += valid_lines(&block).map(|line| line.len() + 1).sum::<usize>();
        if bytes > MAX_FILE_BYTES {
            return Err(too_long());
        }
        checkpoint()?;
        blocks.push(block);
    }

    let mut builder = TextBuilder::new(tokenizer);
    let skips = if conllu::is_conllu(blocks.iter().flat_map(valid_lines)) {
        add_conllu(&path, blocks, &mut builder)?
    } else {
        add_plain(&path, &blocks, &mut builder)?
    };
    let text = builder.finish();
    if text.words.is_empty() {
        return Err(Error::input(&path, None, "the file has no words"));
    }
    // Normalising can lengthen a text.
    u32::try_from(text.written.len()).map_err(|_| too_long())?;
    Ok(Text { path, skips, ..text })
}

/// A line that is not UTF-8 is blank here.
fn valid_lines(block: &LineBlock) -> impl Iterator<Item = &str> {
    block.lines().map(|(_, line)| line.unwrap_or_default())
}

fn add_plain(path: &Path, blocks: &[LineBlock], builder: &mut TextBuilder) -> Result<Skips> {
    let is_wrapped = is_hard_wrapped(blocks.iter().flat_map(valid_lines));
    let (mut tokens, mut bad_lines) = (Tokens::default(), BadLines::default());
    for (number, line) in blocks.iter().flat_map(LineBlock::lines) {
        checkpoint()?;
        builder.tokenizer.tokenize(bad_lines.admit(number, line).unwrap_or_default(), &mut tokens);
        builder.start_line(tokens.is_empty() || !is_wrapped);
        let mut previous_end = None;
        for token in tokens.iter() {
            builder.push(token.text, previous_end != Some(token.span.start));
            previous_end = Some(token.span.end);
        }
    }
    bad_lines.check(path)?;
    Ok(bad_lines.skips().clone())
}

/// Whether lines end where they are full, not where a sentence does.
fn is_hard_wrapped<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    let with_next = lines.map(str::trim_end).tuple_windows();
    let continued = with_next.filter(|(line, next)| !line.is_empty() && !next.is_empty());
    let widths = continued.map(|(line, _)| line.chars().count()).sorted_unstable().collect_vec();
    let decile = |tenths: usize| widths.get(widths.len() * tenths / 10).map_or(0.0, |&n| n as f64);
    decile(5) > WRAPPED_FILL * decile(9)
}

/// A token of CoNLL-U, on its way from the thread that parsed it.
struct Row {
    form: String,
    annotation: [String; 3],
    space_after: bool,
}

impl Row {
    /// Several words in one token have all their lemmas, and the tags of the first content word.
    fn new(tokenizer: Tokenizer, Written { form: written, words, space_after }: Written) -> Self {
        let mut form = String::new();
        tokenizer.cased_key(written, &mut form);
        let lemma = words.iter().map(|word| word.lemma).join(" ");
        let main = words.iter().find(|word| CONTENT_TAGS.contains(&word.upos)).unwrap_or(&words[0]);
        Self { form, annotation: [lemma, main.upos.into(), main.xpos.into()], space_after }
    }
}

/// A sentence's tokens as plain text would have them: "du" is one word, and "keeper's" is two.
fn rows(tokenizer: Tokenizer, sentence: &[Token]) -> Vec<Row> {
    let is_enclitic = |word: &Token| {
        let mut form = String::new();
        tokenizer.key(word.form, &mut form);
        tokenizer.kind(&form) == Kind::Enclitic
    };
    let mut rows = Vec::with_capacity(sentence.len());
    for token in conllu::as_written(sentence) {
        match token.words {
            [host, clitic]
                if is_enclitic(clitic)
                    && token.form.strip_prefix(host.form) == Some(clitic.form) =>
            {
                let (first, second) = token.words.split_at(1);
                let host = Written { form: host.form, words: first, space_after: false };
                let clitic = Written { form: clitic.form, words: second, ..token };
                rows.extend([host, clitic].map(|part| Row::new(tokenizer, part)));
            }
            _ => rows.push(Row::new(tokenizer, token)),
        }
    }
    rows
}

fn add_conllu(path: &Path, blocks: Vec<LineBlock>, builder: &mut TextBuilder) -> Result<Skips> {
    let tokenizer = builder.tokenizer;
    let gather = |batch: &mut Vec<Vec<Row>>, tokens: &[Token]| batch.push(rows(tokenizer, tokens));
    let file = conllu::read(path, blocks.into_iter().map(Ok), Heads::Ignored, gather, |batch| {
        batch.into_iter().for_each(|sentence| add_sentence(sentence, builder));
        Ok(())
    })?;
    Ok(file.skips().clone())
}

fn add_sentence(sentence: Vec<Row>, builder: &mut TextBuilder) {
    builder.start_line(true);
    let mut after_space = true;
    for row in sentence {
        if builder.push(&row.form, after_space) {
            let Text { strings, annotations, .. } = &mut builder.text;
            let [lemma, upos, xpos] = row.annotation.map(|column| strings.intern(&column));
            annotations.push(Annotation { lemma, upos, xpos });
        }
        after_space = row.space_after;
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;
    use crate::cotrain::builder::LONG_CLAUSE;

    fn clauses(content: &str) -> Vec<String> {
        let reader = LineReader::from_reader("a", Cursor::new(content.to_owned()), None).unwrap();
        let text = read(reader, Tokenizer::new("en", false)).unwrap();
        let clause =
            |(&start, &end)| text.written[text.bytes_with_punctuation(&(start..end))].into();
        text.clauses.iter().tuple_windows().map(clause).collect()
    }

    #[test]
    fn clauses_keep_their_own_punctuation() {
        let found = clauses("Mrs. Lind rose; she said: \"Go home.\" (He went.)");
        assert_eq!(found, ["Mrs. Lind rose;", "she said:", "\"Go home.\"", "(He went.)"]);
    }

    #[test]
    fn a_line_ends_a_clause_unless_it_is_only_full() {
        let wrapped = "One\n\nThe tide came in over\nthe flats and lifted\nthe boats.\n";
        assert_eq!(
            clauses(wrapped),
            ["One", "The tide came in over the flats and lifted the boats."]
        );
        let verse = ["the tide", "came in over the flats all night", "and lifted", "the boats"];
        assert_eq!(clauses(&verse.join("\n")), verse);
    }

    #[test]
    fn a_text_without_punctuation_is_cut_all_the_same() {
        assert_eq!(clauses(&"on and ".repeat(3 * LONG_CLAUSE)).len(), 3);
    }
}
