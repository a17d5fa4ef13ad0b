//! Gathers pairs of terms into groups, so that each disagreement is listed once.

use hashbrown::{HashMap, HashSet};
use itertools::{Itertools, iproduct};

use super::candidates::Term;
use super::pairs::Pair;
use crate::Result;
use crate::index::Relation;
use crate::index::words::Word;
use crate::parallel::checkpoint;

/// Different words need this score to be listed. A small corpus gives low scores, so this overlap
/// of their translations is enough too.
const MIN_SCORE: f32 = 0.5;
const MIN_OVERLAP: f32 = 0.9;

/// A further term needs this confidence with each term of a group, unless it is a spelling of one.
const MIN_CONFIDENCE_TO_JOIN: f32 = 0.45;

/// Two spellings are nearly always a slip. Two words may be meant to differ, as "update" and
/// "upgrade" are, so their group weighs less.
const WEIGHT_OF_SYNONYMS: f32 = 0.65;

/// The fewest bytes of the part that two compounds have in common.
const MIN_COMPOUND_PART: usize = 2;

/// Terms for one thing. Each two of them are a pair.
pub(super) struct Group<'a> {
    /// The most frequent first.
    pub terms: Vec<&'a Term>,
    /// The pair of the first term with each of the others.
    pub pairs: Vec<&'a Pair<'a>>,
    /// That of its worst pair, weighted.
    pub severity: f32,
}

/// `pairs` has the worst first, and so has the result.
pub(super) fn form<'a>(pairs: &'a [Pair<'a>]) -> Result<Vec<Group<'a>>> {
    let accepted = pairs.iter().filter(|pair| !pair.is_rejected);
    let by_ids: HashMap<_, _> = accepted.map(|it| (sorted(it.terms.map(|it| it.id)), it)).collect();
    let pair_of = |one: &Term, other: &Term| by_ids.get(&sorted([one.id, other.id])).copied();

    let mut repeats = Repeats::new(pairs);
    let (mut groups, mut group_of, mut listed) =
        (Vec::<Group>::new(), HashMap::new(), HashSet::new());
    for pair in pairs.iter().filter(|pair| pair.terms.iter().all(|term| term.is_whole)) {
        checkpoint()?;
        let is_spelling = pair.relation == Relation::Spelling;
        let is_likely = is_spelling || pair.score >= MIN_SCORE || pair.overlap >= MIN_OVERLAP;
        if repeats.has(pair) || pair.is_rejected || !is_likely {
            continue;
        }
        let is_new = |term: &Term| is_spelling || !listed.contains(&family(term));
        let [one, other] = pair.terms;
        let (at, added) = match (group_of.get(&one.id), group_of.get(&other.id)) {
            (None, None) => (groups.len(), &pair.terms[..]),
            (Some(&at), None) => (at, &pair.terms[1..]),
            (None, Some(&at)) => (at, &pair.terms[..1]),
            (Some(_), Some(_)) => continue,
        };
        let agrees = |(old, new): (&&Term, &&Term)| {
            pair_of(old, new)
                .is_some_and(|it| is_spelling || it.confidence() >= MIN_CONFIDENCE_TO_JOIN)
        };
        let members = groups.get(at).map_or(&[][..], |group| &group.terms);
        if !added.iter().all(|term| is_new(term)) || !iproduct!(members, added).all(agrees) {
            continue;
        }
        if at == groups.len() {
            groups.push(Group { terms: Vec::new(), pairs: Vec::new(), severity: pair.severity() });
        }
        groups[at].terms.extend(added);
        group_of.extend(added.iter().map(|term| (term.id, at)));
        listed.extend(added.iter().map(|term| family(term)));
    }
    for Group { terms, pairs, severity } in &mut groups {
        terms.sort_by(|a, b| b.count.total_cmp(&a.count));
        pairs.extend(terms[1..].iter().filter_map(|term| pair_of(terms[0], term)));
        if pairs.iter().any(|pair| pair.relation != Relation::Spelling) {
            *severity *= WEIGHT_OF_SYNONYMS;
        }
    }
    groups.sort_by(|a, b| b.severity.total_cmp(&a.severity));
    Ok(groups)
}

/// Knows the pairs that only repeat another: in other forms, or inside longer phrases or compounds.
struct Repeats<'a> {
    families: HashSet<[u64; 2]>,
    texts: HashSet<[&'a str; 2]>,
    /// Those of the pairs that have been asked about so far.
    earlier_families: HashSet<[u64; 2]>,
    earlier_trunks: HashSet<[&'a str; 2]>,
}

impl<'a> Repeats<'a> {
    fn new(pairs: &[Pair<'a>]) -> Self {
        Self {
            families: pairs.iter().map(|pair| sorted(pair.terms.map(family))).collect(),
            texts: pairs.iter().map(|pair| sorted(pair.terms.map(|it| it.key.as_str()))).collect(),
            earlier_families: HashSet::new(),
            earlier_trunks: HashSet::new(),
        }
    }

    /// Ask about the pairs in order, as the first of several forms stands for all.
    fn has(&mut self, pair: &Pair<'a>) -> bool {
        self.has_in_phrases(pair) || self.has_in_compounds(pair) || self.has_in_other_forms(pair)
    }

    /// Such as "deleted" and "removed", or "deletion" and "removal", after "delete" and "remove".
    fn has_in_other_forms(&mut self, pair: &Pair<'a>) -> bool {
        let trunks = sorted(pair.terms.map(|term| term.trunk.as_str()));
        !self.earlier_families.insert(sorted(pair.terms.map(family)))
            || trunks[0] != trunks[1] && !self.earlier_trunks.insert(trunks)
    }

    /// Such as "temporary folder" and "temporary directory".
    fn has_in_phrases(&self, pair: &Pair) -> bool {
        let parts = |Term { words, .. }: &Term| {
            (1..=words.len()).flat_map(|len| words.windows(len)).map(Word::family).collect_vec()
        };
        let (whole, [own, others]) = (pair.terms.map(family), pair.terms.map(parts));
        iproduct!(own, others)
            .map(<[_; 2]>::from)
            .any(|it| it != whole && self.families.contains(&sorted(it)))
    }

    /// Such as "Zielordner" and "Zielverzeichnis".
    fn has_in_compounds(&self, pair: &Pair) -> bool {
        let [one, other] = pair.terms.map(|term| term.key.as_str());
        let is_pair = |own, others: Option<_>| {
            others.is_some_and(|it| self.texts.contains(&sorted([own, it])))
        };
        (1..one.len()).filter_map(|at| one.split_at_checked(at)).any(|(start, end)| {
            start.len() >= MIN_COMPOUND_PART && is_pair(end, other.strip_prefix(start))
                || end.len() >= MIN_COMPOUND_PART && is_pair(start, other.strip_suffix(end))
        })
    }
}

/// A number that is equal for terms that are forms of one another.
fn family(term: &Term) -> u64 {
    Word::family(&term.words)
}

fn sorted<T: Ord>(mut two: [T; 2]) -> [T; 2] {
    two.sort();
    two
}
