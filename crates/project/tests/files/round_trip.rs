//! Any job, written in any format and read back, is the same job.

use std::time::Duration;

use cronvoy_core::Service;
use cronvoy_core::job::compare::compare;
use cronvoy_core::job::formats::{bq, gcloud, rest, terraform};
use cronvoy_core::job::{Body, Field, Pair, Row, Setting, Target, Type, Value};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

const AWKWARD: &str = r#"q[a-z '"$`\\%{}#,;^=*!é-]{0,12}z"#;

/// In a header or an address, `$NAME` and `{name}` are taken for placeholders.
const UNMARKED: &str = r#"q[a-z '"`\\#,;^=*!é-]{0,12}z"#;

fn setting(row: &'static Row) -> BoxedStrategy<Setting> {
    let text = |pattern: &'static str| pattern.prop_map(|text| Setting::Text(text.into())).boxed();
    match (row.field, row.holds) {
        (Field::Schedule, _) => text("every (day|monday) 0[0-9]:[0-5]3"),
        (Field::TimeZone, _) => text("Asia/Tokyo|Europe/Berlin"),
        (Field::DataSource, _) => text("scheduled_query|other_source"),
        (Field::Topic | Field::NotificationTopic, _) => text("projects/p1/topics/t[0-9]"),
        (Field::WriteMode, _) => text("WRITE_(APPEND|TRUNCATE)"),
        (Field::PartitionSize, _) => text("DAY|HOUR"),
        (Field::Project, _) => text("p1"),
        (Field::Description | Field::Sql, _) => text(AWKWARD),
        (Field::Uri | Field::Audience, _) => text(r"https://q[0-9]\.test/[a-w?&=*]{0,8}"),
        (_, Type::Text) => text("q[a-z]{0,3}[0-9]"),
        (_, Type::Time) => text("203[0-9]-01-01T00:00:00Z"),
        (_, Type::Keyword(words)) => {
            prop::sample::select(words).prop_map(|word| Setting::Text(word.into())).boxed()
        }
        (_, Type::Body) => AWKWARD.prop_map(|text| Setting::Body(Body::Text(text.into()))).boxed(),
        (_, Type::Count) => (1..6_i64).prop_map(Setting::Count).boxed(),
        (_, Type::Duration) => {
            (1..100_000_u64).prop_map(|millis| Setting::Duration(Duration::from_millis(millis))).boxed()
        }
        (_, Type::Switch) => Just(Setting::Switch(true)).boxed(),
        (_, Type::Pairs) => prop::collection::btree_map("k[a-z]{2}", UNMARKED, 1..4)
            .prop_map(|pairs| {
                Setting::Pairs(pairs.into_iter().map(|(key, value)| Pair::new(&key, value)).collect())
            })
            .boxed(),
    }
}

/// The generator goes by the schema, so a new row is tested without a change here.
fn any_job() -> impl Strategy<Value = Job> {
    prop::sample::select(&[Target::Http, Target::AppEngine, Target::PubSub, Target::Transfer][..])
        .prop_flat_map(|target| {
            let needed = [
                Field::Name,
                Field::Project,
                Field::Location,
                Field::Schedule,
                Field::Uri,
                Field::Topic,
                Field::DataSource,
                Field::Sql,
            ];
            let rows = target.rows().filter(|row| !row.spelling(target).terraform.is_empty());
            let given = |row: &'static Row| (Just(row.field), setting(row), prop::bool::weighted(0.3));
            rows.map(given).collect::<Vec<_>>().prop_map(move |settings| {
                let service = if target == Target::Transfer { Service::BigQuery } else { Service::Scheduler };
                let mut job = Job { service, target, ..Job::default() };
                for (field, setting, is_given) in settings {
                    job.set(field, (is_given || needed.contains(&field)).then_some(setting).into());
                }
                // A request has one token at most, and its settings need its account.
                if job.oidc_account.is_absent() {
                    job.audience = Value::Absent;
                } else {
                    job.oauth_account = Value::Absent;
                }
                if job.oauth_account.is_absent() {
                    job.scope = Value::Absent;
                }
                job
            })
        })
}

fn left_by(name: &str, text: &str) -> Job {
    let mut jobs = unit(&[(name, text)]).scan(now()).end_state().jobs;
    assert_eq!(jobs.len(), 1, "{text}");
    jobs.remove(0).job
}

fn script(job: &Job) -> Option<String> {
    let commands = match job.paused.is_on() {
        _ if job.is_transfer() => vec![bq::create(job).ok()?],
        true => gcloud::create_paused(job, None, now()).ok()?.into(),
        false => vec![gcloud::create(job, None).ok()?],
    };
    Some(commands.iter().map(|command| command.to_lines("")).collect::<Vec<_>>().join(" &&\n"))
}

#[test]
fn every_format_gives_the_job_back() {
    let config = Config {
        cases: 600,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(12),
        failure_persistence: None,
        ..Config::default()
    };
    let scripts = std::cell::Cell::new(0);
    let outcome = proptest::test_runner::TestRunner::new(config).run(&any_job(), |job| {
        let mut file = terraform::File::default();
        file.add(&job).unwrap();
        let (hcl, json) = (file.render(), rest::write(&job).unwrap());
        let mut readings =
            vec![(left_by("main.tf", &hcl), hcl), (rest::read(&json).unwrap().job, json.to_string())];
        readings.extend(script(&job).map(|text| (left_by("deploy.sh", &text), text)));
        scripts.set(scripts.get() + readings.len() - 2);
        for (mut read, text) in readings {
            // A listing does not say whom a transfer runs as, unless that is a service account.
            if text.starts_with('{') {
                read.account = job.account.clone();
            }
            prop_assert_eq!(
                [&read.name, &read.project, &read.location],
                [&job.name, &job.project, &job.location],
                "{}",
                text
            );
            prop_assert_eq!(
                [compare(&job, &read, now()), compare(&read, &job, now())],
                [Default::default(), Default::default()],
                "{}",
                text
            );
        }
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(scripts.get() > 300, "the clients can carry only {} of the jobs", scripts.get());
}
