//! `--model`, with a tiny model of random weights. It shows the plumbing, and nothing of quality.

use serde_json::Value;

use crate::common::{Workspace, tiny_model};

const SENTENCE: &str = "They want to buy a house.";

fn workspace() -> Workspace {
    let workspace = Workspace::with_sample();
    let words = ["they", "want", "to", "buy", "purchase", "a", "house", "problem", "not", "zzyzx"];
    tiny_model::write(&workspace.path("tiny"), &words);
    workspace
}

fn paraphrases(workspace: &Workspace, flags: &[&str]) -> Vec<Value> {
    let query = ["query", "buy", "--context", SENTENCE, "--all", "--top", "50", "--format", "json"];
    let answer = workspace.succeed(&[&query, flags].concat()).objects().remove(0);
    answer["paraphrases"].as_array().unwrap().clone()
}

#[test]
fn a_model_changes_the_scores_and_adds_words_that_it_explains() {
    let workspace = workspace();
    let (without, with) =
        (paraphrases(&workspace, &[]), paraphrases(&workspace, &["--model", "tiny", "--explain"]));
    let find = |text: &Value| with.iter().find(|it| it["text"] == *text);
    let best = find(&without[0]["text"]).unwrap();
    assert_ne!(best["score"], without[0]["score"]);
    assert_eq!(best["probability"], without[0]["probability"]);

    let proposed = find(&"problem".into()).unwrap();
    assert_eq!(proposed["probability"], 0.0);
    assert!(proposed["reasons"][0].as_str().unwrap().starts_with("only the model proposed it"));
    // The phrase itself, a negation, and a word that the corpus lacks.
    assert!(["buy", "not", "zzyzx"].iter().all(|&text| find(&text.into()).is_none()));

    for paraphrase in &with {
        let effects = paraphrase["signals"].as_array().unwrap().iter();
        let log_odds: f64 = effects.map(|it| it["effect"].as_f64().unwrap()).sum();
        let score = paraphrase["score"].as_f64().unwrap();
        assert!((1.0 / (1.0 + (-log_odds).exp()) - score).abs() < 1e-3, "{paraphrase}");
    }
    let through_pivots = paraphrases(&workspace, &["--model", "tiny", "--pivot", "de,fr"]);
    assert!(through_pivots.iter().all(|it| it["probability"] != 0.0));
}

#[test]
fn a_batch_gives_each_line_the_answer_that_it_gets_alone() {
    let workspace = workspace();
    let lines = [
        format!("buy\t{SENTENCE}\n"),
        "buy\n".into(),
        "buy\tThis lacks it.\n".into(),
        "under control\tThe fire is now under control, they say.\n".into(),
        "problem\tA problem.\n".into(),
    ];
    let answer = |threads, input: &str| {
        let flags = ["--model", "tiny", "--format", "json", "--all", "--threads", threads];
        workspace.run_with_input(&[&["query", "--batch", "-"], &flags[..]].concat(), input).stdout
    };
    let together = answer("3", &lines.concat());
    assert_eq!(together.lines().count(), lines.len());
    assert_eq!(together, lines.map(|line| answer("1", &line)).concat());
}

#[test]
fn rewrite_and_eval_take_a_model() {
    let workspace = workspace();
    workspace.write("text", SENTENCE);
    let rewrite = ["rewrite", "text", "--all", "-n", "100", "--format", "json"];
    let with = workspace.succeed(&[&rewrite[..], &["--model", "tiny"]].concat()).stdout;
    assert!(with.contains("purchase") && !with.contains("problem"), "{with}");
    assert_ne!(with, workspace.succeed(&rewrite).stdout);

    workspace.write("gold.tsv", format!("phrase\tcontext\tgold\nbuy\t{SENTENCE}\tproblem\n"));
    let eval = ["eval", "gold.tsv", "--top", "50", "--format", "json", "--model", "tiny"];
    let figures = workspace.succeed(&eval).objects().remove(0);
    assert_eq!([&figures["alone"]["any"], &figures["in_context"]["any"]], [0.0, 1.0]);
}

#[test]
fn a_model_that_cannot_help_or_load_is_refused() {
    let workspace = workspace();
    workspace.fail(&["query", "buy", "--model", "tiny"], &["--context"]);
    let fail = |flags: &[&str], words| {
        workspace.fail(&[&["query", "buy", "--context", SENTENCE], flags].concat(), words);
    };
    fail(&["--model", "tiny", "--rank", "probability"], &["--rank probability", "--model"]);
    fail(&["--model", "./absent"], &["--model", "./absent"]);
    fail(&["--model", "."], &["no config.json"]);
}
