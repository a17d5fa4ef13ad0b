//! Building from a program's catalogues, as its maintainers would.

use crate::common::Workspace;
use itertools::Itertools;

const ORIGINALS: [&str; 6] =
    ["_Delete", "Re_move", "Delete %s now", "Remove %s now", "<b>Folder</b>", "Fol&der:"];
const GERMAN: [&str; 6] =
    ["_Löschen", "Löschen", "Lösche %s jetzt", "Lösche %s jetzt", "Ordner", "Verzeichnis:"];
const FRENCH: [&str; 6] =
    ["Supprimer", "Supprimer", "Supprimer %s vite", "Supprimer %s vite", "Dossier", "Dossier :"];

fn catalogue(translations: [&str; 6]) -> String {
    let entry = |(id, text)| format!("msgid \"{id}\"\nmsgstr \"{text}\"\n");
    ORIGINALS.into_iter().zip(translations).map(entry).join("\n")
}

fn project() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("locale/de/LC_MESSAGES/app.po", catalogue(GERMAN));
    workspace.write("locale/fr/LC_MESSAGES/app.po", catalogue(FRENCH));
    workspace
}

#[test]
fn a_locale_folder_is_found_and_its_markup_is_in_no_phrase() {
    let workspace = project();
    workspace.succeed(&["build", "--src", "en"]);
    let rows = workspace.succeed(&["dump", "--all"]);
    let phrases = rows.column(0).iter().map(|it| it.to_lowercase()).sorted().dedup().collect_vec();
    assert_eq!(phrases, ["delete", "remove"]);
}

#[test]
fn a_translation_is_checked_through_the_other_translations() {
    let workspace = project();
    workspace.succeed(&["build", "--src", "de", "--pivot", "fr", "locale"]);
    let answers = workspace.succeed(&["query", "--all", "--format", "tsv", "Ordner"]);
    assert_eq!(answers.column(1), ["Verzeichnis"]);
}

#[test]
fn many_files_are_summed_up_with_the_paths_of_what_went_wrong() {
    let workspace = project();
    let languages = "bg cs da el es et fi hr hu it lt lv nl pl pt ro sk sl sv tr".split(' ');
    for (language, program) in languages.cartesian_product(0..4) {
        workspace.write(&format!("locale/{language}/LC_MESSAGES/p{program}.po"), catalogue(FRENCH));
        workspace.write(&format!("locale/{language}/flag{program}.png"), "");
    }
    workspace.write("locale/it/LC_MESSAGES/cut.mo", "cut");
    workspace.write("locale/nl/LC_MESSAGES/typo.po", catalogue(GERMAN) + "\nmsgid \"open\n");
    let summary = |flags: &[&str]| {
        let log = workspace.succeed(&[&["build", "--src", "en", "locale"], flags].concat()).stderr;
        log.split_once("\n\n").unwrap().1.replace('\\', "/")
    };
    let short = summary(&[]);
    assert!(short.lines().count() <= 24, "{short}");
    for expected in [
        "nl (5 PO): 31 pairs read",
        "80 files that are no corpus",
        "it/LC_MESSAGES/cut.mo: ",
        "nl/LC_MESSAGES/typo.po: line 19",
    ] {
        assert!(short.contains(expected), "no {expected:?} in: {short}");
    }
    assert!(summary(&["--verbose"]).contains("locale/tr/flag3.png: not a corpus"));
}
