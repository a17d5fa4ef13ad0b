use super::parser::{NO_HEAD, NO_TREE, NOT_A_WORD_LINE, OUT_OF_ORDER, TOO_LONG};
use super::*;
use crate::corpus::LineReader;

const DOGS_BARK: &str = "1\tDogs\tdog\tNOUN\tNNS\tNumber=Plur\t2\tnsubj\t_\t_\n\
                         2\tbark\t_\tVERB\t_\t_\t0\troot\t_\tSpaceAfter=No\n";

/// Each sentence as its lemmas.
fn lemmas(text: impl Into<Vec<u8>>, heads: Heads) -> Result<(Vec<String>, FileCounts)> {
    let mut reader = LineReader::from_reader("a.conllu", std::io::Cursor::new(text.into()), None)?;
    let mut all = Vec::new();
    let visit = |batch: &mut Vec<String>, tokens: &[Token]| {
        batch.push(tokens.iter().map(|token| token.lemma).collect::<Vec<_>>().join(" "));
    };
    let counts = read(Path::new("a.conllu"), reader.blocks(), heads, visit, |batch| {
        all.extend(batch);
        Ok(())
    })?;
    Ok((all, counts))
}

#[test]
fn only_words_count_however_the_file_was_saved() {
    let text = format!(
        "\u{feff}# text = Dogs bark\n1-2\tDogsbark\t_\t_\t_\t_\t_\t_\t_\t_\n{DOGS_BARK}\
         2.1\tbite\tbite\tVERB\t_\t_\t_\t_\t_\t_\n \n\n{DOGS_BARK}{DOGS_BARK}"
    );
    for text in [text.trim_end().to_owned(), text.replace('\n', "\r\n")] {
        let (sentences, counts) = lemmas(text, Heads::Required).unwrap();
        assert_eq!(sentences, ["dog bark"; 3]);
        assert_eq!(
            (counts.words, counts.has_lemmas, counts.skips().as_slice()),
            (6, true, &[][..])
        );
    }
}

/// Each sentence as it was written.
fn written(text: String) -> Vec<String> {
    let mut reader = LineReader::from_reader("a.conllu", std::io::Cursor::new(text), None).unwrap();
    let mut all = Vec::new();
    let visit = |batch: &mut Vec<String>, tokens: &[Token]| {
        let spaced =
            |token: Written| [token.form, if token.space_after { " " } else { "" }].concat();
        batch.push(as_written(tokens).map(spaced).collect());
    };
    let gather = |batch| {
        all.extend(batch);
        Ok(())
    };
    read(Path::new("a.conllu"), reader.blocks(), Heads::Ignored, visit, gather).unwrap();
    all
}

fn with_range(ids: &str, form: &str) -> String {
    format!("{ids}\t{form}\t_\t_\t_\t_\t_\t_\t_\t_\n{DOGS_BARK}")
}

#[test]
fn a_range_stays_with_its_words_wherever_a_batch_ends() {
    let forms = (0..30_000).map(|n| format!("woof{n}"));
    let text = forms.clone().map(|form| with_range("1-2", &form)).collect();
    assert!(written(text).into_iter().eq(forms.map(|form| form + " ")));
}

#[test]
fn a_range_that_does_not_fit_is_ignored() {
    for (ids, form) in [("1-3", "woof"), ("1-0", "woof"), ("4-5", "woof"), ("1-2", "_")] {
        assert_eq!(written(with_range(ids, form)), ["Dogs bark"], "{ids} {form}");
    }
}

#[test]
fn batches_lose_and_reorder_nothing() {
    let names = (0..30_000).map(|n| format!("dog{n}"));
    let text: String = names.clone().map(|name| DOGS_BARK.replace("dog", &name) + "\n").collect();
    let (sentences, _) = lemmas(text, Heads::Required).unwrap();
    assert!(sentences.into_iter().eq(names.map(|name| name + " bark")));
}

#[test]
fn a_stray_bad_sentence_is_skipped_and_counted() {
    let long = (1..=2001).map(|id| format!("{id}\ta\ta\tX\t_\t_\t0\troot\t_\t_\n")).collect();
    for (bad, reason, line) in [
        (DOGS_BARK.replace("\t0\t", "\t1\t"), NO_TREE, 4),
        (DOGS_BARK.replace("\t0\t", "\t2\t"), NO_TREE, 4),
        (DOGS_BARK.replace("\t0\t", "\t9\t"), NO_TREE, 4),
        (DOGS_BARK.replace("\t0\t", "\t_\t"), NO_HEAD, 5),
        (DOGS_BARK.replace("2\tbark", "3\tbark"), OUT_OF_ORDER, 5),
        (DOGS_BARK.replace("\t_\tVERB\t_\t_", ""), NOT_A_WORD_LINE, 5),
        (long, TOO_LONG, 2004),
    ] {
        let text = format!("{DOGS_BARK}\n{bad}\n{DOGS_BARK}");
        let (sentences, counts) = lemmas(text, Heads::Required).unwrap();
        assert_eq!(sentences.len(), 2);
        let skipped = &counts.skips().as_slice()[0];
        assert_eq!((&*skipped.reason, skipped.count, skipped.first_line), (reason, 1, line));
    }
}

#[test]
fn a_file_of_another_kind_is_explained() {
    let tagged = DOGS_BARK.replace("\t0\t", "\t_\t").replace("\t2\t", "\t_\t");
    assert_eq!(lemmas(tagged.clone(), Heads::Ignored).unwrap().0, ["dog bark"]);
    for (text, cause) in [
        (tagged, "line 1: a word without a HEAD"),
        ("Dogs bark.\n".to_owned(), "line 1: a line without CoNLL-U's"),
        ("Dogs bark.\n".repeat(200_000), "this is not CoNLL-U"),
        (DOGS_BARK.to_owned() + "\n" + &"Dogs bark.\n".repeat(9), "too many to skip"),
        (String::new(), "no sentences"),
    ] {
        let error = lemmas(text, Heads::Required).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
