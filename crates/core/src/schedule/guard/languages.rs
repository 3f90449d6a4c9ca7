//! A guard in GoogleSQL, sh, Python and JavaScript.

use chrono::Datelike;

use super::Condition::{self, All, Among, Any, AtLeast, Not};
use super::{Guard, Quantity};
use crate::schedule::few::Few;

/// A language that a guard can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// A boolean expression over `@run_time`.
    Sql,
    /// `is_due [UNIX_TIME]`, for GNU's or busybox's `date`.
    Sh,
    /// `is_due(when)`, on an aware datetime.
    Python,
    /// `isDue(when)`, on a Date.
    Js,
}

use Language::{Js, Python, Sh, Sql};

impl Language {
    /// The spellings in `--guard`.
    pub const IDS: [&str; 4] = ["sql", "sh", "python", "js"];

    /// The language of one of [`Self::IDS`].
    pub fn from_id(id: &str) -> Option<Self> {
        Some([Sql, Sh, Python, Js][Self::IDS.iter().position(|known| *known == id)?])
    }

    /// And, or, not, and equals.
    fn operators(self) -> [&'static str; 4] {
        match self {
            Sql => ["AND", "OR", "NOT ", "="],
            Sh => ["&&", "||", "!", "=="],
            Python => ["and", "or", "not ", "=="],
            Js => ["&&", "||", "!", "==="],
        }
    }
}

impl Guard {
    /// The guard's source code.
    pub fn write(&self, language: Language) -> String {
        let writer = Writer { language, zone: self.zone };
        let mut used = self.condition.quantities();
        used.order_by(|quantity| *quantity);
        used.dedup();
        let variables = |pattern: &str| -> String {
            let defined = used
                .iter()
                .filter_map(|quantity| Some((writer.name(*quantity), writer.definition(*quantity)?)));
            defined.map(|(name, value)| pattern.replace("NAME", &name).replace("VALUE", &value)).collect()
        };
        let (meaning, zone) = (&self.meaning, self.zone);
        let condition = |indent: &str| writer.lines(&self.condition, indent);
        match language {
            Sql => condition("  "),
            Sh => {
                let needs_zone = format!(
                    "  # Without the zone's file, date would use UTC and not say so.\n  \
                     [ -e \"${{TZDIR:-/usr/share/zoneinfo}}/{zone}\" ] || {{ echo 'is_due: install tzdata' >&2; exit 2; }}\n"
                );
                format!(
                    "# {meaning}\nis_due() (\n{}  fields=$(TZ={zone} date -d \"@${{1:-$(date +%s)}}\" \\\n    \
                     '+year=%Y month=%-m day=%-d weekday=%w hour=%-H minute=%-M date=%Y%m%d') || exit 2\n  \
                     eval \"$fields\"\n{}  [ $(({})) = 1 ]\n)",
                    if matches!(zone, "UTC" | "Etc/UTC") { "" } else { &needs_zone },
                    variables("  NAME=$((VALUE))\n"),
                    condition("    "),
                )
            }
            Python => {
                let needs = |wanted: fn(&Quantity) -> bool, import: &'static str| {
                    if used.iter().any(wanted) { import } else { "" }
                };
                format!(
                    "{}{}from zoneinfo import ZoneInfo\n\n\ndef is_due(when):\n    \"\"\"{meaning}\"\"\"\n    \
                     local = when.astimezone(ZoneInfo(\"{zone}\"))\n{}    return (\n        {}\n    )",
                    needs(|it| matches!(it, Quantity::MonthLength | Quantity::DaysLeft), "import calendar\n"),
                    needs(|it| matches!(it, Quantity::DayOfCycle(..)), "import datetime\n"),
                    variables("    NAME = VALUE\n"),
                    condition("        "),
                )
            }
            Js => format!(
                "// {meaning}\nfunction isDue(when) {{\n  \
                 // The local clock's reading, held as if it were UTC.\n  \
                 const local = new Date(when.toLocaleString(\"en-US\", {{ timeZone: \"{zone}\", hourCycle: \"h23\" }}) + \" UTC\");\n\
                 {}  return (\n    {}\n  );\n}}",
                variables("  const NAME = VALUE;\n"),
                condition("    "),
            ),
        }
    }
}

struct Writer {
    language: Language,
    zone: &'static str,
}

impl Writer {
    /// The outermost parts, one on each line.
    fn lines(&self, condition: &Condition, indent: &str) -> String {
        self.joined(condition, &format!("\n{indent}"))
    }

    fn joined(&self, condition: &Condition, gap: &str) -> String {
        let [and, or, not, equals] = self.language.operators();
        let each = |parts: &[Condition], link: &str| {
            parts.iter().map(|part| self.operand(part)).collect::<Vec<_>>().join(&format!("{gap}{link} "))
        };
        match condition {
            All(parts) if parts.is_empty() => format!("1 {equals} 1"),
            All(parts) => each(parts, and),
            Any(parts) => each(parts, or),
            Not(inner) => format!("{not}({})", self.joined(inner, " ")),
            Among(quantity, numbers) => self.among(*quantity, numbers),
            AtLeast(quantity, number) => {
                format!("{} >= {}", self.name(*quantity), self.literal(*quantity, *number))
            }
        }
    }

    fn operand(&self, condition: &Condition) -> String {
        let text = self.joined(condition, " ");
        let [and, or, ..] = self.language.operators();
        let is_compound = match condition {
            All(_) | Any(_) => true,
            Among(..) => {
                self.language != Sql
                    && (text.contains(&format!(" {and} ")) || text.contains(&format!(" {or} ")))
            }
            Not(_) | AtLeast(..) => false,
        };
        if is_compound { format!("({text})") } else { text }
    }

    fn among(&self, quantity: Quantity, numbers: &[u32]) -> String {
        let (name, literal) = (self.name(quantity), |number: &u32| self.literal(quantity, *number));
        let equals = self.language.operators()[3];
        let list = || numbers.iter().map(literal).collect::<Vec<_>>().join(", ");
        match (numbers, self.language) {
            ([only], _) => format!("{name} {equals} {}", literal(only)),
            ([first, _, .., last], language) if (last - first) as usize + 1 == numbers.len() => {
                let (first, last) = (literal(first), literal(last));
                match language {
                    Sql => format!("{name} BETWEEN {first} AND {last}"),
                    Python => format!("{first} <= {name} <= {last}"),
                    Sh | Js => format!("{name} >= {first} && {name} <= {last}"),
                }
            }
            (_, Sql) => format!("{name} IN ({})", list()),
            (_, Python) => format!("{name} in ({})", list()),
            (_, Js) => format!("[{}].includes({name})", list()),
            (_, Sh) => {
                let stretches = numbers.chunk_by(|number, next| number + 1 == *next);
                let tests = stretches
                    .flat_map(|stretch| stretch.chunks(if stretch.len() == 2 { 1 } else { stretch.len() }));
                tests.map(|stretch| self.among(quantity, stretch)).collect::<Vec<_>>().join(" || ")
            }
        }
    }

    fn literal(&self, quantity: Quantity, number: u32) -> String {
        let date = || format!("{:04}-{:02}-{:02}", number / 10_000, number / 100 % 100, number % 100);
        match (quantity, self.language) {
            (Quantity::Weekday, Sql) => (number + 1).to_string(),
            (Quantity::Date, Sql) => format!("DATE '{}'", date()),
            (Quantity::Date, Python | Js) => format!("\"{}\"", date()),
            _ => number.to_string(),
        }
    }

    /// How a condition refers to a quantity. An SQL expression has no variables.
    fn name(&self, quantity: Quantity) -> String {
        let name = match quantity {
            _ if self.language == Sql => return self.in_sql(quantity),
            Quantity::Year => "year",
            Quantity::Month => "month",
            Quantity::Day => "day",
            Quantity::Weekday => "weekday",
            Quantity::Hour => "hour",
            Quantity::Minute => "minute",
            Quantity::Date => "date",
            Quantity::MonthLength => "month_length",
            Quantity::DaysLeft => "days_left",
            Quantity::DayOfCycle(..) => "day_of_cycle",
            Quantity::MonthOfCycle(..) => "month_of_cycle",
        };
        if self.language == Js { crate::schedule::words::camel_case(name) } else { name.into() }
    }

    fn in_sql(&self, quantity: Quantity) -> String {
        let date = format!("DATE(@run_time, '{}')", self.zone);
        let extract = |part: &str| format!("EXTRACT({part} FROM @run_time AT TIME ZONE '{}')", self.zone);
        match quantity {
            Quantity::Year => extract("YEAR"),
            Quantity::Month => extract("MONTH"),
            Quantity::Day => extract("DAY"),
            Quantity::Weekday => extract("DAYOFWEEK"),
            Quantity::Hour => extract("HOUR"),
            Quantity::Minute => extract("MINUTE"),
            Quantity::Date => date,
            Quantity::MonthLength => format!("EXTRACT(DAY FROM LAST_DAY({date}))"),
            Quantity::DaysLeft => format!("DATE_DIFF(LAST_DAY({date}), {date}, DAY)"),
            Quantity::DayOfCycle(start, length) => {
                format!("MOD(DATE_DIFF({date}, DATE '{start}', DAY), {length})")
            }
            Quantity::MonthOfCycle(start, length) => {
                format!("MOD(DATE_DIFF({date}, DATE '{start}', MONTH), {length})")
            }
        }
    }

    /// The value of a quantity's variable. `None` where `date` has set it.
    fn definition(&self, quantity: Quantity) -> Option<String> {
        let pick = |sh: &str, python: &str, js: &str| {
            let text = match self.language {
                Python => python,
                Js => js,
                Sh | Sql => sh,
            };
            (!text.is_empty()).then(|| text.to_owned())
        };
        let of = |quantity| self.definition(quantity).unwrap_or_else(|| self.name(quantity));
        match quantity {
            Quantity::Year => pick("", "local.year", "local.getUTCFullYear()"),
            Quantity::Month => pick("", "local.month", "local.getUTCMonth() + 1"),
            Quantity::Day => pick("", "local.day", "local.getUTCDate()"),
            Quantity::Weekday => pick("", "local.isoweekday() % 7  # Sunday is 0", "local.getUTCDay()"),
            Quantity::Hour => pick("", "local.hour", "local.getUTCHours()"),
            Quantity::Minute => pick("", "local.minute", "local.getUTCMinutes()"),
            Quantity::Date => pick("", "local.date().isoformat()", "local.toISOString().slice(0, 10)"),
            Quantity::MonthLength => pick(
                "(month == 2 ? 28 + (year % (year % 100 ? 4 : 400) == 0) : 30 + (month + month / 8) % 2)",
                "calendar.monthrange(local.year, local.month)[1]",
                "new Date(Date.UTC(local.getUTCFullYear(), local.getUTCMonth() + 1, 0)).getUTCDate()",
            ),
            Quantity::DaysLeft => Some(format!("{} - {}", of(Quantity::MonthLength), of(Quantity::Day))),
            Quantity::DayOfCycle(start, length) => pick(
                &format!(
                    "($(date -ud \"$year-$month-$day 00:00\" +%s) - $(date -ud '{start} 00:00' +%s)) / 86400 % {length}"
                ),
                &format!("(local.date() - datetime.date.fromisoformat(\"{start}\")).days % {length}"),
                &format!("Math.floor((local - Date.parse(\"{start}\")) / 86400000) % {length}"),
            ),
            Quantity::MonthOfCycle(start, length) => Some(format!(
                "(({} - {}) * 12 + {} - {}) % {length}",
                of(Quantity::Year),
                start.year(),
                of(Quantity::Month),
                start.month()
            )),
        }
    }
}
