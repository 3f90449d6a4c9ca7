"""Seeded cron schedules, valid and not, each with a zone and a stretch of time to list its runs in."""

import random
from dataclasses import dataclass
from datetime import datetime

MONTHS = ["JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"]
WEEKDAYS = ["SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"]
BOUNDS = [(0, 59), (0, 23), (1, 31), (1, 12), (0, 6)]
MINUTE, HOUR, DATE, MONTH, WEEKDAY = range(5)

# Both hemispheres, a change at midnight, and one of half an hour.
CLOCK_CHANGES = {
    "America/New_York": ["2027-03-14T07:00", "2027-11-07T06:00"],
    "Europe/Berlin": ["2027-03-28T01:00", "2027-10-31T01:00"],
    "Australia/Sydney": ["2027-04-03T16:00", "2027-10-02T16:00"],
    "America/Santiago": ["2027-04-04T03:00", "2027-09-05T04:00"],
    "Australia/Lord_Howe": ["2027-04-03T15:00", "2027-10-02T15:30"],
}
MACROS = "hourly daily midnight weekly monthly quarterly yearly annually fortnightly"
DURATIONS = "90m 1h 1h30m 1.5h 3600s 24h 0h45m 1d 1w 1H 90 PT5M 1h30 120000ms"
WHOLE = [
    *(spell("@" + name) for name in MACROS.split() for spell in (str.lower, str.upper, str.title)),
    *("@every " + duration for duration in DURATIONS.split()),
    *("@EVERY 1h", "@every  1h", "0 9 * *", "0  9 *  * *", "0\t9 * * *", " 0 9 * * *", "0 9 * * * ", " @daily"),
    *("0 9 * * * 0", "0 9 * * 1 0", "0 9 1 * * 00", "0 9 * * * 0 *", "0 0 9 * * *", "0 0 9 * * ?", "0 0 9 ? * MON"),
    *("0 9 * * ? *", "0 9 * * * 61", "0, 30 9 * * *", "0 9 * * MON-FRI 0", "0 0 31 2 *", "0 0 30 2 1", "0 0 29 2 *"),
]


@dataclass(frozen=True)
class Case:
    schedule: str
    zone: str
    # Minutes since 1970. The runs are those after the first, up to and including the second.
    after: int
    until: int


def minutes(time: str) -> int:
    return int(datetime.fromisoformat(time + "+00:00").timestamp()) // 60


class Generator(random.Random):
    def value(self, field: int) -> int:
        low, high = BOUNDS[field]
        # The hours in which clocks change matter most.
        return self.choice([23, 0, 1, 2, 3]) if field == HOUR and self.random() < 0.6 else self.randint(low, high)

    def spell(self, field: int, value: int) -> str:
        if field < MONTH or self.random() < 0.6:
            return str(value)
        name = MONTHS[value - 1] if field == MONTH else WEEKDAYS[value]
        return self.choice([name, name, name.lower(), name.title()])

    def plain(self, field: int) -> str:
        low, high = BOUNDS[field]
        first = min(self.value(field), high - 1)
        a, b = self.spell(field, first), self.spell(field, self.randint(first + 1, high))
        step = self.randint(2, (high - low) // 2 + 1)
        return self.choice([a, a, b, f"{a},{b}", f"{a}-{b}", f"{a}-{b}/{step}", f"*/{step}"])

    def awkward(self, field: int) -> str:
        low, high = BOUNDS[field]
        first = self.randint(low, high - 1)
        a, b = self.spell(field, first), self.spell(field, self.randint(first + 1, high))
        step, nth = self.randint(2, (high - low) // 2 + 1), self.randint(1, 5)
        forms = [
            *(f"{a}/{step}", f"{high}/{step}", f"{a}/1", "*/1", f"{low}-{high}", f"{low}-{high}/1", f"*,{a}"),
            *(f"{a},*/{step}", f"*/{step},{a}", f"{a}-{a}", f"{a}-{a}/{step}", f"{b}-{a}", f"{b}-{a}/{step}"),
            *(f"*/{high}", f"*/{high + 1}", f"*/{high + 30}", f"{a}-{b}/{high}", "*/0", f"{first:03}", f"{b},{a},{a}"),
            *("?", f"?/{step}", f"?,{a}", str(high + 2), f"{a}-{high + 2}", f"{a},", f"{a},,{b}", f"{a}-", f"-{a}"),
        ]
        own = {
            DATE: f"0 L L l {a},L LW L-{nth} {a}W {a}W {b}W,{a} {a}-L",
            MONTH: "0 MARCH SEPT",
            WEEKDAY: f"7 7 {first}-7 0-7 1-7 7-{nth} {b}-0 {b}-SUN {first}-7/2 7/2 MONDAY TUES L L{first} {a}L "
            f"{a}#{nth} {a}#{nth} 7#{nth} {a}#6 {a}#{nth},{b} {a}#{nth},{b}#1 L{first},{b}#{nth}",
        }.get(field, "")
        return self.choice(own.split() if own and self.random() < 0.5 else forms)

    def field(self, field: int, star: float, awkward: float) -> str:
        dice = self.random()
        return "*" if dice < star else self.awkward(field) if dice < star + awkward else self.plain(field)

    def around_a_change(self) -> Case:
        zone = self.choice(list(CLOCK_CHANGES))
        change = minutes(self.choice(CLOCK_CHANGES[zone]))
        schedule = f"{self.field(MINUTE, 0.03, 0.25)} {self.field(HOUR, 0.2, 0.2)} * * *"
        return Case(schedule, zone, change - 200, change + 25 * 60)

    def over_a_year(self, schedule: str = "") -> Case:
        days = f"{self.field(DATE, 0.4, 0.3)} {self.field(MONTH, 0.7, 0.12)} {self.field(WEEKDAY, 0.3, 0.4)}"
        start = minutes("2027-12-20T00:00")
        return Case(schedule or f"7 12 {days}", "UTC", start, start + (40 if schedule else 380) * 24 * 60)


def cases(seed: int, count: int) -> list[Case]:
    generator = Generator(seed)
    found = dict.fromkeys(generator.over_a_year(schedule) for schedule in WHOLE)
    while len(found) < count:
        found[generator.around_a_change() if generator.random() < 0.45 else generator.over_a_year()] = None
    return list(found)
