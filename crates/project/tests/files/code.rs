use std::time::Duration;

use cronvoy_core::job::Value;
use cronvoy_core::schedule::Service;

use super::*;

const IMPORT: &str = "import { onSchedule } from \"firebase-functions/v2/scheduler\";\n";

#[test]
fn reads_second_generation_functions() {
    let text = format!(
        "{IMPORT}const HOUR = 9;\nconst shared = {{ timeZone: 'Asia/Tokyo', region: 'asia-east1' }} as const;\n\
         export const nightly = onSchedule({{ ...shared, schedule: `0 ${{HOUR}} * * *`, retryCount: 2, timeoutSeconds: 60 }}, run);\n"
    );
    let job = only_job("functions/src/index.ts", &text);
    assert_eq!(job.name.text(), Some("firebase-schedule-nightly-asia-east1"));
    assert_eq!([job.schedule.text(), job.time_zone.text()], [Some("0 9 * * *"), Some("Asia/Tokyo")]);
    assert_eq!((job.retry_count, job.deadline), (Value::Given(2), Value::Given(Duration::from_secs(180))));
    assert_eq!(only_job("functions/src/reports.ts", &text).name, Value::Unresolved);
}

#[test]
fn reads_first_generation_chains() {
    let chain = "exports.a = functions\n  .pubsub.schedule('every day 09:00')\n  .timeZone('Asia/Tokyo')\n  .onRun(run);\n";
    assert_eq!(only_job("index.js", chain).time_zone.text(), Some("Asia/Tokyo"));
    let job = only_job("index.js", &chain.replace(".timeZone('Asia/Tokyo')", ""));
    assert_eq!((job.time_zone, job.implied_zone), (Value::Absent, Some("America/Los_Angeles")));
}

#[test]
fn does_not_guess_at_a_value_that_can_change() {
    let bodies = [
        "let s = '0 1 * * *'; s = other; onSchedule(s, f);",
        "const s = '0 1 * * *'; function make(s) { return onSchedule(s, f); }",
        "const o = { schedule: '0 1 * * *' }; o.schedule = other; onSchedule(o, f);",
        "onSchedule({ schedule: '0 1 * * *', ...other }, f);",
        "const a = b, b = a; onSchedule(a, f);",
        "onSchedule(options(), f);",
    ];
    for body in bodies {
        assert_eq!(schedules("index.js", &format!("{IMPORT}{body}")), ["?"], "{body}");
    }
}

#[test]
fn leaves_look_alikes_alone() {
    assert_eq!(
        schedules("a.js", "const cron = require('node-cron'); cron.schedule('bad', f); job.onRun(f);"),
        NONE
    );
    assert_eq!(
        schedules("a.tsx", "const Button = ({ onSchedule }) => <a onClick={() => onSchedule('bad')} />;"),
        NONE
    );
    assert_eq!(
        schedules(
            "a.tsx",
            "import { db } from './firebase';\nconst f = ({ onSchedule }) => onSchedule('bad', db);"
        ),
        NONE
    );
    assert_eq!(schedules("index.js", &format!("{IMPORT}// onSchedule('bad', f)\n")), NONE);
}

#[test]
fn reads_python_functions() {
    let text = "from firebase_functions import scheduler_fn\n\n\
        @scheduler_fn.on_schedule(schedule=\"every day 09:00\", timezone=scheduler_fn.Timezone(\"Asia/Tokyo\"))\ndef tidy(event): ...\n";
    let job = only_job("functions/main.py", text);
    assert_eq!(
        [job.name.text(), job.time_zone.text()],
        [Some("firebase-schedule-tidy-us-central1"), Some("Asia/Tokyo")]
    );
}

#[test]
fn reads_airflow_dags() {
    let table: &[(&str, &[&str])] = &[
        ("with models.DAG('a', schedule_interval='@daily') as dag: pass", &["@daily"]),
        ("H = 2\ndag = DAG(dag_id='a', schedule=f'0 {H} * * MON#1', **more)", &["0 2 * * MON#1"]),
        ("@dag(schedule=CronTriggerTimetable('0 1 * * *', timezone='UTC'))\ndef a(): pass", &["0 1 * * *"]),
        ("DAG('a', schedule=Variable.get('s'))", &["?"]),
        ("s = ''\nDAG('a', schedule=s)", &["?"]),
        (
            "DAG('a', schedule=None)\nDAG('b', schedule=timedelta(days=1))\nDAG('c', schedule=[data])",
            &["timedelta(days=1)"],
        ),
    ];
    for (body, expected) in table {
        let text = format!("from airflow import DAG\n{body}\n");
        assert_eq!(schedules("dag.py", &text), *expected, "{body}");
        assert_eq!(findings("dag.py", &text), NONE, "{body}");
    }
    let job = only_job(
        "dag.py",
        "import airflow\n@dag(schedule='@daily', start_date=pendulum.datetime(2027, 1, 1, tz='Asia/Tokyo'))\ndef a(): pass",
    );
    assert_eq!(
        (job.service, job.name.text(), job.time_zone.text()),
        (Service::Composer, Some("a"), Some("Asia/Tokyo"))
    );
}
