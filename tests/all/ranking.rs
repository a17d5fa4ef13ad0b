//! What `--rank best` hides, lowers and raises, on corpora of a few lines.

use crate::common::Workspace;
use serde_json::Value;

/// Builds from lines of a count, an English and a French sentence, and their links, French first.
fn built(pairs: &[(usize, &str, &str, &str)], flags: &[&str]) -> Workspace {
    let workspace = Workspace::new();
    let (mut english, mut french, mut links) = (String::new(), String::new(), String::new());
    for (at, &(count, source, pivot, linked)) in pairs.iter().enumerate() {
        // Repeated lines would be dropped.
        for tag in (0..count).map(|copy| format!("{}{}", "x".repeat(at + 1), "y".repeat(copy))) {
            english += &format!("{source} , {tag}\n");
            french += &format!("{pivot} , {tag}\n");
            links += &format!("{linked}\n");
        }
    }
    workspace.write("toy.fr-en.en", english);
    workspace.write("toy.fr-en.fr", french);
    workspace.write("toy.fr-en.align", links);
    workspace.succeed(&[&["build", "--src", "en"], flags].concat());
    workspace
}

fn answers(workspace: &Workspace, phrase: &str, flags: &[&str]) -> Vec<String> {
    let outcome = workspace.run(&[&["query", phrase, "--all"], flags].concat());
    outcome.column(1).into_iter().map(String::from).collect()
}

/// The JSON of one paraphrase, explained.
fn row(workspace: &Workspace, [phrase, paraphrase]: [&str; 2], flags: &[&str]) -> Value {
    let query = ["query", phrase, "--all", "--explain", "--format", "json"];
    let object = &workspace.succeed(&[&query, flags].concat()).objects()[0];
    let rows = object["paraphrases"].as_array().unwrap();
    rows.iter().find(|row| row["text"] == paraphrase).expect(paraphrase).clone()
}

/// The value of a signal for one paraphrase.
fn signal(workspace: &Workspace, pair: [&str; 2], name: &str, flags: &[&str]) -> f64 {
    let row = row(workspace, pair, flags);
    let mut signals = row["signals"].as_array().unwrap().iter();
    signals.find(|signal| signal["name"] == name).unwrap()["value"].as_f64().unwrap()
}

#[test]
fn an_unlinked_negation_does_not_make_opposites_alike() {
    let pairs = [
        (5, "unaware", "ignorent", "0-0"),
        (5, "oblivious", "ignorent", "0-0"),
        (5, "not aware", "ignorent", "0-1"),
    ];
    let plain = ["--rank", "probability"];
    assert_eq!(answers(&built(&pairs, &[]), "unaware", &plain), ["not aware", "oblivious"]);
    let as_moses = built(&pairs, &["--edges", "loose"]);
    assert!(answers(&as_moses, "unaware", &plain).contains(&"aware".into()));
}

#[test]
fn a_phrase_may_become_its_adverb_but_not_its_part() {
    let workspace = built(
        &[
            (5, "in particular", "notamment", "0-0 0-1"),
            (5, "particularly", "notamment", "0-0"),
            (5, "particular", "notamment", "0-0"),
        ],
        &[],
    );
    assert_eq!(answers(&workspace, "in particular", &[]), ["particularly"]);
    assert_eq!(answers(&workspace, "particularly", &[]), ["in particular"]);
    assert!(answers(&workspace, "particular", &[]).is_empty());
}

#[test]
fn a_typo_comes_after_an_acronym_as_rare() {
    let workspace = built(
        &[
            (70, "World Bank", "BM", "0-0 0-1"),
            (2, "World Ban", "BM", "0-0 0-1"),
            (2, "WB", "BM", "0-0"),
        ],
        &[],
    );
    assert_eq!(answers(&workspace, "World Bank", &[]), ["WB", "World Ban"]);
    assert_eq!(signal(&workspace, ["World Bank", "World Ban"], "misspelt", &[]), 1.0);
    assert_eq!(signal(&workspace, ["World Ban", "World Bank"], "misspelt", &[]), 0.0);
    assert_eq!(signal(&workspace, ["World Bank", "WB"], "acronym", &[]), 1.0);
}

#[test]
fn a_chosen_pivot_picks_the_sense_and_the_others_still_vouch() {
    let workspace = built(
        &[
            (9, "bank", "banque", "0-0"),
            (9, "lender", "banque", "0-0"),
            (3, "bank", "rive", "0-0"),
            (3, "shore", "rive", "0-0"),
            (3, "bank", "berge", "0-0"),
            (3, "shore", "berge", "0-0"),
        ],
        &[],
    );
    let (pair, via) = (["bank", "shore"], ["--via", "rive"]);
    assert_eq!(answers(&workspace, "bank", &via), ["shore"]);
    assert_eq!(signal(&workspace, pair, "pivots", &via), signal(&workspace, pair, "pivots", &[]));
    assert_eq!(signal(&workspace, pair, "chosen_sense", &[]), 0.0);
    // Half of what "rive" translates is "shore", against a fifth over all of the pivots.
    assert!((signal(&workspace, pair, "chosen_sense", &via) - 2.5_f64.ln()).abs() < 1e-4);
}

#[test]
fn words_with_one_translation_have_one_meaning() {
    let workspace = built(
        &[
            (20, "big", "grand", "0-0"),
            (20, "large", "grand", "0-0"),
            (20, "small", "petit", "0-0"),
            (20, "little", "petit", "0-0"),
            (1, "small", "grand", "0-0"),
        ],
        &[],
    );
    assert!(signal(&workspace, ["big", "large"], "same_meaning", &[]) > 0.9);
    assert!(signal(&workspace, ["big", "small"], "same_meaning", &[]) < 0.1);
}

#[test]
fn a_pronoun_keeps_its_gender_in_dumps_and_rewrites() {
    let phrases = ["her speech", "her address", "his speech", "his address", "the address"];
    let workspace = built(&phrases.map(|phrase| (30, phrase, "son discours", "0-0 1-1")), &[]);
    let changes = |other| signal(&workspace, ["her speech", other], "other_pronoun", &[]);
    assert_eq!(["her address", "his speech", "the address"].map(changes), [0.0, 1.0, 1.0]);

    let dump = workspace.succeed(&["dump", "--min-score", "0.01"]);
    let rows: Vec<_> = dump.column(0).into_iter().zip(dump.column(1)).collect();
    assert!(rows.contains(&("her speech", "her address")), "{rows:?}");
    for pronoun in ["her", "his"] {
        assert!(rows.iter().all(|(a, b)| a.contains(pronoun) == b.contains(pronoun)), "{rows:?}");
    }

    let rewrites =
        workspace.run_with_input(&["rewrite", "--all", "-n", "9"], "Her speech\n").stdout;
    assert!(rewrites.contains("Her address"), "{rewrites}");
    assert!(!rewrites.contains("His") && !rewrites.contains("The"), "{rewrites}");
}

#[test]
fn only_some_prefixes_make_an_opposite() {
    let words = ["fair", "unfair", "affair"].map(|word| (5, word, "juste", "0-0"));
    let negated = [(5, "unfair", "injuste", "0-0"), (5, "not fair", "injuste", "0-0 0-1")];
    let workspace = built(&[&words[..], &negated].concat(), &[]);
    for name in ["opposite", "other_negation"] {
        assert_eq!(signal(&workspace, ["not fair", "unfair"], name, &[]), 0.0);
    }
    assert_eq!(signal(&workspace, ["fair", "unfair"], "opposite", &[]), 1.0);
    assert_eq!(signal(&workspace, ["unfair", "fair"], "opposite", &[]), 1.0);
    assert_eq!(signal(&workspace, ["fair", "affair"], "opposite", &[]), 0.0);
    assert_eq!(answers(&workspace, "fair", &[]), ["affair", "unfair"]);
}

#[test]
fn a_fragment_of_a_better_answer_is_hidden() {
    let sample = Workspace::with_sample();
    let lists = [&[][..], &["--keep", "overlaps"]].map(|flags| answers(&sample, "despite", flags));
    assert_eq!(lists[0][0], "in spite of");
    assert_eq!(lists.map(|list| list.contains(&"spite".into())), [false, true]);
}

#[test]
fn translations_tell_another_spelling_from_another_form() {
    let words = [
        ("colour", "couleur"),
        ("color", "couleur"),
        ("cancelled", "annulé"),
        ("canceled", "annulé"),
        ("grey", "gris"),
        ("gray", "gris"),
        ("フォルダー", "dossier"),
        ("フォルダ", "dossier"),
        ("e-mail", "courriel"),
        ("email", "courriel"),
        ("give", "donner"),
        ("gave", "donna"),
        ("child", "enfant"),
        ("children", "enfants"),
        ("speichern", "enregistrer"),
        ("gespeichert", "enregistré"),
    ];
    let strays = [
        (1, "gave", "donner", "0-0"),
        (2, "child", "enfants", "0-0"),
        (1, "gespeichert", "enregistrer", "0-0"),
    ];
    let words = words.map(|(word, translation)| (8, word, translation, "0-0"));
    let workspace = built(&[&words[..], &strays].concat(), &[]);
    for (pair, relation) in
        words.chunks(2).zip(["spelling"; 5].into_iter().chain(["inflection"; 3]))
    {
        let (phrase, other) = (pair[0].1, pair[1].1);
        assert_eq!(
            row(&workspace, [phrase, other], &["--keep", "inflections"])["relation"],
            relation,
            "{phrase}"
        );
        assert_eq!(
            answers(&workspace, phrase, &[]).is_empty(),
            relation == "inflection",
            "{phrase}"
        );
    }
}

#[test]
fn a_pair_that_shares_words_rests_on_the_rest() {
    let workspace = built(
        &[
            (9, "big house", "grande maison", "0-0 1-1"),
            (9, "large house", "grande maison", "0-0 1-1"),
            (30, "old", "vieille", "0-0"),
            (1, "old house", "grande maison", "0-0 0-1 1-0 1-1"),
        ],
        &[],
    );
    let (good, bad) = (["big house", "large house"], ["big house", "old house"]);
    let core = row(&workspace, ["big", "large"], &[])["score"].as_f64().unwrap();
    assert!((signal(&workspace, good, "core_score", &[]) - core).abs() < 1e-6);
    assert_eq!(signal(&workspace, bad, "core_listed", &[]), 0.0);
    assert_eq!(row(&workspace, good, &[])["relation"], "equivalent");
    let bad = row(&workspace, bad, &[]);
    assert_eq!(bad["relation"], "related");
    assert_eq!(bad["reasons"][0], "the words that differ are not a likely pair");
}

#[test]
fn words_that_share_sentences_more_than_translations_are_siblings() {
    let workspace = built(
        &[
            (40, "cats and dogs", "chats et chiens", "0-0 1-1 2-2"),
            (2, "dogs", "chats", "0-0"),
            (10, "felines", "chats", "0-0"),
            (90, "rain falls today", "pluie tombe ici", "0-0 1-1 2-2"),
        ],
        &[],
    );
    assert!(signal(&workspace, ["cats", "dogs"], "clear_siblings", &[]) > 1.0);
    assert_eq!(signal(&workspace, ["cats", "felines"], "siblings", &[]), 0.0);
    assert_eq!(answers(&workspace, "cats", &[]), ["felines", "dogs"]);
}

#[test]
fn finished_lists_equal_those_ranked_on_demand() {
    let sample = Workspace::with_sample();
    let phrases = sample.succeed(&["dump", "--all", "--top", "1"]).column(0).join("\n");
    for floor in [
        &[][..],
        &["--all"],
        &["--min-score", "0.05"],
        &["--min-score", "0.3"],
        &["--all", "--top", "50"],
    ] {
        let ask = |flags: &[&str]| {
            let outcome = sample
                .run_with_input(&[&["query", "--batch", "-"], floor, flags].concat(), &phrases);
            [0, 1, 2].map(|column| outcome.column(column).join("\n"))
        };
        // Explaining ranks afresh.
        assert!(ask(&[]) == ask(&["--explain"]), "{floor:?}");
    }
}

#[test]
fn a_floor_replaces_the_best_guesses() {
    let sample = Workspace::with_sample();
    let scores = |flags: &[&str]| -> Vec<f32> {
        let outcome = sample.run(&[&["query", "in spite of"], flags].concat());
        outcome.column(2).iter().map(|score| score.parse().unwrap()).collect()
    };
    let all = scores(&["--all"]);
    assert!(scores(&[]).len() < all.len());
    assert_eq!(scores(&["--min-score", "0"]), all);
    assert_eq!(scores(&["--min-score", &all[1].to_string()]), all[..2]);
    sample.fail(&["query", "big", "--min-score", "NaN"], &["--min-score"]);
}

#[test]
fn an_explanation_for_people_has_reasons_and_fits_a_terminal() {
    let sample = Workspace::with_sample();
    let sentence = "The government must keep the costs under control.";
    let query = ["query", "under control", "--context", sentence, "--explain", "--format", "table"];
    let table = sample.succeed(&query).stdout;
    assert!(table.contains("de:unter Kontrolle") && table.contains("* several languages agree"));
    assert!(table.lines().all(|line| line.chars().count() <= 80), "{table}");
    assert!(!table.contains("phrase_count"));
}

#[test]
fn a_compound_of_the_word_is_an_overlap() {
    let workspace = built(
        &[
            (9, "error", "erreur", "0-0"),
            (5, "errormessage", "erreur", "0-0"),
            (5, "fault", "erreur", "0-0"),
            (5, "message", "courrier", "0-0"),
        ],
        &[],
    );
    assert_eq!(answers(&workspace, "error", &[]), ["fault"]);
    assert_eq!(answers(&workspace, "error", &["--keep", "overlaps"]).len(), 2);
}
