//! The statements of a Python script: assignments, loops, definitions and imports.

use std::rc::Rc;
use std::sync::Arc;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Operator, Stmt};

use super::value::Value;
use super::vocabulary;
use super::walk::{MAX_ITEMS, Walk};
use crate::effect::Change;

impl<'a> Walk<'a> {
    fn bind(&mut self, target: &'a Expr, value: Value) {
        match (target, value) {
            (Expr::Name(name), value) => _ = self.variables.insert(&name.id, value),
            (Expr::Tuple(targets), value) if targets.len() <= MAX_ITEMS => {
                let items = if let Value::List(items) = value { items } else { Rc::from([]) };
                for (index, target) in targets.iter().enumerate() {
                    self.deeper(|walk| {
                        walk.bind(target, items.get(index).cloned().unwrap_or_default())
                    });
                }
            }
            (Expr::Subscript(subscript), value) => {
                let change = self.line_change(&subscript.slice, value.lines());
                self.change_variable(&subscript.value, change);
                self.visit_expr(&subscript.value);
            }
            _ => self.visit_expr(target),
        }
    }

    /// The change of `lines[index] = new` or `lines[start:end] = new`.
    fn line_change(&mut self, slice: &'a Expr, new: Option<Arc<str>>) -> Change {
        let (start, end) = match slice {
            Expr::Slice(ast::ExprSlice {
                lower: Some(start),
                upper: Some(end),
                step: None,
                ..
            }) => (self.evaluate(start), self.evaluate(end)),
            index => {
                let index = self.evaluate(index);
                (index.clone(), index.plus(&Value::Number(1)))
            }
        };
        match (start, end, new) {
            (Value::Number(start), Value::Number(end), Some(new)) => Change::Lines {
                first: start.saturating_add(1),
                removed: end.saturating_sub(start),
                new,
            },
            _ => Change::Unknown,
        }
    }

    /// Changes, in place, a variable that holds a file's lines.
    pub fn change_variable(&mut self, variable: &Expr, change: Change) {
        let value =
            variable.as_name_expr().and_then(|name| self.variables.get_mut(name.id.as_str()));
        if let Some(value) = value {
            *value = value.changed(change);
        }
    }

    fn import(&mut self, alias: &'a ast::Alias, module: &'a str) {
        let top = module.split('.').next().unwrap_or(module);
        let name = alias.asname.as_ref().unwrap_or(&alias.name).as_str();
        self.imports.insert(name.split('.').next().unwrap_or(name), top);
        if !vocabulary::is_plumbing(top) {
            self.script.traits.library.get_or_insert_with(|| top.into());
        }
    }

    fn each(&mut self, each: &'a ast::StmtFor) {
        let items = match self.evaluate(&each.iter) {
            Value::List(items) if !items.is_empty() => items,
            _ => Rc::from([Value::Unknown]),
        };
        self.script.traits.loops += 1;
        for item in items.iter() {
            let (steps, traits) = (self.script.steps.len(), self.script.traits.clone());
            self.bind(&each.target, item.clone());
            self.visit_body(&each.body);
            if !std::ptr::eq(item, &items[0]) {
                self.script.traits = traits;
            }
            // Later rounds matter for other files, or for other replacements in an open one.
            let replaces = matches!(item, Value::List(_)) && steps > 0;
            if steps == self.script.steps.len() && !replaces {
                break;
            }
        }
        self.visit_body(&each.orelse);
    }

    pub fn statement(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::Assign(assign) => {
                let value = self.evaluate(&assign.value);
                assign.targets.iter().for_each(|target| self.bind(target, value.clone()));
            }
            Stmt::AugAssign(assign)
                if assign.op == Operator::Add && assign.target.is_name_expr() =>
            {
                let value = self.evaluate(&assign.target).plus(&self.evaluate(&assign.value));
                self.bind(&assign.target, value);
            }
            Stmt::With(with) => {
                for item in &with.items {
                    let value = self.evaluate(&item.context_expr);
                    item.optional_vars.iter().for_each(|target| self.bind(target, value.clone()));
                }
                self.visit_body(&with.body);
            }
            Stmt::For(each) => self.each(each),
            Stmt::Return(ast::StmtReturn { value: Some(value), .. }) => {
                self.returned = self.evaluate(value)
            }
            Stmt::FunctionDef(function) => {
                // A decorated function with no parameters is how some harnesses wrap a reply.
                self.script.traits.definitions += u32::from(!function.parameters.is_empty());
                function.decorator_list.iter().for_each(|item| self.visit_decorator(item));
                function.type_params.iter().for_each(|item| self.visit_type_params(item));
                function.returns.iter().for_each(|item| self.visit_expr(item));
                self.visit_parameters(&function.parameters);
                self.function_index.insert(&function.name, self.functions.len());
                self.functions.push((function, 0));
            }
            Stmt::Import(import) => {
                import.names.iter().for_each(|alias| self.import(alias, &alias.name))
            }
            Stmt::ImportFrom(import) => {
                let module = import.module.as_deref().unwrap_or("");
                import.names.iter().for_each(|alias| self.import(alias, module));
            }
            _ => {
                self.script.traits.definitions += u32::from(stmt.is_class_def_stmt());
                self.script.traits.loops += u32::from(stmt.is_while_stmt());
                self.script.traits.branches += u32::from(stmt.is_if_stmt());
                self.script.traits.asserts |= stmt.is_assert_stmt();
                visitor::walk_stmt(self, stmt);
            }
        }
    }
}
