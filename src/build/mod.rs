//! Which stages turn translations into an index, and in what order.

pub mod align;
mod budget;
mod cgroup;
pub(crate) mod count;
mod examples;
pub(crate) mod finish;
mod model;
mod options;
pub(crate) mod read;

use self::budget::Budget;
pub use self::options::{BuildOptions, LanguageModelSource};
use crate::build::count::Rules;
use crate::build::read::{Corpora, SaveFolder};
use crate::corpus::{self, Found, PassedOver};
use crate::index::graph::{Graph, LanguageId};
use crate::index::lists::FINGERPRINT;
use crate::index::lm::LanguageModel;
use crate::index::phrasebook::SOURCE_WORDS;
use crate::index::spelling::write_spelling;
use crate::index::tables::pivot_words;
use crate::index::{Destination, Manifest, Method, Pivoting};
use crate::parallel::cancellable;
use crate::store::Sections;
use crate::{Error, Progress, Result, Stage};

/// What a build has written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Built {
    /// The index's own account of itself.
    pub manifest: Manifest,
    /// The index's size in bytes.
    pub size: u64,
    /// Files that were found and not used.
    pub passed_over: Vec<PassedOver>,
    /// Signs that a corpus was misread, a sentence each.
    pub warnings: Vec<String>,
}

/// Learns paraphrases from translations, and writes an index.
///
/// It uses the threads of the current rayon pool. The index appears whole or not at all, and its
/// bytes depend on the corpora and the model's settings alone.
///
/// # Errors
///
/// If the inputs hold no corpus, one can't be read, the memory can't be enough, `progress` cancels,
/// or `destination` holds something that must not be replaced.
pub fn build(
    options: &BuildOptions,
    destination: impl Into<Destination>,
    progress: &dyn Progress,
) -> Result<Built> {
    let destination = destination.into();
    cancellable(progress, || run(options, &destination, progress))
}

fn run(
    options: &BuildOptions,
    destination: &Destination,
    progress: &dyn Progress,
) -> Result<Built> {
    options.check()?;
    let found = corpus::discover(&options.inputs, &options.source, &options.pivots, &options.read)?;
    let examples = options.examples || found.is_sample;
    let options = &BuildOptions { examples, ..options.clone() };
    destination.check(Method::Pivot, found.is_sample)?;
    let save_folder = save_folder(options, &found)?;
    let temp_dir = options.temp_dir.as_deref().unwrap_or(destination.folder());
    let budget = Budget::new(options.memory, temp_dir)?;
    budget.require_minimum(&found)?;

    let stages = Stages { options, budget: &budget, progress };
    let corpora = budget.run(|| stages.read(&found))?;
    // Large vocabularies leave memory for fewer threads.
    let (mut manifest, sections, mut warnings) = budget.run(|| stages.run(corpora, save_folder))?;
    if manifest.phrases == 0 {
        // A tiny corpus may rightly teach nothing. One that also has warnings was misread.
        if !warnings.is_empty() {
            return Err(Error::Request(format!("nothing was learned. {}", warnings.join("; "))));
        }
        warnings.push(
            "no two phrases share a translation, so the index is empty; add more text".into(),
        );
    }
    manifest.is_sample = found.is_sample;
    progress.stage(Stage::WritingIndex, None);
    progress.step(0)?;
    let size = destination.write(&manifest, sections)?;
    Ok(Built { manifest, size, passed_over: found.passed_over, warnings })
}

/// The folder of `save_links`, if there is one, ready to be written to.
fn save_folder(options: &BuildOptions, found: &Found) -> Result<Option<SaveFolder>> {
    let BuildOptions { save_links: Some(folder), source, verbatim, .. } = options else {
        return Ok(None);
    };
    let inputs = found.files().chain(options.language_model.files().iter().map(AsRef::as_ref));
    SaveFolder::prepare(folder, source, *verbatim, &found.corpora, inputs).map(Some)
}

struct Stages<'a> {
    options: &'a BuildOptions,
    budget: &'a Budget,
    progress: &'a dyn Progress,
}

impl Stages<'_> {
    /// Returns what the index holds, and warnings about the corpora.
    fn run(
        &self,
        mut corpora: Corpora,
        save_folder: Option<SaveFolder>,
    ) -> Result<(Manifest, Sections, Vec<String>)> {
        let &Self { options, budget, progress } = self;
        let scratch = &budget.scratch;
        let mut sections = Sections::default();
        let lm_order = self.model_language(&corpora, &mut sections)?;
        let warnings = align::link_corpora(&mut corpora, options.verbatim, scratch, progress)?;
        if let Some(folder) = save_folder {
            progress.stage(Stage::SavingLinks, None);
            folder.save(&corpora, progress)?;
        }

        let rules = Rules {
            max_len: options.max_phrase_len,
            edges: options.edges,
            keeps_punctuation: options.verbatim,
        };
        let phrase_pairs = count::count(&corpora, rules, scratch, progress, &mut sections)?;
        let examples = examples::write(&corpora, scratch, progress, &mut sections)?;
        self.describe_words(&corpora, &mut sections)?;
        let graph = Graph::open(&sections)?;
        let pivoting = Pivoting {
            languages: corpora.pivots.iter().map(|language| language.code.clone()).collect(),
            max_phrase_len: options.max_phrase_len,
            edges: options.edges,
            verbatim: options.verbatim,
            has_counts: corpora
                .pivots
                .iter()
                .flat_map(|language| &language.tables)
                .all(|table| table.has_counts),
            lm_order,
            phrase_pairs,
            examples,
            pivots: graph.pivot_count() as u64,
            ranking: FINGERPRINT,
        };
        let reports = std::mem::take(&mut corpora.reports);
        // Its share of the budget goes to the lists.
        drop(corpora);

        finish::write_lists(&options.source, &pivoting, scratch, progress, &mut sections)?;
        let manifest = Manifest {
            pivoting: Some(pivoting),
            corpora: reports,
            phrases: graph.phrases.len() as u64,
            ..Manifest::new(Method::Pivot, &options.source)
        };
        Ok((manifest, sections, warnings))
    }

    fn read(&self, found: &Found) -> Result<Corpora> {
        let BuildOptions { source, read, verbatim, language_model, .. } = self.options;
        let monolingual = match language_model {
            LanguageModelSource::Train { extra_text, .. } => extra_text.as_slice(),
            _ => &[],
        };
        let request = read::Request {
            corpora: &found.corpora,
            source,
            verbatim: *verbatim,
            keeps_text: self.options.examples,
            monolingual,
            options: read,
        };
        let corpora = self.budget.ingest(request, self.progress)?;
        if corpora.pivots.len() > LanguageId::MAX.into() {
            return Err(Error::Limit(format!(
                "an index holds {} pivot languages at most; choose some with `pivots`",
                LanguageId::MAX
            )));
        }
        Ok(corpora)
    }

    /// Adds the language model, and returns its order.
    fn model_language(&self, corpora: &Corpora, sections: &mut Sections) -> Result<Option<usize>> {
        let &Self { options, budget: Budget { scratch, .. }, progress } = self;
        let Corpora { source, source_text, .. } = corpora;
        match &options.language_model {
            // Phrase tables come without sentences.
            LanguageModelSource::Train { order, .. } if source_text.len() > 0 => {
                model::train(source_text, source.len(), *order, scratch, progress, sections)?;
            }
            LanguageModelSource::Arpa(path) => {
                model::import_arpa(
                    path,
                    options.read.encoding,
                    source.tokenizer(),
                    scratch,
                    progress,
                    sections,
                )?;
            }
            _ => {}
        }
        Ok(LanguageModel::open(sections)?.map(|model| model.order()))
    }

    /// Adds the vocabularies, and what is known of each source word.
    fn describe_words(&self, corpora: &Corpora, sections: &mut Sections) -> Result<()> {
        self.progress.stage(Stage::DescribingWords, None);
        corpora.source.store(sections, SOURCE_WORDS);
        for (at, language) in corpora.pivots.iter().enumerate() {
            language.vocabulary.store_without_lookup(sections, &pivot_words(at));
        }
        write_spelling(&corpora.source, sections)?;
        model::describe_words(corpora, &self.budget.scratch, sections)?;
        if self.options.language_model != LanguageModelSource::None {
            model::learn_contexts(corpora, &self.budget.scratch, self.progress, sections)?;
        }
        Ok(())
    }
}
