use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::store::{Damaged, Sections};

fn tokens(tokenizer: Tokenizer, text: &str) -> Tokens {
    let mut tokens = Tokens::default();
    tokenizer.tokenize(text, &mut tokens);
    tokens
}

/// The tokens of `text`, with bars between them.
fn cut(language: &str, text: &str) -> String {
    tokens(Tokenizer::new(language, false), text).texts().join("|")
}

fn key(tokenizer: Tokenizer, text: &str) -> String {
    let mut key = String::new();
    tokenizer.key(text, &mut key);
    key
}

/// A vocabulary of the words of `text`, and `text` in its numbers.
fn numbered(tokenizer: Tokenizer, text: &str) -> (Vocabulary, Vec<WordId>) {
    let mut words = Interner::default();
    let ids: Vec<_> = tokens(tokenizer, text).texts().map(|word| words.intern(word)).collect();
    let (vocabulary, ranks) =
        Vocabulary::new(tokenizer, words.words().map(|word| (word, 1))).unwrap();
    (vocabulary, ids.iter().map(|&id| ranks[id as usize]).collect())
}

fn respelled(tokenizer: Tokenizer, text: &str) -> String {
    let (vocabulary, ids) = numbered(tokenizer, text);
    let mut spelled = String::new();
    vocabulary.spell(ids, &mut spelled).unwrap();
    spelled
}

#[test]
fn every_spelling_has_the_same_tokens_and_key_and_prints_as_the_first() {
    let cases: &[(&str, &str, &[&str])] = &[
        ("en", "go-ahead", &["go-ahead", "go @-@ ahead", "go\u{2011}ahead", "go-a\u{ad}head"]),
        ("en", "minute|'s", &["minute's", "minute 's", "minute' s", "minute &apos; s", "minute’s"]),
        ("en", "I|don't", &["I don't", "I don 't", "I do n't", "I don &apos;t", "I don ' t"]),
        ("en", "don't|go", &["don't go", "do\u{a0}n't go", "do\u{a0}n’t\u{a0}go"]),
        ("en", "we|'ll|see", &["we'll see", "we 'll see", "we\u{a0}&apos;ll\u{2028}see"]),
        ("en", "six|o'clock", &["six o'clock", "six o 'clock", "six o ' clock"]),
        ("en", "arm's-length", &["arm's-length", "arm 's-length", "arm &apos;s @-@ length"]),
        ("en", "yes|,|but", &["yes, but", "yes , but", "yes,but", "yes,\u{85}but"]),
        ("en", "the|U.S.|,|e.g.|3.5|%", &["the U.S., e.g. 3.5%", "the U.S. , e.g . 3.5 %"]),
        ("en", "a|\"|b|\"|(|c|)", &["a \"b\" (c)", "a &quot; b &quot; ( c )", "a “b” (c)"]),
        ("en", "cats|'|tails", &["cats' tails", "cats &apos; tails"]),
        ("en", "office|...", &["office...", "o\u{fb03}ce…", "ｏｆｆｉｃｅ ..."]),
        ("en", "R&D|&|more", &["R&D & more", "R&amp;D &amp; more"]),
        ("fr", "l'|été", &["l'été", "l' été", "l &apos; été", "l’e\u{301}te\u{301}"]),
        ("fr", "aujourd'hui|?", &["aujourd'hui ?", "aujourd&apos; hui?", "aujourd ' hui\u{202f}?"]),
        ("fr", "la|main-d'œuvre", &["la main-d'œuvre", "la main-d' œuvre"]),
        ("it", "un|po'|dell'|Unione", &["un po' dell'Unione", "un po ' dell ' Unione"]),
        ("de", "Ein-|und|Ausfuhr", &["Ein- und Ausfuhr"]),
        ("de", "so|geht's", &["so geht's", "so geht ' s"]),
        ("ro", "Țara|și|marea", &["Țara și marea", "Ţara şi marea", "T\u{327}ara s\u{326}i marea"]),
        ("fa", "یک|کتاب", &["یک کتاب", "\u{64a}\u{643} \u{643}تاب"]),
        ("es", "¿|qué|tal|?", &["¿qué tal?", "¿ qué tal ?"]),
        (
            "tr",
            "İzmir'de|yaşıyor",
            &["İzmir'de yaşıyor", "İzmir ' de yaşıyor", "I\u{307}zmir’de yas\u{327}ıyor"],
        ),
        ("ru", "кто-то|ещё|«|да|»", &["кто-то ещё «да»", "кто @-@ то еще\u{308} « да »"]),
        ("hi", "स्थिति|नियंत्रण|में|है|।", &["स्थिति नियंत्रण में है।", "स्थिति नियंत्रण में है ।"]),
        ("ar", "نعم|،|شكرًا", &["نعم، شكرًا", "\u{200f}نعـــم ، شكرًا"]),
        ("ko", "한국|사람", &["한국 사람", "\u{1112}\u{1161}\u{11ab}국 사람"]),
        (
            "zh",
            "我们|喜欢|音乐|。",
            &["我们喜欢音乐。", "我们 喜欢 音乐 。", "我 们 喜 欢 音 乐 。"],
        ),
        ("zh", "使用|Rust|语言", &["使用Rust语言", "使用 Rust 语言"]),
        ("ja", "私|は|コーヒー|が|好き", &["私はコーヒーが好き", "私 は ｺｰﾋｰ か\u{3099} 好き"]),
        ("th", "ฉัน|ชอบ|กิน|ข้าว", &["ฉันชอบกินข้าว", "ฉัน\u{200b}ชอบ กินข้าว"]),
    ];
    for &(language, expected, spellings) in cases {
        let tokenizer = Tokenizer::new(language, false);
        for spelling in spellings {
            assert_eq!(cut(language, spelling), expected, "{spelling}");
            assert_eq!(key(tokenizer, spelling), key(tokenizer, spellings[0]), "{spelling}");
            assert_eq!(respelled(tokenizer, spelling), spellings[0]);
        }
    }
}

#[test]
fn keys_ignore_case_and_spacing_but_not_word_bounds() {
    let [english, turkish, chinese] = ["en-GB", "tr", "zh"].map(|code| Tokenizer::new(code, false));
    assert_eq!(key(english, "  Go - Ahead \t NOW "), "go-ahead now");
    assert_eq!(key(english, "ΟΔΟΣ Maße IT"), "οδοσ maße it");
    assert_eq!(key(turkish, "IŞIK İz"), "ışık iz");
    assert_eq!(key(chinese, "我 们喜 欢"), "我们喜欢");
    assert_ne!(key(english, "a part"), key(english, "apart"));
}

#[test]
fn a_dash_is_no_hyphen_and_escapes_are_undone_once() {
    assert_eq!(cut("en", "yes - or no -- maybe—not"), "yes|-|or|no|--|maybe|—|not");
    assert_eq!(cut("en", "&amp;lt; &#124; NULL <s>"), "&|lt|;|||NULL|<|s|>");
    assert_eq!(cut("en", "the end.Then"), "the|end|.|Then");
}

#[test]
fn a_word_stops_growing_at_a_limit() {
    let tokens = tokens(Tokenizer::new("en", false), &"a.".repeat(5000));
    assert!(tokens.texts().all(|token| token.len() < 300));
}

#[test]
fn tokens_know_their_bytes_and_fields() {
    let text = "\u{ad} Cafe\u{301}&apos; s\tgo @-@ on, 喜欢音乐";
    let tokens = tokens(Tokenizer::new("en", false), text);
    let found: Vec<_> = tokens.iter().map(|token| (&text[token.span], token.fields)).collect();
    let expected = [
        ("Cafe\u{301}", 1..2),
        ("&apos; s", 1..3),
        ("go @-@ on", 3..6),
        (",", 5..6),
        ("喜欢", 6..7),
        ("音乐", 6..7),
    ];
    assert_eq!(found, expected);
}

#[test]
fn verbatim_text_stays_as_written() {
    let tokenizer = Tokenizer::new("en", true);
    let text = "It\t&apos;s  a\u{a0}b, @-@ &quot;";
    assert_eq!(respelled(tokenizer, text), "It &apos;s a\u{a0}b, @-@ &quot;");
    assert_eq!(key(tokenizer, text), "it &apos;s a\u{a0}b, @-@ &quot;");
    let kinds = tokens(tokenizer, text).texts().map(|token| tokenizer.kind(token)).collect_vec();
    assert_eq!(
        kinds,
        [Kind::Word, Kind::Enclitic, Kind::Word, Kind::Punctuation, Kind::Punctuation]
    );
}

#[test]
fn a_vocabulary_ranks_finds_and_is_stored() {
    let words =
        [("US", 5), ("Turkey", 3), ("us", 5), ("turkey", 7), ("l'", 1), ("7", 1), ("Paris", 1)];
    let id = WordId::with_rank;
    let (built, ids) = Vocabulary::new(Tokenizer::new("fr", false), words).unwrap();
    assert_eq!(ids, [1, 3, 2, 0, 6, 4, 5].map(id));

    let mut sections = Sections::default();
    built.store(&mut sections, "all");
    built.store_without_lookup(&mut sections, "lean");
    let [all, lean] = ["all", "lean"].map(|name| Vocabulary::open(&sections, name).unwrap());
    assert_eq!(
        (all.count(id(0)), all.kind(id(4)), all.kind(id(6))),
        (Ok(7), Ok(Kind::Number), Ok(Kind::Proclitic))
    );
    assert_eq!(
        (lean.word(id(3)), lean.word(id(7)), lean.find("us")),
        (Ok("Turkey"), Err(Damaged), Err(Damaged))
    );
    assert_eq!(["Turkey", "TURKEY"].map(|word| all.find(word)), [Ok(Some(id(3))), Ok(None)]);

    let mut found = Vec::new();
    all.find_sentence(&tokens(all.tokenizer(), "Turkey Turkey US paris. Us"), &mut found).unwrap();
    assert_eq!(found, [Some(0), Some(3), Some(1), Some(5), None, Some(2)].map(|rank| rank.map(id)));
}

fn forms(language: &str, word: &str, old: &str, new: &str) -> Vec<&'static str> {
    Profile::of(language).elision.forms(word, old, new).collect()
}

#[test]
fn the_english_article_follows_the_sound_and_not_the_letter() {
    for new in ["issue", "honest", "unimportant", "MEP", "8", "onerous"] {
        assert_eq!(forms("en", "A", "problem", new), ["an"], "{new}");
        assert!(forms("en", "an", "error", new).is_empty(), "{new}");
    }
    for new in ["problem", "unique", "European", "one-off", "UN", "NATO", "useful"] {
        assert_eq!(forms("en", "an", "issue", new), ["a"], "{new}");
    }
}

#[test]
fn elision_comes_and_goes() {
    assert_eq!(forms("fr", "de", "soutien", "aide"), ["d'"]);
    assert_eq!(forms("fr", "d'", "augmentation", "hausse"), ["de"]);
    assert_eq!(forms("fr", "la", "gloire", "honneur"), ["l'"]);
    assert_eq!(forms("fr", "l'", "aide", "soutien"), ["le", "la"]);
    assert!(!Profile::of("de").elision.applies_to("a"));
}

/// Bits of text that the rules treat specially.
#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    " ", " ", " ", " ", "\t", "\u{a0}", "\u{ad}", "do", "n", "t", "s", "l", "o", "po", "I", "İ", "É", "e\u{301}",
    "ß", "Σ", "3", "'", "’", "n't", "-", "@-@", ".", ",", ":", "?", "\"", "(", ")", "/", "$", "&", "&apos;",
    "&amp;", "amp;", "_", "@", "«", "…", "ﬁ", "音乐", "の", "。", "ข้าว", "में", "🙂",
];

fn any_text() -> impl Strategy<Value = (Tokenizer, String)> {
    let language = prop::sample::select(&["en", "fr", "it", "ca", "tr", "zh"][..]);
    let fragments = prop::collection::vec(prop::sample::select(FRAGMENTS), 0..12);
    (language, prop::bool::weighted(0.1), fragments).prop_map(|(language, verbatim, parts)| {
        (Tokenizer::new(language, verbatim), parts.concat())
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_run_of_words_has_the_key_of_its_spelling((tokenizer, text) in any_text()) {
        let (vocabulary, ids) = numbered(tokenizer, &text);
        for [start, end] in (0..=ids.len()).array_combinations() {
            let (phrase, mut spelled, mut direct) = (ids[start..end].iter().copied(), String::new(), String::new());
            vocabulary.spell(phrase.clone(), &mut spelled).unwrap();
            vocabulary.key(phrase, &mut direct).unwrap();
            prop_assert_eq!(direct, key(tokenizer, &spelled), "{}", spelled);
        }
    }

    #[test]
    fn a_phrase_is_found_as_it_was_written((tokenizer, text) in any_text()) {
        prop_assert_eq!(key(tokenizer, &respelled(tokenizer, &text)), key(tokenizer, &text));
    }

    #[test]
    fn spans_are_ordered_parts_of_any_input(text in "\\PC{0,20}|[\\x00-\\u{3000}]{0,20}") {
        let tokens = tokens(Tokenizer::new("en", false), &text);
        prop_assert!(tokens.iter().all(|token| !token.text.is_empty() && text.get(token.span).is_some()));
        prop_assert!(tokens.iter().is_sorted_by_key(|token| (token.span.start, token.fields.start)));
        prop_assert!(tokens.iter().all(|token| token.fields.end <= fields(&text).count()));
    }
}
