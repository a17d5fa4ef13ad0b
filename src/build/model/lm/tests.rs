use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use fastrand::Rng;

use super::*;
use crate::Result;
use crate::index::lm::{LanguageModel, MAX_ORDER, Word};
use crate::lang::{Tokenizer, Tokens, Vocabulary, WordId};
use crate::store::{Checked, Damaged, Ragged, Scratch, Sections};

type Ngram = Vec<Word>;

fn word(rank: u32) -> WordId {
    WordId::with_rank(rank)
}

/// Sentences over the even ids below `vocabulary_len`, the low ones frequent.
fn random_text(random: &mut Rng, sentences: usize, vocabulary_len: usize) -> Vec<Vec<WordId>> {
    let sentence = |_| {
        let len = random.usize(..9);
        (0..len)
            .map(|_| word(((vocabulary_len as f64).powf(random.f64()) as u32 - 1) & !1))
            .collect()
    };
    (0..sentences).map(sentence).collect()
}

fn trained(text: &[Vec<WordId>], vocabulary_len: usize, order: usize, memory: usize) -> Sections {
    let text: Ragged<WordId> = text.iter().cloned().collect();
    let (scratch, mut sections) = (Scratch::new(memory, std::env::temp_dir()), Sections::default());
    train(&text, vocabulary_len, order, &scratch, &(), &mut sections).unwrap();
    sections
}

fn import(arpa: impl AsRef<[u8]>, verbatim: bool) -> Result<Sections> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    std::io::Write::write_all(&mut file, arpa.as_ref()).unwrap();
    let (tokenizer, mut sections) = (Tokenizer::new("en", verbatim), Sections::default());
    import_arpa(file.path(), None, tokenizer, &Scratch::unlimited(), &(), &mut sections)?;
    Ok(sections)
}

fn open(sections: &Sections) -> LanguageModel {
    LanguageModel::open(sections).unwrap().unwrap()
}

fn bytes_of(sections: &Sections) -> Vec<(&str, &[u8])> {
    sections.iter().map(|(name, section)| (name, section.all().unwrap())).collect()
}

fn words(ids: &[WordId]) -> Ngram {
    ids.iter().map(|&id| Word::ordinary(id)).collect()
}

fn bounded(sentence: &[Word]) -> Ngram {
    [&[Word::BEGIN], sentence, &[Word::END]].concat()
}

fn tokens(text: &str, verbatim: bool) -> Tokens {
    let mut tokens = Tokens::default();
    Tokenizer::new("en", verbatim).tokenize(text, &mut tokens);
    tokens
}

/// Of each word of `sentence`, and of its end.
fn probabilities(model: &LanguageModel, sentence: &[Word]) -> Vec<f64> {
    let mut state = model.state_after(&[]).unwrap();
    bounded(sentence)[1..].iter().map(|&word| model.advance(&mut state, word).unwrap()).collect()
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert_within(0, found, expected);
}

/// Allows for so many `roundings` of a trained model's numbers.
#[track_caller]
fn assert_within(roundings: usize, found: f64, expected: f64) {
    let tolerance = 1e-5 + roundings as f64 / 4096.0;
    assert!((found / expected - 1.0).abs() <= tolerance, "{found} is not {expected}");
}

/// Holds `model` to `expected`, which gives the probability of an n-gram's last word.
fn assert_agrees(model: &LanguageModel, sentence: &[Word], expected: impl Fn(&[Word]) -> f64) {
    let (all, roundings) = (bounded(sentence), if model.is_imported() { 0 } else { model.order() });
    for (end, found) in (2_usize..).zip(probabilities(model, sentence)) {
        assert_within(roundings, found, expected(&all[end.saturating_sub(model.order())..end]));
    }
}

/// Modified Kneser-Ney, straight from its definition.
struct Reference {
    /// For each context, the adjusted count of each word after it.
    counts: BTreeMap<Ngram, BTreeMap<Word, usize>>,
    /// By the length of the context; `None` if the text is too small.
    discounts: Vec<Option<[f64; 4]>>,
    outcomes: usize,
}

impl Reference {
    fn new(text: &[Vec<WordId>], order: usize) -> Self {
        let mut before: BTreeMap<Ngram, Vec<Word>> = BTreeMap::new();
        for sentence in text.iter().map(|ids| bounded(&words(ids))) {
            for end in 2..=sentence.len() {
                for start in end.saturating_sub(order)..end {
                    let left = sentence[start.saturating_sub(1)];
                    before.entry(sentence[start..end].to_vec()).or_default().push(left);
                }
            }
        }
        let mut counts: BTreeMap<Ngram, BTreeMap<_, _>> = BTreeMap::new();
        for (mut ngram, before) in before {
            let is_raw = ngram.len() == order || ngram[0] == Word::BEGIN;
            let count = if is_raw { before.len() } else { BTreeSet::from_iter(before).len() };
            let word = ngram.pop().unwrap();
            counts.entry(ngram).or_default().insert(word, count);
        }
        let discounts = (0..order).map(|len| {
            let all = counts.iter().filter(|(context, _)| context.len() == len);
            let all = all.flat_map(|(_, next)| next.values());
            let [n1, n2, n3, n4] =
                [1, 2, 3, 4].map(|k| all.clone().filter(|&&count| count == k).count() as f64);
            let y = n1 / (n1 + 2.0 * n2);
            let d =
                [0.0, 1.0 - 2.0 * y * n2 / n1, 2.0 - 3.0 * y * n3 / n2, 3.0 - 4.0 * y * n4 / n3];
            (n1 * n2 * n3 * n4 > 0.0 && d[2] > 0.0 && d[3] > 0.0).then_some(d)
        });
        let outcomes = BTreeSet::from_iter(text.iter().flatten()).len() + 2;
        Self { discounts: discounts.collect(), counts, outcomes }
    }

    fn probability(&self, ngram: &[Word]) -> f64 {
        let Some((word, context)) = ngram.split_last() else { return 1.0 / self.outcomes as f64 };
        let lower = self.probability(&ngram[1..]);
        let Some(next) = self.counts.get(context) else { return lower };
        let discounts = self.discounts[context.len()].unwrap_or([0.0, 0.5, 1.0, 1.5]);
        let freed: f64 = next.values().map(|&count| discounts[count.min(3)]).sum();
        let count = next.get(word).copied().unwrap_or(0);
        let total: usize = next.values().sum();
        (count as f64 - discounts[count.min(3)] + freed * lower) / total as f64
    }
}

#[test]
fn training_agrees_with_the_definition() {
    let random = &mut Rng::with_seed(1);
    for order in TRAINED_ORDERS {
        for (sentences, vocabulary_len) in [(0, 1), (1, 4), (7, 2), (30, 20), (1500, 2000)] {
            let text = random_text(random, sentences, vocabulary_len);
            let reference = Reference::new(&text, order);
            assert!(sentences < 1000 || reference.discounts[..2].iter().all(Option::is_some));
            let model = open(&trained(&text, vocabulary_len, order, 0));
            for ids in text.iter().take(40).chain(&random_text(random, 40, vocabulary_len)) {
                assert_agrees(&model, &words(ids), |ngram| reference.probability(ngram));
            }
        }
    }
}

#[test]
fn distributions_sum_to_one() {
    let random = &mut Rng::with_seed(2);
    for order in TRAINED_ORDERS {
        for sentences in [0, 3, 400] {
            let text = random_text(random, sentences, 200);
            let model = open(&trained(&text, 200, order, usize::MAX));
            let mut outcomes = BTreeSet::from_iter(words(&text.concat()));
            outcomes.extend([Word::END, Word::UNKNOWN]);
            for history in text.iter().take(10).chain(&random_text(random, 10, 200)) {
                let state = model.state_after(&words(history)).unwrap();
                let each =
                    outcomes.iter().map(|&word| model.advance(&mut { state }, word).unwrap());
                assert_within(order, each.sum(), 1.0);
            }
        }
    }
}

#[test]
fn the_bytes_depend_on_neither_memory_nor_threads() {
    let mut text = random_text(&mut Rng::with_seed(3), 1000, 500);
    text.extend(vec![vec![word(0); 6]; 300]);
    for order in TRAINED_ORDERS {
        let [one, other] = [(1, usize::MAX), (5, 0)].map(|(threads, memory)| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| trained(&text, 500, order, memory))
        });
        assert!(bytes_of(&one) == bytes_of(&other));
    }
}

#[test]
fn a_substitution_gains_what_the_whole_sentence_does() {
    let random = &mut Rng::with_seed(4);
    let text = random_text(random, 300, 12);
    for order in TRAINED_ORDERS {
        let model = open(&trained(&text, 12, order, usize::MAX));
        let score = |sentence: &[Word]| probabilities(&model, sentence).iter().product::<f64>();
        for pair in text.chunks(2) {
            let (sentence, mut replacement) = (words(&pair[0]), words(&pair[1]));
            replacement.extend(random.bool().then_some(Word::UNKNOWN));
            let start = random.usize(..=sentence.len());
            let end = random.usize(start..=sentence.len());
            let changed = [&sentence[..start], &replacement, &sentence[end..]].concat();
            let gain = model.substitution(&sentence, start..end).unwrap().gain(replacement, drop);
            assert_close(gain.unwrap().exp(), score(&changed) / score(&sentence));
        }
    }
}

#[test]
fn markers_are_ordinary_words_and_unseen_words_are_unknown() {
    let spellings = [("<s>", 3), ("</s>", 2), ("<unk>", 1), ("unseen", 0)];
    let (index, _) = Vocabulary::new(Tokenizer::new("en", true), spellings).unwrap();
    let model = open(&trained(
        &[[0, 1, 2], [0, 0, 1]].map(|ranks| ranks.map(word).to_vec()),
        4,
        3,
        usize::MAX,
    ));
    assert_eq!(model.word(&index, word(2)), Ok(Word::ordinary(word(2))));
    assert_eq!(model.word(&index, word(3)), Ok(Word::UNKNOWN));

    let sentence = tokens("<s> <S> unseen <unk>", true);
    let [first, last] = [0, 2].map(word).map(Word::ordinary);
    assert_eq!(model.sentence(&index, &sentence), Ok(vec![first, first, Word::UNKNOWN, last]));

    let p = probabilities(&model, &[first, Word::UNKNOWN, Word::UNKNOWN, last]);
    let mut likelihood = model.likelihood(&index, &sentence).unwrap();
    likelihood += likelihood;
    assert_eq!((likelihood.tokens, likelihood.unknown_tokens), (10, 4));
    assert_close(likelihood.perplexity(), p.iter().product::<f64>().powf(-1.0 / 5.0));
    assert_close(likelihood.perplexity_without_unknown(), (p[0] * p[3] * p[4]).powf(-1.0 / 3.0));
}

#[test]
fn a_model_is_optional_and_its_order_limited() {
    fn assert_shareable<T: Send + Sync>(_: &T) {}
    let (text, mut sections) = (Ragged::from_iter([[word(0)]]), Sections::default());
    for order in [0, 1, 6] {
        assert!(train(&text, 1, order, &Scratch::unlimited(), &(), &mut sections).is_err());
    }
    let model = LanguageModel::open(&sections).unwrap();
    assert_shareable(&model);
    assert!(model.is_none());
}

const ARPA: &str = r"Written for a test.

\data\
ngram 1=6
ngram 2=3
ngram 3=2

\1-grams:
-99	<s>	-0.5
-1	</s>
-0.75	the	-0.25
-1.5	cat	-0.125
-2	&apos;s
-3	naïve

\2-grams:
-0.5	<s> the	-0.0625
-0.25	the cat
-0.125	cat </s>

\3-grams:
-0.03125	<s> the cat
-0.375	cat &apos;s naïve

\end\
";

fn log10s(model: &LanguageModel, sentence: &str) -> Vec<f64> {
    let sentence = model.sentence(&Vocabulary::from_words(&[]), &tokens(sentence, false)).unwrap();
    probabilities(model, &sentence).iter().map(|p| (p.log10() * 1e5).round() / 1e5).collect()
}

#[test]
fn an_imported_model_backs_off() {
    let model = open(&import(ARPA, false).unwrap());
    assert_eq!((model.order(), model.is_imported()), (3, true));
    assert_eq!(log10s(&model, "The cat"), [-0.5, -0.03125, -0.125]);
    // The trigram is found though its context and its last two words are no bigrams.
    assert_eq!(log10s(&model, "cat’s naïve"), [-2.0, -2.125, -0.375, -1.0]);
    // Without `<unk>`, an unknown word is as likely as the rarest.
    assert_eq!(log10s(&model, "the dog"), [-0.5, -3.3125, -1.0]);
}

#[test]
fn the_words_of_an_index_are_found_in_an_imported_model() {
    let index = Vocabulary::from_words(&["dog", "Cat", "'s"]);
    let model = open(&import(ARPA, false).unwrap());
    let found = [0, 1, 2].map(|id| model.word(&index, word(id)).unwrap());
    assert_eq!(found, [Word::UNKNOWN, Word::ordinary(word(1)), Word::ordinary(word(2))]);

    let verbatim = open(&import(ARPA, true).unwrap());
    let likelihood = verbatim.likelihood(&index, &tokens("the Cat &apos;s 's <s>", true)).unwrap();
    assert_eq!(likelihood.unknown_tokens, 3);

    let two_spellings = open(&import(ARPA.replace("naïve", "'s"), false).unwrap());
    assert_eq!(log10s(&two_spellings, "'s"), [-2.5, -1.0]);
}

#[test]
fn a_likely_unk_is_scored_but_never_a_gain() {
    let arpa = ARPA.replace("1=6", "1=7").replace("-1\t</s>", "-1\t</s>\n-0.5\t<unk>");
    let model = open(&import(arpa, false).unwrap());
    assert_eq!(log10s(&model, "dog"), [-1.0, -1.0]);
    let [rare, rarest] = [2, 3].map(word).map(Word::ordinary);
    let substitution = model.substitution(&[rare, rarest], 1..2).unwrap();
    assert_eq!(substitution.gain([Word::UNKNOWN], drop), Ok(0.0));
}

#[test]
fn toolkits_habits_change_nothing() {
    let clean = import(ARPA, false).unwrap();
    for variant in [
        ARPA.replace('\t', "  "),
        ARPA.replace('\n', " \r\n"),
        ARPA.replace("\n\n", "\n"),
        ARPA.replace("ngram ", "ngram  ").replace('=', "=    "),
        ARPA.replace("-0.25", "-2.5E-01").replace("-99", "-inf"),
        ARPA.replace("the cat\n", "the cat\t0\n"),
        ARPA.replace("3=2", "3=2\nngram 4=0"),
        ARPA.replace("3=2", "3=2\nngram 4=0").replace(r"\end", "\\4-grams:\n\\end"),
        ARPA.replace("2=3", "2=4").replace("cat </s>", "cat </s>\n-7\tthe cat"),
        format!("\u{feff}{}", ARPA[ARPA.find('\\').unwrap()..].trim_end()),
    ] {
        assert!(bytes_of(&import(&variant, false).unwrap()) == bytes_of(&clean), "{variant}");
    }
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    let eleven_orders: String = (3..=11).map(|order| format!("ngram {order}=1\n")).collect();
    for (good, bad, message) in [
        (r"\data\", "", "not an ARPA file"),
        ("Written", "mmap lm http", "line 1: this is KenLM's binary"),
        ("2=3", "2=many", "line 5: expected \"ngram 2=COUNT\""),
        ("ngram 3=2\n", &eleven_orders, "line 14: a model's order may be 10 at most"),
        ("1=6", "1=0", "line 8: the model has no words"),
        ("2=3", "2=2", "line 19: there are more 2-grams than the 2"),
        ("2=3", "2=99999999999", "line 21: the 2-grams end after 3"),
        (r"\2-", r"\3-", r"line 16: expected \2-grams:"),
        ("-1.5", "nan", "line 12: \"nan\" is not a logarithm"),
        ("\tthe cat", "\tthe", "line 18: a 2-gram should be"),
        ("\tthe cat", "\tthe cat 0 0", "line 18: a 2-gram should be"),
        ("\tthe cat", "\tthe dog", "line 18: \"dog\" is in a 2-gram, but is no 1-gram"),
        ("\\end\\\n", "", "line 24: the file is truncated"),
    ] {
        let error = import(ARPA.replace(good, bad), false).err().expect(message).to_string();
        assert!(error.contains(message), "{error}");
    }
    let latin1 = b"\\data\\\nngram 1=4\n\\1-grams:\n-1 \xe0\n-1 \xe1\n-1 \xe2\n-1 \xe3\n\\end\\";
    assert!(import(latin1, false).err().unwrap().to_string().contains("encoding"));
}

fn backed_off(entries: &BTreeMap<Ngram, [f64; 2]>, ngram: &[Word]) -> f64 {
    entries.get(ngram).map_or_else(
        || {
            let context = entries.get(&ngram[..ngram.len() - 1]);
            context.map_or(0.0, |[_, backoff]| *backoff) + backed_off(entries, &ngram[1..])
        },
        |[probability, _]| *probability,
    )
}

#[test]
fn pruned_models_of_any_order_agree_with_the_definition() {
    const WORDS: u32 = 200;
    let random = &mut Rng::with_seed(5);
    let text = random_text(random, 150, WORDS as usize);
    for order in [1, 2, 3, 6, MAX_ORDER] {
        // Falling probabilities, so that the model numbers the words as we do.
        let unigram = |word| (vec![Word(word)], [-1.0 - f64::from(word) / 64.0, -0.25]);
        let mut entries: BTreeMap<_, _> = (0..WORDS + 3).map(unigram).collect();
        for sentence in text.iter().map(|ids| bounded(&words(ids))) {
            for ngram in (2..=order).flat_map(|len| sentence.windows(len)) {
                if ngram.len() == order || random.bool() {
                    entries.insert(ngram.to_vec(), [-random.f64(), 0.25 - random.f64()]);
                }
            }
        }
        let (mut counts, mut body) = (String::new(), String::new());
        for len in 1..=order {
            let mut lines: Vec<_> =
                entries.iter().filter(|(ngram, _)| ngram.len() == len).collect();
            random.shuffle(&mut lines);
            writeln!(counts, "ngram {len}={}", lines.len()).unwrap();
            writeln!(body, "\\{len}-grams:").unwrap();
            for (ngram, [probability, backoff]) in lines {
                let spell = |word: &Word| match ["<unk>", "<s>", "</s>"].get(word.index()) {
                    Some(marker) => format!("{marker} "),
                    None => format!("w{} ", word.0),
                };
                let ngram: String = ngram.iter().map(spell).collect();
                writeln!(body, "{probability} {ngram}{backoff}").unwrap();
            }
        }
        let model = open(&import(format!("\\data\\\n{counts}{body}\\end\\"), true).unwrap());
        assert_eq!(model.order(), order);
        for ids in text.iter().chain(&random_text(random, 50, WORDS as usize)) {
            assert_agrees(&model, &words(ids), |ngram| 10_f64.powf(backed_off(&entries, ngram)));
        }
    }
}

fn mutate(random: &mut Rng, bytes: &mut Vec<u8>) {
    for _ in 0..random.usize(1..4) {
        if bytes.is_empty() {
            return;
        }
        let [at, other] = [(); 2].map(|()| random.usize(..bytes.len()));
        match random.u8(..10) {
            0 => bytes.truncate(at),
            1 => drop(bytes.remove(at)),
            2 => bytes.insert(at, bytes[other]),
            3 | 4 => bytes[at] = random.u8(..),
            5 => bytes[at..].iter_mut().take(4).for_each(|byte| *byte = 0xff),
            _ => bytes[at] = bytes[other],
        }
    }
}

/// Uses every part of the model in `sections`.
fn exercise(sections: &Sections) -> Checked<()> {
    let index = Vocabulary::from_words(&["the", "dog", "cat", "naïve", "'s"]);
    let model = LanguageModel::open(sections)?.ok_or(Damaged)?;
    let tokens = tokens("the cat's naïve cat, the the cat", false);
    assert!(model.likelihood(&index, &tokens)?.perplexity().is_finite());
    let substitution = model.substitution(&model.sentence(&index, &tokens)?, 2..4)?;
    for id in (0..5).map(word) {
        assert!(substitution.gain([model.word(&index, id)?], drop)?.is_finite());
    }
    Ok(())
}

#[test]
fn a_mutated_file_is_refused_or_usable() {
    let (random, mut accepted) = (&mut Rng::with_seed(6), 0);
    for _ in 0..1500 {
        let mut arpa = ARPA.as_bytes().to_vec();
        mutate(random, &mut arpa);
        if let Ok(sections) = import(&arpa, random.bool()) {
            assert_eq!(exercise(&sections), Ok(()), "{}", String::from_utf8_lossy(&arpa));
            accepted += 1;
        }
    }
    assert!((20..1000).contains(&accepted));
}

#[test]
fn mutated_sections_never_panic() {
    let random = &mut Rng::with_seed(7);
    for good in [trained(&random_text(random, 20, 5), 5, 4, 0), import(ARPA, false).unwrap()] {
        assert_eq!(exercise(&good), Ok(()));
        let mut noticed = 0;
        for (name, bytes) in bytes_of(&good).into_iter().cycle().take(3000) {
            let (mut bad, mut bytes) = (good.clone(), bytes.to_vec());
            mutate(random, &mut bytes);
            bad.insert(name, bytes);
            noticed += usize::from(exercise(&bad).is_err());
        }
        assert!(noticed > 100);
    }
}
