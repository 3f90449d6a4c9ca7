//! The real gcloud, bq and Terraform, with an empty profile, talking to a stand-in for Google's APIs on loopback.
//! It stores what it is sent and validates nothing: it shows what the clients send, not what Google takes.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard};

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

use crate::support::Sandbox;

#[derive(Default)]
pub struct State {
    pub resources: BTreeMap<String, Value>,
    /// Each request that changed something: its method, path and query.
    pub changes: Vec<String>,
    /// Answer every look-up with this HTTP status and its name.
    pub failure: Option<(u16, &'static str)>,
    pub largest_page: Option<usize>,
    /// Answer 403 to each change that holds this text.
    pub forbidden: Option<&'static str>,
    /// The body of the last request for manual runs.
    pub manual_runs: Value,
    /// Whom each transfer runs as, which only a request for that one transfer shows.
    owners: BTreeMap<String, String>,
}

pub struct Google {
    sandbox: Sandbox,
    server: Arc<Server>,
    state: Arc<Mutex<State>>,
}

impl Deref for Google {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

impl Drop for Google {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl Google {
    pub fn start() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let host = server.server_addr().to_string();
        let root = format!("http://{host}/");
        let mut sandbox = Sandbox::new();
        let bq = sandbox.sh("command -v gcloud > /dev/null && command -v bq");
        assert_eq!(bq.code, 0, "gcloud and bq must be on PATH");
        sandbox.program(
            "bq",
            &format!("exec '{}' --api=http://{host} --oauth_access_token=dummy \"$@\"", bq.out.trim()),
        );
        let home = sandbox.home.path().display().to_string();
        std::fs::write(format!("{home}/token"), "dummy").unwrap();
        let settings = [
            ("CLOUDSDK_CONFIG", format!("{home}/gcloud-profile")),
            ("CLOUDSDK_AUTH_ACCESS_TOKEN_FILE", format!("{home}/token")),
            ("CLOUDSDK_CORE_PROJECT", "default-project".into()),
            ("CLOUDSDK_CORE_CHECK_GCE_METADATA", "false".into()),
            ("CLOUDSDK_CORE_DISABLE_PROMPTS", "true".into()),
            ("CLOUDSDK_CORE_DISABLE_USAGE_REPORTING", "true".into()),
            ("CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK", "true".into()),
            ("CLOUDSDK_SURVEY_DISABLE_PROMPTS", "true".into()),
            ("CLOUDSDK_API_ENDPOINT_OVERRIDES_CLOUDSCHEDULER", root.clone()),
            ("CLOUDSDK_API_ENDPOINT_OVERRIDES_APPENGINE", root.clone()),
            ("CLOUDSDK_API_ENDPOINT_OVERRIDES_CLOUDTASKS", root.clone()),
            ("GCE_METADATA_ROOT", host.clone()),
            ("GCE_METADATA_HOST", host.clone()),
            ("GCE_METADATA_IP", host.clone()),
            ("CHECKPOINT_DISABLE", "1".into()),
            ("GOOGLE_OAUTH_ACCESS_TOKEN", "dummy".into()),
            ("GOOGLE_PROJECT", "default-project".into()),
            ("GOOGLE_CLOUD_SCHEDULER_CUSTOM_ENDPOINT", format!("{root}v1/")),
            ("GOOGLE_BIGQUERY_DATA_TRANSFER_CUSTOM_ENDPOINT", format!("{root}v1/")),
            ("GOOGLE_IAM_BETA_CUSTOM_ENDPOINT", format!("{root}other/v1/")),
            ("GOOGLE_PUBSUB_CUSTOM_ENDPOINT", format!("{root}other/v1/")),
            ("GOOGLE_BIG_QUERY_CUSTOM_ENDPOINT", format!("{root}other/v2/")),
            ("GOOGLE_CLOUD_RUN_V2_CUSTOM_ENDPOINT", format!("{root}other/v2/")),
            ("http_proxy", format!("http://{host}")),
            ("https_proxy", format!("http://{host}")),
            ("no_proxy", "127.0.0.1".into()),
        ];
        sandbox.environment.extend(settings.map(|(name, value)| (name.to_owned(), value)));

        let state = Arc::new(Mutex::new(State::default()));
        let (requests, shared) = (Arc::clone(&server), Arc::clone(&state));
        std::thread::spawn(move || {
            for mut request in requests.incoming_requests() {
                let body = serde_json::from_reader(request.as_reader()).unwrap_or(json!({}));
                let (status, reply) = match request.url() {
                    url if url.contains("discovery") => (200, discovery(&root)),
                    url if url.starts_with("/other/") => {
                        (200, shared.lock().unwrap().answer_other(url, body))
                    }
                    url => shared.lock().unwrap().answer(request.method().as_str(), url, body),
                };
                let header = Header::from_bytes("Content-Type", "application/json").unwrap();
                request
                    .respond(
                        Response::from_string(reply.to_string()).with_status_code(status).with_header(header),
                    )
                    .ok();
            }
        });
        Self { sandbox, server, state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Prints a command with cronvoy, runs it in a shell, and returns the one resource that it made.
    #[track_caller]
    pub fn created_by(&self, shell: &str, words: &str, rest: &[&str]) -> Value {
        self.state().resources.clear();
        self.run(&[shell, "-c", &self.cronvoy(words, rest).ok().out], "").ok();
        assert!(!self.path().join("pwned").exists());
        self.only_resource()
    }

    #[track_caller]
    pub fn only_resource(&self) -> Value {
        let resources = self.state().resources.clone();
        assert_eq!(resources.len(), 1, "{resources:#?}");
        resources.into_values().next().unwrap()
    }
}

/// gcloud sends URL-safe base64.
pub fn decoded(body: &Value) -> Vec<u8> {
    BASE64_STANDARD_NO_PAD
        .decode(body.as_str().unwrap().trim_end_matches('=').replace('-', "+").replace('_', "/"))
        .unwrap()
}

fn error(code: u16, status: &str) -> (u16, Value) {
    (
        code,
        json!({ "error": { "code": code, "message": status.to_lowercase().replace('_', " "), "status": status } }),
    )
}

impl State {
    /// Accounts, topics, datasets and Cloud Run jobs: each is read back as it was sent.
    fn answer_other(&mut self, url: &str, mut body: Value) -> Value {
        let (path, query) = url[url.find("projects/").unwrap()..].split_once('?').unwrap();
        let project = path.split('/').nth(1).unwrap();
        let id = body["datasetReference"]["datasetId"]
            .as_str()
            .or(query.split('&').find_map(|pair| pair.strip_prefix("jobId=")));
        let name = match (body["accountId"].as_str(), id) {
            (Some(account), _) => {
                let email = format!("{account}@{project}.iam.gserviceaccount.com");
                body = json!({ "email": email, "projectId": project });
                format!("{path}/{email}")
            }
            (_, Some(id)) => format!("{path}/{id}"),
            _ => path.replace("%40", "@"),
        };
        (body["name"], body["selfLink"]) = (json!(name), json!(name));
        let stored = self.resources.entry(name.clone()).or_insert(body).clone();
        if query.contains("jobId=") {
            json!({ "name": "operation", "done": true, "response": { "name": name } })
        } else {
            stored
        }
    }
    fn answer(&mut self, method: &str, url: &str, mut body: Value) -> (u16, Value) {
        let url = url.replace("%2C", ",").replace("%40", "@");
        let (path, query) = url.split_once('?').unwrap_or((&url, ""));
        let parameter =
            |name: &str| query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
        let path = &path[path.find("projects/").unwrap_or(0)..];
        let (name, action) = path.split_once(':').unwrap_or((path, ""));
        let last = name.rsplit('/').next().unwrap();
        if name.contains("/dataSources/") {
            return (200, json!({ "hasValidCreds": true, "name": name }));
        }
        if name.contains("/datasets/") {
            return (
                200,
                json!({ "datasetReference": { "projectId": "default-project", "datasetId": last }, "location": "US" }),
            );
        }
        match (method, self.failure) {
            ("GET", Some((code, status))) => return error(code, status),
            ("GET", None) => {}
            // Nothing gets past the mock as a proxy.
            ("CONNECT", _) => return error(403, "PERMISSION_DENIED"),
            _ if self.forbidden.is_some_and(|text| format!("{url} {body}").contains(text)) => {
                return error(403, "PERMISSION_DENIED");
            }
            _ => self.changes.push(format!("{method} {url}")),
        }
        if action == "startManualRuns" {
            self.manual_runs = body;
            return (200, json!({ "runs": [{ "name": format!("{name}/runs/r") }] }));
        }
        let owner = parameter("serviceAccountName").filter(|account| !account.is_empty()).map(String::from);
        match (method, last) {
            ("GET", "jobs" | "transferConfigs") => {
                let prefix = format!("{}/", name.to_lowercase());
                let all: Vec<&Value> = self
                    .resources
                    .iter()
                    .filter(|(key, _)| key.to_lowercase().starts_with(&prefix))
                    .map(|(_, item)| item)
                    .collect();
                let start: usize = parameter("pageToken")
                    .map_or(0, |token| token.trim_start_matches("page").parse().unwrap());
                let size = parameter("pageSize")
                    .map_or(500, |size| size.parse().unwrap())
                    .min(self.largest_page.unwrap_or(1000));
                let end = (start + size).min(all.len());
                let mut reply = if all.is_empty() { json!({}) } else { json!({ last: all[start..end] }) };
                if end < all.len() {
                    reply["nextPageToken"] = json!(format!("page{end}"));
                }
                (200, reply)
            }
            ("POST", "jobs" | "transferConfigs" | "tasks") => {
                match last {
                    "jobs" => body["state"] = json!("ENABLED"),
                    "tasks" => body = body["task"].take(),
                    _ => {
                        body["name"] = json!(format!(
                            "{}/c{}",
                            name.replace("/locations/-", "/locations/us"),
                            self.resources.len() + 1
                        ))
                    }
                }
                let name = body["name"].as_str().unwrap().to_owned();
                if self.resources.contains_key(&name) {
                    return error(409, "ALREADY_EXISTS");
                }
                self.owners.extend(owner.map(|owner| (name.clone(), owner)));
                self.resources.insert(name, body.clone());
                (200, body)
            }
            ("DELETE", _) => {
                self.resources.remove(name).map_or(error(404, "NOT_FOUND"), |_| (200, json!({})))
            }
            _ => match self.resources.get_mut(name) {
                None => error(404, "NOT_FOUND"),
                Some(stored) => {
                    for field in parameter("updateMask").unwrap_or_default().split_terminator(',') {
                        patch(stored, &body, &camel_case(field.trim_start_matches("transfer_config.")));
                    }
                    if !action.is_empty() {
                        stored["state"] = json!(if action == "pause" { "PAUSED" } else { "ENABLED" });
                    }
                    self.owners.extend(owner.map(|owner| (name.into(), owner)));
                    let mut reply = stored.clone();
                    if let Some(owner) = self.owners.get(name).filter(|_| method == "GET") {
                        reply["ownerInfo"] = json!({ "email": owner });
                    }
                    (200, reply)
                }
            },
        }
    }
}

fn camel_case(path: &str) -> String {
    let mut words = path.split('_');
    words.next().unwrap().to_owned()
        + &words.map(cronvoy_core::schedule::words::capitalized).collect::<String>()
}

/// Copies the field that a mask names. One that was not sent, or is empty, is cleared.
fn patch(stored: &mut Value, sent: &Value, path: &str) {
    let (key, rest) = path.split_once('.').unwrap_or((path, ""));
    if rest.is_empty() {
        stored[key] = sent[key].clone();
    } else {
        patch(&mut stored[key], &sent[key], rest);
    }
    if [Value::Null, json!(""), json!({})].contains(&stored[key]) {
        stored.as_object_mut().unwrap().remove(key);
    }
}

/// As much of the Data Transfer and BigQuery API descriptions as bq uses.
fn discovery(root: &str) -> Value {
    let method = |verb: &str, path: &str, query: &[&str]| {
        let in_path = path
            .split('{')
            .skip(1)
            .map(|part| (part.split('}').next().unwrap().trim_start_matches('+'), "path"));
        let parameters = in_path.chain(query.iter().map(|name| (*name, "query")));
        let parameters: serde_json::Map<_, _> = parameters
            .map(|(name, place)| {
                (name.into(), json!({ "location": place, "type": "string", "required": place == "path" }))
            })
            .collect();
        let mut method = json!({ "id": path, "httpMethod": verb, "path": format!("v1/{path}"), "parameters": parameters, "response": { "$ref": "Any" } });
        if verb != "GET" {
            method["request"] = json!({ "$ref": "Any" });
        }
        method
    };
    let changing = ["authorizationCode", "versionInfo", "serviceAccountName", "updateMask"];
    let inner = json!({
        "dataSources": { "methods": { "get": method("GET", "{+name}", &[]), "checkValidCreds": method("POST", "{+name}:checkValidCreds", &[]) } },
        "transferConfigs": { "methods": {
            "create": method("POST", "{+parent}/transferConfigs", &changing),
            "list": method("GET", "{+parent}/transferConfigs", &["pageSize", "pageToken"]),
            "get": method("GET", "{+name}", &[]),
            "startManualRuns": method("POST", "{+parent}:startManualRuns", &[]),
            "patch": method("PATCH", "{+name}", &changing),
        } },
    });
    let mut projects = inner.clone();
    projects["locations"] = json!({ "resources": inner });
    json!({
        "name": "bigquerydatatransfer", "version": "v1", "rootUrl": root, "baseUrl": root, "servicePath": "", "basePath": "", "batchPath": "batch",
        "parameters": { "$.xgafv": { "location": "query", "type": "string" } },
        "schemas": { "Any": { "id": "Any", "type": "object", "properties": {} } },
        "resources": {
            "projects": { "resources": projects },
            "datasets": { "methods": { "get": method("GET", "projects/{+projectId}/datasets/{+datasetId}", &["accessPolicyVersion", "datasetView"]) } },
        },
    })
}
