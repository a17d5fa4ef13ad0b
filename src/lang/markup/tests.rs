use itertools::Itertools;

use super::*;

/// With `*` for a placeholder.
fn shown(text: &str) -> String {
    text.replace(PLACEHOLDER, "*")
}

#[track_caller]
fn assert_plain(cases: &[(&str, &str)]) {
    for (message, expected) in cases {
        assert_eq!(shown(&plain(message, "")), *expected, "{message}");
    }
}

#[test]
fn mnemonics_leave_their_words_whole() {
    assert_plain(&[
        ("Re_name", "Rename"),
        ("_Über die _4 Ecken", "Über die 4 Ecken"),
        ("P&rint && close", "Print & close"),
        ("Show gr~id", "Show grid"),
        ("Copy U_RL", "Copy URL"),
        ("As H&TML", "As HTML"),
        ("E-_Mail", "E-Mail"),
        ("印刷(_P)...", "印刷..."),
        ("打印（&P）", "打印"),
        ("ط_باعة", "طباعة"),
    ]);
}

#[test]
fn an_identifier_is_no_mnemonic() {
    assert_plain(&[("Set MAX_LINE_BYTES or Page_Up", "Set * or *"), ("a_b or c_d", "* or *")]);
    assert_eq!(shown(&plain("the row_id field", "das Feld row_id")), "the * field");
    assert_eq!(plain("Fo_rmat", "Fo_rmat"), "Format");
}

#[test]
fn placeholders_become_one_token() {
    assert_plain(&[
        ("Move %s to %2$s.", "Move * to * ."),
        ("%'d of %-3.1f%%, %lu, %.*s", "* of * %, * , *"),
        ("%dx%d", "* *"),
        ("%[1]s has %#@files@ of %(user.name)s", "* has * of *"),
        (":Field or $t(menu.open), @:menu.save. <%= x %>", "* or * , * . *"),
        ("%(count)d rows by %1, %L2 or %@", "* rows by * , * or *"),
        ("%user% has %{n} in %PRODUCTNAME", "* has * in *"),
        ("%1$sSign in%2$s", "* Sign in *"),
        ("{0}, {{ user.name }}, ${total} and {n, number}", "* , * , * and *"),
        ("$USER, $(DIR), :field and @name", "* , * , * and *"),
        ("See https://a.example/x_y?a&b=%20, or jo_sé@b.example.", "See * , or * ."),
        ("%d個のファイル", "* 個のファイル"),
    ]);
}

#[test]
fn tags_vanish_and_breaks_are_spaces() {
    assert_plain(&[
        ("<b>W</b>ide <a href=\"x_y\">link</a>", "Wide link"),
        ("one<br>two<BR />three</p><p>four<br1/>five\\nsix", "one two three four five six"),
        ("<g0>bold</g0> <1>too</1><x2/>", "bold too"),
        ("caf&eacute;&#32;&#xE9; &lt;none&gt; &brand;", "café é <none> *"),
        ("one&lt;br /&gt;two &lt;b&gt;three&lt;/b&gt;", "one two three"),
        ("[b]Wide[/b] [url=https://a.example]link[/url] [1]", "Wide link [1]"),
        ("<![CDATA[one<w:br/>two]]>", "one two"),
        ("caf\\u00e9\\r\\nOpen\\tF2 in a\\temp", "café Open F2 in a\\temp"),
        ("l''eau, don\\'t", "l'eau, don't"),
    ]);
}

#[test]
fn prose_stays_as_it_is() {
    for text in [
        "R&D at AT&T, salt & pepper, Tom&Jerry",
        "50% of it is 100%ig sure, 5 % more, ~20 left",
        "1 < 2 and 3 > 2, <unknown> or <no subject>",
        "It costs $5 at 10:30 : no more. {",
    ] {
        assert_eq!(plain(text, ""), text);
    }
}

#[test]
fn choices_pair_by_case() {
    let pairs = |one, other| {
        plain_pairs([one, other]).iter().map(|pair| shown(&pair.join(" = "))).collect_vec()
    };
    let english = "Kept {n, plural, offset:1 =0 {no page} one {a page} other {# pages of {doc}}}";
    assert_eq!(
        pairs(english, "{n, plural, other {# Seiten aus {doc}} =1 {Eine Seite}} behalten"),
        ["Kept a page = Eine Seite behalten", "Kept * pages of * = * Seiten aus * behalten"]
    );
    assert_eq!(
        pairs("a page|%n% pages", "eine Seite | {{ n|x }} Seiten"),
        ["a page = eine Seite", "* pages = * Seiten"]
    );
    assert_eq!(pairs("a|b", "a oder b"), ["a|b = a oder b"]);
    assert_eq!(pairs(english, "{n}ページ"), ["Kept * pages of * = * ページ"]);
    assert_eq!(
        pairs(
            "{g, select, female {her {n, plural, one {cat} other {cats}}} other {theirs}}",
            "{g, select, female {ihre {n, plural, one {Katze} other {Katzen}}} other {deren}}"
        )[0],
        "her cats = ihre Katzen"
    );
}

#[test]
fn code_is_protected_and_prose_is_not() {
    let free_words = |text: &str| {
        let mut bytes = text.as_bytes().to_vec();
        protected_spans(text).for_each(|span| bytes[span].fill(b' '));
        String::from_utf8(bytes).unwrap().split_whitespace().join(" ")
    };
    for (text, free) in [
        ("Sée {user name}, <b>help</b> or `run it` (quickly)", "Sée , or (quickly)"),
        ("a {n, select, x {one {m} two} other {three}} b", "a b"),
        (r#"a {"k": "}", "big": 1} b [x [y] z] c"#, "a b c"),
        ("a ``one ` two`` b ```three``` c `four` d", "a b c d"),
        ("mail big+zoë@b.example or https://b.example/Zürich_(alt)(big) now", "mail or now"),
        ("open /tmp/größe-big and https://b.example/問題 now", "open and now"),
        ("%(count)s times, 1 < 2 --force", "times, 1 < 2"),
        ("問題は50%です", "問題は です"),
    ] {
        assert_eq!(free_words(text), free, "{text}");
    }
}

#[test]
fn spans_are_in_order_whatever_the_text() {
    let pieces = "{ } < > </ & ; # _ ~ % $ ( ) （ : :// @ . www \\ ' , plural other a B é 日 1 ` =";
    let pieces = pieces.split(' ').chain([" "]).collect_vec();
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..20_000 {
        let text = (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).join("");
        let spans = scan(&text);
        assert!(spans.iter().tuple_windows().all(|(a, b)| a.0.end <= b.0.start), "{text}");
        assert!(protected_spans(&text).all(|span| text.get(span).is_some()), "{text}");
        assert!(!plain_pairs([&text, &text]).is_empty());
    }
}

#[test]
fn the_range_of_a_plural_form_is_no_text() {
    let pairs = plain_pairs(["[0,1] a pear|]1,Inf[ pears", "[0,1] eine Birne|[2,*] Birnen"]);
    assert_eq!(pairs, [["a pear", "eine Birne"], ["pears", "Birnen"]]);
}
