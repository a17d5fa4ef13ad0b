//! The profile of each language. To add a language, add its entry here.

use rust_stemmers::Algorithm::*;

use super::{Elision, GenderMarkers, Orthography, Profile};

/// For a language without an entry, and for what an entry leaves out.
pub(super) const GENERAL: Profile = Profile {
    codes: "",
    names: "",
    orthography: Orthography::GENERAL,
    stemmer: None,
    negations: "",
    numerals: "",
    irregular_verbs: "",
    auxiliaries: &[],
    masculine_pronouns: &[],
    feminine_pronouns: &[],
    contrast: None,
    gender_markers: None,
    elision: Elision::NONE,
    adverb_suffix: None,
    participle_prefix: None,
    capitalises_nouns: false,
    has_several_scripts: false,
    has_dotted_g: false,
};

const TURKIC: Orthography = Orthography {
    id: 5,
    has_dotless_i: true,
    has_apostrophe_suffixes: true,
    ..Orthography::GENERAL
};

/// A cedilla often stands in for the comma below.
const ROMANIAN: Orthography = Orthography {
    id: 6,
    respellings: &[('ş', 'ș'), ('Ş', 'Ș'), ('ţ', 'ț'), ('Ţ', 'Ț')],
    ..Orthography::GENERAL
};

const NORDIC_NEGATIONS: &str = "ikke ikkje ingen intet aldrig aldri uden uten";
const CZECH_SLOVAK_NEGATIONS: &str = "ne nie není nikdy nic nič nikdo nikto žádný žiadny ani bez";
const WEST_BALKAN_NEGATIONS: &str = "ne ni nije nisu nikoli nikad nikada brez bez";
const CYRILLIC_NEGATIONS: &str = "не нет ни ні няма никогда ніколи никога без";
const MALAY_NEGATIONS: &str = "tidak bukan belum jangan tanpa";

#[rustfmt::skip]
pub(super) static PROFILES: &[Profile] = &[
    Profile { codes: "af", names: "afrikaans", ..GENERAL },
    Profile { codes: "am", names: "amharic", ..GENERAL },
    Profile {
        codes: "ar",
        names: "arabic",
        stemmer: Some(Arabic),
        negations: "لا لم لن ليس ليست غير بدون",
        ..GENERAL
    },
    Profile { codes: "az crh", orthography: TURKIC, has_several_scripts: true, ..GENERAL },
    Profile { codes: "be jv kk ks ku mn sd tg tk tt ug uz", has_several_scripts: true, ..GENERAL },
    Profile { codes: "bg", names: "bulgarian", negations: CYRILLIC_NEGATIONS, ..GENERAL },
    Profile { codes: "bn", names: "bengali", ..GENERAL },
    Profile { codes: "bs", negations: WEST_BALKAN_NEGATIONS, has_several_scripts: true, ..GENERAL },
    Profile {
        codes: "ca",
        names: "catalan",
        orthography: Orthography {
            id: 4,
            enclitics: "l ls m n ns s t",
            proclitics: "l d s n m t",
            ..Orthography::GENERAL
        },
        gender_markers: Some(GenderMarkers {
            articles: &["el els un aquest del", "la les una aquesta"],
            endings: &[["", "a"], ["t", "da"], ["s", "es"]],
            plurals: &[],
        }),
        elision: Elision {
            forms: &[["el", "l'"], ["la", "l'"], ["de", "d'"]],
            vowel_starts: "h",
            ..Elision::NONE
        },
        adverb_suffix: Some("ment"),
        ..GENERAL
    },
    Profile {
        codes: "cs",
        names: "czech",
        negations: CZECH_SLOVAK_NEGATIONS,
        masculine_pronouns: &["on", "jeho", "ho", "něho", "něj", "jemu", "mu", "němu"],
        feminine_pronouns: &[
            "ona", "ji", "jí", "ni", "ní", "její", "jejího", "jejímu", "jejím", "jejích",
            "jejími",
        ],
        ..GENERAL
    },
    Profile { codes: "cy", names: "welsh", ..GENERAL },
    Profile {
        codes: "da",
        names: "danish",
        stemmer: Some(Danish),
        negations: NORDIC_NEGATIONS,
        masculine_pronouns: &["han", "ham", "hans"],
        feminine_pronouns: &["hun", "hende", "hendes"],
        gender_markers: Some(GenderMarkers {
            articles: &["en denne", "et dette"],
            endings: &[],
            plurals: &[],
        }),
        ..GENERAL
    },
    Profile {
        codes: "de",
        names: "german deutsch allemand",
        stemmer: Some(German),
        negations: "nicht kein keine keinen keinem keiner keines keinerlei keineswegs nie \
            niemals nichts niemand weder ohne kaum",
        numerals: "null zwei drei vier fünf sechs sieben acht neun zehn elf zwölf hundert \
            tausend tausende million millionen milliarde milliarden mio mrd",
        // "Sie" and "ihr" are also plural and polite, and "sein" is also a verb.
        masculine_pronouns: &[
            "er", "ihn", "ihm", "seine", "seinem", "seinen", "seiner", "seines",
        ],
        gender_markers: Some(GenderMarkers {
            articles: &["den einen diesen", "die eine diese zur", "das dieses"],
            endings: &[],
            plurals: &[],
        }),
        participle_prefix: Some("ge"),
        capitalises_nouns: true,
        ..GENERAL
    },
    Profile {
        codes: "el",
        names: "greek",
        stemmer: Some(Greek),
        negations: "δεν δε μη μην όχι ποτέ χωρίσ",
        ..GENERAL
    },
    Profile {
        codes: "en",
        names: "english englisch anglais inglés",
        orthography: Orthography {
            id: 1,
            enclitics: "s re ve ll d m",
            word_beginnings: "o d l ma",
            contracts_negation: true,
            prefixed_signs: "$£€¥",
            ..Orthography::GENERAL
        },
        stemmer: Some(English),
        negations: "not no never cannot none nothing nobody nowhere neither nor without hardly \
            scarcely *n't non-*",
        numerals: "zero one two three four five six seven eight nine ten eleven twelve twenty \
            hundred thousand million billion trillion dozen first second third twice",
        irregular_verbs: "arise arose arisen,bear bore borne,beat beat beaten,\
            become became become,begin began begun,bend bent,blow blew blown,\
            break broke broken,bring brought,build built,buy bought,catch caught,\
            choose chose chosen,come came come,cost cost,cut cut,deal dealt,dig dug,\
            do did done,draw drew drawn,drink drank drunk,drive drove driven,eat ate eaten,\
            fall fell fallen,feed fed,feel felt,fight fought,find found,flee fled,\
            fly flew flown,forbid forbade forbidden,forget forgot forgotten,\
            forgive forgave forgiven,freeze froze frozen,get got,give gave given,go went gone,\
            grow grew grown,hang hung,have had,hear heard,hide hid hidden,hit hit,hold held,\
            hurt hurt,keep kept,know knew known,lay laid,lead led,leave left,lend lent,\
            let let,lose lost,make made,mean meant,meet met,overcome overcame overcome,\
            pay paid,put put,read read,ride rode ridden,ring rang rung,rise rose risen,\
            run ran run,say said,see saw seen,seek sought,sell sold,send sent,set set,\
            shake shook shaken,shoot shot,show showed shown,shrink shrank shrunk,\
            sing sang sung,sink sank sunk,sit sat,sleep slept,speak spoke spoken,spend spent,\
            stand stood,steal stole stolen,stick stuck,strike struck,swear swore sworn,\
            sweep swept,swim swam swum,take took taken,teach taught,tear tore torn,tell told,\
            think thought,throw threw thrown,undergo underwent undergone,understand understood,\
            undertake undertook undertaken,uphold upheld,wake woke woken,wear wore worn,\
            win won,withdraw withdrew withdrawn,write wrote written",
        auxiliaries: &[
            &["am", "'m"], &["are", "'re"], &["is"], &["was"], &["were"], &["have", "'ve"], &["has"], &["had"], &["do"], &["does"], &["did"],
            &["will", "shall", "'ll"], &["would"], &["should", "ought"], &["can", "cannot"], &["could"], &["may"], &["might"], &["must"],
        ],
        masculine_pronouns: &["he", "him", "his", "himself"],
        feminine_pronouns: &["she", "her", "hers", "herself"],
        contrast: Some(["whether ", " or ", ","]),
        elision: Elision {
            forms: &[["a", "an"]],
            vowel_starts: "hour honest honor honour heir oner unin unim unid 8 11 18",
            consonant_starts: "eu ew one once uni unanim ubi uk ura ure uri usa use usu ute uti uto",
            vowel_letters: Some("AEFHILMNORSX"),
        },
        adverb_suffix: Some("ly"),
        ..GENERAL
    },
    Profile { codes: "eo", names: "esperanto", ..GENERAL },
    Profile {
        codes: "es",
        names: "spanish español",
        stemmer: Some(Spanish),
        negations: "no nunca jamás nada nadie ningún ninguno ninguna ni sin tampoco",
        numerals: "cero dos tres cuatro cinco seis siete ocho nueve diez cien ciento mil miles \
            millón millone",
        masculine_pronouns: &["él"],
        feminine_pronouns: &["ella", "ellas"],
        gender_markers: Some(GenderMarkers {
            articles: &["el los un este estos del al", "la las una esta estas"],
            endings: &[["o", "a"], ["os", "as"], ["or", "ora"], ["ores", "oras"]],
            plurals: &[],
        }),
        adverb_suffix: Some("mente"),
        ..GENERAL
    },
    Profile { codes: "et", names: "estonian", negations: "ei mitte pole ilma", ..GENERAL },
    Profile { codes: "eu", names: "basque", ..GENERAL },
    Profile {
        codes: "fa",
        names: "persian",
        orthography: Orthography {
            id: 7,
            // The Arabic yeh and kaf.
            respellings: &[('\u{64a}', '\u{6cc}'), ('\u{649}', '\u{6cc}'), ('\u{643}', '\u{6a9}')],
            ..Orthography::GENERAL
        },
        ..GENERAL
    },
    Profile {
        codes: "fi",
        names: "finnish",
        stemmer: Some(Finnish),
        negations: "ei en et emme ette eivät eikä älä ilman",
        adverb_suffix: Some("sti"),
        ..GENERAL
    },
    Profile { codes: "fil", names: "filipino tagalog", ..GENERAL },
    Profile {
        codes: "fr",
        names: "french français französisch",
        orthography: Orthography {
            id: 2,
            proclitics: "l d qu n s c j m t jusqu lorsqu puisqu quoiqu",
            word_beginnings: "aujourd quelqu presqu prud",
            spaced_marks: ";:!?%«»",
            ..Orthography::GENERAL
        },
        stemmer: Some(French),
        negations: "ne n' pas non jamais aucun aucune rien ni sans guère nullement",
        numerals: "zéro deux trois quatre cinq six sept huit neuf dix cent mille centaine \
            millier million milliard",
        // "Il" is also impersonal, "lui" also feminine, and "ils" may mean both.
        masculine_pronouns: &["lui-même"],
        feminine_pronouns: &["elle", "elles", "elle-même", "elles-mêmes"],
        gender_markers: Some(GenderMarkers {
            articles: &["le un ce cet du au", "la une cette"],
            endings: &[
                ["", "e"], ["x", "se"], ["f", "ve"], ["n", "nne"], ["l", "lle"], ["er", "ère"],
                ["c", "que"], ["et", "ète"], ["et", "ette"], ["eur", "euse"], ["eur", "rice"],
                ["eau", "elle"], ["g", "gue"], ["s", "sse"],
            ],
            plurals: &[["s", ""], ["aux", "al"], ["aux", "ail"], ["x", ""]],
        }),
        elision: Elision {
            forms: &[
                ["le", "l'"], ["la", "l'"], ["de", "d'"], ["du", "de l'"], ["au", "à l'"],
                ["que", "qu'"], ["ne", "n'"], ["se", "s'"], ["je", "j'"], ["me", "m'"], ["te", "t'"],
                ["ce", "cet"], ["ma", "mon"], ["mon", "mon"], ["ta", "ton"], ["ton", "ton"],
                ["sa", "son"], ["son", "son"], ["jusque", "jusqu'"], ["lorsque", "lorsqu'"],
                ["puisque", "puisqu'"], ["nouveau", "nouvel"],
            ],
            vowel_starts: "h",
            consonant_starts: "haine hall hand harc hasard hât hau héros heurt hiér holl hongr hont hors \
                huit onz",
            ..Elision::NONE
        },
        adverb_suffix: Some("ment"),
        ..GENERAL
    },
    Profile { codes: "ga", names: "irish", ..GENERAL },
    Profile { codes: "gl", names: "galician", ..GENERAL },
    Profile { codes: "gu", names: "gujarati", ..GENERAL },
    Profile { codes: "ha", names: "hausa", ..GENERAL },
    Profile { codes: "he", names: "hebrew", negations: "לא אין בלי ללא", ..GENERAL },
    Profile { codes: "hi", names: "hindi", negations: "नहीं न मत बिना", ..GENERAL },
    Profile { codes: "hr", names: "croatian", negations: WEST_BALKAN_NEGATIONS, ..GENERAL },
    Profile {
        codes: "hu",
        names: "hungarian",
        stemmer: Some(Hungarian),
        negations: "nem ne sem soha nincs nincsenek nélkül",
        ..GENERAL
    },
    Profile { codes: "id", names: "indonesian", negations: MALAY_NEGATIONS, ..GENERAL },
    Profile { codes: "is", names: "icelandic", ..GENERAL },
    Profile {
        codes: "it",
        names: "italian italiano",
        orthography: Orthography {
            id: 3,
            proclitics: "l dell all un d nell dall sull c quest quell coll s m t v n ch gl anch tutt \
                senz cos com dov quand quant nessun ciascun alcun qualcun qualcos nient mezz \
                sant bell buon grand vent trent quarant cinquant sessant settant ottant cent \
                dev poc tant null prim sott ott altr ultim brav foss quattr",
            clipped_words: "E po",
            ..Orthography::GENERAL
        },
        stemmer: Some(Italian),
        negations: "non no mai niente nulla nessun nessuno nessuna né senza",
        numerals: "zero due tre quattro cinque sei sette otto nove dieci cento mille milione \
            milioni miliardo miliardi",
        masculine_pronouns: &["lui", "egli"],
        feminine_pronouns: &["ella", "essa"],
        gender_markers: Some(GenderMarkers {
            articles: &["il lo i gli un questo del dei degli", "la le una un' questa della delle"],
            endings: &[["o", "a"], ["i", "e"]],
            plurals: &[],
        }),
        elision: Elision {
            forms: &[
                ["il", "l'"], ["lo", "l'"], ["la", "l'"], ["una", "un'"], ["i", "gli"],
                ["del", "dell'"], ["dello", "dell'"], ["della", "dell'"], ["dei", "degli"],
                ["al", "all'"], ["allo", "all'"], ["alla", "all'"], ["ai", "agli"], ["dal", "dall'"],
                ["dallo", "dall'"], ["dalla", "dall'"], ["dai", "dagli"], ["nel", "nell'"],
                ["nello", "nell'"], ["nella", "nell'"], ["nei", "negli"], ["sul", "sull'"],
                ["sullo", "sull'"], ["sulla", "sull'"], ["sui", "sugli"],
            ],
            vowel_starts: "h",
            ..Elision::NONE
        },
        adverb_suffix: Some("mente"),
        ..GENERAL
    },
    Profile { codes: "ja", names: "japanese", negations: "*ない *せん", ..GENERAL },
    Profile { codes: "kn", names: "kannada", ..GENERAL },
    Profile { codes: "ko", names: "korean", negations: "안 못 않* 없*", ..GENERAL },
    Profile { codes: "lb", capitalises_nouns: true, ..GENERAL },
    Profile { codes: "lt", names: "lithuanian", ..GENERAL },
    Profile { codes: "lv", names: "latvian", ..GENERAL },
    Profile { codes: "ml", names: "malayalam", ..GENERAL },
    Profile { codes: "mo", orthography: ROMANIAN, ..GENERAL },
    Profile { codes: "mr", names: "marathi", ..GENERAL },
    Profile {
        codes: "ms",
        names: "malay",
        negations: MALAY_NEGATIONS,
        has_several_scripts: true,
        ..GENERAL
    },
    Profile { codes: "mt", names: "maltese", has_dotted_g: true, ..GENERAL },
    Profile { codes: "ne", names: "nepali", ..GENERAL },
    Profile {
        codes: "nl",
        names: "dutch",
        stemmer: Some(Dutch),
        negations: "niet geen nooit niets niemand noch zonder",
        masculine_pronouns: &["hij", "hem", "hijzelf", "hemzelf"],
        feminine_pronouns: &["haar", "haarzelf"],
        gender_markers: Some(GenderMarkers {
            articles: &["de deze", "het dit"],
            endings: &[],
            plurals: &[],
        }),
        participle_prefix: Some("ge"),
        ..GENERAL
    },
    Profile {
        codes: "no nb nn",
        names: "norwegian",
        stemmer: Some(Norwegian),
        negations: NORDIC_NEGATIONS,
        masculine_pronouns: &["han", "ham", "hans"],
        feminine_pronouns: &["hun", "ho", "henne", "hennes", "hennar"],
        ..GENERAL
    },
    Profile { codes: "pa", names: "punjabi", has_several_scripts: true, ..GENERAL },
    Profile {
        codes: "pl",
        names: "polish",
        negations: "nie nigdy nic nikt żaden żadna żadne ani bez",
        masculine_pronouns: &["on", "jego", "go", "niego", "jemu", "mu", "niemu"],
        feminine_pronouns: &["ona", "jej", "ją", "niej", "nią"],
        ..GENERAL
    },
    Profile {
        codes: "pt",
        names: "portuguese",
        stemmer: Some(Portuguese),
        negations: "não nunca jamais nada ninguém nenhum nenhuma nem sem",
        masculine_pronouns: &["ele", "dele", "nele"],
        feminine_pronouns: &["ela", "elas", "dela", "delas", "nela", "nelas"],
        gender_markers: Some(GenderMarkers {
            articles: &["o os um este do dos ao no", "as uma esta da das à na"],
            endings: &[["o", "a"], ["os", "as"], ["or", "ora"], ["ores", "oras"]],
            plurals: &[],
        }),
        adverb_suffix: Some("mente"),
        ..GENERAL
    },
    Profile {
        codes: "ro",
        names: "romanian",
        orthography: ROMANIAN,
        stemmer: Some(Romanian),
        negations: "nu niciodată nimic nimeni nici niciun nicio fără",
        ..GENERAL
    },
    Profile {
        codes: "ru",
        names: "russian",
        stemmer: Some(Russian),
        negations: CYRILLIC_NEGATIONS,
        masculine_pronouns: &["он", "его", "него", "ему", "нему", "нём"],
        feminine_pronouns: &["она", "её", "ее", "неё", "нее", "ей", "ней", "ею"],
        ..GENERAL
    },
    Profile { codes: "sk", names: "slovak", negations: CZECH_SLOVAK_NEGATIONS, ..GENERAL },
    Profile { codes: "sl", names: "slovenian", negations: WEST_BALKAN_NEGATIONS, ..GENERAL },
    Profile { codes: "sq", names: "albanian", ..GENERAL },
    Profile {
        codes: "sr",
        names: "serbian",
        negations: WEST_BALKAN_NEGATIONS,
        has_several_scripts: true,
        ..GENERAL
    },
    Profile {
        codes: "sv",
        names: "swedish",
        stemmer: Some(Swedish),
        negations: "inte ej icke ingen inget inga aldrig ingenting",
        masculine_pronouns: &["han", "honom", "hans"],
        feminine_pronouns: &["hon", "henne", "hennes"],
        gender_markers: Some(GenderMarkers {
            articles: &["en denna", "ett detta"],
            endings: &[],
            plurals: &[],
        }),
        ..GENERAL
    },
    Profile { codes: "sw", names: "swahili", ..GENERAL },
    Profile { codes: "ta", names: "tamil", stemmer: Some(Tamil), ..GENERAL },
    Profile { codes: "te", names: "telugu", ..GENERAL },
    Profile { codes: "th", names: "thai", negations: "ไม่", ..GENERAL },
    Profile {
        codes: "tr",
        names: "turkish",
        orthography: TURKIC,
        stemmer: Some(Turkish),
        negations: "değil yok hiç asla",
        ..GENERAL
    },
    Profile { codes: "uk", names: "ukrainian", negations: CYRILLIC_NEGATIONS, ..GENERAL },
    Profile { codes: "ur", names: "urdu", ..GENERAL },
    Profile { codes: "vi", names: "vietnamese", negations: "không chưa chẳng đừng", ..GENERAL },
    Profile { codes: "yo", names: "yoruba", ..GENERAL },
    Profile { codes: "zh", names: "chinese", negations: "不* 没* 沒* 无* 無* 未*", ..GENERAL },
    Profile { codes: "zu", names: "zulu", ..GENERAL },
];
