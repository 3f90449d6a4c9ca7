//! The JSON Schema of a jobs file, for editors.

use cronvoy_core::builder::flags::{Flag, Input, Prominence};
use cronvoy_core::builder::jobs_file::{PAUSED, builders, keys};
use cronvoy_core::job::Type;
use serde_json::{Value as Json, json};

/// No key is required, since a default may give it.
pub fn schema() -> Json {
    let variables =
        json!({ "type": "object", "additionalProperties": { "type": ["string", "number", "boolean"] } });
    let mut root = table_of(json!({
        "defaults": table_of(json!({})),
        "env": { "description": "Variables, chosen by --env", "type": "object", "additionalProperties": variables },
        "scheduler": table_of(json!({})),
        "bq": table_of(json!({})),
    }));
    for kind in builders() {
        let mut properties = json!({ PAUSED: { "description": "Pause or resume it [default: leave it as it is]", "type": "boolean" } });
        for flag in keys(kind).filter(|flag| flag.prominence != Prominence::Hidden) {
            flag.aliases.iter().chain([&flag.name]).for_each(|name| properties[name] = property(flag));
        }
        for (name, property) in properties.as_object().into_iter().flatten() {
            let default = &mut root["properties"]["defaults"]["properties"][name];
            // `guard` is a switch to one builder and a choice to the others.
            *default = if default.is_null() || default["anyOf"] == property["anyOf"] {
                property.clone()
            } else {
                json!({ "description": property["description"] })
            };
        }
        let (group, member) = kind.subcommand().split_once(' ').unwrap_or_default();
        root["properties"][group]["properties"][member] = json!({
            "description": format!("Jobs by name, with the flags of `cronvoy {}`", kind.subcommand()),
            "type": "object",
            "additionalProperties": table_of(properties),
        });
    }
    (root["$schema"], root["title"]) =
        ("http://json-schema.org/draft-07/schema#".into(), "A cronvoy jobs file".into());
    root
}

fn table_of(properties: Json) -> Json {
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn property(flag: &Flag) -> Json {
    let strings = json!({ "type": "string" });
    let value = match flag.input {
        Input::Switch => json!({ "type": "boolean" }),
        Input::Choice(words) => {
            let spellings =
                words.iter().flat_map(|word| [word.to_lowercase(), word.to_uppercase()]).map(Json::from);
            json!({ "enum": spellings.chain((flag.name == "approximate").then_some(true.into())).collect::<Json>() })
        }
        Input::Repeated => json!({ "type": ["object", "array", "string"], "items": strings }),
        _ if flag.field.row().holds == Type::Count => json!({ "type": ["integer", "string"] }),
        _ => strings,
    };
    json!({ "description": flag.help, "anyOf": [value, { "const": false }] })
}
