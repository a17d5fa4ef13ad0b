//! Prints what the ranking measures, as a table for analysis. The fitting scripts read it.
//!
//!     cargo run --release --example signals -- pivot.index 20 < phrases.txt
//!
//! A line of input is a phrase, or a phrase, a tab and a sentence. Each of its paraphrases gets a
//! row: the number of the line, from 0, the paraphrase, its score, and the value of each signal.
//! A third argument names a model. Then only the rows that it judged are printed, with its signals.

use std::io::{self, Write};

use anyhow::Context;
use pivot::{Index, Model, QueryOptions};

fn main() -> anyhow::Result<()> {
    let mut arguments = std::env::args().skip(1);
    let mut argument = || arguments.next().context("usage: signals INDEX TOP [MODEL]");
    let (index, top) = (Index::open(argument()?)?, argument()?.parse()?);
    let model = arguments.next().map(|source| load(&source, &index)).transpose()?;
    let first_signal = if model.is_some() { "with_model" } else { "base" };
    let options = QueryOptions { top, model, all: true, explain: true, ..Default::default() };
    let mut searcher = index.searcher(&options)?;

    let mut out = io::BufWriter::new(io::stdout().lock());
    let (mut has_header, mut number) = (false, zmij::Buffer::new());
    for (at, line) in io::stdin().lines().enumerate() {
        let line = line?;
        let paraphrases = match line.split_once('\t') {
            Some((phrase, sentence)) => searcher.query_in_context(phrase, sentence)?,
            None => searcher.query(&line)?,
        };
        for paraphrase in paraphrases {
            let signals = paraphrase.explanation.iter().flat_map(|it| &it.signals);
            let signals = signals.skip_while(|signal| signal.name != first_signal);
            if signals.clone().next().is_none() {
                continue;
            }
            if !std::mem::replace(&mut has_header, true) {
                let names: Vec<_> = signals.clone().map(|signal| &*signal.name).collect();
                writeln!(out, "line\tparaphrase\tscore\t{}", names.join("\t"))?;
            }
            write!(out, "{at}\t{}\t{}", paraphrase.text, paraphrase.score)?;
            for signal in signals {
                write!(out, "\t{}", number.format(signal.value))?;
            }
            writeln!(out)?;
        }
    }
    Ok(out.flush()?)
}

#[cfg(feature = "model")]
fn load(source: &str, index: &Index) -> anyhow::Result<Model> {
    Ok(Model::load(source, &index.manifest().language, &())?)
}

#[cfg(not(feature = "model"))]
fn load(_: &str, _: &Index) -> anyhow::Result<Model> {
    anyhow::bail!("a model needs the feature `model`")
}
