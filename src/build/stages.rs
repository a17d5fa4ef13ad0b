//! The stages of a build, in order. The coordinator and every worker go through them alike.

use super::budget::Budget;
use super::count::{self, Rules};
use super::identity::can_workers_read;
use super::options::{BuildOptions, LanguageModelSource};
use super::read::{self, Corpora, SaveFolder, Sizes};
use super::work::{Saved, Work};
use super::{align, examples, finish, model};
use crate::corpus::Found;
use crate::index::graph::{Graph, LanguageId};
use crate::index::lists::FINGERPRINT;
use crate::index::lm::LanguageModel;
use crate::index::phrasebook::SOURCE_WORDS;
use crate::index::spelling::write_spelling;
use crate::index::tables::pivot_words;
use crate::index::{Manifest, Method, Pivoting};
use crate::store::Sections;
use crate::{Error, Result, Stage};

/// What an index will hold, and the warnings about its corpora.
pub(super) struct Learned {
    pub manifest: Manifest,
    pub sections: Sections,
    pub warnings: Vec<String>,
}

/// `found` is `None` in a worker, which looks for the corpora only if its task is to read some.
pub(super) fn run(
    options: &BuildOptions,
    found: Option<&Found>,
    save_folder: Option<SaveFolder>,
    budget: &Budget,
    work: &Work,
) -> Result<Learned> {
    let (corpora, sizes) = budget.run(|| {
        work.step("corpora", |work| match found {
            Some(found) => read(options, found, budget, work),
            None => read(options, &options.discover()?, budget, work),
        })
    })?;
    // If the corpora came from a work file, no memory is reserved for their words yet. Reserving it
    // may lower the number of threads, so the later stages get a new pool.
    budget.admit(&sizes)?;
    let work = work.for_words(corpora.paired_text().map(|text| text.items().len()).sum());
    budget.run(|| learn(options, corpora, save_folder, &work))
}

fn read(
    options: &BuildOptions,
    found: &Found,
    budget: &Budget,
    work: &Work,
) -> Result<(Corpora, Sizes)> {
    let request = read::Request {
        corpora: &found.corpora,
        source: &options.source,
        verbatim: options.verbatim,
        keeps_text: options.examples,
        monolingual: match &options.language_model {
            LanguageModelSource::Train { extra_text, .. } => extra_text,
            _ => &[],
        },
        options: &options.read,
    };
    let work = if can_workers_read(options, found) { work } else { &work.without_executor() };
    let (corpora, sizes) = read::ingest(request, work, |sizes| budget.admit(sizes))?;
    if corpora.pivots.len() > LanguageId::MAX.into() {
        return Err(Error::Limit(format!(
            "an index holds {} pivot languages at most; choose some with `pivots`",
            LanguageId::MAX
        )));
    }
    Ok((corpora, sizes))
}

fn learn(
    options: &BuildOptions,
    mut corpora: Corpora,
    save_folder: Option<SaveFolder>,
    work: &Work,
) -> Result<Learned> {
    let &BuildOptions { max_phrase_len, edges, verbatim, .. } = options;
    let (&Work { scratch, progress, .. }, mut sections) = (work, Sections::default());
    add_language_model(options, &corpora, work, &mut sections)?;
    let warnings = align::link_corpora(&mut corpora, verbatim, work)?;
    if let Some(folder) = save_folder {
        progress.stage(Stage::SavingLinks, None);
        folder.save(&corpora, progress)?;
    }

    let rules = Rules { max_len: max_phrase_len, edges, keeps_punctuation: verbatim };
    let (graph, phrase_pairs) = work.step("graph", |work| count::count(&corpora, rules, work))?;
    sections.merge(graph);
    let mut examples = 0;
    if options.examples {
        let write = |sections: &mut _| examples::write(&corpora, scratch, progress, sections);
        examples = add_tables(work, Stage::KeepingExamples, "examples", &mut sections, write)?;
    }
    let write = |sections: &mut _| describe_words(options, &corpora, work, sections);
    add_tables(work, Stage::DescribingWords, "words", &mut sections, write)?;

    let graph = Graph::open(&sections)?;
    let mut tables = corpora.pivots.iter().flat_map(|language| &language.tables);
    let pivoting = Pivoting {
        languages: corpora.pivots.iter().map(|language| language.code.clone()).collect(),
        max_phrase_len,
        edges,
        verbatim,
        has_counts: tables.all(|table| table.has_counts),
        lm_order: LanguageModel::open(&sections)?.map(|model| model.order()),
        phrase_pairs,
        examples,
        pivots: graph.pivot_count() as u64,
        ranking: FINGERPRINT,
    };
    let reports = std::mem::take(&mut corpora.reports);
    // Its share of the budget goes to the lists.
    drop(corpora);

    finish::write_lists(&options.source, &pivoting, work, &mut sections)?;
    let manifest = Manifest {
        pivoting: Some(pivoting),
        corpora: reports,
        phrases: graph.phrases.len() as u64,
        ..Manifest::new(Method::Pivot, &options.source)
    };
    Ok(Learned { manifest, sections, warnings })
}

fn add_language_model(
    options: &BuildOptions,
    corpora: &Corpora,
    work: &Work,
    sections: &mut Sections,
) -> Result<()> {
    let (Corpora { source, source_text, .. }, &Work { scratch, progress, .. }) = (corpora, work);
    let (stage, name) = (Stage::TrainingLanguageModel, "language-model");
    match &options.language_model {
        // Phrase tables come without sentences.
        &LanguageModelSource::Train { order, .. } if source_text.len() > 0 => {
            add_tables(work, stage, name, sections, |sections| {
                model::train(source_text, source.len(), order, scratch, progress, sections)
            })
        }
        LanguageModelSource::Arpa(path) => {
            let (encoding, tokenizer) = (options.read.encoding, source.tokenizer());
            add_tables(&work.without_executor(), stage, name, sections, |sections| {
                model::import_arpa(path, encoding, tokenizer, scratch, progress, sections)
            })
        }
        _ => Ok(()),
    }
}

/// Adds the vocabularies, and what is known of each source word.
fn describe_words(
    options: &BuildOptions,
    corpora: &Corpora,
    work: &Work,
    sections: &mut Sections,
) -> Result<()> {
    work.progress.stage(Stage::DescribingWords, None);
    corpora.source.store(sections, SOURCE_WORDS);
    for (at, language) in corpora.pivots.iter().enumerate() {
        language.vocabulary.store_without_lookup(sections, &pivot_words(at));
    }
    write_spelling(&corpora.source, sections)?;
    model::describe_words(corpora, work.scratch, sections)?;
    if options.language_model != LanguageModelSource::None {
        model::learn_contexts(corpora, work.scratch, work.progress, sections)?;
    }
    Ok(())
}

/// Runs `write` as one task, whose output is the sections that it has added.
fn add_tables<T: Saved + Default>(
    work: &Work,
    stage: Stage,
    name: &str,
    sections: &mut Sections,
    write: impl Fn(&mut Sections) -> Result<T>,
) -> Result<T> {
    let (before, mut result) = (sections.clone(), T::default());
    let task = |_| {
        let (mut after, mut added) = (before.clone(), Sections::default());
        let value = write(&mut after)?;
        for (name, section) in after.iter().filter(|(name, _)| !before.contains(name)) {
            added.insert(name, section.clone());
        }
        Ok((added, value))
    };
    work.tasks(stage, &[name.to_owned()], task, |(added, value)| {
        sections.merge(added);
        result = value;
        Ok(())
    })?;
    Ok(result)
}
