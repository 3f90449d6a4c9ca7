//! The Terraform functions that schedules and job settings pass through. Any other gives an unknown.

use base64::Engine;

use super::operators::{equal, whole_number};
use super::types::{self, of_one_type, ordered, unified};
use crate::text::limits::Budget;
use crate::text::{Place, Traced, Tree};

/// What it costs to go through a value's entries or characters once.
pub fn size(value: &Tree) -> usize {
    let slot = size_of::<Tree>();
    let entries = value.entries().iter().map(|(key, value)| slot + key.weight() + value.weight());
    entries.chain(value.items().iter().map(|item| slot + item.weight())).sum::<usize>() + value.weight()
}

pub fn call(name: &str, arguments: &[Tree], place: &Place, budget: &Budget) -> Option<Tree> {
    // These look at one entry, however large the collection.
    match (name, arguments) {
        ("lookup", [map, key, default @ ..]) => {
            let key = key.known()?;
            return if map.has(key) || !map.is_closed() {
                Some(map.get(key).clone())
            } else {
                let is_of_strings = matches!(map, Tree::Map(map) if map.is_of_strings);
                types::primitive(default.first()?, if is_of_strings { "string" } else { "any" }, budget)
            };
        }
        ("element", [Tree::List(items), index]) => {
            return items.get(usize::try_from(whole_number(index)?).ok()?.checked_rem(items.len())?).cloned();
        }
        ("length", [value])
            if value.is_closed() && (ordered(value).is_some() || value.items().is_empty()) =>
        {
            return Some(Tree::atom(value.items().len() + value.entries().len(), place));
        }
        ("nonsensitive", [value]) => return Some(value.clone()),
        _ => budget.spend(arguments.iter().map(size).sum()).then_some(())?,
    }
    of_collections(name, arguments, place, budget).or_else(|| of_texts(name, arguments, place, budget))
}

fn of_collections(name: &str, arguments: &[Tree], place: &Place, budget: &Budget) -> Option<Tree> {
    Some(match (name, arguments) {
        ("tostring" | "tonumber" | "tobool", [value]) => {
            types::primitive(value, &name["to".len()..], budget)?
        }
        ("tomap", [map]) => of_one_type(map, budget),
        ("tolist", [list]) => of_one_type(&Tree::list(ordered(list)?.iter().cloned()), budget),
        ("toset", [list @ (Tree::List(_) | Tree::Set(_))]) => types::set(of_one_type(list, budget).items()),
        ("coalesce", _) => {
            let first = arguments.iter().find(|value| !value.is_null() && value.known() != Some(""))?;
            unified(first, arguments.iter(), budget)
        }
        ("merge", _) => merge(arguments),
        ("concat", _) => {
            let lists: Vec<&[Tree]> = arguments.iter().map(ordered).collect::<Option<_>>()?;
            Tree::list(lists.concat())
        }
        ("flatten", [list]) => {
            let mut items = Vec::new();
            flatten(list, &mut items, 0, budget)?;
            Tree::list(items)
        }
        ("keys", [Tree::Map(map)]) if !map.open => {
            Tree::list(map.entries().iter().map(|(key, _)| key.clone().into()))
        }
        ("values", [Tree::Map(map)]) if !map.open => {
            Tree::list(map.entries().iter().map(|(_, value)| value.clone()))
        }
        ("contains", [Tree::List(items) | Tree::Set(items), value]) if !value.is_null() => {
            let matches: Option<Vec<bool>> = items.iter().map(|item| equal(item, value)).collect();
            Tree::atom(matches?.contains(&true), place)
        }
        ("join", [separator, list]) => {
            let parts: Vec<Traced> =
                ordered(list)?.iter().map(|item| item.text_or_hole(Some(place.clone()))).collect();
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
        ("jsonencode", [value]) => {
            let json = to_json(value, 0, budget)?.to_string();
            let escape = |json: String, c: char| json.replace(c, &format!("\\u{:04x}", u32::from(c)));
            Traced::derived(
                ['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().fold(json, escape),
                Some(place.clone()),
            )
            .into()
        }

        _ => return None,
    })
}

fn of_texts(name: &str, arguments: &[Tree], place: &Place, budget: &Budget) -> Option<Tree> {
    let (text, rest) = (arguments.first()?.text()?, &arguments[1..]);
    let result = match (name, rest) {
        // Beyond ASCII, Terraform counts and changes case by rules of its own.
        ("length", []) if text.is_ascii() && !text.contains('\r') => {
            return Some(Tree::atom(text.len(), place));
        }
        ("lower" | "upper", []) if text.chars().any(|c| !c.is_ascii() && c.is_alphabetic()) => return None,
        ("lower", []) => text.becomes(text.to_ascii_lowercase()),
        ("upper", []) => text.becomes(text.to_ascii_uppercase()),
        ("trimspace", []) => text.part(text.trim()),
        ("chomp", []) => text.part(text.trim_end_matches(['\r', '\n'])),
        ("trimprefix", [prefix]) => text.part(text.strip_prefix(prefix.known()?).unwrap_or(text)),
        ("trimsuffix", [suffix]) => text.part(text.strip_suffix(suffix.known()?).unwrap_or(text)),
        ("basename", []) => text.part(text.rsplit('/').next().filter(|name| !name.is_empty())?),
        ("replace", [from, to]) => {
            let is_pattern = |from: &str| from.len() > 1 && from.starts_with('/') && from.ends_with('/');
            let (from, to) = (from.known().filter(|from| !is_pattern(from))?, to.known()?);
            budget
                .spend(text.matches(from).count() * to.len())
                .then(|| text.becomes(text.replace(from, to)))?
        }
        ("format", values) => format(text, values, place)?,
        ("base64encode", []) if text.is_known() => {
            text.becomes(base64::engine::general_purpose::STANDARD.encode(text.as_str()))
        }
        _ => return None,
    };
    Some(result.into())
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
        Tree::List(_) | Tree::Set(_) => {
            let inner = ordered(value)?;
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
        Tree::List(_) | Tree::Set(_) => ordered(value)?.iter().map(inner).collect(),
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
            "d" | "02d" => {
                let (value, width) = (values.next()?, verb.len().min(2));
                let written = value.text_or_hole(Some(place.clone()));
                if written.is_known() {
                    written.becomes(format!("{:0width$}", whole_number(value)?))
                } else {
                    written
                }
            }
            // `%v` writes a large number with an exponent.
            "v" if values
                .as_slice()
                .first()
                .is_some_and(|value| matches!(value, Tree::Atom(text) if text.len() > 6)) =>
            {
                return None;
            }
            _ => values.next()?.text_or_hole(Some(place.clone())),
        });
        rest = &after[verb.len()..];
    }
    result.push(&pattern.part(rest));
    Some(result)
}
