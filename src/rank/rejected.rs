//! Pairs that a person has refused.

use hashbrown::HashMap;
use itertools::iproduct;

use crate::index::Phrasebook;
use crate::index::graph::PhraseId;
use crate::store::Checked;

/// For each phrase, the paraphrases that it must not get.
pub(super) struct Rejected(HashMap<PhraseId, Vec<PhraseId>>);

impl Rejected {
    /// A pair is refused in both directions, and in any case or spacing.
    pub fn new(phrasebook: &Phrasebook, pairs: &[(String, String)]) -> Checked<Self> {
        let variants = |text: &str| -> Checked<_> {
            let mut key = String::new();
            phrasebook.tokenizer.key(text, &mut key);
            let Some(usual) = phrasebook.keys.find(&key)? else { return Ok(0..0) };
            Ok(usual..phrasebook.phrases.last_variant(usual)? + 1)
        };
        let mut refused = HashMap::<_, Vec<_>>::new();
        for (one, other) in pairs {
            for (one, other) in iproduct!(variants(one)?, variants(other)?) {
                refused.entry(one).or_default().push(other);
                refused.entry(other).or_default().push(one);
            }
        }
        Ok(Self(refused))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn of(&self, phrase: PhraseId) -> &[PhraseId] {
        self.0.get(&phrase).map_or(&[], Vec::as_slice)
    }
}
