//! From a C# syntax tree to an outline.

use tree_sitter::Node;

use super::outline::{
    Builder, Call, DEEPEST, Expression, INDEXING, Outline, Setter, parts, string,
};

const SCOPES: [&str; 7] = [
    "block",
    "method_declaration",
    "constructor_declaration",
    "local_function_statement",
    "lambda_expression",
    "for_statement",
    "foreach_statement",
];

pub fn read(text: &str) -> Option<Outline> {
    Builder::build(text, &tree_sitter_c_sharp::LANGUAGE.into(), &SCOPES, visit)
}

fn visit(builder: &mut Builder, node: Node) {
    let field = |name| node.child_by_field_name(name);
    let declared_type = |builder: &Builder, name| field(name).and_then(|it| type_name(builder, it));
    match node.kind() {
        "field_declaration" | "local_declaration_statement" => declare_variables(builder, node),
        "property_declaration" => {
            let value = field("value").map(|value| lower(builder, value, 0));
            let is_fixed = field("accessors").is_none();
            let setter = if is_fixed { Setter::Nobody } else { Setter::Code };
            builder.declare(field("name"), declared_type(builder, "type"), value, setter);
        }
        "method_declaration" => {
            builder.declare(field("name"), declared_type(builder, "returns"), None, Setter::Code);
        }
        "parameter" | "declaration_expression" | "declaration_pattern" => {
            builder.declare(field("name"), declared_type(builder, "type"), None, Setter::Code);
        }
        "implicit_parameter" => builder.declare(Some(node), None, None, Setter::Code),
        "foreach_statement" => {
            let items = field("right").map(|items| lower(builder, items, 0));
            builder.declare(field("left"), declared_type(builder, "type"), items, Setter::Code);
        }
        "assignment_expression" => {
            let (Some(target), Some(value)) = (field("left"), field("right")) else { return };
            let is_plain = field("operator").is_some_and(|it| it.kind() == "=");
            let value = if is_plain { lower(builder, value, 0) } else { Expression::Other };
            builder.assign(lower(builder, target, 0), value);
        }
        "conditional_access_expression" | "invocation_expression" | "element_access_expression" => {
            // What follows a `?.` is met a second time, without its receiver.
            let follows_mark = builder.text_of(node).starts_with('.');
            match lower(builder, node, 0) {
                _ if follows_mark => {}
                Expression::Call(call) => builder.add_call(&call),
                _ => {}
            }
        }
        _ => {}
    }
}

fn declare_variables(builder: &mut Builder, statement: Node) {
    let children = parts(statement);
    let Some((&declaration, modifiers)) = children.split_last() else { return };
    let has = |word: &str| modifiers.iter().any(|&it| builder.text_of(it).contains(word));
    let setter = if builder.is_in_function() || has("const") || has("readonly") {
        Setter::Nobody
    } else if has("SerializeField") || has("public") && !has("static") {
        Setter::Inspector
    } else if has("public") || has("protected") || has("internal") {
        Setter::Code
    } else {
        Setter::Nobody
    };
    let declared_type =
        declaration.child_by_field_name("type").and_then(|it| type_name(builder, it));
    for declarator in parts(declaration).into_iter().skip(1) {
        let value = parts(declarator).get(1).map(|&value| lower(builder, value, 0));
        builder.declare(
            declarator.child_by_field_name("name"),
            declared_type.clone(),
            value,
            setter,
        );
    }
}

/// A collection counts as its items, which is all that a call can be made on.
fn type_name(builder: &Builder, mut node: Node) -> Option<String> {
    const COLLECTIONS: [&str; 6] =
        ["List", "IList", "IReadOnlyList", "IEnumerable", "HashSet", "Dictionary"];
    loop {
        node = match node.kind() {
            "identifier" | "predefined_type" => return Some(builder.text_of(node).to_owned()),
            "array_type" | "nullable_type" => node.child_by_field_name("type")?,
            "qualified_name" => node.child_by_field_name("name")?,
            "generic_name" if COLLECTIONS.contains(&builder.text_of(node.named_child(0)?)) => {
                last_type_argument(node)?
            }
            "generic_name" => node.named_child(0)?,
            _ => return None,
        };
    }
}

fn last_type_argument(generic_name: Node) -> Option<Node> {
    parts(generic_name.named_child(1)?).pop()
}

fn lower(builder: &Builder, node: Node, depth: usize) -> Expression {
    Lowering { builder, before_mark: None }.lower(node, depth)
}

struct Lowering<'b, 't> {
    builder: &'b Builder<'t>,
    /// What stands before the `?.` that the node follows.
    before_mark: Option<Expression>,
}

impl Lowering<'_, '_> {
    fn lower(&self, node: Node, depth: usize) -> Expression {
        if depth > DEEPEST {
            return Expression::Other;
        }
        self.understand(node, depth + 1).unwrap_or(Expression::Other)
    }

    fn understand(&self, node: Node, depth: usize) -> Option<Expression> {
        let text = self.builder.text_of(node);
        let field = |name| Some(self.lower(node.child_by_field_name(name)?, depth));
        Some(match node.kind() {
            "string_literal" | "verbatim_string_literal" => string(text),
            "interpolated_string_expression" => {
                let piece = |part: Node| match part.kind() {
                    "string_content" => Some(Expression::Text(self.builder.text_of(part).into())),
                    "interpolation_start" => None,
                    _ => Some(Expression::Other),
                };
                Expression::Joined(parts(node).into_iter().filter_map(piece).collect())
            }
            "identifier" => Expression::Name(text.to_owned(), node.start_byte()),
            "this" | "base" => Expression::This,
            "parenthesized_expression" | "postfix_unary_expression" | "arrow_expression_clause" => {
                self.lower(*parts(node).first()?, depth)
            }
            "binary_expression" => match node.child_by_field_name("operator")?.kind() {
                "+" => Expression::Joined(vec![field("left")?, field("right")?]),
                _ => return None,
            },
            "conditional_expression" => {
                Expression::Either(vec![field("consequence")?, field("alternative")?])
            }
            "cast_expression" => self.typed(node.child_by_field_name("type")?, field("value")?)?,
            "as_expression" => self.typed(node.child_by_field_name("right")?, field("left")?)?,
            "member_access_expression" | "member_binding_expression" => {
                let owner = field("expression").or(self.before_mark.clone())?;
                let name = self.builder.text_of(node.child_by_field_name("name")?);
                Expression::Member(Box::new(owner), name.to_owned())
            }
            "conditional_access_expression" => {
                let after = Self { builder: self.builder, before_mark: field("condition") };
                after.lower(parts(node).pop()?, depth)
            }
            "element_access_expression" => {
                let arguments = node.child_by_field_name("subscript")?;
                self.call(field("expression")?, INDEXING, arguments, depth)
            }
            "invocation_expression" => self.invocation(node, depth)?,
            _ => return None,
        })
    }

    fn typed(&self, type_node: Node, value: Expression) -> Option<Expression> {
        Some(Expression::Typed(type_name(self.builder, type_node)?, Box::new(value)))
    }

    fn invocation(&self, node: Node, depth: usize) -> Option<Expression> {
        let function = node.child_by_field_name("function")?;
        let arguments = node.child_by_field_name("arguments")?;
        let (receiver, name) = match self.lower(function, depth) {
            Expression::Member(owner, _) => (*owner, function.child_by_field_name("name")?),
            _ => (Expression::This, function),
        };
        if self.builder.text_of(name) == "nameof" {
            let named = self.builder.text_of(*parts(arguments).first()?);
            return Some(Expression::Text(named.rsplit('.').next()?.trim().to_owned()));
        }
        if name.kind() != "generic_name" {
            return Some(self.call(receiver, self.builder.text_of(name), arguments, depth));
        }
        // `GetComponent<Animator>()` and its like give what they are asked for.
        let method = self.builder.text_of(name.named_child(0)?);
        let call = self.call(receiver, method, arguments, depth);
        let gives_its_type = ["Get", "Find", "Add"].iter().any(|verb| method.starts_with(verb));
        if gives_its_type { self.typed(last_type_argument(name)?, call) } else { Some(call) }
    }

    fn call(&self, receiver: Expression, method: &str, list: Node, depth: usize) -> Expression {
        let argument = |argument: Node| {
            let value = parts(argument).pop()?;
            Some((self.lower(value, depth), value.byte_range().into()))
        };
        let arguments = parts(list).into_iter().filter_map(argument).collect();
        Expression::Call(Box::new(Call { receiver, method: method.to_owned(), arguments }))
    }
}
