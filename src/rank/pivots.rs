//! Which pivots a query's options let count.

use hashbrown::HashSet;

use super::options::{Foreign, QueryOptions};
use super::pair::{Combine, Scope};
use crate::index::graph::Pivot;
use crate::index::{Pivoting, Tables};
use crate::lang::{Tokenizer, Tokens, language_matches};
use crate::store::Checked;
use crate::{Error, Result};

/// The languages that `options` asks for, and how they merge.
pub(super) fn scope(pivoting: &Pivoting, options: &QueryOptions) -> Result<Scope> {
    let mut scope = Scope::whole(pivoting);
    if !options.pivots.is_empty() {
        scope.in_use.fill(false);
        for code in &options.pivots {
            languages(pivoting, Some(code))?
                .into_iter()
                .for_each(|language| scope.in_use[language] = true);
        }
    }
    if options.combine == Some(Combine::Pooled) && !pivoting.has_counts {
        let problem = "the index comes from a phrase table without counts, which can't be pooled; use `combine: Mean`";
        return Err(Error::Unsupported(problem.into()));
    }
    scope.combine = options.combine.unwrap_or(scope.combine);
    Ok(scope)
}

/// The numbers of the pivot languages that `code` names. `None` names them all.
fn languages(pivoting: &Pivoting, code: Option<&str>) -> Result<Vec<usize>> {
    let all = &pivoting.languages;
    let is_named = |&at: &usize| code.is_none_or(|code| language_matches(code, &all[at]));
    let named: Vec<_> = (0..all.len()).filter(is_named).collect();
    match code {
        Some(code) if named.is_empty() => Err(Error::Request(format!(
            "the index has no pivot language \"{code}\"; it has {}",
            all.join(", ")
        ))),
        _ => Ok(named),
    }
}

/// Admits only certain pivot phrases.
pub(super) struct Gate<'a> {
    tables: &'a Tables,
    /// Each condition has the keys that meet it, by language.
    conditions: Vec<Vec<HashSet<String>>>,
    key: String,
}

impl<'a> Gate<'a> {
    /// `None` if `options` lets every pivot count.
    pub fn new(tables: &'a Tables, options: &QueryOptions) -> Result<Option<Self>> {
        let pivoting = &tables.pivoting;
        let condition = |texts: &[Foreign], keys: &dyn Fn(Tokenizer, &str) -> Vec<String>| {
            let mut by_language = vec![HashSet::new(); pivoting.languages.len()];
            for Foreign { language, text } in texts {
                for at in languages(pivoting, language.as_deref())? {
                    by_language[at].extend(keys(tables.pivot_vocabularies[at].tokenizer(), text));
                }
            }
            Ok::<_, Error>(by_language)
        };
        let mut conditions = Vec::new();
        if options.via.is_some() {
            conditions.push(condition(options.via.as_slice(), &|tokenizer, text| {
                vec![key(tokenizer, text)]
            })?);
        }
        if !options.translations.is_empty() {
            let phrases =
                |tokenizer, text: &str| keys_within(tokenizer, text, pivoting.max_phrase_len);
            conditions.push(condition(&options.translations, &phrases)?);
        }
        Ok((!conditions.is_empty()).then(|| Self { tables, conditions, key: String::new() }))
    }

    pub fn admits(&mut self, pivot: &Pivot) -> Checked<bool> {
        let language = usize::from(pivot.language);
        self.key.clear();
        self.tables.vocabulary_of(pivot)?.key(pivot.words, &mut self.key)?;
        Ok(self.conditions.iter().all(|keys| keys[language].contains(&self.key)))
    }
}

fn key(tokenizer: Tokenizer, text: &str) -> String {
    let mut key = String::new();
    tokenizer.key(text, &mut key);
    key
}

/// The keys of all the phrases in a sentence.
fn keys_within(tokenizer: Tokenizer, sentence: &str, max_len: usize) -> Vec<String> {
    let mut tokens = Tokens::default();
    tokenizer.tokenize(sentence, &mut tokens);
    let mut keys = Vec::new();
    for (at, first) in tokens.iter().enumerate() {
        // The sentence may be cut finer than the corpus was.
        for last in (at..tokens.len()).take(2 * max_len).map(|at| tokens.get(at)) {
            keys.push(key(tokenizer, &sentence[first.span.start..last.span.end]));
        }
    }
    keys
}
