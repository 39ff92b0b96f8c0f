//! The syntax of conditions, by recursive descent. `or` binds loosest, then `and`, then `not`.

use super::scanner::{Atom, Scanner};
use super::{Comparison, Problem, Span, limits};

/// A condition whose names are not looked up yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expression {
    Atom(Atom),
    Compare(Atom, Comparison, Atom),
    Call { function: Function, argument: Atom, span: Span },
    Not(Box<Expression>),
    All(Vec<Expression>),
    Any(Vec<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Pressed,
    Released,
    In,
    Finished,
    Running,
    Expired,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parsed {
    /// The place of a leading `else`.
    pub fallback: Option<Span>,
    /// None for an empty condition, or `else` alone.
    pub expression: Option<Expression>,
}

/// Parses all that is left in `scanner`.
pub fn parse(scanner: &mut Scanner) -> Result<Parsed, Problem> {
    parse_before(scanner, None)
}

/// Parses up to the end, or up to where `keyword` follows a whole condition.
pub fn parse_before(scanner: &mut Scanner, keyword: Option<&str>) -> Result<Parsed, Problem> {
    let start = scanner.offset();
    let fallback = scanner.eat_keyword("else").then(|| scanner.span_from(start));
    if scanner.at_end() {
        return Ok(Parsed { fallback, expression: None });
    }
    let mut parser = Parser { scanner, depth: 0, terms: 0 };
    if fallback.is_some() && !parser.eat_and() {
        return Err(parser.scanner.expected("`and`").help(ELSE_HELP));
    }
    let expression = parser.any()?;
    let is_at_keyword = keyword.is_some_and(|word| parser.scanner.clone().eat_keyword(word));
    if !parser.scanner.at_end() && !is_at_keyword {
        return Err(match keyword {
            Some(word) => parser.leftover(&format!("`and`, `or` or `{word}`")),
            None => parser.leftover("`and` or `or`"),
        });
    }
    Ok(Parsed { fallback, expression: Some(expression) })
}

const ELSE_HELP: &str = "write `else` alone, or `else and ...`";

struct Parser<'s, 'a> {
    scanner: &'s mut Scanner<'a>,
    depth: usize,
    terms: usize,
}

impl Parser<'_, '_> {
    fn any(&mut self) -> Result<Expression, Problem> {
        let mut parts = vec![self.all()?];
        while self.scanner.eat("||") || self.scanner.eat_keyword("or") {
            parts.push(self.all()?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Expression::Any(parts) })
    }

    fn all(&mut self) -> Result<Expression, Problem> {
        let mut parts = vec![self.unary()?];
        while self.eat_and() {
            parts.push(self.unary()?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Expression::All(parts) })
    }

    fn eat_and(&mut self) -> bool {
        self.scanner.eat("&&") || self.scanner.eat_keyword("and")
    }

    fn unary(&mut self) -> Result<Expression, Problem> {
        let opening = self.scanner.next_span();
        if self.scanner.eat("!") || self.scanner.eat_keyword("not") {
            return Ok(Expression::Not(Box::new(self.nested(Self::unary)?)));
        }
        if !self.scanner.eat("(") {
            return self.term();
        }
        let inner = self.nested(Self::any)?;
        if self.scanner.eat(")") {
            Ok(inner)
        } else if self.scanner.at_end() {
            Err(Problem::syntax(opening, "this `(` is never closed"))
        } else {
            Err(self.leftover("`and`, `or` or `)`"))
        }
    }

    fn nested(
        &mut self,
        parse: fn(&mut Self) -> Result<Expression, Problem>,
    ) -> Result<Expression, Problem> {
        if self.depth == limits::NESTING {
            let message = format!("a condition may nest {} levels deep", limits::NESTING);
            return Err(Problem::limit(self.scanner.next_span(), message));
        }
        self.depth += 1;
        let inner = parse(self);
        self.depth -= 1;
        inner
    }

    fn term(&mut self) -> Result<Expression, Problem> {
        self.terms += 1;
        if self.terms > limits::CONDITION_TERMS {
            let message = format!("a condition may have {} terms", limits::CONDITION_TERMS);
            return Err(Problem::limit(self.scanner.next_span(), message));
        }
        let left = self.operand("a name or a comparison")?;
        if self.scanner.rest().starts_with('(') {
            return self.call(left);
        }
        match self.comparison()? {
            Some(comparison) => Ok(Expression::Compare(left, comparison, self.operand("a value")?)),
            None => Ok(Expression::Atom(left)),
        }
    }

    fn operand(&mut self, wanted: &str) -> Result<Atom, Problem> {
        match self.scanner.next_word() {
            "and" | "or" | "not" => Err(self.scanner.expected(wanted)),
            "else" => Err(Problem::syntax(self.scanner.next_span(), "`else` has to come first")
                .help(ELSE_HELP)),
            _ => self.scanner.atom(wanted),
        }
    }

    fn comparison(&mut self) -> Result<Option<Comparison>, Problem> {
        const SLIPS: [(&str, &str); 6] =
            [("===", "=="), ("!==", "!="), ("=>", ">="), ("=<", "<="), ("<>", "!="), ("=", "==")];
        let rest = self.scanner.rest();
        let correct = Comparison::ALL.into_iter().find(|it| rest.starts_with(it.symbol()));
        let correct_length = correct.map_or(0, |it| it.symbol().len());
        let slip = SLIPS.iter().find(|(it, _)| rest.starts_with(it) && it.len() > correct_length);
        if let Some((slip, meant)) = slip {
            let span = Span::new(0, slip.len()).shifted(self.scanner.offset());
            let message = format!("`{slip}` is not a comparison");
            return Err(Problem::syntax(span, message)
                .help(format!("write `{meant}`"))
                .meant(meant, true));
        }
        if correct.is_some() {
            self.scanner.advance(correct_length);
        }
        Ok(correct)
    }

    fn call(&mut self, name: Atom) -> Result<Expression, Problem> {
        let function = match name.bare() {
            Some("pressed") => Function::Pressed,
            Some("released") => Function::Released,
            Some("in") => Function::In,
            Some("finished") => Function::Finished,
            Some("running") => Function::Running,
            Some("expired") => Function::Expired,
            _ => {
                let message = format!("{} is not a function", super::name::code(&name.text));
                return Err(Problem::syntax(name.span, message).help(
                    "there are only `pressed`, `released`, `in`, `finished`, `running` and \
                     `expired`; have the game work out anything else and set it as a parameter",
                ));
            }
        };
        self.scanner.eat("(");
        let argument = match function {
            Function::In | Function::Finished => self.scanner.label("a state")?,
            Function::Running | Function::Expired => self.scanner.atom("a timer")?,
            Function::Pressed | Function::Released => self.scanner.atom("a button")?,
        };
        if !self.scanner.eat(")") {
            return Err(self.scanner.expected("`)`"));
        }
        Ok(Expression::Call { function, argument, span: self.scanner.span_from(name.span.start()) })
    }

    /// The error for text that follows a whole term.
    fn leftover(&self, wanted: &str) -> Problem {
        let help = match self.scanner.rest().chars().next() {
            Some('<' | '>') => "give each comparison its own name, as in `0 < x and x < 10`",
            Some('&') => "write `and` or `&&`",
            Some('|') => "write `or` or `||`",
            Some(',') => "join conditions with `and` or `or`",
            Some('+' | '*' | '/' | '%') => {
                "conditions do no arithmetic: have the game set the result as a parameter"
            }
            Some('=' | '!') if self.scanner.slice(self.scanner.span_from(0)).ends_with(')') => {
                "this is true or false already: write it alone, or after `not`"
            }
            Some('.') => {
                "a field goes without its event's name, and a name with a `.` in it in backticks"
            }
            Some(')') => "this `)` has no `(`",
            _ => "a name that is not a plain word goes in backticks",
        };
        self.scanner.expected(wanted).help(help)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(expression: &Expression) -> String {
        let list = |parts: &[Expression]| parts.iter().map(shape).collect::<Vec<_>>().join(" ");
        match expression {
            Expression::Atom(atom) => atom.text.clone(),
            Expression::Compare(a, op, b) => format!("{}{}{}", a.text, op.symbol(), b.text),
            Expression::Call { function, argument, .. } => {
                format!("{function:?}:{}", argument.text)
            }
            Expression::Not(inner) => format!("!{}", shape(inner)),
            Expression::All(parts) => format!("all({})", list(parts)),
            Expression::Any(parts) => format!("any({})", list(parts)),
        }
    }

    fn parsed(text: &str) -> String {
        shape(&parse(&mut Scanner::new(text)).unwrap().expression.unwrap())
    }

    fn error(text: &str) -> (String, &str) {
        let problem = parse(&mut Scanner::new(text)).unwrap_err();
        (problem.message, &text[problem.span.range()])
    }

    #[test]
    fn precedence() {
        assert_eq!(parsed("a or not b and x<-1.5e-3"), "any(a all(!b x<-1.5e-3))");
        assert_eq!(parsed("!(a||b)&&android"), "all(!any(a b) android)");
        assert_eq!(parsed("else and in(main-menu) AND `a``b`"), "all(In:main-menu a`b)");
    }

    #[test]
    fn errors_point_at_the_cause() {
        assert_eq!(error("x = 3"), ("`=` is not a comparison".into(), "="));
        assert_eq!(error("x => 3"), ("`=>` is not a comparison".into(), "=>"));
        assert_eq!(error("(a or b"), ("this `(` is never closed".into(), "("));
        assert_eq!(error("a and else").1, "else");
        assert_eq!(error("a >").0, "expected a value after this");
        assert!(error(&"(".repeat(10_000)).0.contains("nest"));
    }
}
