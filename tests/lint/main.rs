//! `cronvoy lint` and `cronvoy list`, run on folders of files.

mod comments;
mod data_files;
mod fixing;
mod mistakes;
mod output;
mod settings;
mod unclaimed;
mod walking;

use std::fs;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

const CRONVOY: &str = env!("CARGO_BIN_EXE_cronvoy");

struct Repo(TempDir);

struct Run {
    status: i32,
    out: String,
    err: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Repo {
    fn new(files: &[(&str, &str)]) -> Self {
        let repo = Self(TempDir::new().unwrap());
        fs::create_dir(repo.path(".git")).unwrap();
        files.iter().for_each(|(name, text)| repo.write(name, text));
        repo
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(CRONVOY);
        command.args(arguments.split(' ')).arg("--now=2027-01-02T00:00:00Z");
        command.current_dir(self.0.path()).env("NO_COLOR", "1");
        command
    }

    fn run(&self, arguments: &str) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    fn json(&self, arguments: &str) -> Vec<Value> {
        serde_json::from_str(&self.run(&format!("{arguments} --format=json")).out).unwrap()
    }

    /// Each finding as `file:line severity rule`.
    fn findings(&self, arguments: &str) -> Vec<String> {
        let describe =
            |item: &Value| format!("{}:{} {} {}", item["file"], item["line"], item["severity"], item["rule"]);
        self.json(arguments).iter().map(|item| describe(item).replace('"', "")).collect()
    }
}

const NONE: [&str; 0] = [];

fn script(schedule: &str) -> String {
    format!("gcloud scheduler jobs create http job --uri=https://example.com --schedule='{schedule}'\n")
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// A job in a module, whose schedule is a wrapped range in `prod/terraform.tfvars`.
fn terraform_repo() -> Repo {
    let job = "variable \"at\" {}\n\nresource \"google_cloud_scheduler_job\" \"job\" {\n  name     = \"nightly\"\n  schedule = var.at\n}\n";
    let caller =
        "variable \"when\" {}\n\nmodule \"job\" {\n  source = \"../modules/job\"\n  at     = var.when\n}\n";
    Repo::new(&[
        ("modules/job/main.tf", job),
        ("prod/main.tf", caller),
        ("prod/terraform.tfvars", "when = \"0 22-2 * * *\"\n"),
    ])
}
