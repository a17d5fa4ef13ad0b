//! Which words a term may begin or end with.
//!
//! An index's function words are no guide here: in a program's messages "file" and "show" are as
//! frequent as "with". But a noun can end a sentence, and a verb can begin one and has other forms.
//! "with", "each" and "whether" do neither.

use hashbrown::{HashMap, HashSet};

use crate::index::Tables;
use crate::index::words::WordFlags;
use crate::lang::WordId;
use crate::store::Checked;

/// Only words up to this rank, and with this many uses, are judged. All others have content.
const MAX_RANK: usize = 5000;
const MIN_USES: f32 = 20.0;

/// A word can end a sentence if it does so at this share of the average word's rate.
const MIN_END_RATE: f32 = 0.4;

/// A word has other forms if they make up this share of its stem's uses.
const MIN_OTHER_FORMS: f64 = 0.02;

/// A word with this share of its uses at the start is a command, even if it has no other form.
const NEARLY_ALWAYS: f32 = 0.95;

/// A particle, such as the "up" of "back up", is this frequent and this short.
const MAX_PARTICLE_RANK: u32 = 300;
const MAX_PARTICLE_LETTERS: u8 = 3;

const FINAL_MARKS: [&str; 7] = [".", "?", "!", "...", "。", "？", "！"];

/// The words of an index that carry grammar.
pub(super) struct GrammarWords {
    /// Those that are no terms, and at whose side a phrase is a fragment.
    pub anywhere: HashSet<WordId>,
    /// Those that may be terms alone, as "new" is, but not the edge of a longer one.
    pub particles: HashSet<WordId>,
}

/// How a word is used.
struct Usage {
    id: WordId,
    count: f32,
    /// The shares of its uses that begin a sentence, and that end one.
    starts: f32,
    ends: f32,
}

impl GrammarWords {
    pub fn find(tables: &Tables) -> Checked<Self> {
        let (vocabulary, traits) = (tables.vocabulary(), &tables.words.traits);
        let (mut by_stem, mut by_form) = (HashMap::<u32, u64>::new(), HashMap::<u32, u64>::new());
        for id in vocabulary.ids() {
            let (word, count) = (traits.get(id)?, vocabulary.count(id)?);
            *by_stem.entry(word.stem).or_default() += count;
            *by_form.entry(word.folded).or_default() += count;
        }
        let usages = usages(tables)?;
        let sum = |value: fn(&Usage) -> f32| usages.iter().map(value).sum::<f32>();
        // The average word's rate of ending a sentence. It is also its rate of beginning one.
        let average = sum(|it| it.count * it.ends) / sum(|it| it.count);

        let (mut anywhere, mut particles) = (HashSet::new(), HashSet::new());
        for &Usage { id, starts, ends, .. } in &usages {
            let word = traits.get(id)?;
            let own_share = by_form[&word.folded] as f64 / by_stem[&word.stem] as f64;
            let inflects = 1.0 - own_share >= MIN_OTHER_FORMS;
            let is_command = inflects && starts >= average || starts >= NEARLY_ALWAYS;
            if ends < MIN_END_RATE * average && !is_command {
                anywhere.insert(id);
            } else if !inflects
                && !word.is(WordFlags::CAPITALISED)
                && id.rank() < MAX_PARTICLE_RANK
                && word.letters <= MAX_PARTICLE_LETTERS
            {
                particles.insert(id);
            }
        }
        Ok(Self { anywhere, particles })
    }
}

/// Those of the frequent words that are phrases of the index.
fn usages(tables: &Tables) -> Checked<Vec<Usage>> {
    let (phrasebook, mut ends) = (&tables.phrasebook, vec![None]);
    for mark in FINAL_MARKS {
        ends.extend(phrasebook.vocabulary.find(mark)?.map(Some));
    }
    let (mut usages, mut key) = (Vec::new(), String::new());
    for id in phrasebook.vocabulary.ids().take(MAX_RANK) {
        let Some(phrase) = phrasebook.find(&[id], &mut key)? else { continue };
        let mut count = 0_f32;
        let neighbours =
            phrasebook.phrases.get(phrase)?.details(|_, own| count = count.max(own))?;
        if count >= MIN_USES {
            let (starts, ends) = (neighbours.share(0, &[None]), neighbours.share(1, &ends));
            usages.push(Usage { id, count, starts, ends });
        }
    }
    Ok(usages)
}
