use std::iter::once;

use super::*;
use crate::index::words::STEP;

/// Learns from sentences of words with these numbers.
fn learn(sentences: &[Vec<u32>], words: usize) -> Topics {
    let names: Vec<_> =
        (0..words).map(|at| format!("w{}x{}x", letter(at / 26), letter(at % 26))).collect();
    let counts = (0..words as u64).map(|at| 1000 - at);
    let tokenizer = crate::lang::Tokenizer::new("en", false);
    let (vocabulary, _) =
        Vocabulary::new(tokenizer, names.iter().map(String::as_str).zip(counts)).unwrap();
    let mut sections = Sections::default();
    Traits::write("en", &vocabulary, &mut sections).unwrap();
    let text = sentences.iter().map(|ranks| bytemuck::cast_slice(ranks).to_vec()).collect();
    Topics::learn(&text, &vocabulary, &Scratch::unlimited(), &mut sections).unwrap();
    Topics::open(&sections).unwrap().unwrap()
}

fn letter(at: usize) -> char {
    char::from(b'a' + at as u8)
}

#[test]
fn ties_equal_those_counted_pair_by_pair() {
    let mut random = fastrand::Rng::with_seed(5);
    let sentence = |_| {
        let subject = random.u32(..4) * 6;
        (0..random.usize(1..7)).map(|_| subject + random.u32(..12)).collect()
    };
    let sentences: Vec<Vec<_>> = (0..300).map(sentence).collect();
    let Topics { associates, .. } = learn(&sentences, 30);

    let together = |a, b| {
        sentences.iter().filter(|words| a != b && words.contains(&a) && words.contains(&b)).count()
            as f32
    };
    let pairs: Vec<f32> = (0..30).map(|a| (0..30).map(|b| together(a, b)).sum()).collect();
    let mut ties = 0;
    for (a, b) in itertools::iproduct!(0..30, 0..30) {
        let expected = pairs[a as usize] * pairs[b as usize] / pairs.iter().sum::<f32>();
        let naive = ((together(a, b) + PRIOR_COUNT) / (expected + PRIOR_COUNT)).ln().max(0.0);
        let [a, b] = [a, b].map(|word| associates.topic(WordId::with_rank(word)).unwrap().unwrap());
        let stored = associates.strength(a, b).unwrap();
        assert!((stored - naive).abs() < 1.51 * STEP, "{a} {b}: {stored} {naive}");
        ties += usize::from(stored > 0.5);
    }
    assert!(ties > 20);
}

#[test]
fn a_word_avoids_the_places_of_another_class() {
    let (article, particle, nouns, verbs) = (0, 1, 70..110, 110..150);
    let mut random = fastrand::Rng::with_seed(6);
    let sentence =
        |_| vec![particle, random.u32(verbs.clone()), article, random.u32(nouns.clone())];
    let sentences: Vec<_> = (0..2000).map(sentence).collect();
    let Topics { neighbourhoods, .. } = learn(&sentences, 150);

    let aversion = |word, side, neighbours: &[u32]| {
        let neighbours = neighbours.iter().map(|&rank| Some(WordId::with_rank(rank)));
        neighbourhoods.aversion(WordId::with_rank(word), side, neighbours).unwrap()
    };
    assert_eq!(aversion(70, Direction::Left, &[article, 120]), 0.0);
    assert!(aversion(110, Direction::Left, &[article, 120]) > 4.0);
    assert_eq!(aversion(70, Direction::Right, &[]), 0.0);
    assert!(aversion(110, Direction::Right, &[]) > 4.0);
    assert_eq!(
        neighbourhoods.aversion(WordId::with_rank(110), Direction::Left, once(None).cycle()),
        Ok(0.0)
    );
}

#[test]
fn one_word_is_enough_to_build() {
    let Topics { associates, .. } = learn(&[vec![0]], 1);
    assert_eq!(associates.strength(0, 0), Ok(0.0));
    assert_eq!(associates.topic(WordId::with_rank(7)), Ok(None));
}
