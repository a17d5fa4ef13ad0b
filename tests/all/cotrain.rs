//! `pivot cotrain`, from files to answers.

use std::collections::BTreeSet;
use std::fs;

use crate::common::{CancelAt, Workspace, fixture};
use itertools::Itertools;
use pivot::{Error, Stage, cotrain};

fn story(name: &str) -> String {
    fs::read_to_string(fixture(&format!("cotrain/{name}"))).unwrap()
}

/// A workspace with the texts as the files `1`, `2` and so on.
fn holding(texts: &[&str]) -> Workspace {
    let workspace = Workspace::new();
    texts.iter().zip(1..).for_each(|(text, number)| workspace.write(&number.to_string(), text));
    workspace
}

/// Builds from two texts, and returns the summary too.
fn trained(first: &str, second: &str) -> (Workspace, String) {
    let workspace = holding(&[first, second]);
    let summary = workspace.succeed(&["cotrain", "1", "2", "--save-alignment", "pairs"]).stderr;
    (workspace, summary)
}

fn best(workspace: &Workspace, phrase: &str) -> String {
    workspace.succeed(&["query", phrase]).column(1)[0].to_owned()
}

#[track_caller]
fn assert_story_is_learned(workspace: &Workspace) {
    for (one, other) in [
        ("burst into tears", "cried"),
        ("comfort", "console"),
        ("refuse", "say no"),
        ("keeper's dog", "dog of the keeper"),
    ] {
        assert_eq!(best(workspace, one), other);
        assert_eq!(best(workspace, other), one);
    }
}

fn wrap(text: &str, width: usize) -> String {
    let mut lines = vec![String::new()];
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < width) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}

#[test]
fn a_short_plain_text_gives_its_paraphrases_and_no_others() {
    let (workspace, summary) = trained(&story("first.txt"), &story("second.txt"));
    assert_story_is_learned(&workspace);
    assert!(summary.contains("32 sentence pairs, aligned line by line"), "{summary}");
    // These stand in one place only because the sentence was reordered or rewritten.
    for phrase in ["two cows", "roof", "neither of", "tell him"] {
        assert_eq!(workspace.run(&["query", phrase]).status, Some(1), "{phrase}");
    }
}

#[test]
fn conllu_adds_lemmas_and_patterns() {
    let (workspace, _) = trained(&story("first.conllu"), &story("second.conllu"));
    assert_story_is_learned(&workspace);
    assert_eq!(best(&workspace, "cry"), "burst into tears");
    assert_eq!(workspace.run(&["query", "tell him"]).status, Some(1));
    let info = workspace.succeed(&["info", "--verify"]).stdout;
    for pattern in ["NN0 IN DT NN1 <-> NN1 POS NN0", "TO VB0 <-> VBG0", "RB0 VBD1 <-> VBD1 RB0"] {
        assert!(info.contains(pattern), "{info}");
    }
}

#[test]
fn conllu_beside_plain_text_is_read_as_text() {
    let (workspace, summary) = trained(&story("first.conllu"), &story("second.txt"));
    assert_story_is_learned(&workspace);
    assert!(summary.contains("tags go unused"), "{summary}");
}

/// CoNLL-U with forms alone. A token `du=de+le` is a range and its words.
fn with_ranges(text: &str) -> String {
    let line = |id: String, form: &str| format!("{id}\t{form}\t_\t_\t_\t_\t_\t_\t_\t_\n");
    let mut lines = String::new();
    for sentence in text.split(". ") {
        let mut ids = 1..;
        for token in sentence.split(' ') {
            let (written, words) = token.split_once('=').unwrap_or((token, token));
            if written != words {
                lines += &line(format!("{}-{}", ids.start, ids.start + 1), written);
            }
            lines.extend(words.split('+').zip(&mut ids).map(|(it, id)| line(id.to_string(), it)));
        }
        lines.push('\n');
    }
    lines
}

#[test]
fn a_range_of_conllu_is_found_and_shown_as_it_was_written() {
    let [first, second] = ["près du=de+le", "devant ce"].map(|words| {
        with_ranges(&format!(
            "Au=À+le matin la barque attendait {words} vieux moulin sans rames. \
             Personne ne parlait aux=à+les enfants. Il pleuvait depuis trois jours"
        ))
    });
    let workspace = holding(&[&first, &second]);
    workspace.succeed(&["cotrain", "1", "2", "--lang", "fr"]);
    assert_eq!(best(&workspace, "près du"), "devant ce");
    let shown = workspace.succeed(&["query", "devant ce", "--explain"]).stdout;
    assert!(shown.contains("Au matin la barque attendait [[près du]] vieux"), "{shown}");
}

#[test]
fn a_possessive_in_a_range_is_still_a_word_of_its_own() {
    let [first, second] = ["keeper's=keeper+'s", "warden's=warden+'s"].map(|owner| {
        with_ranges(&format!("All night the {owner} dog lay by the door. Nobody came up the road"))
    });
    assert_eq!(best(&trained(&first, &second).0, "keeper"), "warden");
}

#[test]
fn explain_shows_contexts_and_a_sentence_pair() {
    let (workspace, _) = trained(&story("first.txt"), &story("second.txt"));
    let shown = workspace.succeed(&["query", "Console", "--explain", "--format", "table"]).stdout;
    for part in [
        "in place of 2 of 2 occurrences",
        "context: ",
        "text 2: Her brother Tomas tried to [[console]] her with a cup of tea.",
        "text 1: Her brother Tomas tried to [[comfort]] her with a cup of tea.",
    ] {
        assert!(shown.contains(part), "{shown}");
    }
}

#[test]
fn min_count_keeps_the_pairs_that_recur() {
    let workspace = holding(&[&story("first.txt"), &story("second.txt")]);
    workspace.succeed(&["cotrain", "1", "2", "--min-count", "2"]);
    let dump = workspace.succeed(&["dump"]);
    assert_eq!(dump.column(0), ["burst into tears", "comfort", "console", "cried"]);
    workspace.fail(&["cotrain", "1", "2", "--min-count", "9"], &["no paraphrase", "--min-count"]);
}

#[test]
fn a_pair_that_seldom_holds_is_found_but_not_dumped() {
    let more = "They sang to comfort the lambs.\nNo word could comfort him.\nBread is a comfort.\n\
                She went to console the smith.\nWho will console us now?\nTime may console them.\n\
                We took comfort in the fire.\nThe bells console nobody.\nSmall comfort it was.\n";
    let (workspace, _) = trained(&(story("first.txt") + more), &(story("second.txt") + more));
    assert_eq!(best(&workspace, "comfort"), "console");
    let has_it = |dump: &[&str]| workspace.succeed(dump).column(0).contains(&"comfort");
    assert!(!has_it(&["dump"]) && has_it(&["dump", "--all"]));
}

#[test]
fn layout_does_not_matter() {
    let (first, second) = (story("first.txt"), story("second.txt"));
    let (workspace, summary) = trained(&wrap(&first, 60), &second.replace('\n', " "));
    assert_story_is_learned(&workspace);
    assert!(summary.contains("by content"), "{summary}");
}

#[test]
fn the_index_does_not_depend_on_how_files_were_saved_or_on_threads() {
    let (first, second) = (story("first.txt"), story("second.txt"));
    let saved = format!("\u{feff}{}\r\n", first.replace('\n', "\r\n").replace('\'', "’"));
    let workspace = holding(&[&first, &second, &saved, second.trim_end()]);
    workspace.succeed(&["cotrain", "1", "2", "-i", "clean", "--threads", "1"]);
    workspace.succeed(&["cotrain", "3", "4", "-i", "saved", "--threads", "5"]);
    assert!(workspace.read("clean") == workspace.read("saved"));
}

#[test]
fn equal_line_counts_do_not_hide_a_shift() {
    let without = |name, lost| {
        story(name)
            .lines()
            .enumerate()
            .filter(|&(at, _)| at != lost)
            .map(|(_, line)| line)
            .join("\n")
    };
    let (workspace, summary) = trained(&without("first.txt", 3), &without("second.txt", 29));
    assert!(summary.contains("by content"), "{summary}");
    assert_story_is_learned(&workspace);
}

#[test]
fn other_languages_work() {
    let workspace = holding(&[
        "Am Morgen fuhr der Wagen in die Stadt. Dort wollte sie Brot kaufen. Es regnete den ganzen Tag.",
        "Am Morgen fuhr der Karren in die Stadt. Dort wollte sie Brote kaufen. Es regnete den ganzen Tag.",
        "今天早上我们一起去学校。他看到朋友非常高兴地笑了。晚上大家回家吃饭。",
        "今天早上我们一起去学校。他看到朋友十分高兴地笑了。晚上大家回家吃饭。",
    ]);
    workspace.succeed(&["cotrain", "1", "2", "--lang", "de"]);
    assert_eq!(workspace.succeed(&["dump"]).column(0), ["Karren", "Wagen"]);
    workspace.succeed(&["cotrain", "3", "4", "--lang", "zh"]);
    assert_eq!(best(&workspace, "非常"), "十分");
    let summary = workspace.succeed(&["cotrain", "1", "2", "--lang", "xx"]).stderr;
    assert!(summary.contains("no stemmer has the language code \"xx\""), "{summary}");
}

#[test]
fn a_stray_bad_byte_in_conllu_costs_its_sentence_and_counts_once() {
    let (first, second) = (story("first.conllu"), story("second.conllu"));
    let workspace = holding(&[&first, &second]);
    let (before, after) = first.split_once("\n3\t").unwrap();
    workspace.write("1", [before.as_bytes(), b"\n3\t\xe9", after.as_bytes()].concat());
    let summary = workspace.succeed(&["cotrain", "1", "2"]).stderr;
    assert!(summary.contains("text 1: skipped 1 invalid UTF-8"), "{summary}");
    assert_eq!(summary.matches("skipped").count(), 1, "{summary}");
}

#[test]
fn files_that_cannot_teach_are_explained() {
    let sample = |name| fs::read_to_string(fixture(name)).unwrap().lines().take(32).join("\n");
    let (first, second) = (story("first.txt"), story("second.txt"));
    let (english, german) = (sample("sample/sample.en"), sample("sample/sample.de"));
    let workspace = holding(&[&first, &second, &english, &german, "* * *\n"]);
    workspace.fail(&["cotrain", "1"], &["2 to 32 translations"]);
    workspace.fail(&["cotrain", "1", "1"], &["same words"]);
    workspace.fail(&["cotrain", "1", "2", "3"], &["3: ", "not translations of one text"]);
    workspace.fail(&["cotrain", "3", "4"], &["not translations of one text", "pivot build"]);
    workspace.fail(&["cotrain", "1", "5"], &["5: ", "no words"]);
    workspace.fail(&["cotrain", "1", "absent"], &["cannot read absent"]);
    assert_eq!(workspace.files(), ["1", "2", "3", "4", "5"]);
}

#[test]
fn no_output_replaces_an_input_or_an_index() {
    let (workspace, _) = trained(&story("first.txt"), &story("second.txt"));
    workspace.fail(&["cotrain", "1", "2", "-i", "1"], &["not a pivot index"]);
    for path in ["./2", "pivot.index", "new"] {
        let arguments = ["cotrain", "1", "2", "-i", "new", "--save-alignment", path];
        workspace.fail(&arguments, &["does not replace"]);
    }
    assert_eq!(workspace.read("2"), story("second.txt").as_bytes());
}

#[test]
fn a_build_that_is_cancelled_at_any_stage_leaves_no_file() {
    let workspace = holding(&[&story("first.txt"), &story("second.txt")]);
    let files = ["1", "2"].map(|name| workspace.path(name));
    let options =
        cotrain::Options { save_alignment: Some(workspace.path("pairs")), ..Default::default() };
    for stage in [Stage::AligningSentences, Stage::Cotraining(2), Stage::WritingIndex] {
        let outcome =
            cotrain::build(&files, workspace.path("index"), &options, &CancelAt::new(stage));
        assert!(matches!(outcome, Err(Error::Cancelled)), "{stage}");
        assert_eq!(workspace.files(), ["1", "2"]);
    }
}

/// A version of a generated book, which knows the verse of each of its words.
#[derive(Default)]
struct Book {
    text: String,
    words: Vec<String>,
    verses: Vec<usize>,
}

impl Book {
    /// Changes a sixth of the words, splits and merges sentences, and loses a few verses.
    fn translate(verses: impl Iterator<Item = usize>, seed: u64) -> Self {
        let (mut book, mut translator) = (Self::default(), fastrand::Rng::with_seed(seed));
        for verse in verses {
            if translator.f32() < 0.02 {
                continue;
            }
            let mut author = fastrand::Rng::with_seed(verse as u64);
            for left in (0..author.usize(6..20)).rev() {
                let rank = 3000_f32.powf(author.f32()) as u32;
                let word = format!("w{rank}x{}", if translator.f32() < 0.17 { seed } else { 0 });
                let ends = translator.f32() < if left == 0 { 0.9 } else { 0.02 };
                book.text.extend([word.as_str(), if ends { ". " } else { " " }]);
                book.words.push(word);
                book.verses.push(verse);
            }
        }
        book
    }

    /// The verses of the first such sentence from `cursor` on.
    fn locate(&self, sentence: &str, cursor: &mut usize) -> BTreeSet<usize> {
        let words = sentence.split(' ').map(|word| word.trim_end_matches('.')).collect_vec();
        let start = *cursor
            + self.words[*cursor..].windows(words.len()).position(|run| run == words).unwrap();
        *cursor = start + words.len();
        self.verses[start..*cursor].iter().copied().collect()
    }
}

#[test]
fn a_book_with_a_preface_aligns_with_one_that_lacks_a_chapter() {
    let first = Book::translate((5000..5100).chain(0..900), 1);
    let second = Book::translate((0..300).chain(500..900), 2);
    let (workspace, _) = trained(&wrap(&first.text, 72), &second.text);

    let pairs = String::from_utf8(workspace.read("pairs")).unwrap();
    let (mut right, mut found, mut cursors) = (0, BTreeSet::new(), [0, 0]);
    for line in pairs.lines() {
        let ["1", "2", one, other] = line.split('\t').collect_array().unwrap() else {
            panic!("{line}")
        };
        let verses = first.locate(one, &mut cursors[0]);
        if verses == second.locate(other, &mut cursors[1]) {
            right += 1;
            found.extend(verses);
        }
    }
    assert!(right * 100 >= pairs.lines().count() * 95, "{right} of {}", pairs.lines().count());
    assert!(found.len() >= 600, "{} of 700 verses", found.len());
}
