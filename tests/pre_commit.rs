//! The hooks, installed by the real pre-commit from a git repository that holds this source.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

const SOURCE: &str = env!("CARGO_MANIFEST_DIR");

struct Shell<'a> {
    folder: &'a Path,
    home: &'a Path,
    /// Put cronvoy on PATH.
    installed: bool,
}

impl Shell<'_> {
    /// Whether the command succeeded, and all that it printed.
    fn attempt(&self, program: &str, arguments: &[&str]) -> (bool, String) {
        let binaries = Path::new(env!("CARGO_BIN_EXE_cronvoy")).parent().unwrap();
        let inherited = std::env::var_os("PATH").unwrap();
        let path =
            self.installed.then(|| binaries.to_owned()).into_iter().chain(std::env::split_paths(&inherited));
        let output = Command::new(program)
            .args(arguments)
            .current_dir(self.folder)
            .env("PATH", std::env::join_paths(path).unwrap())
            .env("PRE_COMMIT_HOME", self.home)
            .envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_SYSTEM", "/dev/null")])
            .envs(["GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"].map(|name| (name, "test")))
            .envs(["GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL"].map(|name| (name, "test@example.com")))
            // The build is the real one, but unoptimised and with its dependencies kept between runs.
            .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("pre-commit"))
            .envs([("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0"), ("CARGO_PROFILE_RELEASE_LTO", "off")])
            .env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "16")
            .output()
            .unwrap_or_else(|cause| panic!("{program} is needed: {cause}"));
        (
            output.status.success(),
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
        )
    }

    fn run(&self, program: &str, arguments: &[&str]) -> String {
        let (succeeded, said) = self.attempt(program, arguments);
        assert!(succeeded, "{program} {arguments:?}: {said}");
        said
    }

    fn commit(&self) -> (bool, String) {
        self.run("git", &["add", "--all"]);
        self.attempt("git", &["commit", "--message=change"])
    }
}

fn check_hook(id: &str, installed: bool) {
    let [hooks, project, home] = [(); 3].map(|()| TempDir::new().unwrap());
    let shell = Shell { folder: hooks.path(), home: home.path(), installed };
    shell.run("git", &["init", "--quiet"]);
    // The working tree, so that changes which are not committed yet are tested too.
    shell.run("git", &["--work-tree", SOURCE, "add", "--all"]);
    shell.run("git", &["commit", "--quiet", "--message=hooks"]);
    let revision = shell.run("git", &["rev-parse", "HEAD"]);

    let shell = Shell { folder: project.path(), ..shell };
    let config = format!(
        "repos:\n- repo: file://{}\n  rev: '{}'\n  hooks:\n  - id: {id}\n",
        hooks.path().display(),
        revision.trim()
    );
    fs::write(project.path().join(".pre-commit-config.yaml"), config).unwrap();
    shell.run("git", &["init", "--quiet"]);
    shell.run("pre-commit", &["install"]);
    let job =
        "variable \"at\" {}\nresource \"google_cloud_scheduler_job\" \"job\" {\n  schedule = var.at\n}\n";
    fs::write(project.path().join("main.tf"), job).unwrap();
    let commit = |schedule: &str| {
        fs::write(project.path().join("terraform.tfvars"), format!("at = \"{schedule}\"\n")).unwrap();
        shell.commit()
    };

    let (passed, said) = commit("0 9 * * *");
    assert!(passed && said.contains("Checked 1 schedule: no problems"), "{said}");
    let (passed, said) = commit("0 22-2 * * *");
    assert!(
        !passed && said.contains("error[wrapped-range]") && said.contains("terraform.tfvars:1:9"),
        "{said}"
    );
    let (passed, said) = commit("* 3 * * *");
    assert!(passed && said.contains("warning[every-minute]"), "{said}");
}

#[test]
#[ignore = "needs pre-commit and git; scripts/test runs it"]
fn the_hook_built_from_source_guards_commits() {
    check_hook("cronvoy", false);
}

#[test]
#[ignore = "needs pre-commit and git; scripts/test runs it"]
fn the_hook_for_an_installed_binary_guards_commits() {
    check_hook("cronvoy-system", true);
}
