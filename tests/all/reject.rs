//! `--reject`

use crate::common::Workspace;

#[test]
fn a_refused_pair_goes_in_both_directions_and_nothing_else_does() {
    let sample = Workspace::with_sample();
    sample.write("no.tsv", "Under  Control\tin check\nunknown\twords\n");
    let is_refused = |row: &&str| {
        row.starts_with("under control\tin check\t") || row.starts_with("in check\tunder control\t")
    };
    for command in [
        &["dump", "--all", "--top", "20"][..],
        &["query", "under control"],
        &["query", "in check", "--context", "Prices are in check."],
    ] {
        let all = sample.succeed(command).stdout;
        let left = sample.run(&[command, &["--reject", "no.tsv"]].concat()).stdout;
        assert!(all.lines().any(|row| is_refused(&row)), "{command:?}");
        assert!(left.lines().eq(all.lines().filter(|row| !is_refused(row))), "{command:?}");
    }
}

#[test]
fn the_next_row_takes_a_refused_one_s_place() {
    let sample = Workspace::with_sample();
    let both = sample.succeed(&["query", "under control", "--top", "2"]);
    sample.write("no.tsv", both.stdout.lines().next().unwrap());
    let next = sample.succeed(&["query", "under control", "--top", "1", "--reject", "no.tsv"]);
    assert_eq!(next.column(1), both.column(1)[1..]);
}

#[test]
fn a_rewrite_makes_no_refused_swap_even_inside_a_longer_phrase() {
    let town = crate::town::build(&[]);
    town.write("no.tsv", "large\tbig\n");
    let rewrite = |flags: &[&str]| {
        let command = [&["rewrite", "--all", "-n", "20"], flags].concat();
        town.run_with_input(&command, "Big houses are rare.").stdout
    };
    assert!(rewrite(&[]).contains("Large houses"));
    assert!(!rewrite(&["--reject", "no.tsv"]).contains("Large"));
}

#[test]
fn a_list_may_be_saved_in_any_usual_way() {
    let sample = Workspace::with_sample();
    let query = ["query", "under control", "--reject", "no.csv"];
    for list in [
        "\u{feff}under control\tin check\r\n\r\n",
        "# Checked in May\nunder control\tin check\n",
        "under control,in check\n",
        "note;paraphrase;phrase\nodd;in check;under control\n",
        "{\"phrase\": \"under control\", \"paraphrase\": \"in check\"}\n",
    ] {
        sample.write("no.csv", list);
        assert!(!sample.succeed(&query).column(1).contains(&"in check"), "{list}");
    }
    for empty in ["", "phrase\tparaphrase\n"] {
        sample.write("no.csv", empty);
        assert!(sample.succeed(&query).column(1).contains(&"in check"));
    }
    sample.write("no.csv", "big\tlarge\nbuy\tget\nunder control in check\n");
    sample.fail(&query, &["line 3", "a tab"]);
}
