//! `pivot dirt`, and queries of its index.

use std::fmt::Write;

use crate::common::{CancelAt, Workspace, fixture};
use itertools::Itertools;
use pivot::{Error, Relation, Stage};

/// CoNLL-U for a sentence whose words are written `form/lemma/tag/head/relation`.
fn conllu(sentence: &str) -> String {
    let mut lines = String::new();
    for (id, word) in (1..).zip(sentence.split(' ')) {
        let [form, lemma, tag, head, relation] = word.split('/').collect::<Vec<_>>()[..] else {
            panic!("{word} has not five parts");
        };
        writeln!(lines, "{id}\t{form}\t{lemma}\t_\t{tag}\t_\t{head}\t{relation}\t_\t_").unwrap();
    }
    lines + "\n"
}

/// Sentences about solving, and as many about eating, which shares no object with it.
fn corpus() -> String {
    const SOLVING: [&str; 6] = [
        "X/X/NN/2/nsubj solves/solve/VBZ/0/root Y/Y/NN/2/obj",
        "X/X/NN/2/nsubj resolved/resolve/VBD/0/root Y/Y/NN/2/obj",
        "Y/Y/NN/3/nsubj:pass is/be/VBZ/3/aux:pass solved/solve/VBN/0/root by/by/IN/5/case X/X/NN/3/obl",
        "X/X/NN/2/nsubj found/find/VBD/0/root a/a/DT/4/det solution/solution/NN/2/obj to/to/IN/6/case Y/Y/NN/4/nmod",
        "X/X/NN/2/nsubj tries/try/VBZ/0/root to/to/TO/4/mark solve/solve/VB/2/xcomp Y/Y/NN/4/obj",
        "X/X/NN/4/nsubj does/do/VBZ/4/aux not/not/RB/4/advmod solve/solve/VB/0/root Y/Y/NN/4/obj",
    ];
    const EATING: [&str; 2] = [
        "X/X/NN/2/nsubj eats/eat/VBZ/0/root Y/Y/NN/2/obj",
        "X/X/NN/2/nsubj devours/devour/VBZ/0/root Y/Y/NN/2/obj",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut sentences = |patterns: &[&str], subjects: [&str; 4], objects: [&str; 4], count| {
        let sentence = |pattern: &&str| {
            let (x, y) = (subjects[random.usize(..4)], objects[random.usize(..4)]);
            conllu(&pattern.replace('X', x).replace('Y', y))
        };
        patterns.iter().cycle().take(count).map(sentence).collect::<String>()
    };
    let problems = ["crisis", "dispute", "problem", "puzzle"];
    sentences(&SOLVING, ["council", "court", "engineer", "mayor"], problems, 90)
        + &sentences(&EATING, ["cat", "dog", "fox", "mayor"], ["egg", "fish", "pie", "soup"], 90)
}

fn built(options: &[&str]) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("a.conllu", corpus());
    workspace.succeed(&[&["dirt", "a.conllu"], options].concat());
    workspace
}

fn paraphrases(workspace: &Workspace, query: &str) -> Vec<String> {
    let mut texts: Vec<_> =
        workspace.succeed(&["query", query]).column(1).into_iter().map(String::from).collect();
    texts.sort();
    texts
}

fn paths(file: &str) -> String {
    Workspace::new().succeed(&["dirt", "--paths", &fixture(file)]).stdout.replace('\t', " | ")
}

#[test]
fn the_published_sentence_has_its_five_paths() {
    let paths = paths("dirt/ud.conllu");
    let of_renting: Vec<_> = paths.lines().filter(|path| path.contains("rent")).collect();
    let expected = [
        "X rents Y | we | bike",
        "X rents something from Y | we | student",
        "X is rented from Y | bike | student",
        "X rents Y bike | we | mountain",
        "X bike is rented from Y | mountain | student",
    ];
    assert_eq!(of_renting, expected);
    assert_eq!(paths.lines().nth(5), Some("X finds Y | council | solution"));
}

#[test]
fn ud_and_spacy_give_the_same_english_templates() {
    let paths_of_ud = paths("dirt/ud.conllu");
    assert_eq!(paths_of_ud, paths("dirt/spacy.conllu"));
    for path in [
        "X finds a solution to Y | council | crisis",
        "X is solved by Y | dispute | judge",
        "X tries to solve Y | engineer | problem",
        "X is the author of Y | she | report",
        "X is not responsible for Y | mayor | delay",
        "X is in Y | key | drawer",
        "X carries out Y | marsh | test",
        "X does not have any effect on Y | tax | price",
        "X sells Y | baker | cake",
        "X sells Y | farmer | apple",
        "X damages Y | storm | roof",
        "X is written by Y | letter | child",
        "X is allowed to keep Y | tenant | pet",
        "X gives Y something | teacher | we",
        "X ends because of Y | match | rain",
        "X makes Y possible | bridge | trade",
        "X's answer to Y | bank | question",
    ] {
        assert!(paths_of_ud.lines().any(|line| line == path), "no {path} in {paths_of_ud}");
    }
}

#[test]
fn a_template_is_found_in_any_form_and_either_way_round() {
    let workspace = built(&[]);
    let expected =
        ["X finds a solution to Y", "X resolves Y", "X tries to solve Y", "Y is solved by X"];
    for query in ["X solves Y", "X solve Y", "X solved Y", "x  solves y"] {
        assert_eq!(paraphrases(&workspace, query), expected, "{query}");
    }
    for (query, paraphrase) in [
        ("X find solution to Y", "X solves Y"),
        ("X found the solution to Y", "X solves Y"),
        ("Y was solved by X", "X solves Y"),
        ("X is solved by Y", "Y solves X"),
        ("Y solves X", "X is solved by Y"),
        ("X ate Y", "X devours Y"),
    ] {
        assert!(paraphrases(&workspace, query).contains(&paraphrase.into()), "{query}");
    }
    assert!(workspace.run(&["query", "solves"]).stderr.contains("ask with both slots"));
}

#[test]
fn the_filter_drops_a_negation_and_changes_no_score() {
    let [filtered, all] = [&[][..], &["--unfiltered"]]
        .map(|options| built(options).succeed(&["query", "X solves Y", "--top", "100"]));
    assert!(all.column(1).contains(&"X does not solve Y"));
    let published: Vec<_> = all.column(1).into_iter().zip(all.column(2)).collect();
    for row in filtered.column(1).into_iter().zip(filtered.column(2)) {
        assert!(published.contains(&row) && !row.0.contains("not"), "{row:?}");
    }
}

#[test]
fn a_verb_is_restated_with_its_noun_however_many_verbs_are_closer() {
    let plain = |verb| format!("X/X/NN/2/nsubj {verb}s/{verb}/VBZ/0/root Y/Y/NN/2/obj");
    let with_noun = |verb, article| {
        format!(
            "X/X/NN/2/nsubj {verb}s/{verb}/VBZ/0/root {article}/{article}/DT/4/det \
             inspection/inspection/NN/2/obj of/of/IN/6/case Y/Y/NN/4/nmod"
        )
    };
    let sentence = |pattern: &str, x, y| conllu(&pattern.replace('X', x).replace('Y', y));
    let mut text = sentence(&plain("eat"), "cat", "fish").repeat(200);
    for verb in ["inspect", "check", "examine", "survey", "review", "test"] {
        for (x, y) in [("clerk", "ship"), ("guard", "van"), ("mayor", "dam"), ("vet", "farm")] {
            text += &sentence(&plain(verb), x, y);
        }
    }
    for pattern in [with_noun("make", "an"), with_noun("delay", "an")] {
        for (x, y) in [("clerk", "ship"), ("owner", "roof"), ("pilot", "wing"), ("cook", "oven")] {
            text += &sentence(&pattern, x, y);
        }
    }
    let workspace = Workspace::new();
    workspace.write("a.conllu", text);
    workspace.succeed(&["dirt", "a.conllu"]);
    let found = paraphrases(&workspace, "X inspects Y");
    assert!(found.contains(&"X makes an inspection of Y".into()), "{found:?}");
    assert!(!found.contains(&"X delays an inspection of Y".into()), "{found:?}");
}

#[test]
fn an_agent_may_follow_through_or_in_but_a_place_is_no_agent() {
    let active = |verb| format!("X/X/NN/2/nsubj {verb}s/{verb}/VBZ/0/root Y/Y/NN/2/obj");
    let passive = |verb, preposition| {
        format!(
            "Y/Y/NN/3/nsubj:pass is/be/VBZ/3/aux:pass {verb}ed/{verb}/VBN/0/root \
             {preposition}/{preposition}/IN/5/case X/X/NN/3/obl"
        )
    };
    let sentence = |pattern: String, x: &str, y| conllu(&pattern.replace('X', x).replace('Y', y));
    let mut text = sentence(active("eat"), "cat", "fish").repeat(200);
    for pattern in [active("list"), passive("list", "in"), passive("list", "for")] {
        text += &sentence(pattern, "annex", "rule");
    }
    for pattern in [active("fund"), passive("fund", "through"), passive("fund", "in")] {
        text += &sentence(pattern, "budget", "school");
    }
    for town in 0..30 {
        text += &sentence(passive("fund", "in"), &format!("town{town}"), "school");
    }
    let workspace = Workspace::new();
    workspace.write("a.conllu", text);
    workspace.succeed(&["dirt", "a.conllu"]);
    assert_eq!(paraphrases(&workspace, "X lists Y"), ["Y is listed in X"]);
    assert_eq!(paraphrases(&workspace, "X funds Y"), ["Y is funded through X"]);
}

/// Sentences in which each of some verbs links the same nouns.
fn alike(verbs: &[&str]) -> String {
    let sentence = |x: &str, verb: &str, y: &str| {
        conllu(&format!("{x}/{x}/NN/2/nsubj {verb}s/{verb}/VBZ/0/root {y}/{y}/NN/2/obj"))
    };
    let mut text = sentence("cat", "eat", "fish").repeat(200);
    for verb in verbs {
        for (x, y) in [("clerk", "ship"), ("guard", "van"), ("mayor", "dam"), ("vet", "farm")] {
            text += &sentence(x, verb, y);
        }
    }
    text
}

fn answers(text: String, query: &str) -> Vec<String> {
    let workspace = Workspace::new();
    workspace.write("a.conllu", text);
    workspace.succeed(&["dirt", "a.conllu"]);
    paraphrases(&workspace, query)
}

#[test]
fn verbs_that_the_corpus_tells_apart_are_not_listed() {
    let text = alike(&["buy", "purchase", "sell"]);
    assert_eq!(answers(text.clone(), "X buys Y"), ["X purchases Y", "X sells Y"]);
    for contrast in [
        "either/either/CC/2/preconj buy/buy/VB/0/root or/or/CC/4/cc sell/sell/VB/2/conj",
        "buy/buy/VB/0/root rather/rather/RB/4/cc than/than/IN/2/fixed sell/sell/VB/1/conj",
        "not/not/RB/2/neg buy/buy/VB/0/root but/but/CC/2/cc sell/sell/VB/2/conj",
        "buy/buy/VB/0/root tin/tin/NN/1/obj and/and/CC/4/cc sell/sell/VB/1/conj it/it/PRP/4/obj",
    ] {
        let found = answers(text.clone() + &conllu(contrast).repeat(2), "X buys Y");
        assert_eq!(found, ["X purchases Y"], "{contrast}");
    }
    let joined = conllu("buy/buy/VB/0/root and/and/CC/3/cc purchase/purchase/VB/1/conj");
    assert!(answers(text + &joined.repeat(2), "X buys Y").contains(&"X purchases Y".into()));
}

#[test]
fn a_verb_with_an_opposing_prefix_is_not_listed() {
    let text = alike(&["load", "unload", "reload"]);
    assert_eq!(answers(text, "X loads Y"), ["X reloads Y"]);
}

#[test]
fn a_pivot_index_vouches_for_verbs_and_rules_out_others() {
    let workspace = Workspace::new();
    let mut table = String::new();
    for (pivot, verbs) in [("acheter", ["buy", "purchase"]), ("vendre", ["sell", "vend"])] {
        let others = ('a'..='l').map(|letter| format!("{letter}{letter}{pivot}"));
        for verb in verbs.map(String::from).into_iter().chain(others) {
            writeln!(table, "{pivot} ||| {verb} ||| 1 1 0.07 0.07 ||| 0-0 ||| 50 700 50").unwrap();
        }
    }
    workspace.write("phrase-table", table);
    workspace.succeed(&["build", "phrase-table", "--src", "en", "--pivot", "fr"]);
    let contrast = conllu("buy/buy/VB/0/root or/or/CC/3/cc purchase/purchase/VB/1/conj");
    workspace
        .write("a.conllu", alike(&["buy", "purchase", "sell", "acquire"]) + &contrast.repeat(2));
    let found = |options: &[&str]| {
        workspace.succeed(&[&["dirt", "a.conllu", "-i", "out"], options].concat());
        let answer = workspace.succeed(&["query", "X buys Y", "-i", "out"]);
        answer.column(1).into_iter().sorted().join(", ")
    };
    assert_eq!(found(&[]), "X acquires Y, X sells Y");
    assert_eq!(found(&["--vouch", "pivot.index"]), "X acquires Y, X purchases Y");

    let vouched = |index, to| ["dirt", "a.conllu", "--vouch", index, "-i", to];
    workspace.fail(&vouched("pivot.index", "./pivot.index"), &["not replaced"]);
    workspace.fail(&vouched("out", "new"), &["only one made by `pivot build`"]);
    workspace.fail(&vouched("absent", "new"), &["absent"]);
}

#[test]
fn only_the_other_voice_and_mutual_favourites_are_equivalent() {
    let workspace = built(&[]);
    let index = pivot::Index::open(workspace.path("pivot.index")).unwrap();
    let rows = index.query("X solves Y").unwrap();
    let relation = |text| rows.iter().find(|row| row.text == text).unwrap().relation;
    assert_eq!(relation("Y is solved by X"), Relation::Equivalent);
    assert_eq!(relation("X resolves Y"), Relation::Equivalent);
    assert_eq!(relation("X tries to solve Y"), Relation::Related);
}

#[test]
fn the_score_is_the_published_similarity_and_explain_shows_its_fillers() {
    let workspace = Workspace::new();
    let sentences = ["dog bite bone", "cat bite bone", "dog chew bone", "cow lick salt"];
    let parse = |sentence: &str| {
        let [x, verb, y] = sentence.split(' ').collect::<Vec<_>>()[..] else { unreachable!() };
        conllu(&format!("{x}/{x}/NN/2/nsubj {verb}s/{verb}/VBZ/0/root {y}/{y}/NN/2/obj"))
    };
    workspace.write("a.conllu", sentences.map(parse).concat());
    workspace.succeed(&["dirt", "a.conllu"]);
    // Of 8 fillers: mi is ln 2 for dog and ln 4 for cat under "bites", and ln 4 for dog under "chews".
    let (x_slots, y_slots) = (3.0_f64 / 5.0, 1.0);
    let answer = workspace.succeed(&["query", "X bites Y", "--explain"]);
    assert_eq!(answer.column(1), ["X chews Y"]);
    assert!(
        (answer.column(2)[0].parse::<f64>().unwrap() - (x_slots * y_slots).sqrt()).abs() < 1e-4
    );
    assert!(answer.stdout.contains("X 0.6000: dog\tY 1.0000: bone"), "{}", answer.stdout);
}

#[test]
fn the_index_depends_on_the_sentences_alone() {
    let workspace = Workspace::new();
    let text = corpus().repeat(30) + &std::fs::read_to_string(fixture("dirt/ud.conllu")).unwrap();
    let (first, second) = text.split_at(corpus().len());
    workspace.write("whole.conllu", &text);
    workspace.write("first.conllu", first);
    workspace.write("second.conllu", second.replace('\n', "\r\n"));
    workspace.succeed(&["dirt", "whole.conllu", "-i", "one", "--threads", "1"]);
    workspace.succeed(&["dirt", "first.conllu", "second.conllu", "-i", "two", "--threads", "4"]);
    assert!(workspace.read("one") == workspace.read("two"));
}

#[test]
fn a_least_count_that_leaves_nothing_is_named_as_the_cause() {
    let summary = built(&[]).succeed(&["dirt", "a.conllu", "--min-count", "999"]).stderr;
    assert!(summary.contains("try a lower --min-count"), "{summary}");
}

#[test]
fn a_stray_cycle_is_skipped_and_counted() {
    let workspace = Workspace::new();
    workspace.write("a.conllu", conllu("a/a/NN/2/conj b/b/NN/1/conj") + &corpus());
    let summary = workspace.succeed(&["dirt", "a.conllu"]).stderr;
    assert!(summary.contains("skipped 1 heads that form no tree (first on line 1)"), "{summary}");
}

#[test]
fn any_tree_with_any_labels_is_harmless() {
    let words = ["of", "to", "no", "be", "that", "some", "there", "or", "not", "a", "by"];
    let tags = ["NN", "NNS", "NNP", "PRP", "JJ", "IN", "VB", "VBN", "VBG", "VBZ"];
    let relations: Vec<_> =
        "nsubj nsubjpass obj iobj obl nmod poss compound flat xcomp ccomp relcl \
         acl conj case fixed prep pobj cop aux auxpass prt advmod det expl"
            .split(' ')
            .collect();
    let mut random = fastrand::Rng::with_seed(2);
    let mut text = String::new();
    for _ in 0..3000 {
        let mut order: Vec<_> = (1..=random.usize(1..10)).collect();
        random.shuffle(&mut order);
        let mut tokens = vec![String::new(); order.len()];
        for (at, &id) in order.iter().enumerate() {
            let head = random.choice(&order[..at]).unwrap_or(&0);
            let [word, tag, relation] =
                [&words[..], &tags, &relations].map(|choices| random.choice(choices).unwrap());
            tokens[id - 1] = format!("{word}/{word}/{tag}/{head}/{relation}");
        }
        text += &conllu(&tokens.join(" "));
    }
    let workspace = Workspace::new();
    workspace.write("a.conllu", text);
    let summary = workspace.succeed(&["dirt", "a.conllu"]).stderr;
    assert!(summary.contains("3,000 sentences"), "{summary}");
    workspace.succeed(&["info", "--verify"]);
}

#[test]
fn input_that_cannot_serve_is_explained_and_leaves_no_index() {
    let workspace = Workspace::new();
    for (text, cause) in [
        ("Dogs chase cats.\n".to_owned(), "to_conllu.py"),
        (conllu("Dogs/_/NNS/2/nsubj chase/_/VBP/0/root cats/_/NNS/2/obj"), "LEMMA"),
        (conllu("Dogs/dog/NNS/_/_ chase/chase/VBP/_/_ cats/cat/NNS/_/_"), "HEAD"),
        (conllu("Dogs/dog/NNS/2/SBJ chase/chase/VBP/0/ROOT cats/cat/NNS/2/OBJ"), "labels"),
    ] {
        workspace.write("a.conllu", text);
        workspace.fail(&["dirt", "a.conllu"], &[cause]);
    }
    workspace.write("a.conllu", corpus());
    workspace.fail(&["dirt", "a.conllu", "-i", "a.conllu"], &["not a pivot index"]);
    assert_eq!(workspace.files(), ["a.conllu"]);
}

#[test]
fn a_build_that_is_cancelled_at_any_stage_leaves_no_file() {
    let workspace = Workspace::new();
    workspace.write("a.conllu", corpus());
    for stage in
        [Stage::FindingPaths, Stage::WeighingFillers, Stage::ComparingPaths, Stage::WritingIndex]
    {
        let (files, index) = ([workspace.path("a.conllu")], workspace.path("index"));
        let outcome = pivot::dirt::build(&files, index, &Default::default(), &CancelAt::new(stage));
        assert!(matches!(outcome, Err(Error::Cancelled)), "{stage}");
        assert_eq!(workspace.files(), ["a.conllu"]);
    }
}
