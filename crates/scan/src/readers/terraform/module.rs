//! Instantiates a module: its variables, its job resources and the local modules that it calls.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cronvoy_core::job::{Job, Value};
use cronvoy_core::schedule::Service;

use super::providers::Providers;
use super::uses::Uses;
use super::{is_override, module_folder, references};
use crate::jobs::{Environment, Fate, Scan};
use crate::languages::hcl::evaluate::{Evaluator, Locals, key_and_value, pairs};
use crate::languages::hcl::files::Folder;
use crate::languages::hcl::operators::{truth, whole_number};
use crate::languages::hcl::syntax::{Block, Expr, File, Node};
use crate::languages::hcl::types::conform;
use crate::languages::hcl::{JOB_RESOURCES, NAMED_RESOURCES};
use crate::readers::resource;
use crate::readers::resource::Style;
use crate::text::limits::{Budget, JOB_WEIGHT};
use crate::text::{Place, Source, Traced, Tree};

#[derive(Default)]
pub struct Module<'a> {
    pub blocks: Vec<(&'a File, &'a Block)>,
    pub locals: Locals<'a>,
    /// The blocks of override files, by the kind and name of the block that each changes.
    overrides: HashMap<(&'a str, &'a str), Vec<(&'a File, &'a Block)>>,
}

impl<'a> Module<'a> {
    pub fn add(&mut self, file: &'a File) {
        for block in &file.blocks {
            match block.kind {
                "locals" => self
                    .locals
                    .extend(block.body.iter().map(|(name, value)| (file.text(name), (file, value)))),
                kind if is_override(&file.source.path) && !matches!(kind, "provider" | "") => {
                    self.overrides.entry((kind, &block.name)).or_default().push((file, block))
                }
                _ => self.blocks.push((file, block)),
            }
        }
    }

    /// A block, and then those that override it.
    fn layers(&self, file: &'a File, block: &'a Block) -> Vec<(&'a File, &'a Block)> {
        let overrides = self.overrides.get(&(block.kind, &block.name)).into_iter().flatten().copied();
        [(file, block)].into_iter().chain(overrides).collect()
    }

    pub fn of_kind(&self, kind: &str) -> impl Iterator<Item = (&'a File, &'a Block)> {
        self.blocks.iter().copied().filter(move |(_, block)| block.kind == kind)
    }

    /// Each `module` block with the folder that it names.
    pub fn calls(&self) -> impl Iterator<Item = (&'a File, &'a Block, PathBuf)> {
        self.of_kind("module").filter_map(|(file, block)| {
            let (in_file, source) = attribute(&self.layers(file, block), "source")?;
            Some((file, block, module_folder(&file.source.path, in_file.text(source))?))
        })
    }
}

pub struct Walk<'a> {
    pub modules: &'a BTreeMap<&'a Path, Module<'a>>,
    pub folder: Option<Folder<'a>>,
    pub budget: &'a Budget,
    pub scan: &'a mut Scan,
    /// The modules being instantiated, outermost first.
    pub stack: Vec<&'a Path>,
    pub environment: Option<Arc<Source>>,
    /// Whether to find what else uses each value, which only a fix needs to know, instead of the jobs.
    pub finds_uses: bool,
}

/// Where an instance stands among its callers.
#[derive(Clone, Default)]
pub struct Instance {
    address: String,
    inactive: bool,
    conditional: bool,
    callers: Vec<Arc<Source>>,
    providers: Providers,
}

impl<'a> Walk<'a> {
    pub fn instantiate(&mut self, folder: &Path, inputs: &Tree, instance: &Instance) {
        let Some((&folder, module)) = self.modules.get_key_value(folder) else { return };
        if self.stack.contains(&folder)
            || !self.budget.allows_depth(self.stack.len())
            || !self.budget.spend(module.blocks.len() * 16)
        {
            return;
        }
        self.stack.push(folder);
        let mut evaluator = Evaluator::new(self.budget, self.variables(module, inputs), &module.locals);
        evaluator.folder = self.folder;
        evaluator.define("path", self.paths(folder, module));
        let mut instance = instance.clone();
        instance.providers.configure(module.of_kind("provider"), &mut evaluator);
        let instance = &instance;
        for kind in NAMED_RESOURCES.into_iter().filter(|kind| module.of_kind(kind).next().is_some()) {
            let resources = module.of_kind(kind).map(|(file, block)| {
                let name = Traced::derived(&block.name, Some(Place::new(&file.source, block.header.clone())));
                (name, self.named_resource(&mut evaluator, &module.layers(file, block), instance))
            });
            let resources = Tree::map(resources.collect(), true);
            evaluator.define(kind, resources);
        }
        let mut jobs: Vec<_> =
            module.blocks.iter().filter(|(_, block)| JOB_RESOURCES.contains(&block.kind)).collect();
        if self.finds_uses {
            self.find_uses(module, &mut evaluator);
            jobs.clear();
        }
        for &(file, block) in jobs {
            let layers = module.layers(file, block);
            self.each_instance(&mut evaluator, &layers, instance, |walk, evaluator, instance| {
                walk.resource(evaluator, &layers, instance);
            });
        }
        for (file, block, callee) in
            module.calls().filter(|(_, _, callee)| self.modules.contains_key(callee.as_path()))
        {
            let layers = module.layers(file, block);
            self.each_instance(&mut evaluator, &layers, instance, |walk, evaluator, instance| {
                let inputs = Tree::map(settings(evaluator, &layers, is_argument), false);
                walk.instantiate(
                    &callee,
                    &inputs,
                    &Instance { providers: instance.providers.passed_by(file, block), ..instance.clone() },
                );
            });
        }
        evaluator.faults.dedup_by_key(|(place, ..)| place.key());
        for (place, language, cause) in evaluator.faults {
            self.scan.unparsed(place, language, &cause);
        }
        self.stack.pop();
    }

    /// `path.module` and `path.root`, which lead from the root module.
    fn paths(&self, folder: &Path, module: &Module) -> Tree {
        let root = self.stack[0];
        let shared = root.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
        let up = root.components().skip(shared).map(|_| "..".into());
        let steps: Vec<_> = up.chain(folder.iter().skip(shared).map(|step| step.to_string_lossy())).collect();
        let own = if steps.is_empty() { ".".into() } else { steps.join("/") };
        let place = module.blocks.first().map(|(file, block)| Place::new(&file.source, block.header.clone()));
        let text = |text: &str| Traced::derived(text, place.clone());
        Tree::map(vec![(text("module"), text(&own).into()), (text("root"), text(".").into())], true)
    }

    /// What a reference to a resource gives: its attributes, or those of each of its instances.
    fn named_resource(
        &mut self,
        evaluator: &mut Evaluator<'a>,
        layers: &Layers<'a>,
        parent: &Instance,
    ) -> Tree {
        let (file, block) = layers[0];
        let (place, mut instances, mut is_known) =
            (Place::new(&file.source, block.header.clone()), Vec::new(), true);
        let alone = Instance { providers: parent.providers.clone(), ..Instance::default() };
        self.each_instance(evaluator, layers, &alone, |walk, evaluator, instance| {
            is_known &= !instance.conditional;
            if block.kind == "google_cloud_run_v2_job" && !instance.inactive {
                let own =
                    Tree::map(settings(evaluator, layers, |key| matches!(key, "name" | "template")), false);
                walk.scan.callees.extend(references::run_job(&own));
            }
            let mut arguments =
                settings(evaluator, layers, |key| references::NAMING_ARGUMENTS.contains(&key));
            instance.providers.supply(file, block, &mut arguments);
            let key = evaluator
                .bindings
                .first()
                .map_or(&Tree::Null, |(_, each)| each.get("key"))
                .text_or_hole(None);
            instances.extend(
                (!instance.inactive).then(|| (key, references::attributes(block.kind, arguments, &place))),
            );
        });
        evaluator.bindings.clear();
        match (attribute(layers, "for_each"), attribute(layers, "count")) {
            (Some(_), _) => Tree::map(instances, !is_known),
            (_, Some(_)) if is_known => Tree::list(instances.into_iter().map(|(_, attributes)| attributes)),
            (None, None) => instances.pop().unwrap_or_default().1,
            _ => Tree::Unknown,
        }
    }

    fn find_uses(&mut self, module: &'a Module<'a>, evaluator: &mut Evaluator<'a>) {
        let followed = module.calls().filter(|(_, _, callee)| self.modules.contains_key(callee.as_path()));
        let followed: HashSet<*const Block> =
            followed.map(|(_, block, _)| std::ptr::from_ref(block)).collect();
        let mut uses =
            Uses { module, evaluator, budget: self.budget, scan: self.scan, opened: HashSet::new() };
        for &(file, block) in module.blocks.iter().chain(module.overrides.values().flatten()) {
            uses.in_block(file, block, followed.contains(&std::ptr::from_ref(block)));
        }
    }

    fn variables(&self, module: &'a Module<'a>, inputs: &Tree) -> Tree {
        let no_locals = Locals::new();
        let mut constants = Evaluator::new(self.budget, Tree::Unknown, &no_locals);
        let mut variables = Vec::new();
        for (file, block) in module.of_kind("variable") {
            let layers = module.layers(file, block);
            let kind = attribute(&layers, "type");
            let mut attribute =
                |name| attribute(&layers, name).map(|(file, expr)| constants.value(file, expr));
            let given = inputs.get(&block.name);
            let refuses_null = attribute("nullable").and_then(|nullable| truth(&nullable)) == Some(false);
            let value = match given {
                // A job's settings are shown in logs.
                _ if attribute("sensitive").and_then(|sensitive| truth(&sensitive)) == Some(true) => {
                    Tree::Unknown
                }
                Tree::Null if refuses_null || !inputs.has(&block.name) => {
                    attribute("default").unwrap_or_default()
                }
                _ => given.clone(),
            };
            // An override's new type converts a default that the old one has converted already.
            let is_retyped =
                layers.iter().filter(|(file, block)| file.attribute(block, "type").is_some()).count() > 1;
            let value = match kind {
                Some(_) if is_retyped && !inputs.has(&block.name) => Tree::Unknown,
                Some((file, kind)) => conform(&value, kind, file, &mut constants),
                None => value,
            };
            variables.push((
                Traced::derived(&block.name, Some(Place::new(&file.source, block.header.clone()))),
                value,
            ));
        }
        Tree::map(variables, true)
    }

    /// Visits a block once for each key of its `for_each` or `count`. Where there is none, or they are not
    /// known, it is still visited once, for whatever does not depend on them.
    fn each_instance(
        &mut self,
        evaluator: &mut Evaluator<'a>,
        layers: &Layers<'a>,
        parent: &Instance,
        mut visit: impl FnMut(&mut Self, &mut Evaluator<'a>, &Instance),
    ) {
        let (file, block) = layers[0];
        let place = Place::new(&file.source, block.header.clone());
        let address = format!("{}{}", parent.address, block.name);
        let mut callers = parent.callers.clone();
        callers.extend((block.kind == "module").then(|| Arc::clone(&file.source)));
        let budget = self.budget;
        let is_repeated = ["count", "for_each"].iter().any(|key| attribute(layers, key).is_some());
        let mut run =
            |evaluator: &mut Evaluator<'a>, binding: Option<(&'a str, Tree)>, key: &str, inactive: bool| {
                let conditional = parent.conditional || is_repeated && binding.is_none() && !inactive;
                evaluator.bindings = binding.into_iter().collect();
                let instance = Instance {
                    address: format!("{address}{key}."),
                    inactive: inactive || parent.inactive,
                    conditional,
                    callers: callers.clone(),
                    providers: parent.providers.clone(),
                };
                let goes_on = budget.spend(JOB_WEIGHT);
                if goes_on {
                    visit(self, evaluator, &instance);
                }
                goes_on
            };
        if let Some(collection) =
            attribute(layers, "for_each").map(|(file, expr)| evaluator.value(file, expr))
        {
            let instances = pairs(&collection, &place, budget).unwrap_or_default();
            if instances.is_empty() || !collection.is_closed() {
                run(evaluator, None, "", collection.is_closed());
            }
            for (key, value) in instances {
                // Terraform refuses a list here, but its jobs are still worth a check.
                let key = if matches!(collection, Tree::List(_)) { value.clone() } else { key };
                let suffix = key.known().map(|key| format!("[{key:?}]")).unwrap_or_default();
                run(evaluator, Some(("each", key_and_value(key, value, &place))), &suffix, false);
            }
        } else {
            let count = attribute(layers, "count")
                .and_then(|(file, expr)| whole_number(&evaluator.value(file, expr)));
            let Some(count) = count.filter(|count| *count >= 1) else {
                run(evaluator, None, "", count.is_some());
                return;
            };
            for index in 0..count {
                let entry = (Traced::derived("index", Some(place.clone())), Tree::atom(index, &place));
                if !run(
                    evaluator,
                    Some(("count", Tree::map(vec![entry], false))),
                    &format!("[{index}]"),
                    false,
                ) {
                    return;
                }
            }
        }
    }

    fn resource(&mut self, evaluator: &mut Evaluator<'a>, layers: &Layers<'a>, instance: &Instance) {
        let ((file, block), written) = (layers[0], attribute(layers, "schedule"));
        let mut entries = settings(evaluator, layers, is_argument);
        instance.providers.supply(file, block, &mut entries);
        let Some(index) = entries.iter().rposition(|(key, _)| key.as_str() == "schedule") else {
            return self.job(entries, file, block, instance);
        };
        // Where something unknown picks among schedules, each of them is a job.
        let mut schedules = vec![entries[index].1.clone()];
        if schedules[0].known().is_none()
            && let Some((file, expr)) = written
        {
            let (known, others): (Vec<_>, Vec<_>) = evaluator
                .possible_values(file, expr)
                .into_iter()
                .filter(|schedule| !is_blank(schedule))
                .partition(|schedule| schedule.known().is_some());
            if !known.is_empty() {
                schedules = known.into_iter().chain(others.into_iter().take(1)).collect();
            }
        }
        let (first, is_settled) =
            (self.scan.jobs.len(), entries[index].1.known().is_some() || is_blank(&entries[index].1));
        let is_literal = written.is_some_and(|(_, expr)| matches!(expr.kind, Node::Verbatim | Node::Null));
        for schedule in schedules {
            // A variable that defaults to nothing is one that the module's user has to give.

            let is_required = block.kind == JOB_RESOURCES[0];
            entries[index].1 =
                if is_blank(&schedule) && is_required && !is_literal { Tree::Unknown } else { schedule };
            if !instance.inactive || entries[index].1.known().is_some() {
                self.job(entries.clone(), file, block, instance);
            }
        }
        // They are all one job, whose schedule is not known.
        if !is_settled && let Some((main, others)) = self.scan.jobs[first..].split_first_mut() {
            main.fate = Fate::Becomes(Box::new(Job { schedule: Value::Unresolved, ..main.job.clone() }));
            others.iter_mut().for_each(|other| other.fate = Fate::Gone);
        }
    }

    fn job(&mut self, mut entries: Vec<(Traced, Tree)>, file: &File, block: &Block, instance: &Instance) {
        // What a switched-off resource is given need not make sense, but its schedule is still worth a check.
        if instance.inactive {
            entries.retain(|(key, _)| {
                matches!(key.as_str(), "schedule" | "time_zone" | "name" | "display_name" | "data_source_id")
            });
        }
        let tree = Tree::map(entries, instance.inactive);
        let service = if block.kind == JOB_RESOURCES[0] { Service::Scheduler } else { Service::BigQuery };
        let place = Place::new(&file.source, block.header.clone());
        let mut partial = resource::read(&tree, service, Style::Terraform, place, self.scan);
        if partial.job.name.is_absent() || partial.job.name.text() == Some("") {
            partial.job.name = Value::Unresolved;
        }
        let placed = partial.finish();
        placed.inactive = instance.inactive;
        placed.conditional = instance.conditional;

        placed.callers = instance.callers.as_slice().into();
        placed.label = Some(instance.address.trim_end_matches('.').to_owned());
        placed.environments = self.environment.iter().cloned().map(Environment::File).collect();
    }
}

fn is_blank(value: &Tree) -> bool {
    value.is_null() || value.known() == Some("")
}

type Layers<'a> = [(&'a File, &'a Block)];

fn attribute<'a>(layers: &Layers<'a>, name: &str) -> Option<(&'a File, &'a Expr)> {
    layers.iter().rev().find_map(|&(file, block)| Some((file, file.attribute(block, name)?)))
}

fn is_argument(key: &str) -> bool {
    !["for_each", "count", "depends_on", "lifecycle", "provider", "providers", "source"].contains(&key)
}

/// Of two with one key, the later counts.
fn settings<'a>(
    evaluator: &mut Evaluator<'a>,
    layers: &Layers<'a>,
    is_wanted: fn(&str) -> bool,
) -> Vec<(Traced, Tree)> {
    let own = |&(file, block): &(&'a File, &'a Block)| {
        evaluator.object(file, block.body.iter().filter(|(key, _)| is_wanted(file.text(key))))
    };
    layers.iter().flat_map(own).collect()
}
