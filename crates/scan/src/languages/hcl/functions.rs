//! The Terraform functions that schedules and job settings pass through. Any other gives an unknown.

use base64::Engine;

use super::evaluate::equal;
use crate::text::limits::Budget;
use crate::text::{Place, Traced, Tree};

/// What it costs to go through a value's entries or characters once.
pub fn size(value: &Tree) -> usize {
    let slot = size_of::<Tree>();
    let entries = value.entries().iter().map(|(key, value)| slot + key.weight() + value.weight());
    entries.chain(value.items().iter().map(|item| slot + item.weight())).sum::<usize>() + value.weight()
}

pub fn call(name: &str, arguments: &[Tree], place: &Place, budget: &Budget) -> Option<Tree> {
    let string = |value: String| Tree::from(Traced::derived(value, Some(place.clone())));
    // These look at one entry, however large the collection.
    match (name, arguments) {
        ("lookup", [map, key, default @ ..]) => {
            let key = key.known()?;
            return if map.has(key) || !map.is_closed() {
                Some(map.get(key).clone())
            } else {
                default.first().cloned()
            };
        }
        ("element", [Tree::List(items), index]) => {
            return items.get((index.number()? as usize).checked_rem(items.len())?).cloned();
        }
        ("length", [value]) if value.is_closed() => {
            return Some(Tree::atom(value.items().len() + value.entries().len(), place));
        }
        ("tomap" | "tolist" | "nonsensitive", [value]) => return Some(value.clone()),
        _ => budget.spend(arguments.iter().map(size).sum()).then_some(())?,
    }
    Some(match (name, arguments) {
        ("length", [value]) => Tree::atom(value.known()?.chars().count(), place),
        ("tostring", [value]) => value.text()?.clone().into(),
        ("tonumber", [value]) => Tree::atom(value.number()?, place),
        ("tobool", [value]) => Tree::atom(value.truth()?, place),
        ("toset", [Tree::List(items)]) if items.iter().all(|item| item.text().is_some()) => Tree::map(
            items.iter().filter_map(|item| Some((item.text()?.clone(), item.clone()))).collect(),
            false,
        ),
        ("coalesce", _) => {
            arguments.iter().find(|value| !value.is_null() && value.known() != Some(""))?.clone()
        }
        ("merge", _) => merge(arguments),
        ("concat", _) if arguments.iter().all(Tree::is_closed) => {
            Tree::list(arguments.iter().flat_map(Tree::items).cloned())
        }
        ("flatten", [list]) => {
            let mut items = Vec::new();
            flatten(list, &mut items, 0, budget)?;
            Tree::list(items)
        }
        ("keys", [map]) if map.is_closed() => {
            Tree::list(map.entries().iter().map(|(key, _)| key.clone().into()))
        }
        ("values", [map]) if map.is_closed() => {
            Tree::list(map.entries().iter().map(|(_, value)| value.clone()))
        }
        ("contains", [Tree::List(items), value]) => {
            let matches: Option<Vec<bool>> = items.iter().map(|item| equal(item, value)).collect();
            Tree::atom(matches?.contains(&true), place)
        }
        ("join", [separator, Tree::List(items)]) => {
            let parts: Vec<Traced> =
                items.iter().map(|item| item.text_or_hole(Some(place.clone()))).collect();
            let separator =
                separator.known().filter(|separator| budget.spend(separator.len() * parts.len()))?;
            Traced::join(&parts, separator).into()
        }
        ("split", [separator, Tree::Text(text)])
            if text.is_known() && budget.spend(text.len() * size_of::<Tree>()) =>
        {
            Tree::list(
                text.split(separator.known().filter(|mark| !mark.is_empty())?)
                    .map(|part| text.part(part).into()),
            )
        }
        ("trimspace", [Tree::Text(text)]) => text.part(text.trim()).into(),
        ("chomp", [Tree::Text(text)]) => text.part(text.trim_end_matches(['\r', '\n'])).into(),
        ("lower", [Tree::Text(text)]) => text.becomes(text.to_lowercase()).into(),
        ("upper", [Tree::Text(text)]) => text.becomes(text.to_uppercase()).into(),
        ("replace", [Tree::Text(text), from, to]) => {
            let (from, to) = (from.known().filter(|from| !from.starts_with('/'))?, to.known()?);
            budget
                .spend(text.matches(from).count() * to.len())
                .then(|| text.becomes(text.replace(from, to)))?
                .into()
        }
        ("format", [Tree::Text(pattern), values @ ..]) => format(pattern, values, place)?.into(),
        ("base64encode", [value]) => {
            value.text()?.becomes(base64::engine::general_purpose::STANDARD.encode(value.known()?)).into()
        }
        ("jsonencode", [value]) => {
            let json = to_json(value, 0, budget)?.to_string();
            string(json.replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026"))
        }
        _ => return None,
    })
}

fn merge(maps: &[Tree]) -> Tree {
    let is_unseen = |map: &Tree| !map.is_closed() && !map.is_null();
    let last_unseen = maps.iter().rposition(is_unseen);
    let mut entries = Vec::new();
    for (index, map) in maps.iter().enumerate() {
        // A later map that cannot be seen may override any of these.
        let overridden = last_unseen.is_some_and(|last| index < last);
        let values = map
            .entries()
            .iter()
            .map(|(key, value)| (key.clone(), if overridden { Tree::Unknown } else { value.clone() }));
        entries.extend(values);
    }
    Tree::map(entries, last_unseen.is_some())
}

fn flatten(value: &Tree, items: &mut Vec<Tree>, depth: usize, budget: &Budget) -> Option<()> {
    match value {
        Tree::Unknown => return None,
        Tree::List(inner) => {
            (budget.allows_depth(depth) && budget.spend(size(value))).then_some(())?;
            inner.iter().try_for_each(|item| flatten(item, items, depth + 1, budget))?;
        }
        other => items.push(other.clone()),
    }
    Some(())
}

fn to_json(value: &Tree, depth: usize, budget: &Budget) -> Option<serde_json::Value> {
    (budget.allows_depth(depth) && budget.spend(size(value))).then_some(())?;
    let inner = |value| to_json(value, depth + 1, budget);
    match value {
        Tree::Null => Some(serde_json::Value::Null),
        Tree::Text(_) => value.known().map(Into::into),
        Tree::Atom(text) => text.parse().ok(),
        Tree::List(items) => items.iter().map(inner).collect(),
        Tree::Map(map) if !map.open => {
            let mut entries = map.entries().iter().map(|(key, value)| Some((key.to_string(), inner(value)?)));
            entries.by_ref().collect::<Option<serde_json::Map<_, _>>>().map(Into::into)
        }
        _ => None,
    }
}

/// `%s`, `%d`, `%v`, `%02d` and `%%`.
fn format(pattern: &Traced, values: &[Tree], place: &Place) -> Option<Traced> {
    let mut result = Traced::default();
    let mut values = values.iter();
    let mut rest = pattern.as_str();
    while let Some((before, after)) = rest.split_once('%') {
        result.push(&pattern.part(before));
        let verb = ["%", "s", "d", "v", "02d"].into_iter().find(|verb| after.starts_with(verb))?;
        result.push(&match verb {
            "%" => pattern.part(&after[..1]),
            "02d" => {
                values.next()?.text().map(|number| number.becomes(format!("{:0>2}", number.as_str())))?
            }
            _ => values.next()?.text_or_hole(Some(place.clone())),
        });
        rest = &after[verb.len()..];
    }
    result.push(&pattern.part(rest));
    Some(result)
}
