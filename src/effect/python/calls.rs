//! The calls with which a Python script reaches files, processes and the web.

use std::rc::Rc;
use std::sync::Arc;

use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, Expr};

use super::value::Value;
use super::vocabulary::{self, Call};
use super::walk::Walk;
use super::{Body, Step};
use crate::effect::workspace::paths;
use crate::effect::{Change, Deed};

/// A call whose parts have been evaluated.
pub struct Site<'a> {
    pub name: &'a str,
    /// The module that the function comes from, or nothing.
    module: &'a str,
    /// For a method, the object.
    object: Option<Value>,
    /// The positional arguments, then the named ones.
    arguments: Vec<Value>,
    call: &'a ast::ExprCall,
}

impl Site<'_> {
    pub fn at(&self, index: usize) -> &Value {
        self.arguments.get(index).unwrap_or(&Value::Unknown)
    }

    fn named(&self, name: &str) -> Option<&Value> {
        let mut keywords = self.call.arguments.keywords.iter();
        let index = keywords.position(|keyword| keyword.arg.as_deref() == Some(name))?;
        self.arguments.get(self.call.arguments.args.len() + index)
    }

    pub fn path(&self, index: usize) -> Arc<str> {
        self.at(index).spelled().into()
    }

    /// The path of `Path` methods, and of the functions that take one.
    fn subject(&self) -> Arc<str> {
        self.object.as_ref().unwrap_or(self.at(0)).spelled().into()
    }
}

impl<'a> Walk<'a> {
    pub fn call(&mut self, call: &'a ast::ExprCall) -> Value {
        let (name, base) = match &*call.func {
            Expr::Attribute(attribute) => (attribute.attr.as_str(), Some(&*attribute.value)),
            Expr::Name(name) => (name.id.as_str(), None),
            other => {
                self.visit_expr(other);
                ("", None)
            }
        };
        if matches!(name, "print" | "len" | "range")
            && call.arguments.find_keyword("file").is_none()
        {
            base.into_iter().for_each(|base| self.visit_expr(base));
            self.visit_arguments(&call.arguments);
            return Value::Unknown;
        }
        let module = self.module_of(&call.func);
        let object = base.map(|base| self.evaluate(base)).filter(|_| module.is_empty());
        let named = call.arguments.keywords.iter().map(|keyword| &keyword.value);
        let arguments = call.arguments.args.iter().chain(named).map(|a| self.evaluate(a)).collect();
        let site = Site { name, module, object, arguments, call };
        if let Some(&index) = self.function_index.get(name).filter(|_| base.is_none()) {
            return self.call_function(index, site.arguments);
        }
        if let Some(value) = base.is_none().then(|| self.harness_call(&site)).flatten() {
            return value;
        }
        if let (Some(base), Some(Value::Content(..)), Some(change)) =
            (base, &site.object, list_change(&site))
        {
            self.change_variable(base, change);
        }
        let known = self.file_call(&site).or_else(|| text_call(&site));
        known.unwrap_or_else(|| self.other_call(&site))
    }

    /// The imported module at the start of `a.b.c`.
    fn module_of(&self, mut expr: &Expr) -> &'a str {
        while let Expr::Attribute(attribute) = expr {
            expr = &attribute.value;
        }
        expr.as_name_expr().and_then(|name| self.imports.get(name.id.as_str())).unwrap_or(&"")
    }

    pub(super) fn step(&mut self, step: Step) -> Value {
        self.script.steps.push(step);
        Value::Unknown
    }

    fn file_call(&mut self, site: &Site) -> Option<Value> {
        let content = |path: &Arc<str>| Value::Content(path.clone(), Rc::from([]));
        Some(match (site.name, &site.object) {
            ("open", _) => self.open(site),
            ("read" | "readlines", Some(Value::Reader(path))) => content(path),
            ("read_text" | "read_bytes", Some(_)) => {
                self.step(Step::Read(site.subject()));
                content(&site.subject())
            }
            ("write" | "writelines", Some(Value::Writer(step))) => self.fill(*step, site.at(0)),
            ("write_text" | "write_bytes", Some(_)) => self.step(Step::Write {
                path: site.subject(),
                body: Body::of(site.at(0)),
                appends: false,
            }),
            ("input" | "FileInput", _) if site.named("inplace").is_some() => {
                self.step(Step::Read(site.path(0)));
                self.step(Step::Write { path: site.path(0), body: Body::Computed, appends: false })
            }
            ("copy" | "copy2" | "copyfile" | "move" | "rename" | "replace", None)
                if matches!(site.module, "shutil" | "os") =>
            {
                let moves = !site.name.starts_with("copy");
                self.step(Step::Copy { from: site.path(0), to: site.path(1), moves })
            }
            ("unlink" | "rmtree", _) | ("remove", None) => self.step(Step::Delete(site.subject())),
            ("makedirs" | "mkdir", _) => self.step(Step::MakeFolder(site.subject())),
            ("chdir", None) => self.step(Step::ChangeFolder(site.path(0))),
            ("getcwd" | "cwd", None) => Value::Text(".".into()),
            (
                "mkdtemp" | "TemporaryDirectory" | "gettempdir" | "mktemp" | "NamedTemporaryFile",
                None,
            ) => Value::Text("/tmp/$temporary".into()),
            ("Path" | "join", None) => Value::built(
                site.arguments.iter().map(Value::spelled).collect::<Vec<_>>().join("/"),
            ),
            _ => return None,
        })
    }

    fn open(&mut self, site: &Site) -> Value {
        let mode = site.named("mode").unwrap_or(site.at(usize::from(site.object.is_none())));
        let mode = mode.text().filter(|mode| mode.len() < 4).map_or("r", |mode| mode);
        let path = site.subject();
        if mode.starts_with('r') {
            self.step(Step::Read(path.clone()));
        }
        if mode.starts_with('r') && !mode.contains('+') {
            return Value::Reader(path);
        }
        self.step(Step::Write { path, body: Body::Computed, appends: mode.starts_with('a') });
        Value::Writer(self.script.steps.len() - 1)
    }

    fn fill(&mut self, step: usize, value: &Value) -> Value {
        if let Step::Write { body, .. } = &mut self.script.steps[step] {
            *body = match (&*body, value) {
                (Body::Computed, _) => Body::of(value),
                (Body::Text(before), Value::Text(_)) => {
                    Body::of(&Value::Text(before.clone()).plus(value))
                }
                _ => Body::Computed,
            };
        }
        Value::Unknown
    }

    fn other_call(&mut self, site: &Site) -> Value {
        let file = site.at(0).text().filter(|text| paths::is_plausible(text)).cloned();
        let kind = match (site.module, site.name) {
            ("subprocess", _) => Some(Call::Spawns),
            ("requests" | "httpx", "get" | "head" | "post") => Some(Call::Fetches),
            ("pytest", "main") => return self.step(Step::Do(Deed::Test, "pytest")),
            (_, "urlretrieve" | "hf_hub_download" | "snapshot_download") => {
                return self.step(Step::Do(Deed::Install, "Python"));
            }
            (module, "test" | "doctest") if !module.is_empty() => {
                return self.step(Step::Do(Deed::Test, "a package's own runner"));
            }
            ("ast", "parse") if matches!(site.at(0), Value::Content(..)) => {
                self.script.traits.parses = true;
                Some(Call::Shows)
            }
            (_, "write") if file.is_some() && site.module != "sys" => Some(Call::Saves),
            ("py_compile" | "compileall", _) => {
                return self.step(Step::Do(Deed::Lint, "py_compile"));
            }
            (_, "execute") => {
                match site.at(0).text().map(|sql| crate::effect::program::query_deed(sql)) {
                    Some(Deed::Run) => None,
                    _ => Some(Call::Shows),
                }
            }
            (_, name) if name.starts_with("from_") && file.is_some() => Some(Call::Loads),
            // A library's getter looks something up.
            (module, name) if !module.is_empty() && name.starts_with("get_") => {
                vocabulary::call(name).or(Some(Call::Shows))
            }
            (_, name) => vocabulary::call(name),
        };
        let traits = &mut self.script.traits;
        match (kind, file) {
            (Some(Call::Loads), Some(path)) => return self.step(Step::Read(path)),
            (Some(Call::Saves), Some(path)) => {
                return self.step(Step::Write { path, body: Body::Computed, appends: false });
            }
            (Some(Call::Lists), _) => return self.step(Step::Do(Deed::List, "files")),
            (Some(Call::Fetches), _) => return self.step(Step::Fetch(site.path(0))),
            (Some(Call::Spawns), _) => {
                return self.step(Step::Shell(command_line(site.at(0)).into()));
            }
            (Some(Call::Introspects), _) => traits.introspects = true,
            (Some(Call::Probes), _) => traits.probes = true,
            (Some(Call::Matches), _) => traits.pattern_matches += 1,
            (Some(Call::Evaluates), _) => traits.evaluates = true,
            (Some(Call::Shows | Call::Loads), _) => traits.shows += 1,
            (Some(Call::Saves) | None, _) => traits.calls += 1,
        }
        Value::Unknown
    }
}

/// Operations on strings, through which a file's content is followed.
fn text_call(site: &Site) -> Option<Value> {
    let replaced = |content: &Value, old: Option<&Arc<str>>, new: &Value| {
        content.changed(replacement(old, new))
    };
    let object = site.object.as_ref();
    Some(match (site.name, object) {
        ("replace", Some(content @ Value::Content(..))) => {
            replaced(content, site.at(0).text(), site.at(1))
        }
        ("sub" | "subn", _) => {
            let changed = match (object, site.at(0)) {
                (Some(Value::Pattern(old)), new) => replaced(site.at(1), Some(old), new),
                (_, Value::Pattern(old) | Value::Text(old)) => {
                    replaced(site.at(2), Some(old), site.at(1))
                }
                _ => site.at(2).changed(Change::Unknown),
            };
            if site.name == "sub" { changed } else { Value::List([changed].into()) }
        }
        ("compile", None) if site.module == "re" => Value::Pattern(site.at(0).text()?.clone()),
        ("find" | "index", Some(Value::Content(..))) => Value::Position(site.at(0).text()?.clone()),
        ("splitlines" | "split" | "decode", Some(content @ Value::Content(..))) => content.clone(),
        ("strip" | "lstrip" | "rstrip" | "format" | "resolve", Some(known)) if known.is_known() => {
            known.clone()
        }
        ("dedent" | "str" | "abspath" | "escape", None) => site.at(0).clone(),
        ("join", Some(_)) => site.at(0).lines().map_or_else(|| site.at(0).clone(), Value::Text),
        _ => return None,
    })
}

pub fn replacement(old: Option<&Arc<str>>, new: &Value) -> Change {
    let pair = old.cloned().zip(new.text().cloned());
    pair.map_or(Change::Unknown, |(old, new)| Change::Replace { old, new })
}

/// The change that a list's method makes to a file's lines.
fn list_change(site: &Site) -> Option<Change> {
    Some(match (site.name, site.at(0), site.at(1).lines()) {
        ("insert", Value::Number(index), Some(new)) => {
            Change::Lines { first: index.saturating_add(1), removed: 0, new }
        }
        ("append", Value::Text(line), _) => Change::Append(line.clone()),
        ("insert" | "append" | "extend" | "pop" | "remove", ..) => Change::Unknown,
        _ => return None,
    })
}

/// A command, or a list of its words, as shell text.
fn command_line(command: &Value) -> String {
    let Value::List(words) = command else { return command.spelled() };
    let mut words: Vec<_> = words.iter().map(Value::spelled).collect();
    // The usual unknown program is `sys.executable`.
    if let Some(program) = words.first_mut().filter(|program| program.starts_with('$')) {
        "python".clone_into(program);
    }
    crate::effect::shell::quote(words.iter().map(String::as_str))
}
