//! Tables given to `rewrite` and `eval`, and lines past the limit.

use crate::common::Workspace;

const BUY: &str = "We will buy milk.";
const PURCHASE: &str = "We will purchase milk.";

fn rewrite(town: &Workspace, name: &str, bytes: impl AsRef<[u8]>, flags: &[&str]) -> Vec<u8> {
    town.write(name, bytes);
    let output = town.command(&[&["rewrite", name, "--all"], flags].concat()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[test]
fn only_the_column_changes() {
    let town = crate::town::build(&[]);
    // `@` is the sentence that is to change, and `%` is one that is not.
    for (name, table, column) in [
        (
            "a.csv",
            "\u{feff}big,text,\"buy\"\r\n%,@,big\r\n\r\n\"%\",\"\"\"So,\"\"\n@\",big\r\nbig,@,",
            "text",
        ),
        ("a.csv", "Big list\nText;big\n@;%\n%;a;b\n", "text"),
        ("a.csv", "text\n@\n", "text"),
        ("a.tsv", "big\t@\nbuy\t\"@\n", "2"),
        ("a.txt", "big dogs,@\n", "2"),
        ("a.txt", "buy,big\n%,@\n", "2"),
        (
            "a.jsonl",
            "{\"x\":1.50, \"t\": {\"de\":\"%\",\"en\" : \"\\\"@\"}, \"\\u00e9\":\"big\"}\n{\"t\":null}\n%\n{\"t\":{\"en\":[\"%\"]}}\n",
            "t.en",
        ),
    ] {
        let fill = |sentence| table.replace('%', BUY).replace('@', sentence);
        let output = rewrite(&town, name, fill(BUY), &["--column", column]);
        assert_eq!(String::from_utf8(output).unwrap(), fill(PURCHASE));
    }
}

#[test]
fn a_table_keeps_its_encoding() {
    let town = crate::town::build(&[]);
    let table = |sentence| format!("text\tcafé\r\n{sentence}\tné\r\n");
    let utf16 = |text: String| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    assert_eq!(
        rewrite(&town, "a.txt", utf16(table(BUY)), &["--column", "text"]),
        utf16(table(PURCHASE))
    );
    let latin1 = |text: String| text.chars().map(|c| c as u8).collect::<Vec<_>>();
    let flags = ["--column", "text", "--encoding", "latin1"];
    assert_eq!(rewrite(&town, "a.txt", latin1(table(BUY)), &flags), latin1(table(PURCHASE)));
}

#[test]
fn each_rewrite_gets_a_row_or_an_object() {
    let town = crate::town::build(&[]);
    let table = format!("a,label,b\nBig dogs are rare. {BUY},big,{BUY}");
    let flags = ["--column", "b", "--column", "a", "-n", "2", "--max-edits", "1"];
    let output = String::from_utf8(rewrite(&town, "a.csv", &table, &flags)).unwrap();
    let rows: Vec<Vec<&str>> = output.lines().skip(1).map(|row| row.split(',').collect()).collect();
    assert_eq!([&rows[0][1..], &rows[1][1..]], [["big", PURCHASE], ["big", BUY]]);
    assert_ne!(rows[0][0], rows[1][0]);

    let object =
        &town.succeed(&["rewrite", "a.csv", "--column", "b", "--format", "json"]).objects()[0];
    assert_eq!([&object["column"], &object["sentence"]], ["b", BUY]);
    assert_eq!(object["line"], 2);
    town.fail(
        &["rewrite", "a.csv", "--column", "text"],
        &["no column \"text\"", "\"a\", \"label\", \"b\""],
    );
}

#[test]
fn a_table_without_a_column_is_refused_and_prose_is_not() {
    let town = crate::town::build(&[]);
    for table in [
        "text,label\n@,big\n",
        "big\t@\n",
        "@;big\nNo.;small\n",
        "{\"a\": \"@\"}\n{\"a\": \"b\"}\n",
    ] {
        let table = table.replace('@', BUY);
        let outcome = town.run_with_input(&["rewrite"], &table);
        assert!(outcome.status == Some(2) && outcome.stderr.contains("--column"), "{table}");
        assert_eq!(outcome.stdout, "");
        assert_eq!(town.run_with_input(&["rewrite", "--whole-lines"], &table).status, Some(0));
    }
    for prose in ["Yes, @\nNo, @\n", "It is 1,000 miles. @\nIt is 2,000 miles. @\n", "0\t@\n1\t@\n"]
    {
        let output = rewrite(&town, "a.txt", prose.replace('@', BUY), &[]);
        assert_eq!(String::from_utf8(output).unwrap().matches("purchase").count(), 2, "{prose}");
    }
}

#[test]
fn a_line_past_the_limit_stops_nothing() {
    let town = crate::town::build(&[]);
    let long = "big ".repeat(600_000);
    let outcome = town.run_with_input(
        &["query", "--batch", "-", "--format", "json"],
        format!("big\n{long}\nbuy\n{long}"),
    );
    let objects = outcome.objects();
    assert_eq!(
        objects.iter().map(|it| it["error"].is_string()).collect::<Vec<_>>(),
        [false, true, false, true]
    );
    assert_eq!(objects[2]["phrase"], "buy");
    assert!(outcome.stderr.contains("line 4"), "{}", outcome.stderr);
    let output = rewrite(&town, "a.txt", format!("{long}\n{BUY}\n"), &[]);
    assert!(output == format!("{long}\n{PURCHASE}\n").as_bytes());
}

#[test]
fn gold_columns_go_by_their_names() {
    let town = crate::town::build(&[]);
    for (name, text) in [
        ("a.tsv", "gold\tcontext\tphrase\nhuge;large\ta [[big]] dog\tbig\n"),
        (
            "a.tsv",
            "My gold\n\nphrase\tnote\tcontext\tgold\t\nbig\tfine\ta [[big]] dog\thuge;large\t\n",
        ),
        ("a.tsv", "1\tbig\ta [[big]] dog\thuge;large\t\n"),
        ("a.csv", ",phrase,context,gold\n0,big,\"So, a \"\"[[big]]\"\" dog\",huge;large\n"),
        ("a.txt", "Word;Sentence;Synonyms\nbig;a [[big]] dog;\"huge;large\"\n"),
        (
            "a.jsonl",
            "{\"phrase\": \"big\", \"context\": \"a [[big]] dog\", \"gold\": [\"huge\", \"large\"]}\n",
        ),
    ] {
        town.write(name, text);
        let figures = &town.succeed(&["eval", name, "--format", "json"]).objects()[0];
        for hits in [&figures["alone"], &figures["in_context"]] {
            assert_eq!([&hits["items"], &hits["first"]], [1.0, 1.0], "{text}");
        }
    }
    town.write("a.csv", "big,huge;large\n");
    town.fail(&["eval", "a.csv"], &["line 1", "header"]);
    town.write("a.csv", "rating,note,paraphrase,phrase\n4.5,fine,large,big\n1,,zebra,big\n");
    let figures = &town.succeed(&["eval", "a.csv", "--format", "json"]).objects()[0];
    assert_eq!([&figures["found"], &figures["pairs"]], [1, 2]);
}
