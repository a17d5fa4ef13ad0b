//! `pivot query --context`

use crate::common::Workspace;
use serde_json::Value;

fn answer(workspace: &Workspace, phrase: &str, sentence: &str, flags: &[&str]) -> Vec<Value> {
    let query = ["query", phrase, "--context", sentence, "--all", "--format", "json"];
    let objects = workspace.succeed(&[&query, flags].concat()).objects();
    objects[0]["paraphrases"].as_array().unwrap().clone()
}

fn best(workspace: &Workspace, phrase: &str, sentence: &str) -> String {
    answer(workspace, phrase, sentence, &[])[0]["text"].as_str().unwrap().into()
}

fn signal(paraphrase: &Value, name: &str) -> f64 {
    let mut signals = paraphrase["signals"].as_array().unwrap().iter();
    signals.find(|signal| signal["name"] == name).unwrap()["value"].as_f64().unwrap()
}

#[test]
fn a_word_beyond_the_language_models_reach_chooses_the_sense() {
    let town = crate::town::build(&[]);
    assert_eq!(best(&town, "bank", "The river was high by the old bank last spring."), "shore");
    assert_eq!(best(&town, "bank", "The loan was high by the old bank last spring."), "lender");
    assert_eq!(best(&town, "Bank", "Bank and river met."), "shore");
    assert_eq!(best(&town, "bank", "THE MONEY IS IN THE BANK"), "lender");
}

#[test]
fn brackets_pick_the_occurrence() {
    let town = crate::town::build(&[]);
    let two = |first, second| {
        format!("near the old {first} of that river and the far {second} with that loan")
    };
    assert_eq!(best(&town, "bank", &two("bank", "bank")), "shore");
    assert_eq!(best(&town, "bank", &two("bank", "[[Bank]]")), "lender");
}

#[test]
fn the_effects_add_up_to_a_score_that_top_does_not_change() {
    let town = crate::town::build(&[]);
    let sentence = "Ducks lay near the far bank.";
    let rows = answer(&town, "bank", sentence, &["--explain"]);
    for row in &rows {
        let effects = row["signals"].as_array().unwrap().iter();
        let log_odds: f64 = effects.map(|signal| signal["effect"].as_f64().unwrap()).sum();
        assert!((row["score"].as_f64().unwrap() - 1.0 / (1.0 + (-log_odds).exp())).abs() < 1e-4);
    }
    assert!(signal(&rows[0], "sense") > signal(&rows[1], "sense"));
    assert_eq!(answer(&town, "bank", sentence, &["--explain", "--top", "1"]), rows[..1]);
}

#[test]
fn the_article_is_not_held_against_a_candidate() {
    let town = crate::town::build(&[]);
    let rows = answer(&town, "problem", "We saw a problem in town.", &["--explain"]);
    assert_eq!(rows[0]["text"], "issue");
    assert!(signal(&rows[0], "misfit") < 0.5, "{}", rows[0]);
}

#[test]
fn an_index_without_a_language_model_gives_the_plain_list() {
    let town = crate::town::build(&["--no-lm"]);
    let plain = town.succeed(&["query", "bank", "--all"]);
    let placed = town.succeed(&["query", "bank", "--all", "--context", "the river bank"]);
    assert_eq!(placed.stdout, plain.stdout);
}

#[test]
fn a_sentence_that_cannot_be_used_is_an_error() {
    let town = crate::town::build(&[]);
    town.fail(&["query", "bank", "--context", "the banks"], &["\"bank\" is not in the sentence"]);
    town.fail(&["query", "bank", "--context", "[[the]] bank"], &["brackets", "\"the\""]);
    let plain = ["query", "bank", "--rank", "probability"];
    let ignored = town.succeed(&[&plain[..], &["--context", "the river bank"]].concat());
    assert!(
        ignored.stdout == town.succeed(&plain).stdout && ignored.stderr.contains("plain formula")
    );

    let batch = "bank\tthe river\nbank\tthe river bank\nzebra\ta zebra\n";
    let answers =
        town.run_with_input(&["query", "--batch", "-", "--format", "json"], batch).objects();
    assert!(answers[0]["error"].as_str().unwrap().contains("not in the sentence"));
    assert_eq!(answers[1]["paraphrases"][0]["text"], "shore");
    assert_eq!(answers[2], serde_json::json!({"phrase": "zebra", "paraphrases": []}));
}

#[test]
fn a_translation_overrules_the_sentence() {
    let town = crate::town::build(&[]);
    let translation = format!("xx:{}", crate::town::translate("lender"));
    let rows = answer(&town, "bank", "the river bank", &["--translation", &translation]);
    assert_eq!((rows.len(), rows[0]["text"].as_str()), (1, Some("lender")));
}
