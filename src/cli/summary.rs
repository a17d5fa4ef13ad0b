//! Labelled facts, as `info` and the end of a build print them.

use std::cmp::Reverse;
use std::fmt;
use std::path::Path;
use std::time::Instant;

use bytesize::ByteSize;
use indicatif::HumanCount;
use itertools::Itertools;
use pivot::corpus::{PassedOver, Unused};
use pivot::{CorpusReport, Manifest, Skipped};

use super::wording::reword;

pub const SAMPLE_NOTE: &str = "the built-in sample, a few hundred model-written sentences; for real use, build from a corpus (see `pivot fetch`)";

/// A longer list of corpora, files or warnings is summed up, so that the whole fits a screen.
const MAX_LISTED: usize = 6;
const MAX_LANGUAGES: usize = 12;

/// How many bytes of a line may go to examples from a list that is summed up.
const MAX_EXAMPLE_BYTES: usize = 64;

/// A number with commas between its thousands.
pub fn grouped(number: u64) -> impl fmt::Display {
    HumanCount(number)
}

/// A number of bytes in kB, MB or GB.
pub fn sized(bytes: u64) -> impl fmt::Display {
    ByteSize(bytes).display().si()
}

/// Lines of a label and a value.
#[derive(Default)]
pub struct Facts {
    lines: Vec<(&'static str, String)>,
    /// Whether long lists are given whole.
    is_verbose: bool,
}

impl Facts {
    pub fn new(is_verbose: bool) -> Self {
        Self { lines: Vec::new(), is_verbose }
    }

    pub fn add(&mut self, label: &'static str, value: impl fmt::Display) {
        self.lines.push((label, value.to_string()));
    }

    pub fn describe_settings(&mut self, manifest: &Manifest) {
        self.add("Made by", manifest.method);
        self.add("Language", &manifest.language);
        if let Some(packing) = manifest.packing {
            let (rows, floor) = (grouped(packing.rows), packing.min_score);
            self.add("Packed", format!("{rows} rows, with scores from {floor}"));
        }
        let Some(pivoting) = &manifest.pivoting else { return };
        self.add("Pivot languages", pivoting.languages.join(", "));
        self.add("Max phrase length", pivoting.max_phrase_len);
        self.add("Edges", format!("{:?}", pivoting.edges).to_lowercase());
        self.add("Tokens", if pivoting.verbatim { "verbatim" } else { "normalised" });
        self.add(
            "Language model",
            pivoting.lm_order.map_or("none".into(), |order| format!("order {order}")),
        );
    }

    pub fn describe_contents(&mut self, manifest: &Manifest) {
        if manifest.is_sample {
            self.add("Data", SAMPLE_NOTE);
        }
        let is_monolingual = |corpus: &&CorpusReport| {
            manifest.pivoting.is_some() && corpus.language == manifest.language
        };
        let (texts, corpora): (Vec<_>, Vec<_>) = manifest.corpora.iter().partition(is_monolingual);
        for (group, unit) in [(corpora, "pairs"), (texts, "lines")] {
            if self.fits(group.len()) {
                group.iter().for_each(|corpus| self.describe_corpus(corpus, unit));
            } else {
                self.describe_languages(&group, unit);
                self.describe_skips(&group);
            }
        }
        if let Some(pivoting) = &manifest.pivoting {
            self.add("Phrase pairs", grouped(pivoting.phrase_pairs));
            if pivoting.examples > 0 {
                self.add("Examples", format!("{} sentence pairs", grouped(pivoting.examples)));
            }
            self.add("Shared pivots", grouped(pivoting.pivots));
        }
        self.add("Phrases", grouped(manifest.phrases));
        manifest.notes.iter().for_each(|note| self.add("Note", reword(note)));
    }

    pub fn describe_result(&mut self, index: &Path, size: u64, started: Instant) {
        self.add("Index", format!("{}, {}", index.display(), sized(size)));
        self.add("Time", format!("{:.2} s", started.elapsed().as_secs_f32()));
    }

    /// Lists the files that the user may have meant as corpora, and sums up the others by kind.
    pub fn describe_unused(&mut self, files: &[PassedOver]) {
        let by_kind = files.iter().into_group_map_by(|file| file.kind);
        for (kind, files) in by_kind.into_iter().sorted_by_key(|(kind, _)| *kind) {
            let is_brief = self.fits(files.len()) && kind != Unused::NoCorpus || files.len() == 1;
            let what = match kind {
                Unused::Subfolder => "subfolders, which --recursive or their names would search",
                Unused::Duplicate => "files whose corpus was read in another form",
                Unused::OtherLanguage => "files in languages that were not asked for",
                Unused::NoCorpus => "files that are no corpus",
                _ => "",
            };
            if what.is_empty() || self.is_verbose || is_brief {
                self.shortened(&files).for_each(|line| self.add("Passed over", reword(line)));
            } else {
                let name = |path: &Path| {
                    path.file_name().unwrap_or(path.as_os_str()).display().to_string()
                };
                let paths = some_of(files.iter().map(|file| name(&file.path)));
                self.add("Passed over", format!("{} {what}: {paths}", grouped(files.len() as u64)));
            }
        }
    }

    /// A line for each item, or for the first few and one for the rest.
    pub fn shortened<T: fmt::Display>(&self, items: &[T]) -> impl Iterator<Item = String> + use<T> {
        let shown = if self.fits(items.len()) { items.len() } else { MAX_LISTED - 1 };
        let rest = (items.len() - shown) as u64;
        let more = (rest > 0).then(|| format!("and {} more, which --verbose lists", grouped(rest)));
        items[..shown].iter().map(T::to_string).chain(more).collect_vec().into_iter()
    }

    fn fits(&self, items: usize) -> bool {
        self.is_verbose || items <= MAX_LISTED
    }

    fn describe_corpus(&mut self, corpus: &CorpusReport, unit: &str) {
        let CorpusReport { name, language, format, skipped, links, .. } = corpus;
        let name = if self.is_verbose { file_of(corpus) } else { name.clone() };
        self.add("Corpus", format!("{name} ({language}, {format}): {}", totals(&[corpus], unit)));
        links.iter().for_each(|links| self.add("", format!("  {}", reword(links))));
        skipped.iter().for_each(|skipped| self.add("", format!("  {}", reword(skipped))));
    }

    /// A line for each language, the largest first.
    fn describe_languages(&mut self, corpora: &[&CorpusReport], unit: &str) {
        let mut languages =
            corpora.iter().copied().into_group_map_by(|it| &it.language).into_iter().collect_vec();
        languages.sort_by_key(|(code, group)| {
            (Reverse(group.iter().map(|it| it.pairs_used).sum::<u64>()), *code)
        });
        let shown = if languages.len() > MAX_LANGUAGES { MAX_LISTED } else { languages.len() };
        let (largest, rest) = languages.split_at(shown);
        for (code, group) in largest {
            let formats = group.iter().map(|it| &it.format).sorted().dedup().join(", ");
            let count = grouped(group.len() as u64);
            self.add("Corpora", format!("{code} ({count} {formats}): {}", totals(group, unit)));
        }
        if !rest.is_empty() {
            let codes = some_of(rest.iter().map(|(code, _)| code));
            let group = rest.iter().flat_map(|(_, group)| group).copied().collect_vec();
            self.add("Corpora", format!("{codes}: {}", totals(&group, unit)));
        }
        let readings = corpora.iter().filter_map(|it| it.links.as_ref()).counts();
        for (reading, count) in readings.into_iter().sorted().take(MAX_LISTED) {
            self.add("", format!("  {count} with {reading}"));
        }
    }

    /// Sums up the skipped pairs by reason. A reason that is not routine gets its files and lines.
    fn describe_skips(&mut self, corpora: &[&CorpusReport]) {
        let skips = corpora.iter().flat_map(|&it| it.skipped.iter().map(move |skip| (it, skip)));
        let count = |group: &[(_, &Skipped)]| group.iter().map(|(_, it)| it.count).sum::<u64>();
        let by_reason = skips.into_group_map_by(|(_, skip)| &*skip.reason).into_iter();
        let (routine, faults): (Vec<_>, Vec<_>) = by_reason
            .sorted_by_key(|(reason, group)| (Reverse(count(group)), *reason))
            .partition(|(_, group)| group[0].1.is_routine());
        if !routine.is_empty() {
            let each =
                routine.iter().map(|(reason, it)| format!("{} {reason}", grouped(count(it))));
            let lines =
                each.coalesce(|line, next| match line.len() + next.len() < MAX_EXAMPLE_BYTES {
                    true => Ok(format!("{line}, {next}")),
                    false => Err((line, next)),
                });
            lines.for_each(|line| self.add("", format!("  skipped {line}")));
        }
        for (reason, mut group) in faults {
            group.sort_by_key(|(_, skip)| Reverse(skip.count));
            let at = |&(corpus, skip): &(_, &Skipped)| {
                format!("{}: line {}", file_of(corpus), skip.first_line)
            };
            self.add("", format!("  skipped {} {reason}, first in", grouped(count(&group))));
            let lines = group.iter().map(at).collect_vec();
            self.shortened(&lines).for_each(|line| self.add("", format!("    {line}")));
        }
        // A file that only repeats another has lost nothing.
        let is_lost = |corpus: &&&CorpusReport| {
            corpus.pairs_used == 0 && corpus.skipped.iter().all(|it| it.reason != "repeated")
        };
        let unused = corpora.iter().filter(is_lost).collect_vec();
        if !unused.is_empty() {
            self.add("Nothing used", some_of(unused.iter().map(|it| file_of(it))));
        }
    }
}

/// A corpus' path, or its name if it comes from an index, which stores no paths.
fn file_of(corpus: &CorpusReport) -> String {
    corpus.path.as_ref().map_or(corpus.name.clone(), |path| path.display().to_string())
}

fn totals(corpora: &[&CorpusReport], unit: &str) -> String {
    let sum = |count: fn(&&CorpusReport) -> u64| grouped(corpora.iter().map(count).sum());
    format!("{} {unit} read, {} used", sum(|it| it.pairs_read), sum(|it| it.pairs_used))
}

/// Lists the items that fit on a line, at least one, and counts the rest.
fn some_of(items: impl ExactSizeIterator<Item: fmt::Display>) -> String {
    let (count, mut bytes) = (items.len(), 0);
    let fits = |name: &String| {
        let is_first = bytes == 0;
        bytes += name.len() + ", ".len();
        is_first || bytes <= MAX_EXAMPLE_BYTES
    };
    let shown = items.map(|item| item.to_string()).take_while(fits).collect_vec();
    match count - shown.len() {
        0 => shown.join(", "),
        rest => format!("{} and {} more", shown.join(", "), grouped(rest as u64)),
    }
}

impl fmt::Display for Facts {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let width = self.lines.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
        let lines = self.lines.iter().map(|(label, value)| format!("{label:width$}  {value}"));
        write!(out, "{}", lines.format("\n"))
    }
}
