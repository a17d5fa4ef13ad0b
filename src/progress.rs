//! How long jobs tell their caller what they are doing, and how the caller stops them.

use crate::{Error, Result};

/// Watches a long job. It is called from any of the job's threads.
///
/// `()` is the observer that ignores everything.
pub trait Progress: Sync {
    /// A stage begins, and the one before it is over. `steps` is its length, if known.
    fn stage(&self, _stage: Stage<'_>, _steps: Option<u64>) {}

    /// The current stage has taken `steps` more steps.
    fn advance(&self, _steps: u64) {}

    /// Whether to stop. Within a second of `true`, the job ends with [`Error::Cancelled`] and
    /// leaves its output as it was.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl Progress for () {}

impl dyn Progress + '_ {
    /// Reports finished steps, and fails if the job is cancelled.
    pub(crate) fn step(&self, steps: u64) -> Result<()> {
        self.advance(steps);
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

/// What a job is doing. Its `Display` is a line for people.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's text describes it")]
pub enum Stage<'a> {
    #[strum(to_string = "Downloading {0}")]
    Downloading(&'a str),
    #[strum(to_string = "Checking {0}")]
    Checking(&'a str),
    #[strum(to_string = "Waiting {seconds} s for the server")]
    WaitingForServer { seconds: u64 },
    #[strum(to_string = "Reading {0}")]
    Reading(&'a str),
    #[strum(to_string = "Aligning languages: {0}")]
    AligningLanguages(usize),
    #[strum(to_string = "Co-training, round {0}")]
    Cotraining(usize),
    #[strum(to_string = "Waiting for another fetch of this file")]
    WaitingForDownload,
    #[strum(to_string = "Writing paraphrases")]
    WritingParaphrases,
    #[strum(to_string = "Finding paths")]
    FindingPaths,
    #[strum(to_string = "Weighing fillers")]
    WeighingFillers,
    #[strum(to_string = "Looking up translations")]
    LookingUpTranslations,
    #[strum(to_string = "Comparing paths")]
    ComparingPaths,
    #[strum(to_string = "Writing the index")]
    WritingIndex,
    #[strum(to_string = "Ranking paraphrases")]
    Ranking,
    #[strum(to_string = "Learning word translations")]
    TrainingAligner,
    #[strum(to_string = "Linking words")]
    LinkingWords,
    #[strum(to_string = "Joining phrases and pivots")]
    JoiningTables,
    #[strum(to_string = "Counting pivots")]
    CountingPivots,
    #[strum(to_string = "Extracting phrase pairs")]
    ExtractingPhrases,
    #[strum(to_string = "Counting phrases")]
    CountingPhrases,
    #[strum(to_string = "Keeping examples")]
    KeepingExamples,
    #[strum(to_string = "Finding terms")]
    FindingTerms,
    #[strum(to_string = "Comparing terms")]
    ComparingTerms,
    #[strum(to_string = "Describing groups of terms")]
    DescribingTerms,
    #[strum(to_string = "Saving links")]
    SavingLinks,
    #[strum(to_string = "Describing words")]
    DescribingWords,
    #[strum(to_string = "Numbering words")]
    NumberingWords,
    #[strum(to_string = "Learning each word's contexts")]
    LearningContexts,
    #[strum(to_string = "Training the language model")]
    TrainingLanguageModel,
    #[strum(to_string = "Aligning sentences")]
    AligningSentences,
}
