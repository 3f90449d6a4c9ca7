//! How a schedule is written, and whether it does what it seems to.

pub mod date_or_weekday;
pub mod day_step_with_weekday;
pub mod every_minute;
pub mod filled_gap;
pub mod foreign_cron;
pub mod google_grammar;
pub mod invalid_schedule;
pub mod long_interval;
pub mod missing_date;
pub mod never_runs;
pub mod oversize_step;
pub mod quarter_months;
pub mod space_in_list;
pub mod step_without_range;
pub mod stray_character;
pub mod too_frequent;
pub mod undocumented_form;
pub mod uneven_step;
pub mod wrapped_range;
pub mod wrong_format;
