//! The corpora in PO, MO and XLIFF files, each alone or joined with the source language's.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::classify::{File, FileRole};
use super::form::Form;
use super::locales::Locale;
use super::search::Search;
use super::unused::Unused;
use crate::corpus::language::{are_akin, covers, written_language};
use crate::corpus::read::Text;
use crate::corpus::units::{Catalogue, Join, Selection, SourceTexts, UnitFormat};
use crate::lang::standard_code;
use crate::{Error, Result};

/// A catalogue whose languages are known.
struct KnownCatalogue<'f> {
    file: &'f File,
    catalogue: Catalogue,
    /// The language of the originals, unless they are keys.
    original: Option<String>,
    language: String,
}

/// The catalogues of one program, which differ only by the language in their paths.
type Family<'f> = Vec<KnownCatalogue<'f>>;

pub(super) fn forms(files: &[File], search: &mut Search) -> Result<Vec<Form>> {
    let mut all = Vec::new();
    for file in files {
        let FileRole::Units(format @ (UnitFormat::Xliff | UnitFormat::Po | UnitFormat::Mo)) =
            file.role
        else {
            continue;
        };
        match members(file, format, search) {
            Ok(found) => all.extend(found),
            Err(error) => damaged(file, error, search)?,
        }
    }
    // Those that will be read are checked now, while a damaged one can still be passed over.
    let (wanted, encoding) = (search.wanted, search.options.encoding);
    let verify = |KnownCatalogue { catalogue, language, .. }: &KnownCatalogue| {
        let is_read = wanted.pivots.is_empty() || wanted.is_requested(language);
        if is_read { catalogue.verify(encoding) } else { Ok(()) }
    };
    let verdicts: Vec<_> = all.par_iter().map(|(_, member)| verify(member)).collect();
    let mut families = BTreeMap::<PathBuf, Family>::new();
    for ((family, member), verdict) in all.into_iter().zip(verdicts) {
        match verdict {
            Ok(()) => families.entry(family).or_default().push(member),
            Err(error) => damaged(member.file, error, search)?,
        }
    }
    let families = with_orphans_together(families.into_values().collect(), search);
    families.iter().map(|family| forms_of_family(family, search)).flatten_ok().collect()
}

/// One damaged catalogue among a system's thousands need not stop the build, unless it was named.
fn damaged(file: &File, error: Error, search: &mut Search) -> Result<()> {
    let path = file.location.path();
    search.has_unplaced = true;
    search.fail_or_pass(&path, &file.stem, search.is_named(&path), error)
}

/// Where paths show no families, the source language's catalogues that have no sisters are joined
/// with those that lack one in the source language.
fn with_orphans_together<'f>(mut families: Vec<Family<'f>>, search: &Search) -> Vec<Family<'f>> {
    let is_source = |member: &KnownCatalogue| search.wanted.is_source(&member.language);
    let is_alone = |family: &Family| family.iter().all(is_source);
    let is_lacking = |family: &Family| {
        !family.iter().any(|it| is_source(it) || it.has_originals_in_source(search))
    };
    if families.iter().any(is_alone) && families.iter().any(is_lacking) {
        let orphans = families.extract_if(.., |it| is_alone(it) || is_lacking(it)).concat();
        families.push(orphans);
    }
    families
}

fn members<'f>(
    file: &'f File,
    format: UnitFormat,
    search: &mut Search,
) -> Result<Vec<(PathBuf, KnownCatalogue<'f>)>> {
    let catalogues = format.catalogues(&file.location, search.options.encoding)?;
    let is_empty = catalogues.is_empty();
    let member = |catalogue: Catalogue| {
        let Locale { original, language, family } = Locale::of(file, &catalogue, &search.wanted)?;
        // Nobody translates a language into itself, but the source language may be reworded.
        let is_text = |it: &String| *it != language || search.wanted.is_source(it);
        let original = Some(original).filter(|it| !catalogue.has_keys && is_text(it));
        Some((family, KnownCatalogue { file, catalogue, original, language }))
    };
    // Units that are not translated may lack the language that the others state, and come first.
    let members = catalogues.into_iter().rev().filter_map(member);
    let members = members.unique_by(|(_, it)| (it.original.clone(), it.language.clone()));
    let members = members.collect_vec();
    if is_empty {
        search.pass_over(file.location.path(), Unused::NoCorpus, "it has no messages");
    } else if members.is_empty() {
        search.cannot_place(
            file,
            "neither its header nor its path gives its two languages; name it as in app.en-de.po",
        );
    }
    Ok(members)
}

fn forms_of_family(family: &[KnownCatalogue], search: &mut Search) -> Result<Vec<Form>> {
    let wanted = search.wanted;
    let (own, foreign): (Vec<_>, Vec<_>) =
        family.iter().partition(|member| wanted.is_source(&member.language));
    let sources = best_sources(&own, search);
    let mut forms =
        own.iter().filter_map(|it| it.as_source(&sources, family, search)).collect_vec();

    // Originals in the source language need no join with texts that were translated into it.
    let are_translations = sources.iter().all(|source| source.is_translated());
    let mut texts = None;
    for member in foreign {
        let is_wanted = wanted.orient([wanted.source, &member.language]).is_some();
        let stands_alone =
            sources.is_empty() || are_translations && member.has_originals_in_source(search);
        if is_wanted && !stands_alone {
            let texts = match &texts {
                Some(texts) => texts,
                None => texts.insert(Arc::new(read(&sources, search)?)),
            };
            forms.push(member.joined(texts, search));
            continue;
        }
        forms.extend(member.form());
        // This reason is shown only if the form above is not used either.
        let lack = format!("no catalogue of the same messages is in {}", wanted.source);
        match (is_wanted, &member.original) {
            (true, None) => {
                search.cannot_place(member.file, &format!("its originals are keys, and {lack}"))
            }
            (true, Some(_)) if !member.has_originals_in_source(search) => {
                member.pass_over(lack, search)
            }
            (false, None) => {
                member.pass_over(format!("not asked for ({})", member.language), search)
            }
            _ => {}
        }
    }
    Ok(forms)
}

/// Of the catalogues in varieties of the source language, those whose texts stand for it.
fn best_sources<'a, 'f>(
    own: &[&'a KnownCatalogue<'f>],
    search: &Search,
) -> Vec<&'a KnownCatalogue<'f>> {
    let wanted = search.wanted;
    let (exact, others): (Vec<_>, Vec<_>) =
        own.iter().partition(|member| covers(&member.language, wanted.source));
    // Originals in the source language are closer to it than `en_GB` is.
    let is_needed =
        |it: &&KnownCatalogue| !it.original.as_ref().is_some_and(|from| wanted.is_source(from));
    if exact.is_empty() { others.into_iter().filter(is_needed).collect() } else { exact }
}

fn read(sources: &[&KnownCatalogue], search: &Search) -> Result<SourceTexts> {
    // A compiled catalogue may be older than the one that it was made from.
    let has_po = sources.iter().any(|source| source.catalogue.format == UnitFormat::Po);
    let current = sources.iter().filter(|it| !has_po || it.catalogue.format != UnitFormat::Mo);
    let mut texts = SourceTexts::default();
    for source in current {
        texts.add(&source.catalogue, source.is_translated(), search.options.encoding)?;
    }
    Ok(texts)
}

impl KnownCatalogue<'_> {
    fn has_originals_in_source(&self, search: &Search) -> bool {
        self.original.as_ref().is_some_and(|original| are_akin(original, search.wanted.source))
    }

    /// Whether its originals are text in another language.
    fn is_translated(&self) -> bool {
        self.original.as_ref().is_some_and(|original| !are_akin(original, &self.language))
    }

    fn pass_over(&self, reason: String, search: &mut Search) {
        search.pass_over(self.file.location.path(), Unused::OtherLanguage, reason);
    }

    /// The form of a catalogue in the source language, if it is a corpus by itself.
    fn as_source(
        &self,
        sources: &[&KnownCatalogue],
        family: &[KnownCatalogue],
        search: &mut Search,
    ) -> Option<Form> {
        // Mixed, `sr` and `sr@latin` would make each word's other spelling its best paraphrase.
        let script = written_language(&self.language);
        let is_alike = sources.iter().any(|it| written_language(&it.language) == script);
        let is_pivot = |from: &String| match search.wanted.best_match(from) {
            Some(requested) => requested != search.wanted.source,
            None => self.is_translated(),
        };
        // Originals are keys, whatever they look like, if their own language translates them.
        let is_translated_too = |from: &String| {
            let has_most =
                |it: &KnownCatalogue| 2 * it.catalogue.reworded > self.catalogue.messages;
            family.iter().any(|it| covers(&it.language, from) && has_most(it))
        };
        if is_alike
            && self.original.as_ref().is_some_and(|it| is_pivot(it) && !is_translated_too(it))
        {
            return self.form();
        }
        let reason = match sources.iter().any(|source| std::ptr::eq(*source, self)) {
            true => "no catalogue of the same messages is in a pivot language".into(),
            false => format!("another variety of the source language ({})", self.language),
        };
        self.pass_over(reason, search);
        None
    }

    /// Its originals with its translations.
    fn form(&self) -> Option<Form> {
        Some(self.form_from(self.original.clone()?, None))
    }

    /// The source language's texts with its translations.
    fn joined(&self, texts: &Arc<SourceTexts>, search: &Search) -> Form {
        let originals_serve = self.has_originals_in_source(search);
        let join = Join { texts: Arc::clone(texts), originals_serve };
        self.form_from(standard_code(search.wanted.source), Some(join))
    }

    fn form_from(&self, language: String, join: Option<Join>) -> Form {
        let Catalogue { location, format, languages, .. } = self.catalogue.clone();
        let text = Text::Units(location, format, Selection { languages, join });
        Form::of_text(self.file, [language, self.language.clone()], text)
    }
}
