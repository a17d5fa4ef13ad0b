//! The report of competing terms.

use itertools::{Itertools, iproduct};
use pivot::{Relation, TermGroup};

use crate::common::Workspace;

/// Messages in English, German and French. Words with a `|` between them are used for one thing.
const ACTIONS: [[&str; 3]; 4] = [
    ["Delete|Remove", "Lösche", "Supprimer"],
    ["Open", "Öffne", "Ouvrir"],
    ["Print", "Drucke", "Imprimer"],
    ["Copy", "Kopiere", "Copier"],
];
const WHICH: [[&str; 3]; 4] = [
    ["the", "das", "le"],
    ["this", "dieses", "ce"],
    ["each|every", "jedes", "chaque"],
    ["your", "Ihr", "votre"],
];
const THINGS: [[&str; 3]; 6] = [
    ["folder|directory", "Verzeichnis", "dossier"],
    ["folders|directories", "Verzeichnisse", "dossiers"],
    ["shared folder|shared directory", "geteilte Verzeichnis", "dossier partagé"],
    ["colour|color", "Farbe", "couleur"],
    ["window", "Fenster", "fenêtre"],
    ["message", "Nachricht", "courriel"],
];

fn project(flags: &[&str]) -> Workspace {
    let workspace = Workspace::new();
    for (language, at) in [("de", 1), ("fr", 2)] {
        let mut catalogue = String::new();
        for (action, which, thing) in iproduct!(ACTIONS, WHICH, THINGS) {
            let (parts, translation) = ([action, which, thing], [action[at], which[at], thing[at]]);
            for words in parts.iter().map(|part| part[0].split('|')).multi_cartesian_product() {
                catalogue += &format!(
                    "msgid \"{}\"\nmsgstr \"{}\"\n\n",
                    words.join(" "),
                    translation.join(" ")
                );
            }
        }
        workspace.write(&format!("po/{language}.po"), catalogue);
    }
    workspace.succeed(&[&["build", "--src", "en", "po"], flags].concat());
    workspace
}

fn groups(workspace: &Workspace, flags: &[&str]) -> Vec<TermGroup> {
    let outcome = workspace.succeed(&[&["terms", "--format", "json"], flags].concat());
    outcome.objects().into_iter().map(|it| serde_json::from_value(it).unwrap()).collect()
}

fn names(groups: &[TermGroup]) -> Vec<String> {
    let name =
        |it: &TermGroup| it.variants.iter().map(|it| it.text.to_lowercase()).sorted().join("/");
    groups.iter().map(name).sorted().collect()
}

#[test]
fn each_disagreement_is_listed_once_with_counts_and_places() {
    let workspace = project(&["--examples"]);
    let groups = groups(&workspace, &[]);
    assert_eq!(names(&groups), ["color/colour", "delete/remove", "directory/folder"]);
    assert!(groups.is_sorted_by(|a, b| a.severity >= b.severity));

    let variants = || groups.iter().flat_map(|group| &group.variants);
    assert_eq!(variants().find(|it| it.text == "color").unwrap().count, 25);
    assert_eq!(variants().filter(|it| it.relation == Relation::Spelling).count(), 1);
    for variant in variants() {
        assert_eq!(variant.places.len(), 3);
        for place in &variant.places {
            let file = String::from_utf8(workspace.read(&format!("po/{}", place.file))).unwrap();
            assert!(file.lines().nth(place.line as usize - 1).unwrap().contains(&place.text));
            assert!(place.text[place.span.clone()].eq_ignore_ascii_case(&variant.text));
        }
    }
    let rows = workspace.succeed(&["terms", "--top", "2"]);
    assert_eq!(rows.column(0), ["1", "1", "2", "2"]);
    assert!(rows.column(5).iter().all(|places| places.contains(".po:")));
    assert_eq!(workspace.succeed(&["terms", "--top", "2", "--threads", "1"]).stdout, rows.stdout);
}

#[test]
fn a_refused_pair_takes_its_repeats_along() {
    let workspace = project(&[]);
    workspace.write("refused.tsv", "Directory\tfolder\n");
    let groups = groups(&workspace, &["--reject", "refused.tsv"]);
    assert_eq!(names(&groups), ["color/colour", "delete/remove"]);
    assert!(groups[0].variants[0].places.is_empty());
    assert!(workspace.succeed(&["terms"]).stderr.contains("--examples"));
    workspace.fail(&["terms", "--top", "0"], &["--top", "1 or more"]);
}
