//! `pivot build`: what it writes, and what it leaves alone.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::Duration;

use pivot::{Error, Progress, Stage};

use crate::common::{Workspace, fixture};
use crate::generated;

fn build<'a>(flags: &[&'a str]) -> Vec<&'a str> {
    [&["build", "--src", "en"], flags].concat()
}

#[test]
fn the_bytes_depend_on_the_corpus_and_the_settings_alone() {
    struct Chunks(AtomicU64);
    impl Progress for Chunks {
        fn stage(&self, stage: Stage, steps: Option<u64>) {
            self.0
                .fetch_max(steps.filter(|_| stage == Stage::CountingPhrases).unwrap_or(0), SeqCst);
        }
    }

    let [here, elsewhere] = [(); 2].map(|()| Workspace::new());
    for workspace in [&here, &elsewhere] {
        generated::write(workspace, "de", 16_000, true);
        generated::write(workspace, "fr", 1100, false);
    }
    let (chunks, path) = (Chunks(0.into()), here.path("pivot.index"));
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let built = one_thread.install(|| pivot::build(&generated::options(&here), &path, &chunks));
    // A chunk is 8 shards in counting, and 4,096 phrases in ranking.
    assert!(chunks.0.into_inner() > 1 && built.unwrap().manifest.phrases > 4096);

    let flags = "corpus --pivot fr,de --max-phrase-len 20 --threads 7 --memory 500M";
    elsewhere.succeed(&build(&Vec::from_iter(flags.split(' '))));
    assert!(here.read("pivot.index") == elsewhere.read("pivot.index"));
    assert_eq!(elsewhere.files(), ["corpus", "pivot.index"]);
}

#[test]
fn a_build_that_is_cancelled_begins_no_other_stage_and_leaves_the_old_index() {
    /// Cancels as a stage begins, and holds the build there until it has been told.
    #[derive(Default)]
    struct Cancel {
        at_stage: u64,
        stages: AtomicU64,
        answers: AtomicU64,
    }
    impl Progress for Cancel {
        fn stage(&self, _: Stage, _: Option<u64>) {
            let is_due = self.stages.fetch_add(1, SeqCst) == self.at_stage;
            while is_due && self.answers.load(SeqCst) < 2 {
                std::thread::sleep(Duration::from_millis(5));
            }
        }

        fn is_cancelled(&self) -> bool {
            let is_cancelled = self.stages.load(SeqCst) > self.at_stage;
            self.answers.fetch_add(is_cancelled.into(), SeqCst);
            is_cancelled
        }
    }

    let workspace = Workspace::new();
    generated::write(&workspace, "de", 50, false);
    workspace.write("pivot.index", "");
    let options = generated::options(&workspace);
    for at_stage in 0.. {
        let cancel = Cancel { at_stage, ..Default::default() };
        let outcome = pivot::build(&options, workspace.path("pivot.index"), &cancel);
        if cancel.stages.load(SeqCst) == at_stage {
            return assert!(outcome.is_ok() && at_stage > 10);
        }
        assert!(matches!(outcome, Err(Error::Cancelled)), "stage {at_stage}");
        assert_eq!(cancel.stages.into_inner(), at_stage + 1);
        assert!(workspace.read("pivot.index").is_empty());
        assert_eq!(workspace.files(), ["corpus", "pivot.index"]);
    }
}

#[test]
fn saved_links_rebuild_the_same_paraphrases() {
    let workspace = Workspace::new();
    workspace.succeed(&build(&[&fixture("sample"), "--save-links", "linked"]));
    let rebuilt = workspace.succeed(&build(&["linked", "-i", "again.index"]));
    assert!(!rebuilt.stderr.to_lowercase().contains("aligning"));
    assert_eq!(
        workspace.succeed(&["dump"]).stdout,
        workspace.succeed(&["dump", "-i", "again.index"]).stdout
    );
}

#[test]
fn saving_links_replaces_nothing_but_links_that_were_saved() {
    let workspace = Workspace::new();
    let sample = fixture("sample");
    let save = |more: &[&'static str]| {
        build(&[&[&sample, "--pivot", "de", "--no-lm", "--save-links"], more].concat())
    };
    let theirs = ["de", "en", "align"].map(|end| format!("theirs/sample.de-en.{end}"));
    // Part of a corpus is in the way, and then all of it.
    for name in &theirs {
        workspace.write(name, "precious\n");
        workspace.fail(&save(&["theirs", "--verbatim"]), &[&theirs[0], "would replace"]);
    }
    assert!(theirs.iter().all(|name| workspace.read(name) == b"precious\n"));

    for flags in [&["ours"][..], &["ours", "--verbatim"]] {
        workspace.succeed(&save(flags));
        workspace.succeed(&save(flags));
    }
    let text = "ours/sample.pivot_tokens.de-en.en";
    workspace.write(text, "precious\n");
    workspace.fail(
        &build(&[&sample, "--save-links", "ours", "--lm-text", text]),
        &[text, "would replace this input"],
    );
    assert_eq!(workspace.read(text), b"precious\n");
}

#[test]
fn only_an_index_is_ever_replaced() {
    let workspace = Workspace::new();
    workspace.write("notes.txt", "precious");
    workspace.fail(
        &build(&[&fixture("sample"), "-i", "notes.txt"]),
        &["notes.txt", "not a pivot index"],
    );
    assert_eq!(workspace.read("notes.txt"), b"precious");
    workspace
        .fail(&build(&[&fixture("sample"), "-i", "absent/pivot.index"]), &["absent/pivot.index"]);
    workspace.fail(&build(&["-i", "absent/"]), &["absent/", "regular file"]);
}

#[test]
fn the_sample_never_replaces_real_data() {
    let workspace = Workspace::with_sample();
    assert!(workspace.succeed(&build(&["--pivot", "de"])).stderr.contains("sample"));
    workspace.succeed(&build(&[&fixture("sample")]));
    let real = workspace.read("pivot.index");
    workspace.fail(&build(&[]), &["sample", "real data"]);
    assert!(workspace.read("pivot.index") == real);
}

#[test]
fn the_sample_stands_in_only_where_nothing_could_be_a_corpus() {
    let workspace = Workspace::new();
    workspace.fail(&build(&["--pivot", "es"]), &["no corpus", "pivot fetch"]);
    workspace.write("english.txt", "The house is small.\nThe dog is old.\n");
    workspace.write("german.txt", "Das Haus ist klein.\nDer Hund ist alt.\n");
    workspace.fail(&build(&["--pivot", "de"]), &["--pair"]);
    let outcome = workspace.succeed(&build(&["--pair", "en:english.txt", "de:german.txt"]));
    assert!(outcome.stderr.contains("2 pairs read"));
}

#[test]
fn a_failed_build_leaves_the_old_index() {
    let workspace = Workspace::with_sample();
    let old = workspace.read("pivot.index");
    workspace.write("data/t.en", "one\ntwo\n");
    workspace.write("data/t.de", "eins\n");
    workspace.fail(&build(&["data"]), &["t.en", "t.de"]);
    workspace.fail(&build(&["--max-phrase-len", "0"]), &["--max-phrase-len"]);
    workspace.fail(&build(&["--temp-dir", "absent"]), &["--temp-dir", "absent"]);
    assert!(workspace.read("pivot.index") == old);
    assert_eq!(workspace.files(), ["data", "pivot.index"]);
}

#[test]
fn a_budget_that_cannot_work_names_one_that_does() {
    let workspace = Workspace::new();
    let refusal = workspace.run(&build(&["--memory", "1M"]));
    assert_eq!(refusal.status, Some(2));
    assert!(refusal.stderr.starts_with("error:"), "a stage has run: {}", refusal.stderr);
    assert!(workspace.files().is_empty());
    let figure = refusal.stderr.split("--memory ").nth(1).unwrap().split(' ').next().unwrap();
    workspace.succeed(&build(&["--memory", figure]));
}

#[test]
fn a_phrase_table_is_taken_at_its_word() {
    let workspace = Workspace::new();
    let probability = |table: &str| {
        workspace.write("phrase-table", table);
        workspace.succeed(&build(&["--pivot", "de", "--verbatim"]));
        let outcome = workspace.succeed(&["query", "big", "--rank", "probability"]);
        outcome.column(3)[0].parse::<f64>().unwrap()
    };
    let pruned = "groß ||| big ||| 0.5 1 0.4 1 ||| 0-0 ||| 8 10 4\ngroß ||| large ||| 1 1 0.2 1 ||| 0-0 ||| 2 10 2\n";
    assert!((probability(pruned) - 0.5 * 0.2).abs() < 1e-6);
    let without_counts =
        "groß ||| big ||| 0.3 1 0.4 1 2.718\ngroß ||| large ||| 0.9 1 0.15 1 2.718\n";
    assert!((probability(without_counts) - 0.3 * 0.15).abs() < 1e-6);
    workspace.fail(&["query", "big", "--combine", "pooled"], &["without counts"]);
}

#[test]
fn a_phrase_table_gives_the_usual_case_by_its_counts() {
    let workspace = Workspace::new();
    let rows = [("usa", "US", 1), ("usa", "America", 1), ("uns", "us", 9), ("uns", "ourselves", 9)];
    let row = |(f, e, n)| format!("{f} ||| {e} ||| 1 1 0.5 1 ||| 0-0 ||| {n} {} {n}\n", 2 * n);
    workspace.write("phrase-table", rows.map(row).concat());
    workspace.succeed(&build(&["--pivot", "de", "--verbatim"]));
    assert_eq!(
        workspace.succeed(&["query", "Us", "--rank", "probability"]).column(1),
        ["ourselves"]
    );
}

#[test]
fn a_row_of_a_phrase_table_counts_as_one_translation() {
    let workspace = Workspace::new();
    let row = |phrase| format!("{phrase} ||| gross ||| 0.5 0.5 1 1 ||| 0-0 ||| 20 10 10\n");
    workspace.write("phrase-table.en-de", row("big") + &row("large"));
    workspace.succeed(&build(&["phrase-table.en-de"]));
    let answer = workspace.succeed(&["query", "big", "--all", "--explain", "--format", "json"]);
    let signals = answer.objects()[0]["paraphrases"][0]["signals"].as_array().unwrap().clone();
    // The logarithm of the number of translations.
    assert_eq!(signals.iter().find(|it| it["name"] == "versatility").unwrap()["value"], 0.0);
}
