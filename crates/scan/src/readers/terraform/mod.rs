//! Terraform: Cloud Scheduler jobs and BigQuery transfers, through variables, locals and local modules.

mod layout;
mod module;
mod providers;
mod references;
mod uses;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use cronvoy_core::job::Field;
pub use layout::{Group, Outline, groups};
use module::{Instance, Module, Walk};

use crate::jobs::{Fate, PlacedJob, Scan};
use crate::languages::hcl::evaluate::{Evaluator, Locals};
pub use crate::languages::hcl::files::Files;
use crate::languages::hcl::files::Folder;
pub use crate::languages::hcl::is_variables_file;
use crate::languages::hcl::parser::Refusal;
use crate::languages::hcl::syntax::File;
use crate::languages::hcl::{JOB_RESOURCES, file_name, parser};
use crate::text::limits::Budget;
use crate::text::{Source, Traced, Tree};

/// Whether Terraform reads the file without being told to.
pub fn loads_by_itself(path: &Path) -> bool {
    let name = file_name(path).trim_end_matches(".json");
    !is_variables_file(path) || name == "terraform.tfvars" || name.ends_with(".auto.tfvars")
}

/// Terraform merges such a file's blocks into those of the same name.
fn is_override(path: &Path) -> bool {
    let stem = file_name(path).trim_end_matches(".json").rsplit_once('.').map_or("", |(stem, _)| stem);
    stem == "override" || stem.ends_with("_override")
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Resolves `.` and `..` in the text of a path, as Terraform does.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

/// The folder that a module's `source` names, if it is a local one.
fn module_folder(caller: &Path, source: &str) -> Option<PathBuf> {
    let is_local = source.starts_with("./") || source.starts_with("../") || source == "..";
    is_local.then(|| normalize(&folder_of(caller).join(source)))
}

struct Variables {
    source: Arc<Source>,
    /// `None` if the file does not parse.
    values: Option<Vec<(Traced, Tree)>>,
}

/// Reads the files of one `Group`. With `chosen` variable files there is one environment; without,
/// each file that Terraform would not load by itself is one.
pub fn read(
    sources: &[Arc<Source>],
    chosen: &[Arc<Source>],
    data_files: Option<&dyn Files>,
    finds_uses: bool,
    scan: &mut Scan,
) {
    let budget = Budget::new(sources.iter().chain(chosen).map(|source| source.text.len()).sum());
    let (variable_files, module_files): (Vec<_>, Vec<_>) =
        sources.iter().partition(|source| is_variables_file(&source.path));
    let mut files: Vec<File> = module_files.into_iter().filter_map(|source| parse(source, scan)).collect();
    files.sort_by_key(|file| is_override(&file.source.path));

    let mut modules: BTreeMap<&Path, Module> = BTreeMap::new();
    files.iter().for_each(|file| modules.entry(folder_of(&file.source.path)).or_default().add(file));
    let folders: BTreeSet<&Path> = modules.keys().copied().collect();
    let wanted =
        variable_files.into_iter().filter(|source| chosen.is_empty() || loads_by_itself(&source.path));
    let mut variable_files: Vec<_> = wanted.map(|source| variables(source, &budget, scan)).collect();
    variable_files
        .sort_by_key(|file| (file_name(&file.source.path).contains(".auto."), file.source.path.clone()));
    let chosen: Vec<_> = chosen.iter().map(|source| variables(source, &budget, scan)).collect();
    let mut owned: HashMap<&Path, Vec<&Variables>> = HashMap::new();
    for file in &variable_files {
        let owners = layout::owners(&file.source.path, &folders).into_iter();
        for owner in owners.filter(|owner| is_for(file, owner, &modules[owner])) {
            owned.entry(owner).or_default().push(file);
        }
    }
    for root in roots(&modules, |folder| owned.contains_key(folder)) {
        let is_automatic =
            |file: &&Variables| folder_of(&file.source.path) == root && loads_by_itself(&file.source.path);
        let (mut base, environments): (Vec<_>, Vec<_>) =
            owned.get(root).into_iter().flatten().copied().partition(is_automatic);
        base.extend(&chosen);
        let evaluate = |environment: Option<&Variables>| {
            let mut scan = Scan::default();
            let source = environment.map(|file| Arc::clone(&file.source));
            let mut walk = Walk {
                modules: &modules,
                folder: data_files.map(|files| Folder { root, files }),
                budget: &budget,
                scan: &mut scan,
                stack: Vec::new(),
                environment: source,
                finds_uses,
            };
            walk.instantiate(root, &inputs(base.iter().copied().chain(environment)), &Instance::default());
            scan
        };
        let mut result = evaluate(None);
        if !environments.is_empty() {
            result = combine(result, environments.into_iter().map(|file| evaluate(Some(file))));
        }
        if let Some(limit) = budget.passed() {
            let culprit = modules[root]
                .blocks
                .iter()
                .find(|(_, block)| JOB_RESOURCES.contains(&block.kind) || block.kind == "module");
            return scan.refuse(culprit.map_or(&sources[0], |(file, _)| &file.source), limit);
        }
        scan.absorb(result);
    }
}

fn parse(source: &Arc<Source>, scan: &mut Scan) -> Option<File> {
    if let Some(cause) = source.unread() {
        scan.unreadable(source, &cause);
        return None;
    }
    let sets_schedule = |line: &str| {
        line.split_once(['=', ':'])
            .is_some_and(|(key, _)| key.trim_end_matches([' ', '"']).ends_with("schedule"))
    };
    let holds_jobs = || {
        JOB_RESOURCES.iter().any(|kind| source.text.contains(kind)) || source.text.lines().any(sets_schedule)
    };
    let is_json = file_name(&source.path).ends_with(".json");
    let language = if is_json { "JSON" } else { "HCL" };
    match if is_json { parser::json::parse(source) } else { parser::parse(source) } {
        Ok(file) => return Some(file),
        Err(Refusal::Limit(limit)) => scan.refuse(source, limit),
        Err(Refusal::Syntax(place, cause)) if holds_jobs() => scan.unparsed(place, language, &cause),
        Err(Refusal::Syntax(..)) => scan.skip(source, format!("it is not valid {language}")),
    }
    None
}

fn variables(source: &Arc<Source>, budget: &Budget, scan: &mut Scan) -> Variables {
    let no_locals = Locals::new();
    let values = parse(source, scan)
        .map(|file| Evaluator::new(budget, Tree::Unknown, &no_locals).object(&file, file.attributes.iter()));
    Variables { source: Arc::clone(source), values }
}

/// A file under the module is for it if it sets any of its variables, which a backend's settings don't.
/// A file elsewhere has to set nothing else.
fn is_for(file: &Variables, folder: &Path, module: &Module) -> bool {
    let declared: HashSet<&str> = module.of_kind("variable").map(|(_, block)| block.name.as_str()).collect();
    let is_inside = file.source.path.starts_with(folder);
    let Some(values) = &file.values else { return is_inside };
    let matches = values.iter().filter(|(name, _)| declared.contains(name.as_str())).count();
    matches > 0 && (is_inside || matches == values.len())
}

/// Later files win. One that does not parse may set anything.
fn inputs<'a>(files: impl Iterator<Item = &'a Variables>) -> Tree {
    let (mut entries, mut open) = (Vec::new(), false);
    for file in files {
        match &file.values {
            Some(values) => entries.extend_from_slice(values),
            None => (entries, open) = (Vec::new(), true),
        }
    }
    Tree::map(entries, open)
}

/// The modules that nothing calls or that have variable files, and one from each cycle of calls.
fn roots<'a>(modules: &BTreeMap<&'a Path, Module>, has_variables: impl Fn(&Path) -> bool) -> Vec<&'a Path> {
    let callees = |folder: &Path| {
        modules.get(folder).into_iter().flat_map(Module::calls).map(|call| call.2).collect::<Vec<_>>()
    };
    let called: HashSet<PathBuf> = modules.keys().flat_map(|folder| callees(folder)).collect();
    let (certain, others): (Vec<&Path>, Vec<&Path>) =
        modules.keys().partition(|folder| !called.contains(**folder) || has_variables(folder));
    let mut reached = HashSet::new();
    let mut roots = Vec::new();
    for (folder, is_certain) in certain
        .into_iter()
        .map(|folder| (folder, true))
        .chain(others.into_iter().map(|folder| (folder, false)))
    {
        if is_certain || !reached.contains(folder) {
            roots.push(folder);
            let mut pending = vec![folder.to_owned()];
            while let Some(next) = pending.pop() {
                if reached.insert(next.clone()) {
                    pending.extend(callees(&next));
                }
            }
        }
    }
    roots
}

/// Each environment's jobs, less repeats. A job under the defaults alone stays only where it has a
/// schedule that no environment uses.
fn combine(defaults: Scan, environments: impl Iterator<Item = Scan>) -> Scan {
    let schedule = |placed: &PlacedJob| {
        (placed.place.key(), placed.place_of(Field::Schedule, None).map(|place| place.key()))
    };
    let mut combined = Scan::default();
    environments.for_each(|scan| combined.absorb(scan));
    let places: HashSet<_> = combined.jobs.iter().map(|placed| placed.place.key()).collect();
    let schedules: HashSet<_> = combined.jobs.iter().map(schedule).collect();
    let adds_something = |placed: &PlacedJob| {
        !places.contains(&placed.place.key())
            || placed.job.schedule.text().is_some() && !schedules.contains(&schedule(placed))
    };
    // A default that every environment overrides is checked, and never deployed.
    let unused = |placed: PlacedJob| {
        if places.contains(&placed.place.key()) { PlacedJob { fate: Fate::Gone, ..placed } } else { placed }
    };
    combined.jobs.extend(defaults.jobs.into_iter().filter(adds_something).map(unused));
    combined.absorb(Scan { jobs: Vec::new(), ..defaults });
    combined
}
