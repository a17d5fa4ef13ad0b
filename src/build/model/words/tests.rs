use std::iter::once;

use itertools::{Itertools, iproduct};

use super::*;
use crate::index::words::{Direction, Logarithm, PRIOR_COUNT, Topic, Topics, Words};
use crate::lang::{Tokenizer, Vocabulary, WordId};

/// Learns from sentences of words with these ranks, in a vocabulary of so many `words`.
fn learn(sentences: &[Vec<u32>], words: usize) -> Words {
    let names = iproduct!('a'..='z', 'a'..='z').map(|(a, b)| format!("w{a}x{b}x")).collect_vec();
    let counts = names[..words].iter().map(String::as_str).zip((0..=1000).rev());
    let (vocabulary, _) = Vocabulary::new(Tokenizer::new("en", false), counts).unwrap();
    let text = sentences.iter().map(|ranks| ranks.iter().copied().map(WordId::with_rank)).collect();
    let (sample, scratch) = (Sample::new(&text, Sample::LARGE), Scratch::unlimited());
    let mut sections = Sections::default();
    traits::write("en", &vocabulary, &mut sections).unwrap();
    let traits = Traits::open(&sections, &vocabulary).unwrap();
    coordination::write(&text, &vocabulary, &traits, &scratch, &mut sections).unwrap();
    neighbourhoods::write(sample, &vocabulary, &mut sections).unwrap();
    associates::write(sample, &vocabulary, &traits, &scratch, &mut sections).unwrap();
    Words::open(&sections, &vocabulary).unwrap()
}

#[test]
fn the_conjunction_is_found_and_its_pairs_equal_those_counted_one_by_one() {
    let (and, of, nouns) = (0, 1, 100..112);
    let mut random = fastrand::Rng::with_seed(7);
    let sentence = |_| {
        let (a, b) = (random.u32(nouns.clone()), random.u32(nouns.clone()));
        // "and" joins words of one kind in any order. "of" has a fixed order.
        if a % 2 == b % 2 { vec![a, and, b] } else { vec![a.min(b), of, a.max(b)] }
    };
    let sentences = (0..400).map(sentence).collect_vec();
    let Words { traits, coordination, .. } = learn(&sentences, 676);

    for (a, b) in iproduct!(nouns.clone(), nouns).filter(|(a, b)| a != b) {
        let joined = sentences.iter().filter(|&it| *it == [a, and, b] || *it == [b, and, a]);
        let [a, b] = [a, b].map(|word| traits.get(WordId::with_rank(word)).unwrap());
        let stored = coordination.as_ref().unwrap().strength(&a, &b).unwrap();
        // The words are too rare for chance to count.
        assert!((stored - (joined.count() as f32).ln_1p()).abs() < Logarithm::STEP);
    }
}

#[test]
fn associations_equal_those_counted_pair_by_pair() {
    let mut random = fastrand::Rng::with_seed(5);
    let sentence = |_| {
        let subject = random.u32(..4) * 6;
        (0..random.usize(1..7)).map(|_| subject + random.u32(..12)).collect()
    };
    let sentences: Vec<Vec<_>> = (0..300).map(sentence).collect();
    let Topics { associates, .. } = learn(&sentences, 30).topics.unwrap();

    let together = |a, b| {
        sentences.iter().filter(|words| a != b && words.contains(&a) && words.contains(&b)).count()
            as f32
    };
    let pairs: Vec<f32> = (0..30).map(|a| (0..30).map(|b| together(a, b)).sum()).collect();
    let mut strong = 0;
    for (a, b) in iproduct!(0..30, 0..30) {
        let expected = pairs[a as usize] * pairs[b as usize] / pairs.iter().sum::<f32>();
        let naive = ((together(a, b) + PRIOR_COUNT) / (expected + PRIOR_COUNT)).ln().max(0.0);
        let [a, b] = [a, b].map(|word| associates.topic(WordId::with_rank(word)).unwrap().unwrap());
        let stored = associates.strength(a, b).unwrap();
        assert!((stored - naive).abs() < 1.51 * Logarithm::STEP, "{a:?} {b:?}: {stored} {naive}");
        strong += usize::from(stored > 0.5);
    }
    assert!(strong > 20);
}

#[test]
fn a_word_avoids_the_places_of_another_class() {
    let (article, particle, nouns, verbs) = (0, 1, 70..110, 110..150);
    let mut random = fastrand::Rng::with_seed(6);
    let sentence =
        |_| vec![particle, random.u32(verbs.clone()), article, random.u32(nouns.clone())];
    let sentences: Vec<_> = (0..2000).map(sentence).collect();
    let Topics { neighbourhoods, .. } = learn(&sentences, 150).topics.unwrap();

    let misfit = |word, side, neighbours: &[u32]| {
        let neighbours = neighbours.iter().map(|&rank| Some(WordId::with_rank(rank)));
        neighbourhoods.misfit(WordId::with_rank(word), side, neighbours).unwrap()
    };
    assert_eq!(misfit(70, Direction::Left, &[article, 120]), 0.0);
    assert!(misfit(110, Direction::Left, &[article, 120]) > 4.0);
    assert_eq!(misfit(70, Direction::Right, &[]), 0.0);
    assert!(misfit(110, Direction::Right, &[]) > 4.0);
    assert_eq!(
        neighbourhoods.misfit(WordId::with_rank(110), Direction::Left, once(None).cycle()),
        Ok(0.0)
    );
}

#[test]
fn one_word_is_enough_to_build() {
    let Topics { associates, .. } = learn(&[vec![0]], 1).topics.unwrap();
    assert_eq!(associates.strength(Topic(0), Topic(0)), Ok(0.0));
    assert_eq!(associates.topic(WordId::with_rank(7)), Ok(None));
}
