#![no_main]

use cronvoy_core::job::Value;
use cronvoy_core::job::compare::compare;
use cronvoy_core::job::formats::{bq, gcloud, terraform};
use cronvoy_core::job::secrets::{Secrets, Variables};
use cronvoy_fuzz::now;

// A listing goes all the way to an export.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(page) = cronvoy_scan::listing::parse(&cronvoy_scan::decode(bytes)) else { return };
    for mut deployed in page.jobs().unwrap_or_default() {
        let job = &mut deployed.job;
        job.account = Value::Absent;
        assert!(compare(job, job, now()).changes.is_empty());
        cronvoy_core::rules::check(job, now());
        let mut secrets = Secrets::default();
        secrets.add_job(job);
        let _ = Variables::new(&secrets).replace_in(job);
        let _ = (
            gcloud::create(job, None),
            bq::create(job),
            terraform::File::default().import(job, &deployed.resource),
        );
    }
});
