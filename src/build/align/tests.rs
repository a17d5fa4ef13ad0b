//! The aligner as a whole, on made-up languages whose links are known.

use fastrand::Rng;
use itertools::Itertools;

use super::*;
use crate::Result;
use crate::parallel::with_threads;
use crate::store::Scratch;

const VOCABULARY: u32 = 300;

/// Source words with ids from here on are never translated.
const PARTICLE: u32 = VOCABULARY;

/// The source word that always follows word 7, and shares its translation.
const COMPANION: u32 = VOCABULARY + 1;

struct Invented {
    source: Vec<Vec<u32>>,
    pivot: Vec<Vec<u32>>,
    links: Vec<Vec<Link>>,
}

impl Invented {
    /// Word `n` translates word `n`, and some neighbours change places.
    fn new(pairs: usize) -> Self {
        let mut random = Rng::with_seed(7);
        let mut text = Self { source: Vec::new(), pivot: Vec::new(), links: Vec::new() };
        for _ in 0..pairs {
            let mut word = || (random.f32().powi(2) * VOCABULARY as f32) as u32;
            let len = 4 + word() % 8;
            let pivot: Vec<_> = (0..len).map(|_| word()).collect();
            let mut order: Vec<_> = (0..pivot.len()).collect();
            let swapped = random.usize(1..order.len());
            order.swap(swapped - 1, swapped);
            let (mut source, mut links) = (Vec::new(), Vec::new());
            for at in order {
                for word in [pivot[at]].into_iter().chain((pivot[at] == 7).then_some(COMPANION)) {
                    links.push(Link { source: source.len() as u16, pivot: at as u16 });
                    source.push(word);
                }
                source.extend((random.u8(..10) == 0).then_some(PARTICLE));
            }
            text.source.push(source);
            text.pivot.push(pivot);
            text.links.push(links);
        }
        text
    }

    fn text(&self) -> ParallelText {
        let ids = |row: &Vec<u32>| Vec::from_iter(row.iter().copied().map(WordId::with_rank));
        ParallelText::new([&self.source, &self.pivot].map(|side| side.iter().map(ids).collect()))
    }

    fn align(&self, settings: Settings) -> Aligned {
        run(&[self.text()], settings, Level::new(), &Scratch::unlimited()).unwrap()
    }

    /// The precision and recall of `found`, which are for the first rows.
    fn score(&self, found: &Ragged<Link>) -> (f32, f32) {
        let rows = || found.iter().zip(&self.links);
        let right = rows().flat_map(|(row, gold)| row.iter().filter(|link| gold.contains(link)));
        let (right, wanted) = (right.count() as f32, rows().flat_map(|(_, gold)| gold).count());
        (right / found.items().len() as f32, right / wanted as f32)
    }
}

/// Trains on all `texts`, and links the first.
fn run(
    texts: &[ParallelText],
    settings: Settings,
    level: Level,
    scratch: &Scratch,
) -> Result<Aligned> {
    // Nothing is spelt alike, and no two words begin alike.
    let words =
        ['s', 'p'].map(|side| (0..=COMPANION).map(|id| format!("{side}{id:03}")).collect_vec());
    let words = words.each_ref().map(|side| side.iter().map(String::as_str).collect_vec());
    Aligner::train(texts, [&words[0], &words[1]], level, scratch, &())?.link(
        &texts[0],
        settings,
        scratch,
        &(),
    )
}

#[test]
fn known_links_are_found_in_order() {
    let text = Invented::new(600);
    let Aligned { links, verdicts } = text.align(Settings::default());
    let (precision, recall) = text.score(&links);
    assert!(precision > 0.97 && recall > 0.97, "{precision} {recall}");
    assert!(links.iter().all(|row| row.is_sorted_by(|a, b| a < b)));
    assert!(verdicts[0].unrelated == 0 && !verdicts[0].is_alarming());
}

#[test]
fn growing_links_two_words_to_one() {
    let text = Invented::new(600);
    let recall = |grow| text.score(&text.align(Settings { threshold: 0.75, grow }).links).1;
    assert!(recall(true) > recall(false));
}

#[test]
fn other_corpora_help_a_small_one() {
    let (small, large) = (Invented::new(10), Invented::new(400));
    let alone = small.score(&small.align(Settings::default()).links).0;
    let texts = [small.text(), large.text()];
    let helped = run(&texts, Settings::default(), Level::new(), &Scratch::unlimited()).unwrap();
    assert!(small.score(&helped.links).0 > alone.max(0.95));
}

#[test]
fn threads_and_simd_levels_do_not_change_the_links() {
    let texts = [Invented::new(1100).text()];
    let links = |threads, level| {
        // So low a threshold lets small differences in the posteriors show.
        let settings = Settings { threshold: 0.01, grow: true };
        let aligned =
            with_threads(threads, || run(&texts, settings, level, &Scratch::unlimited())).unwrap();
        aligned.links.iter().map(<[_]>::to_vec).collect::<Vec<_>>()
    };
    assert!(links(1, Level::new()) == links(5, Level::baseline()));
}

#[test]
fn lines_that_are_out_of_step_are_noticed_and_get_no_links() {
    let mut text = Invented::new(600);
    text.pivot[300..].rotate_left(1);
    let Aligned { links, verdicts } = text.align(Settings::default());
    assert!(verdicts[0].is_alarming() && verdicts[0].first_bad_row().unwrap().abs_diff(300) <= 2);
    assert!(links.iter().take(300).all(|row| !row.is_empty()));
    assert!(links.iter().skip(300).all(<[_]>::is_empty));

    Rng::with_seed(1).shuffle(&mut text.pivot);
    assert_eq!(text.align(Settings::default()).verdicts[0].unrelated, 600);
}

#[test]
fn too_little_evidence_is_no_verdict() {
    let mut few = Invented::new(50);
    few.pivot.rotate_left(1);
    let same = vec![vec![1, 2, 3, 4, 5]; 200];
    let repeated = Invented { source: same.clone(), pivot: same, links: Vec::new() };
    for text in [few, repeated, Invented::new(0)] {
        assert_eq!(text.align(Settings::default()).verdicts[0].unrelated, 0);
    }
}

#[test]
fn tables_that_outgrow_the_budget_are_refused() {
    let fits = |bytes: usize| {
        let scratch = Scratch::new(1 << 30, std::env::temp_dir());
        scratch.reserve(scratch.available() - bytes);
        run(&[Invented::new(300).text()], Settings::default(), Level::new(), &scratch).is_ok()
    };
    assert_eq!([300 << 10, 4 << 20].map(fits), [false, true]);
}

#[test]
fn empty_and_overlong_sentences_keep_their_rows() {
    let mut text = Invented::new(30);
    text.source[3].clear();
    text.pivot[5] = vec![1; MAX_SENTENCE_WORDS + 1];
    let links = text.align(Settings::default()).links;
    let unlinked: Vec<_> = (0..links.len()).filter(|&row| links[row].is_empty()).collect();
    assert_eq!((links.len(), unlinked), (30, vec![3, 5]));
}
