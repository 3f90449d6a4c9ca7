//! The project and region that a resource takes from its provider.

use std::collections::HashMap;
use std::rc::Rc;

use crate::languages::hcl::JOB_RESOURCES;
use crate::languages::hcl::evaluate::Evaluator;
use crate::languages::hcl::syntax::{Block, File, Node};
use crate::text::{Place, Traced, Tree};

/// Each configuration that a module can see, by its name, such as `google` or `google.europe`.
#[derive(Clone, Default)]
pub struct Providers(Rc<HashMap<String, Tree>>);

impl Providers {
    /// A later block of the same name overrides what it sets.
    pub fn configure<'a>(
        &mut self,
        blocks: impl Iterator<Item = (&'a File, &'a Block)>,
        evaluator: &mut Evaluator<'a>,
    ) {
        let mut settings: HashMap<String, Vec<(Traced, Tree)>> = HashMap::new();
        for (file, block) in blocks {
            let alias = file
                .attribute(block, "alias")
                .map(|alias| format!(".{}", file.text(alias)))
                .unwrap_or_default();
            let entries =
                block.body.iter().filter(|(key, _)| ["project", "region"].contains(&file.text(key)));
            settings
                .entry(format!("{}{alias}", block.name))
                .or_default()
                .extend(evaluator.object(file, entries));
        }
        for (name, entries) in settings {
            Rc::make_mut(&mut self.0).insert(name, Tree::map(entries, false));
        }
    }

    /// What the module that a block calls can see.
    pub fn passed_by(&self, file: &File, block: &Block) -> Self {
        let mut passed = self.clone();
        if let Some(Node::Object(entries)) = file.attribute(block, "providers").map(|expr| &expr.kind) {
            let renamed = entries
                .iter()
                .map(|(inner, outer)| (file.text(inner).to_owned(), self.get(file.text(outer)).clone()));
            Rc::make_mut(&mut passed.0).extend(renamed);
        }
        passed
    }

    /// An alias that is not in sight is configured elsewhere. The default may well have no settings.
    fn get(&self, name: &str) -> &Tree {
        self.0.get(name.trim()).unwrap_or(if name.contains('.') { &Tree::Unknown } else { &Tree::Null })
    }

    /// Adds what a resource leaves to its provider. A transfer's location is never one of those.
    pub fn supply(&self, file: &File, block: &Block, entries: &mut Vec<(Traced, Tree)>) {
        let provider = self.get(file.attribute(block, "provider").map_or("google", |name| file.text(name)));
        for name in if block.kind == JOB_RESOURCES[0] { &["project", "region"][..] } else { &["project"] } {
            if !entries
                .iter()
                .any(|(key, value)| key.as_str() == *name && !value.is_null() && value.known() != Some(""))
            {
                let key = Traced::derived(*name, Some(Place::new(&file.source, block.header.clone())));
                entries.push((key, provider.get(name).clone()));
            }
        }
    }
}
