//! The gcloud command that lets a job's account call its target.

use super::Command;
use crate::job::{Address, Job, Text, Value};

const RUN_INVOKER: &str = "roles/run.invoker";

/// `None` if the job names no account, or its address does not say what it calls.
pub fn command(job: &Job) -> Option<Command> {
    let account = [&job.oidc_account, &job.oauth_account, &job.account].into_iter().find_map(Value::given)?;
    let (mut command, role) = match job.uri.given() {
        Some(uri) => for_address(uri, &job.project)?,
        None => (
            on_project(job.project.given().filter(|_| job.is_query())?.clone()),
            Some("roles/bigquery.jobUser"),
        ),
    };
    command.flag("member", Text::format("serviceAccount:{}", &[account]));
    role.inspect(|role| command.flag("role", *role));
    Some(command)
}

fn on_project(project: Text) -> Command {
    Command::new("gcloud projects add-iam-policy-binding").named(project)
}

fn for_address(uri: &Text, own_project: &Value<Text>) -> Option<(Command, Option<&'static str>)> {
    let Address { host, path, .. } = Address::new(uri.shown());
    let located = |head: &str, name: &str, region: Option<&str>, project: Option<&str>| {
        let mut command = Command::new(head).named(uri.piece(name));
        command.optional(
            "project",
            &project.map_or(own_project.clone(), |project| Value::Given(uri.piece(project))),
        );
        command.optional("region", &region.map(|region| uri.piece(region)).into());
        command
    };
    let service = |name, region| {
        (located("gcloud run services add-iam-policy-binding", name, region, None), Some(RUN_INVOKER))
    };
    let run_job = |name: &str, region, project| {
        let name = name.strip_suffix(":run")?;
        Some((
            located("gcloud run jobs add-iam-policy-binding", name, Some(region), Some(project)),
            Some(RUN_INVOKER),
        ))
    };
    // A revision's tag stands before `---`.
    let labels: Vec<&str> = host.rsplit("---").next()?.split('.').collect();
    match (&labels[..], &path.split('/').collect::<Vec<_>>()[..]) {
        // SERVICE-HASH-CODE, where the code of the region is not documented.
        ([first, "a", "run", "app"], _) => Some(service(first.rsplitn(3, '-').nth(2)?, None)),
        ([first, region, "run", "app"], _) => Some(service(first.rsplit_once('-')?.0, Some(region))),
        ([first, "cloudfunctions", "net"], ["", name, ..])
            if !name.is_empty() && uri.piece(first).literal().is_some() =>
        {
            let (end, _) = first.match_indices('-').nth(1)?;
            // This one chooses the role that suits the function's generation.
            let head = "gcloud functions add-invoker-policy-binding";
            Some((located(head, name, Some(&first[..end]), Some(&first[end + 1..])), None))
        }
        (["run", "googleapis", "com"], ["", _, "projects", project, "locations", region, "jobs", name]) => {
            run_job(name, region, project)
        }
        ([first, "googleapis", "com"], [.., "namespaces", project, "jobs", name]) => {
            run_job(name, first.strip_suffix("-run")?, project)
        }
        (["workflowexecutions", "googleapis", "com"], ["", _, "projects", project, ..]) => {
            Some((on_project(uri.piece(project)), Some("roles/workflows.invoker")))
        }
        (["bigquery", "googleapis", "com"], [.., "projects", project, "jobs"]) => {
            Some((on_project(uri.piece(project)), Some("roles/bigquery.jobUser")))
        }
        _ => None,
    }
}
