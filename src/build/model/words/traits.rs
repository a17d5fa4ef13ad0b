//! Describes each source word by its spelling and frequency.

use super::morphology;
use crate::index::words::{Word, WordFlags, table};
use crate::lang::function_words::is_function_word;
use crate::lang::{Interner, Kind, Profile, Tokenizer, Vocabulary, WordId};
use crate::store::{Checked, Sections};

pub(super) fn write(
    language: &str,
    vocabulary: &Vocabulary,
    sections: &mut Sections,
) -> Checked<()> {
    let ids = vocabulary.ids();
    // Not the vocabulary's own tokeniser: a verbatim word is judged by what it stands for.
    let tokenizer = Tokenizer::new(language, false);
    let (mut distinct, mut key) = (Interner::default(), String::new());
    let (mut folded, mut tokens) = (Vec::new(), 0);
    for id in ids.clone() {
        key.clear();
        tokenizer.key(vocabulary.word(id)?, &mut key);
        folded.push(distinct.intern(&key));
        tokens += vocabulary.count(id)?;
    }
    let profile = Profile::of(language);
    let forms = morphology::analyse(profile, &distinct);

    let word = |(id, folded): (WordId, u32)| {
        let (text, kind) = (vocabulary.word(id)?, vocabulary.kind(id)?);
        let count = vocabulary.count(id)?;
        let share = count.max(1) as f64 / tokens.max(1) as f64;
        let morphology::Form { stem, skeleton, unprefixed, start, ending, is_adverb } =
            forms[folded as usize];
        let capitals = text.chars().filter(|letter| letter.is_uppercase()).count();
        let flags = [
            (WordFlags::ADVERB, is_adverb),
            (WordFlags::ACRONYM, capitals > 1 && !text.contains(char::is_lowercase)),
            (WordFlags::PUNCTUATION, kind == Kind::Punctuation),
            (WordFlags::NUMBER, kind == Kind::Number),
            (WordFlags::CAPITALISED, text.starts_with(char::is_uppercase)),
            (WordFlags::HYPHENATED, kind == Kind::Word && text.contains('-')),
            (WordFlags::NEGATION, profile.is_negation(distinct.word(folded))),
            (WordFlags::FUNCTION, is_function_word(id, kind, text, count, share)),
        ];
        let flags = flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)).collect();
        Ok(Word {
            folded,
            stem,
            skeleton,
            unprefixed,
            start,
            id,
            ending,
            letters: u8::try_from(text.chars().count()).unwrap_or(u8::MAX),
            rarity: (-4.0 * share.log2()) as u8,
            flags,
        })
    };
    sections.insert(table::TRAITS, ids.zip(folded).map(word).collect::<Checked<Vec<_>>>()?);
    Ok(())
}
