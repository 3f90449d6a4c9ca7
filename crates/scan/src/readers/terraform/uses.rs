//! Finds the literals that feed anything besides a job's schedule and zone, which `--fix` must leave alone.

use std::collections::HashSet;

use super::module::Module;
use crate::jobs::Scan;
use crate::languages::hcl::JOB_RESOURCES;
use crate::languages::hcl::evaluate::{Evaluator, key_and_value, pairs};
use crate::languages::hcl::syntax::{Block, Expr, File, Node};
use crate::text::limits::Budget;
use crate::text::{Place, Quoting, Traced};

const FIXED_SETTINGS: [&str; 2] = ["schedule", "time_zone"];

/// Goes through one instance of a module.
pub struct Uses<'a, 'b> {
    pub module: &'a Module<'a>,
    pub evaluator: &'b mut Evaluator<'a>,
    pub budget: &'a Budget,
    pub scan: &'b mut Scan,
    /// The locals whose definitions have been gone through.
    pub opened: HashSet<&'a str>,
}

impl<'a> Uses<'a, '_> {
    /// `is_followed` says that the block calls a module whose own uses are found in their turn.
    pub fn in_block(&mut self, file: &'a File, block: &'a Block, is_followed: bool) {
        let place = Place::new(&file.source, block.header.clone());
        let mut instances = Vec::new();
        if let Some(expr) = file.attribute(block, "for_each") {
            let collection = self.evaluator.value(file, expr);
            let each = |(key, value)| vec![("each", key_and_value(key, value, &place))];
            instances.extend(pairs(&collection, &place, self.budget).into_iter().flatten().map(each));
            if !collection.is_closed() {
                self.protect_all(file, expr, &place);
            }
        }
        instances.resize(instances.len().max(1), Vec::new());
        for bindings in instances {
            self.evaluator.bindings = bindings;
            for (key, expr) in &block.body {
                let is_understood = match file.text(key) {
                    "for_each" | "count" | "depends_on" => true,
                    name if JOB_RESOURCES.contains(&block.kind) => FIXED_SETTINGS.contains(&name),
                    _ => {
                        is_followed
                            && self
                                .evaluator
                                .value(file, expr)
                                .texts(self.budget)
                                .iter()
                                .all(|text| is_literal(*text))
                    }
                };
                if !is_understood {
                    let own = Place::new(&file.source, key.span());
                    self.protect_all(file, expr, if block.kind == "variable" { &own } else { &place });
                }
            }
        }
        self.evaluator.bindings.clear();
    }

    /// Protects whatever any reference in an expression leads to.
    fn protect_all(&mut self, file: &'a File, expr: &'a Expr, user: &Place) {
        let reason = || {
            format!(
                "{} uses it too, at {}",
                cronvoy_core::schedule::words::quoted(user.text()),
                user.file_and_line()
            )
        };
        let mut pending = vec![(file, expr)];
        while let Some((file, expr)) = pending.pop()
            && self.budget.spend(0)
        {
            pending.extend(expr.children().into_iter().map(|child| (file, child)));
            let Node::Traversal(parts) = &expr.kind else { continue };
            let (root, name) = (file.text(&parts[0]), file.text(&parts[1]));
            if JOB_RESOURCES.contains(&root)
                && parts.iter().any(|part| FIXED_SETTINGS.contains(&file.text(part)))
            {
                for (file, block) in self.module.of_kind(root).filter(|(_, block)| block.name == name) {
                    self.scan.protect(Place::new(&file.source, block.header.clone()), reason());
                }
            }
            if !["var", "local", "each"].contains(&root) {
                continue;
            }
            // A key that is not known may pick any entry.
            let known = parts
                .iter()
                .skip(2)
                .take_while(|step| self.evaluator.value(file, step).known().is_some())
                .count();
            let value = self.evaluator.traverse(file, &parts[..2 + known]);
            let texts = value.texts(self.budget);
            for piece in texts.iter().flatten().flat_map(|text| text.pieces()) {
                self.scan.protect(Place::new(&piece.source, piece.span()), reason());
            }
            // What a function made of a value no longer shows where it came from.
            if root == "local" && !texts.into_iter().all(is_literal) && self.opened.insert(name) {
                pending.extend(self.module.locals.get(name));
            }
        }
    }
}

fn is_literal(text: Option<&Traced>) -> bool {
    text.is_some_and(|text| text.pieces().iter().all(|piece| piece.quoting != Quoting::Derived))
}
