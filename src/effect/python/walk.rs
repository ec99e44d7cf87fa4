//! Going through a Python script once, to see which files and commands it names.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Operator, Stmt};
use rustc_hash::FxHashMap;

use super::Script;
use super::value::Value;

const MAX_DEPTH: usize = 100;
/// How many nodes may be visited, loops and calls included.
const FUEL: usize = 400_000;
/// The longest list whose items are kept, and that a loop is followed over.
pub const MAX_ITEMS: usize = 40;

pub struct Walk<'a> {
    pub script: Script,
    pub variables: FxHashMap<&'a str, Value>,
    /// The top-level module of each imported name.
    pub imports: FxHashMap<&'a str, &'a str>,
    /// The script's functions, each with how often it has been followed.
    pub functions: Vec<(&'a ast::StmtFunctionDef, usize)>,
    pub function_index: FxHashMap<&'a str, usize>,
    pub returned: Value,
    depth: usize,
    fuel: usize,
    /// Whether a limit kept part of the tree from being visited.
    pub cut: bool,
}

impl<'a> Walk<'a> {
    pub fn through(body: &'a [Stmt]) -> Self {
        let mut walk = Self {
            script: Script::default(),
            variables: FxHashMap::default(),
            imports: FxHashMap::default(),
            functions: Vec::new(),
            function_index: FxHashMap::default(),
            returned: Value::Unknown,
            depth: 0,
            fuel: FUEL,
            cut: false,
        };
        walk.visit_body(body);
        // A harness or a test runner calls the functions that the script itself does not.
        let mut index = 0;
        while index < walk.functions.len() {
            if walk.functions[index].1 == 0 {
                walk.call_function(index, Vec::new());
            }
            index += 1;
        }
        walk
    }

    pub fn deeper<T: Default>(&mut self, visit: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth == MAX_DEPTH || self.fuel == 0 {
            self.cut = true;
            return T::default();
        }
        (self.depth, self.fuel) = (self.depth + 1, self.fuel - 1);
        let result = visit(self);
        self.depth -= 1;
        result
    }

    /// Follows a function again only for arguments that may name other files.
    pub fn call_function(&mut self, index: usize, arguments: Vec<Value>) -> Value {
        let (function, calls) = self.functions[index];
        let acts = !self.script.steps.is_empty() && arguments.iter().any(Value::is_known);
        if calls > 0 && (calls >= 12 || !acts) {
            return Value::Unknown;
        }
        self.functions[index].1 += 1;
        let mut arguments = arguments.into_iter();
        for parameter in &function.parameters.args {
            self.variables.insert(&parameter.parameter.name, arguments.next().unwrap_or_default());
        }
        self.visit_body(&function.body);
        std::mem::take(&mut self.returned)
    }

    pub fn evaluate(&mut self, expr: &'a Expr) -> Value {
        let value = self.deeper(|walk| walk.value_of(expr));
        let weight = value.text().map_or(0, |text| text.len() / 256);
        self.fuel = self.fuel.saturating_sub(weight);
        value
    }

    fn value_of(&mut self, expr: &'a Expr) -> Value {
        match expr {
            Expr::StringLiteral(literal) => Value::Text(literal.value.to_str().into()),
            Expr::NumberLiteral(ast::ExprNumberLiteral {
                value: ast::Number::Int(int), ..
            }) => {
                int.as_usize().and_then(|n| n.try_into().ok()).map_or(Value::Unknown, Value::Number)
            }
            Expr::Name(name) => self.variables.get(name.id.as_str()).cloned().unwrap_or_default(),
            Expr::FString(string) => self.interpolate(string),
            Expr::Call(call) => self.call(call),
            Expr::List(ast::ExprList { elts, .. }) | Expr::Tuple(ast::ExprTuple { elts, .. })
                if elts.len() <= MAX_ITEMS =>
            {
                Value::List(elts.iter().map(|item| self.evaluate(item)).collect())
            }
            Expr::BinOp(operation) => {
                let (left, right) =
                    (self.evaluate(&operation.left), self.evaluate(&operation.right));
                match (operation.op, &left, &right) {
                    (Operator::Add, ..) => left.plus(&right),
                    (Operator::Mod, Value::Text(_), _) => left,
                    (Operator::Div, _, Value::Text(name)) => {
                        Value::built(format!("{}/{name}", left.spelled()))
                    }
                    (operator, ..) => {
                        self.count_arithmetic(operator);
                        Value::Unknown
                    }
                }
            }
            Expr::Subscript(subscript) => self.subscript(subscript),
            // The path of a temporary file.
            Expr::Attribute(attribute) if attribute.attr.as_str() == "name" => {
                self.evaluate(&attribute.value)
            }
            _ => {
                self.inspect(expr);
                Value::Unknown
            }
        }
    }

    fn interpolate(&mut self, string: &'a ast::ExprFString) -> Value {
        let mut text = String::new();
        for part in &string.value {
            match part {
                ast::FStringPart::Literal(literal) => text.push_str(literal),
                ast::FStringPart::FString(inner) => {
                    for element in &inner.elements {
                        match element {
                            ast::InterpolatedStringElement::Literal(literal) => {
                                text.push_str(literal)
                            }
                            ast::InterpolatedStringElement::Interpolation(hole) => {
                                text.push_str(&self.evaluate(&hole.expression).spelled());
                                for nested in
                                    hole.format_spec.iter().flat_map(|spec| &spec.elements)
                                {
                                    self.visit_interpolated_string_element(nested);
                                }
                            }
                        }
                    }
                }
            }
        }
        Value::built(text)
    }

    /// Scripts splice a file as `text[:start] + new + text[end:]`.
    fn subscript(&mut self, subscript: &'a ast::ExprSubscript) -> Value {
        let value = self.evaluate(&subscript.value);
        match (&value, &*subscript.slice) {
            (
                Value::Content(path, changes),
                Expr::Slice(ast::ExprSlice { lower: None, upper: Some(upper), step: None, .. }),
            ) => match self.evaluate(upper) {
                Value::Position(text) => Value::Before(path.clone(), changes.clone(), text),
                _ => value,
            },
            (_, slice) => {
                self.visit_expr(slice);
                if matches!((&value, slice), (Value::Content(..), Expr::Slice(_))) {
                    value
                } else {
                    Value::Unknown
                }
            }
        }
    }

    fn count_arithmetic(&mut self, operator: Operator) {
        self.script.traits.arithmetic +=
            u32::from(!matches!(operator, Operator::Add | Operator::Sub));
    }

    /// Visits an expression whose value is not needed.
    fn inspect(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Call(call) => {
                self.call(call);
                return;
            }
            Expr::BinOp(operation) if !operation.left.is_string_literal_expr() => {
                self.count_arithmetic(operation.op)
            }
            Expr::Attribute(attribute) => match attribute.attr.as_str() {
                "__version__" | "version" | "VERSION" | "version_info" | "executable" => {
                    self.script.traits.probes = true
                }
                "__file__" | "__path__" => self.script.traits.locates = true,
                "__doc__" | "__bases__" | "__mro__" | "__all__" => {
                    self.script.traits.introspects = true
                }
                _ => self.script.traits.attributes += 1,
            },
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }
}

impl<'a> Visitor<'a> for Walk<'a> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        self.deeper(|walk| walk.statement(stmt));
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        self.deeper(|walk| walk.inspect(expr));
    }
}
