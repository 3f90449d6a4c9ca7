//! Running the binary and shells in a folder of their own.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const NOW: &str = "2027-01-02T00:00:00Z";

/// Values that break careless quoting.
pub const AWKWARD: &str =
    "-x 'single' \"double\" $(touch pwned) `id` ${HOME} $${a} %{b} a,b ^;^ !! \\n * ~ é日本 e\u{301}";

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, 0, "{}\n{}", self.out, self.err);
        self
    }

    /// Asserts the exit status, an empty standard output, and some words on standard error.
    #[track_caller]
    pub fn fails(self, code: i32, words: &str) -> Self {
        assert!(
            self.code == code && self.out.is_empty() && self.err.contains(words),
            "expected {code} and `{words}`: {self:#?}"
        );
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }
}

/// A working folder, and an environment whose `cronvoy` has a fixed clock.
pub struct Sandbox {
    folder: TempDir,
    pub home: TempDir,
    pub environment: Vec<(String, String)>,
}

impl Sandbox {
    pub fn new() -> Self {
        let home = TempDir::new().unwrap();
        let path = format!("{}:{}", home.path().display(), std::env::var("PATH").unwrap());
        let environment =
            [("PATH", path.as_str()), ("HOME", home.path().to_str().unwrap()), ("LANG", "C.UTF-8")];
        let environment = environment.map(|(name, value)| (name.into(), value.into())).into();
        let sandbox = Self { folder: TempDir::new().unwrap(), home, environment };
        sandbox.program("cronvoy", &format!("exec '{}' --now {NOW} \"$@\"", env!("CARGO_BIN_EXE_cronvoy")));
        sandbox
    }

    /// Puts a shell script on the sandbox's PATH.
    pub fn program(&self, name: &str, body: &str) {
        // A child process writes it: a file that this process held open could be busy in another test's fork.
        let path = self.home.path().join(name);
        self.run(&["sh", "-c", "cat > \"$0\"", path.to_str().unwrap()], &format!("#!/bin/sh\n{body}\n")).ok();
        std::fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    pub fn run(&self, arguments: &[&str], input: &str) -> Ran {
        let mut command = Command::new(arguments[0]);
        command.args(&arguments[1..]).current_dir(self.path()).env_clear().envs(self.environment.clone());
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = started.unwrap_or_else(|error| panic!("cannot run {}: {error}", arguments[0]));
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|threads| {
            // A program may end without reading its input.
            threads.spawn(move || stdin.write_all(input.as_bytes()).ok());
            child.wait_with_output().unwrap()
        });
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code().unwrap_or(-1), out: text(output.stdout), err: text(output.stderr) }
    }

    pub fn sh(&self, script: &str) -> Ran {
        self.run(&["sh", "-c", script], "")
    }

    /// `words` are split at spaces, and `rest` are passed as they are.
    pub fn cronvoy(&self, words: &str, rest: &[&str]) -> Ran {
        let arguments: Vec<&str> =
            ["cronvoy"].into_iter().chain(words.split_whitespace()).chain(rest.iter().copied()).collect();
        self.run(&arguments, "")
    }
}

/// A job as `gcloud scheduler jobs list` shows it.
pub fn listed_job(name: &str, schedule: &str, more: Value) -> Value {
    let job = json!({
        "name": format!("projects/p/locations/us-central1/jobs/{name}"), "schedule": schedule, "timeZone": "Etc/UTC", "state": "ENABLED",
        "attemptDeadline": "180s",
        "retryConfig": { "maxBackoffDuration": "3600s", "maxDoublings": 5, "maxRetryDuration": "0s", "minBackoffDuration": "5s" },
        "httpTarget": { "uri": "https://example.com/", "httpMethod": "POST", "headers": { "User-Agent": "Google-Cloud-Scheduler" } },
    });
    overlaid(job, more)
}

/// A scheduled query as `bq ls --transfer_config` shows it.
pub fn listed_query(name: &str, more: Value) -> Value {
    let query = json!({
        "name": format!("projects/123/locations/europe/transferConfigs/{name}"), "displayName": name, "dataSourceId": "scheduled_query",
        "schedule": "every day 06:03", "scheduleOptions": {}, "emailPreferences": {}, "datasetRegion": "europe", "state": "SUCCEEDED",
        "params": { "query": "SELECT 1" },
    });
    overlaid(query, more)
}

/// A null takes the key away.
fn overlaid(mut object: Value, more: Value) -> Value {
    let keys = object.as_object_mut().unwrap();
    keys.extend(more.as_object().unwrap().clone());
    keys.retain(|_, value| !value.is_null());
    object
}

/// A script's line that creates the job of `listed_job`.
pub fn create(name: &str, flags: &str) -> String {
    format!(
        "gcloud scheduler jobs create http {name} --location=us-central1 --uri=https://example.com {flags}\n"
    )
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub fn sh(script: &str) -> Ran {
    Sandbox::new().sh(script)
}
