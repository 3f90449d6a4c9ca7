//! Schedules to start from.

use cronvoy_core::schedule::clock;

pub const FIRST: &str = "0 9 * * 1-5";

/// Groups of schedules, each with a few words on why it is there.
pub const GROUPS: [(&str, [(&str, &str); 5]); 4] = [
    (
        "Cron",
        [
            ("*/5 * * * *", "Every five minutes"),
            ("0 */6 * * *", "Four times a day"),
            ("*/15 9-17 * * 1-5", "Office hours"),
            ("30 4 1 * *", "Monthly"),
            ("0 6 1 1,4,7,10 *", "Quarterly"),
        ],
    ),
    (
        "Google's format",
        [
            ("every day 06:00", "Daily"),
            ("every 2 hours synchronized", "Pinned to the clock"),
            ("every 30 minutes from 08:00 to 18:00", "A daily window"),
            ("every mon,thu 18:30", "Twice a week"),
            ("1st monday of month 10:00", "What cron cannot say"),
        ],
    ),
    (
        "Plain English",
        [
            ("every weekday at 9am", "Weekday mornings"),
            ("mondays and thursdays at 6:30 pm", "Twice a week"),
            ("every 15 minutes on weekends", "Only on some days"),
            ("noon on the 1st and 15th", "Twice a month"),
            ("every day at midnight", "Nightly"),
        ],
    ),
    (
        "Common mistakes",
        [
            ("* */3 * * *", "480 runs a day, not 8"),
            ("*/45 * * * *", "Not every 45 minutes"),
            ("0 10 1-7 * 1", "Not the first Monday"),
            ("0 22-2 * * *", "Ranges do not wrap"),
            ("0 0 31 * *", "Misses five months"),
        ],
    ),
];

/// A schedule that someone might really write. `below(n)` gives a random number less than `n`.
pub fn random(mut below: impl FnMut(usize) -> usize) -> String {
    let (minute, hour) = (below(12) * 5, below(24));
    let time = clock((hour * 60 + minute) as u32);
    let (shape, date, start, end) = (below(8), 1 + below(28), 6 + below(4), 16 + below(5));
    let mut one_of = |choices: &[&'static str]| choices[below(choices.len())];
    let step = one_of(&["5", "10", "15", "20", "30"]);
    let weekday = one_of(&["monday", "tuesday", "wednesday", "thursday", "friday"]);
    match shape {
        0 => format!("*/{step} {start}-{end} * * {}", one_of(&["*", "1-5"])),
        1 => format!("{minute} */{} * * *", one_of(&["2", "3", "4", "6", "8", "12"])),
        2 => format!("{minute} {hour} * * {}", one_of(&["1-5", "0,6", "1,3,5", "MON", "FRI"])),
        3 => format!("{minute} {hour} {date} {} *", one_of(&["*", "*/3", "1,7"])),
        4 => format!("{minute} {start},{end} * * *"),
        5 => format!("every {weekday} {time}"),
        6 => format!("{} {weekday} of month {time}", one_of(&["1st", "2nd", "3rd", "1st,3rd"])),
        _ => format!("every {step} minutes from 0{start}:00 to {end}:00"),
    }
}

#[cfg(test)]
mod tests {
    use chrono::DateTime;
    use cronvoy_core::job::Job;
    use cronvoy_core::rules;
    use cronvoy_core::rules::Severity;
    use cronvoy_core::schedule::Service;
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    fn problems(schedule: &str) -> Vec<cronvoy_core::rules::Finding> {
        let job = Job::bare(schedule, Some("UTC"), Service::Scheduler);
        rules::check(&job, DateTime::from_timestamp(1_800_000_000, 0).unwrap())
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn each_example_is_what_its_group_says() {
        for (group, examples) in GROUPS {
            for (schedule, _) in examples {
                let findings = problems(schedule);
                match group {
                    "Common mistakes" => assert!(!findings.is_empty(), "{schedule}"),
                    "Plain English" => {
                        assert!(findings.iter().all(|finding| finding.rule.is_about_spelling()), "{schedule}")
                    }
                    _ => assert_eq!(findings, [], "{schedule}"),
                }
            }
        }
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn random_schedules_have_no_mistakes() {
        let mut seed = 1u64;
        for _ in 0..300 {
            let schedule = random(|limit| {
                seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                (seed >> 33) as usize % limit
            });
            assert!(
                problems(&schedule).iter().all(|finding| finding.severity == Severity::Note),
                "{schedule}"
            );
        }
    }
}
