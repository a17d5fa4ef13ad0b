//! A phrase in its sentence.

mod company;
mod fluency;
mod judge;
mod linking;
mod occurrence;
mod rivals;
mod sentence;
mod signals;
mod slot;
mod splice;
mod wider;

pub(crate) use self::judge::{Fit, Judge};
pub(crate) use self::linking::Linking;
pub(crate) use self::occurrence::{Finder, Occurrence};
pub(crate) use self::rivals::LEADERS;
pub(crate) use self::sentence::Sentence;
pub(super) use self::signals::Signals;
pub(crate) use self::slot::Slot;
use super::{Paraphrase, Rank, Searcher, Signal, explain, reasons};
use crate::index::Index;
use crate::rank::lists::LONG_LIST;
use crate::rank::{Cutoff, Ranked, sort};
use crate::store::Checked;
use crate::{Error, Result};

/// The memory that a searcher reuses between sentences.
pub(super) struct Workspace<'a> {
    judge: Judge<'a>,
    sentence: Sentence,
    rows: Vec<Ranked>,
    fits: Vec<Fit>,
}

impl<'a> Workspace<'a> {
    pub fn new(index: &'a Index) -> Self {
        let (sentence, rows, fits) = Default::default();
        Self { judge: Judge::new(index), sentence, rows, fits }
    }
}

impl Searcher<'_> {
    /// The paraphrases of `phrase` as it stands in `sentence`, best first.
    ///
    /// `[[phrase]]` in the sentence picks the occurrence. Otherwise it is the first, in any case or
    /// spacing.
    ///
    /// # Errors
    ///
    /// [`Error::Request`] if the sentence lacks the phrase, or if `dirt` or `cotrain` made the
    /// index. [`Rank::Probability`] is the plain formula, and ignores the sentence.
    pub fn query_in_context(&mut self, phrase: &str, sentence: &str) -> Result<&[Paraphrase]> {
        let index = self.index;
        index.check_takes_context(Rank::Best)?;
        if self.options.rank == Rank::Probability {
            return self.query(phrase);
        }
        let occurrence = Occurrence::find(&index.manifest().language, phrase, sentence)?;
        index.checked(self.answer_at(phrase, &occurrence))
    }

    fn answer_at(&mut self, phrase: &str, occurrence: &Occurrence) -> Checked<&[Paraphrase]> {
        let Self { index, options, lookup, ranking, answer, context } = self;
        let Workspace { judge, sentence, rows, fits } = context;
        let span = sentence.load_around(index, occurrence)?;
        let phrase = sentence.in_own_case(index, span.start, phrase)?;
        let Some(phrase) = lookup.find_query(&phrase)? else { return Ok(&[]) };

        let candidates = ranking.uncut(phrase, options.top.max(LONG_LIST))?;
        let guesses = Cutoff::BestGuesses.count(candidates);
        judge.judge(&Slot::new(index, sentence, span), phrase, candidates, fits)?;
        rows.clear();
        rows.extend(fits.iter().map(|fit| Ranked { score: fit.score, ..fit.row }));
        // A sentence that suits none of the best guesses still gets one.
        let is_guessing = options.min_score.is_none() && guesses > 0;
        sort(rows);
        let shown = ranking.cutoff.count(rows).max(is_guessing.into());
        let paraphrases = answer.spell(phrase, &rows[..shown.min(options.top)])?;

        if options.explain {
            explain::explain(index, ranking, phrase, paraphrases)?;
            fits.sort_unstable_by_key(|fit| fit.row.phrase);
            for Paraphrase { id, explanation, .. } in paraphrases.iter_mut() {
                let fit = &fits[fits.partition_point(|fit| fit.row.phrase < *id)];
                let explanation = explanation.get_or_insert_default();
                if let Some(signals) = &fit.signals {
                    explanation.reasons.extend(reasons::in_sentence(signals));
                    explanation.signals.extend(signals.explained().map(Signal::new));
                }
            }
        }
        Ok(paraphrases)
    }
}

impl Index {
    /// Fails unless a sentence can reorder this index's lists of that `rank`.
    pub(crate) fn check_takes_context(&self, rank: Rank) -> Result<()> {
        const FLAG: &str = "a sentence (--context)";
        match (&self.manifest().pivoting, rank) {
            (None, _) => Err(self.meaningless(FLAG)),
            (_, Rank::Probability) => Err(Error::Request(format!(
                "{FLAG} has no meaning for --rank probability, which is the plain formula; leave one out"
            ))),
            (_, Rank::Best) => Ok(()),
        }
    }
}
