use crate::rules::prelude::*;
use crate::schedule::parse::Format;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "`of quarter` means the first month of each quarter",
    details: "In Google's format `of quarter` is January, April, July and October, so `every day of quarter` \
        leaves eight months without a run.",
    bad: "cronvoy explain 'every monday of quarter 09:00'",
    good: "cronvoy explain '1st monday of quarter 09:00'",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    context.parsed().filter(|parsed| parsed.format == Format::Groc)?;
    let text = context.text.to_ascii_lowercase();
    if !text.trim_start().starts_with("every") || text.contains("month") {
        return None;
    }
    let start = text.find("quarter")?;
    let finding = Rule::QuarterMonths
        .finding(Field::Schedule, "`of quarter` runs only in January, April, July and October");
    Some(
        finding
            .at(start..start + "quarter".len())
            .help("leave it out to run all year, or write `1st` for one run a quarter"),
    )
}
