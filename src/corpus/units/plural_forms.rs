//! The `Plural-Forms` header, whose C expression gives the form for each number `n`.

/// A number that takes the ordinary plural, and no dual or paucal.
const SEVERAL: u64 = 5;

/// Real rules take a few hundred bytes. The limit bounds the recursion.
const MAX_RULE_BYTES: usize = 1024;

type Operator = (&'static str, fn(u64, u64) -> Option<u64>);

/// From the loosest to the tightest, and `<=` before `<`.
const OPERATORS: [&[Operator]; 6] = [
    &[("||", |a, b| Some((a != 0 || b != 0).into()))],
    &[("&&", |a, b| Some((a != 0 && b != 0).into()))],
    &[("==", |a, b| Some((a == b).into())), ("!=", |a, b| Some((a != b).into()))],
    &[
        ("<=", |a, b| Some((a <= b).into())),
        (">=", |a, b| Some((a >= b).into())),
        ("<", |a, b| Some((a < b).into())),
        (">", |a, b| Some((a > b).into())),
    ],
    &[("+", u64::checked_add), ("-", |a, b| Some(a.wrapping_sub(b)))],
    &[("*", u64::checked_mul), ("/", u64::checked_div), ("%", u64::checked_rem)],
];

/// The forms for one and for several, from `nplurals=2; plural=n != 1;`.
pub(super) fn singular_and_plural(header: &str) -> Option<[usize; 2]> {
    let header = header.replace(char::is_whitespace, "");
    let rule = header.split(';').find_map(|part| part.strip_prefix("plural="))?;
    let form = |n| {
        let mut parser = Parser { rest: Some(rule).filter(|it| it.len() <= MAX_RULE_BYTES)?, n };
        parser.conditional().filter(|_| parser.rest.is_empty())?.try_into().ok()
    };
    Some([form(1)?, form(SEVERAL)?])
}

/// Evaluates as it reads.
struct Parser<'a> {
    rest: &'a str,
    n: u64,
}

impl Parser<'_> {
    fn conditional(&mut self) -> Option<u64> {
        let condition = self.binary(0)?;
        if !self.eat("?") {
            return Some(condition);
        }
        let then = self.conditional().filter(|_| self.eat(":"))?;
        let otherwise = self.conditional()?;
        Some(if condition != 0 { then } else { otherwise })
    }

    fn binary(&mut self, level: usize) -> Option<u64> {
        let Some(operators) = OPERATORS.get(level) else { return self.operand() };
        let mut value = self.binary(level + 1)?;
        while let Some((_, apply)) = operators.iter().find(|(sign, _)| self.eat(sign)) {
            value = apply(value, self.binary(level + 1)?)?;
        }
        Some(value)
    }

    fn operand(&mut self) -> Option<u64> {
        if self.eat("n") {
            Some(self.n)
        } else if self.eat("!") {
            Some((self.operand()? == 0).into())
        } else if self.eat("(") {
            self.conditional().filter(|_| self.eat(")"))
        } else {
            let digits = self.rest.bytes().take_while(u8::is_ascii_digit).count();
            let number;
            (number, self.rest) = self.rest.split_at(digits);
            number.parse().ok()
        }
    }

    fn eat(&mut self, sign: &str) -> bool {
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_are_evaluated_as_c_does() {
        for (rule, forms) in [
            ("0", Some([0, 0])),
            ("(n > 1)", Some([0, 1])),
            ("n%100==1 ? 1 : n%100==2 ? 2 : n%100==3 || n%100==4 ? 3 : 0", Some([1, 0])),
            ("n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : 4", Some([1, 3])),
            ("!(n - 1) ? 2 * 2 + 1 : n / 2", Some([5, 2])),
            ("EXPRESSION", None),
            ("n % 0", None),
            ("(n", None),
        ] {
            assert_eq!(
                singular_and_plural(&format!("nplurals=6; plural={rule};")),
                forms,
                "{rule}"
            );
        }
    }
}
