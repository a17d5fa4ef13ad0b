//! The corpora in PO, MO and XLIFF files, each alone or joined with the source language's.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

use super::classify::Role;
use super::files::File;
use super::forms::Form;
use super::locales::Locale;
use super::{Search, Unused};
use crate::Result;
use crate::corpus::Text;
use crate::corpus::language::{are_akin, covers};
use crate::corpus::units::{Catalogue, Join, Markup, Selection, SourceTexts};
use crate::text::standard_code;

/// A catalogue whose languages are known.
struct Member<'f> {
    file: &'f File,
    catalogue: Catalogue,
    /// The language of the originals, unless they are keys.
    original: Option<String>,
    language: String,
}

pub(super) fn forms(files: &[File], search: &mut Search) -> Result<Vec<Form>> {
    // The catalogues of one program differ only by the language in their paths.
    let mut families = BTreeMap::<PathBuf, Vec<Member>>::new();
    for file in files {
        let Role::Units(markup @ (Markup::Xliff | Markup::Po | Markup::Mo)) = file.role else {
            continue;
        };
        for (family, member) in members(file, markup, search)? {
            families.entry(family).or_default().push(member);
        }
    }
    let forms = families.into_values().map(|family| forms_of_family(&family, search));
    forms.flatten_ok().collect()
}

fn members<'f>(
    file: &'f File,
    markup: Markup,
    search: &mut Search,
) -> Result<Vec<(PathBuf, Member<'f>)>> {
    let catalogues = match markup.catalogues(&file.location, search.options.encoding) {
        Ok(catalogues) => catalogues,
        Err(error) => {
            // One damaged catalogue among a system's thousands need not stop the build.
            let matters = !markup.is_gettext() || search.is_named(&file.location.path());
            search.has_unplaced = true;
            search.fail_or_pass(&file.location.path(), &file.stem, matters, error)?;
            return Ok(Vec::new());
        }
    };
    let is_empty = catalogues.is_empty();
    let member = |catalogue: Catalogue| {
        let Locale { original, language, family } = Locale::of(file, &catalogue, &search.wanted)?;
        // Nobody translates a language into itself, but the source language may be reworded.
        let is_text = |it: &String| *it != language || search.wanted.is_source(it);
        let original = Some(original).filter(|it| !catalogue.has_keys && is_text(it));
        Some((family, Member { file, catalogue, original, language }))
    };
    // Units that are not translated may lack the language that the others state, and come first.
    let members = catalogues.into_iter().rev().filter_map(member);
    let members = members.unique_by(|(_, it)| (it.original.clone(), it.language.clone()));
    let members = members.collect_vec();
    if is_empty {
        search.pass_over(file.location.path(), Unused::NoCorpus, "it has no messages");
    } else if members.is_empty() {
        search.cannot_place(file, "neither its header nor its path gives its two languages");
    }
    Ok(members)
}

fn forms_of_family(family: &[Member], search: &mut Search) -> Result<Vec<Form>> {
    let wanted = search.wanted;
    let (own, foreign): (Vec<_>, Vec<_>) =
        family.iter().partition(|member| wanted.is_source(&member.language));
    let sources = best_sources(&own, search);
    let mut forms = Vec::new();
    for member in own {
        let is_source = sources.iter().any(|source| std::ptr::eq(*source, member));
        match member.form() {
            Some(form) if is_source && !member.has_originals_in_source(search) => forms.push(form),
            _ if is_source => search.pass_over(
                member.file.location.path(),
                Unused::Problem,
                "no catalogue of the same messages is in a pivot language",
            ),
            _ => {
                let reason =
                    format!("another variety of the source language ({})", member.language);
                search.pass_over(member.file.location.path(), Unused::OtherLanguage, reason);
            }
        }
    }

    // Texts that were translated into the source language say nothing of originals in it.
    let are_translations =
        sources.iter().all(|it| it.original.is_some() && !it.has_originals_in_source(search));
    let mut texts = None;
    for member in foreign {
        let is_joined = !sources.is_empty()
            && wanted.place([wanted.source, &member.language]).is_some()
            && !(are_translations && member.has_originals_in_source(search));
        if is_joined {
            let texts = match &texts {
                Some(texts) => texts,
                None => texts.insert(Arc::new(read(&sources, search)?)),
            };
            forms.push(member.joined(texts, search));
        } else if let Some(form) = member.form() {
            forms.push(form);
        } else if wanted.place([wanted.source, &member.language]).is_none() {
            let reason = format!("not asked for ({})", member.language);
            search.pass_over(member.file.location.path(), Unused::OtherLanguage, reason);
        } else {
            let reason = format!(
                "its originals are keys, and no catalogue of the same name has their text in {}",
                wanted.source
            );
            search.cannot_place(member.file, &reason);
        }
    }
    Ok(forms)
}

/// Of the catalogues in varieties of the source language, those that stand for it. Mixed, `sr` and
/// `sr@latin` would make each word's other spelling its best paraphrase.
fn best_sources<'a, 'f>(own: &[&'a Member<'f>], search: &Search) -> Vec<&'a Member<'f>> {
    let source = search.wanted.source;
    let is_exact = |member: &&Member| covers(&member.language, source);
    let mut sources = own.iter().copied().filter(is_exact).collect_vec();
    if sources.is_empty() {
        // Originals in the source language are closer to it than `en_GB` is.
        sources.extend(
            own.iter()
                .filter(|it| it.original.as_deref().is_none_or(|it| !search.wanted.is_source(it))),
        );
    }
    sources
}

fn read(sources: &[&Member], search: &Search) -> Result<SourceTexts> {
    // A compiled catalogue may be older than the one that it was made from.
    let has_po = sources.iter().any(|source| source.catalogue.markup == Markup::Po);
    let current = sources.iter().filter(|it| !has_po || it.catalogue.markup != Markup::Mo);
    let is_translated =
        |it: &Member| it.original.as_ref().is_some_and(|from| !are_akin(from, &it.language));
    SourceTexts::read(current.map(|it| (&it.catalogue, is_translated(it))), search.options.encoding)
}

impl Member<'_> {
    fn has_originals_in_source(&self, search: &Search) -> bool {
        self.original.as_ref().is_some_and(|original| are_akin(original, search.wanted.source))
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
        let Catalogue { location, markup, languages, .. } = self.catalogue.clone();
        let text = Text::Units(location, markup, Selection { languages, join });
        Form::of_text(self.file, [language, self.language.clone()], text)
    }
}
