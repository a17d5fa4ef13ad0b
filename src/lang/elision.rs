//! Words whose form follows the first sound of the next: "a" and "an", "le" and "l'".

/// One language's rules. Lists are words with spaces between them.
pub(crate) struct Elision {
    /// Each word's form before a consonant, and its form before a vowel.
    pub(super) forms: &'static [[&'static str; 2]],
    /// Beginnings that are spelt with a consonant and spoken with a vowel.
    pub(super) vowel_starts: &'static str,
    /// Beginnings that look like a vowel and are spoken with a consonant. Where both lists match,
    /// the longer beginning counts.
    pub(super) consonant_starts: &'static str,
    /// The letters whose names begin with a vowel, if short acronyms are spelt out.
    pub(super) vowel_letters: Option<&'static str>,
}

impl Elision {
    pub(super) const NONE: Self =
        Self { forms: &[], vowel_starts: "", consonant_starts: "", vowel_letters: None };

    /// Whether the form of `word` depends on the next word.
    pub fn applies_to(&self, word: &str) -> bool {
        self.forms.as_flattened().iter().any(|form| form.eq_ignore_ascii_case(word))
    }

    /// The forms that `word` may have to take when `new` follows it in place of `old`.
    /// There are none if it stays as it is.
    pub fn forms(&self, word: &str, old: &str, new: &str) -> impl Iterator<Item = &'static str> {
        let [old, new] = [old, new].map(|next| usize::from(self.starts_with_vowel(next)));
        let own = self.forms.iter().filter(move |forms| forms[1 - new].eq_ignore_ascii_case(word));
        own.map(move |forms| forms[new]).filter(move |_| old != new)
    }

    fn starts_with_vowel(&self, word: &str) -> bool {
        if let Some(letters) = self.vowel_letters
            && matches!(word.chars().take_while(char::is_ascii_uppercase).count(), 2 | 3)
        {
            return word.starts_with(|first| letters.contains(first));
        }
        let word = word.to_lowercase();
        let longest_match = |starts: &str| {
            starts.split_whitespace().filter(|start| word.starts_with(start)).map(str::len).max()
        };
        match [self.vowel_starts, self.consonant_starts].map(longest_match) {
            [None, None] => word.starts_with(|first| "aeiouàâèéêìíîòóôùúœ".contains(first)),
            [vowel, consonant] => vowel > consonant,
        }
    }
}
