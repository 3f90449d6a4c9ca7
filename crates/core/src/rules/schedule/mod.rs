//! How a schedule is written, and whether it does what it seems to.

pub(crate) mod date_or_weekday;
pub(crate) mod day_step_with_weekday;
pub(crate) mod every_minute;
pub(super) mod extra_text;
pub(crate) mod filled_gap;
pub(crate) mod foreign_cron;
pub(crate) mod google_grammar;
pub(crate) mod implementations_differ;
pub(crate) mod invalid_schedule;
pub(crate) mod long_interval;
pub(crate) mod missing_date;
pub(crate) mod never_runs;
pub(crate) mod no_listed_runs;
pub(crate) mod oversize_step;
pub(crate) mod quarter_months;
pub(crate) mod space_in_list;
pub(crate) mod step_without_range;
pub(crate) mod stray_character;
pub(crate) mod too_frequent;
pub(crate) mod undocumented_form;
pub(crate) mod uneven_step;
pub(crate) mod wrapped_range;
pub(crate) mod wrong_format;
