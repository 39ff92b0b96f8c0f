//! From a GDScript syntax tree, of Godot 3 or 4, to an outline.

use tree_sitter::Node;

use super::outline::{
    Builder, Call, DEEPEST, Expression, INDEXING, Outline, Setter, parts, string,
};

const SCOPES: [&str; 3] = ["function_definition", "constructor_definition", "lambda"];

pub fn read(text: &str) -> Option<Outline> {
    Builder::build(text, &tree_sitter_gdscript::LANGUAGE.into(), &SCOPES, visit)
}

fn visit(builder: &mut Builder, node: Node) {
    let field = |name| node.child_by_field_name(name);
    match node.kind() {
        "const_statement"
        | "variable_statement"
        | "onready_variable_statement"
        | "export_variable_statement" => {
            let setter = if builder.is_in_function() || node.kind() == "const_statement" {
                Setter::Nobody
            } else if builder.text_of(node).trim_start_matches('@').starts_with("export") {
                Setter::Inspector
            } else {
                Setter::Code
            };
            let value = field("value").map(|value| lower(builder, value, 0));
            builder.declare(field("name"), type_name(builder, field("type")), value, setter);
        }
        "function_definition" => {
            let returned = type_name(builder, field("return_type"));
            builder.declare(field("name"), returned, None, Setter::Code);
        }
        "parameters" => {
            for parameter in parts(node) {
                let name = parameter.named_child(0).unwrap_or(parameter);
                let declared_type = type_name(builder, parameter.child_by_field_name("type"));
                builder.declare(Some(name), declared_type, None, Setter::Code);
            }
        }
        "for_statement" => builder.declare(field("left"), None, None, Setter::Code),
        "assignment" | "augmented_assignment" => {
            let (Some(target), Some(value)) = (field("left"), field("right")) else { return };
            let is_plain = node.kind() == "assignment";
            let value = if is_plain { lower(builder, value, 0) } else { Expression::Other };
            builder.assign(lower(builder, target, 0), value);
        }
        "call" | "subscript" => {
            if let Expression::Call(call) = lower(builder, node, 0) {
                builder.add_call(&call);
            }
        }
        // One node holds a whole chain. What it starts with is a node of its own.
        "attribute" => {
            let mut link = &lower(builder, node, 0);
            for part in parts(node).iter().skip(1).rev() {
                if let Expression::Call(call) = link {
                    builder.add_call(call);
                    link = &call.receiver;
                }
                match link {
                    Expression::Member(owner, _) if part.kind() != "attribute_call" => link = owner,
                    _ => {}
                }
            }
        }
        _ => {}
    }
}

fn type_name(builder: &Builder, node: Option<Node>) -> Option<String> {
    node.filter(|it| it.kind() == "type").map(|it| builder.text_of(it).to_owned())
}

fn lower(builder: &Builder, node: Node, depth: usize) -> Expression {
    if depth > DEEPEST {
        return Expression::Other;
    }
    understand(builder, node, depth + 1).unwrap_or(Expression::Other)
}

fn understand(builder: &Builder, node: Node, depth: usize) -> Option<Expression> {
    let text = builder.text_of(node);
    let field = |name| Some(lower(builder, node.child_by_field_name(name)?, depth));
    let first = || Some(lower(builder, *parts(node).first()?, depth));
    Some(match node.kind() {
        "string" | "string_name" | "node_path" => string(text),
        "identifier" if text == "self" => Expression::This,
        "identifier" => Expression::Name(text.to_owned(), node.start_byte()),
        "get_node" => Expression::Node(text.to_owned()),
        "parenthesized_expression" => first()?,
        "conditional_expression" => Expression::Either(vec![field("left")?, field("right")?]),
        "binary_operator" => match node.child_by_field_name("op")?.kind() {
            "+" => Expression::Joined(vec![field("left")?, field("right")?]),
            "as" => {
                let name = builder.text_of(node.child_by_field_name("right")?);
                Expression::Typed(name.to_owned(), Box::new(field("left")?))
            }
            _ => return None,
        },
        "call" => {
            call(builder, Expression::This, builder.text_of(node.named_child(0)?), node, depth)?
        }
        "subscript" => call(builder, first()?, INDEXING, node, depth)?,
        "attribute" if node.named_child_count() <= DEEPEST => {
            let mut chain = first()?;
            for part in parts(node).into_iter().skip(1) {
                let name = builder.text_of(part.named_child(0).unwrap_or(part));
                let member = |owner| Expression::Member(Box::new(owner), name.to_owned());
                chain = match part.kind() {
                    "attribute_call" => call(builder, chain, name, part, depth)?,
                    "attribute_subscript" => call(builder, member(chain), INDEXING, part, depth)?,
                    _ => member(chain),
                };
            }
            chain
        }
        _ => return None,
    })
}

fn call(
    builder: &Builder,
    receiver: Expression,
    method: &str,
    node: Node,
    depth: usize,
) -> Option<Expression> {
    let argument = |value: Node| (lower(builder, value, depth), value.byte_range().into());
    let arguments = parts(node.child_by_field_name("arguments")?).into_iter().map(argument);
    let call = Call { receiver, method: method.to_owned(), arguments: arguments.collect() };
    Some(Expression::Call(Box::new(call)))
}
