use std::time::Duration;

use cronvoy_core::job::Value;
use cronvoy_core::schedule::Service;

use super::*;

const CRON_JOB: &str = "apiVersion: batch/v1\nkind: CronJob\nspec:\n";

#[test]
fn reads_app_engine_entries_but_not_elastic_beanstalks() {
    let text = "cron:\n- url: /task\n  schedule: every day 09:00\n  timezone: Asia/Tokyo\n  target: worker\n  \
        retry_parameters:\n    job_retry_limit: 2\n    job_age_limit: 2h\n    min_backoff_seconds: 2.5\n";
    let job = only_job("cron_prod.yaml", text);
    assert_eq!((job.service, job.time_zone.text()), (Service::AppEngine, Some("Asia/Tokyo")));
    assert_eq!(
        (&job.retry_count, &job.retry_duration),
        (&Value::Given(2), &Value::Given(Duration::from_secs(7200)))
    );
    assert_eq!(job.min_backoff, Value::Given(Duration::from_millis(2500)));
    assert_eq!(
        [&job.uri, &job.method, &job.app_service].map(Value::text),
        ["/task", "GET", "worker"].map(Some)
    );
    assert_eq!(schedules("cron.yaml", "version: 1\ncron:\n- url: /task\n  schedule: '0 9 * * *'\n"), NONE);
}

#[test]
fn the_kind_decides_the_dialect() {
    let document = |kind: &str| format!("---\nkind: {kind}\nspec:\n  schedule: '@daily'\n");
    let text =
        ["CronJob", "CloudSchedulerJob", "BigQueryDataTransferConfig", "Backup"].map(document).concat();
    let services: Vec<_> = scan("all.yaml", &text).jobs.iter().map(|found| found.job.service).collect();
    assert_eq!(services, [Service::Kubernetes, Service::Scheduler, Service::BigQuery]);
}

#[test]
fn reads_config_connector_targets() {
    let text = "kind: CloudSchedulerJob\nmetadata: {name: a}\nspec:\n  schedule: 0 9 * * *\n  retryConfig: {retryCount: 3}\n  \
        pubsubTarget:\n    data: aGk=\n    topicRef: {external: projects/p/topics/t}\n";
    let job = only_job("job.yaml", text);
    assert_eq!(
        (job.topic.text(), &job.body),
        (Some("projects/p/topics/t"), &Value::Given(b"hi".to_vec().into()))
    );
    assert_eq!(job.retry_count, Value::Given(3));
}

#[test]
fn reads_yaml_as_people_write_it() {
    let table = [
        ("  schedule: {{ .Values.schedule | quote }}\n", "?"),
        ("  schedule: \"${SCHEDULE}\"\n", "?"),
        (
            "{{- if .Values.on }}\n  schedule: 0 1 * * *\n  {{- include \"more\" . }}\n  a: {{ .b }}-c\n{{- end }}\n",
            "0 1 * * *",
        ),
        ("  base: &base {schedule: 0 1 * * *}\n  <<: *base\n", "0 1 * * *"),
        ("  schedule: >-\n    0 1\n    * * *\n", "0 1 * * *"),
        ("  schedule: 0 1 * * *\n  args: [\n    a,\n  ]\n", "0 1 * * *"),
    ];
    for (spec, expected) in table {
        assert_eq!(schedules("job.yaml", &format!("{CRON_JOB}{spec}")), [expected], "{spec}");
        assert_eq!(findings("job.yaml", &format!("{CRON_JOB}{spec}")), NONE, "{spec}");
    }
}

#[test]
fn names_the_cause_of_an_unquoted_star() {
    let text = format!("{CRON_JOB}  schedule: */2 * * * * # often\n");
    assert_eq!(findings("job.yaml", &text), ["error unquoted-schedule: */2 * * * *"]);
    assert_eq!(fixed("job.yaml", &text), format!("{CRON_JOB}  schedule: \"*/2 * * * *\" # often\n"));
}

#[test]
fn reports_a_broken_file_only_if_it_seems_to_hold_a_schedule() {
    assert_eq!(
        report(&[("job.yaml", &format!("{CRON_JOB}  schedule: 'a\n b: ["))]).diagnostics[0].finding.rule.id(),
        "unparsed-file"
    );
    assert_eq!(findings("roles.yaml", "kinds: [CronJob\nb: ]]"), NONE);
}

#[test]
fn reads_github_schedules_and_steps() {
    let text = format!(
        "on:\n  schedule:\n    - cron: '0 1 * * *'\n      timezone: Europe/Paris\nenv:\n  S: 0 2 * * *\njobs:\n  a:\n    steps:\n      \
         - run: |\n          echo ${{{{ toJSON(a) }}}} | cat\n          {CREATE} --schedule=\"${{{{ env.S }}}}\"\n      \
         - env: {{S: 0 3 * * *}}\n        run: >\n          {CREATE}\n          --schedule=\"$S\"\n      \
         - run: {CREATE} --schedule ${{{{ inputs.schedule }}}}\n"
    );
    assert_eq!(schedules("ci.yml", &text), ["0 1 * * *", "0 2 * * *", "0 3 * * *", "?"]);
    assert_eq!(findings("ci.yml", &text), NONE);
}

#[test]
fn reads_cloud_build_steps() {
    let text = format!(
        "substitutions:\n  _S: 0 1 * * *\nsteps:\n\
         - name: gcr.io/cloud-builders/gcloud\n  args: [scheduler, jobs, update, http, j, --schedule, '${{_S}}']\n\
         - name: cloud-sdk\n  entrypoint: bash\n  env: [H=2]\n  args:\n  - -c\n  - |\n    S=\"0 $$H * * *\"\n    {CREATE} --schedule=\"$$S\"\n\
         - name: cloud-sdk\n  script: {CREATE} --schedule='0 3 * * *'\n\
         - name: cloud-sdk\n  args: [gcloud, scheduler, jobs, update, http, j, --schedule=$_OTHER]\n"
    );
    assert_eq!(schedules("cloudbuild.yaml", &text), ["0 1 * * *", "0 2 * * *", "0 3 * * *", "?"]);
    assert_eq!(findings("cloudbuild.yaml", &text), NONE);
}
