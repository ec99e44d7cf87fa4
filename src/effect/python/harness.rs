//! The functions that harnesses offer where Python is the action language.

use super::calls::{Site, replacement};
use super::value::Value;
use super::walk::Walk;
use super::{Body, Step};
use crate::effect::Deed;
use crate::effect::workspace::paths;

impl Walk<'_> {
    pub fn harness_call(&mut self, site: &Site) -> Option<Value> {
        let step = match site.name {
            "submit" | "final_answer" => Step::Do(Deed::Submit, "submit"),
            "print_code_context" | "open_file" => Step::Read(site.path(0)),
            "print_definition" | "search_dir" | "search_file" | "find_file" => {
                Step::Do(Deed::Search, "the code")
            }
            "goto_line" | "scroll_up" | "scroll_down" => Step::Do(Deed::Read, "the open file"),
            "create_file" => {
                Step::Write { path: site.path(0), body: Body::Text("".into()), appends: false }
            }
            "append_file" => {
                Step::Write { path: site.path(0), body: Body::of(site.at(1)), appends: true }
            }
            "edit_file" | "edit_file_by_replace" | "insert_content_at_line" => {
                let body =
                    Body::Edited(site.path(0), [replacement(site.at(1).text(), site.at(2))].into());
                Step::Write { path: site.path(0), body, appends: false }
            }
            "execute_code_file" => Step::RunFile(site.path(0)),
            "save_code_to_file" => {
                // Models give the path and the code in either order.
                let code_first = site.at(0).text().is_some_and(|text| !paths::is_plausible(text));
                let (path, code) = if code_first { (1, 0) } else { (0, 1) };
                Step::Write { path: site.path(path), body: Body::of(site.at(code)), appends: false }
            }
            _ => return None,
        };
        Some(self.step(step))
    }
}
