//! The shortest way to name a set of days, for a sentence or a guard.

use std::sync::LazyLock;

use super::{ALL_MONTHS, ALL_WEEKDAYS, Count, DayRule, Days, Term};
use crate::schedule::bits;
use crate::schedule::few::Few;

/// The days of any of `groups`, less those of any of `exceptions`.
pub(crate) struct Wording {
    pub groups: Vec<Group>,
    pub exceptions: Vec<Group>,
}

/// The days of any of the terms, within the months.
pub(crate) struct Group {
    pub terms: Vec<Term>,
    pub months: u16,
    /// Whether it is for leap years alone, or for the others alone.
    pub leap: Option<bool>,
}

impl Days {
    pub(crate) fn wording(&self) -> Wording {
        let plain = Wording { groups: self.plain_groups(), exceptions: Vec::new() };
        if matches!(&plain.groups[..], [only] if only.leap.is_none() && !only.terms.iter().any(needs_both)) {
            return plain;
        }
        let covering = Wording { groups: self.covered_within(self), exceptions: Vec::new() };
        // An exception names at least two things, so it cannot be shorter.
        if covering.length() <= 4 {
            return if covering.length() < plain.length() { covering } else { plain };
        }
        let is_used =
            |weekday: &u8| !self.intersection(&Self::new(Term::weekdays(*weekday), ALL_MONTHS)).is_empty();
        let weekdays = Term::weekdays((0..7).map(|day| 1 << day).filter(is_used).sum());
        let left_out = Self::new(weekdays, self.months()).without(self);
        let excepting = Wording {
            groups: vec![Group { terms: vec![weekdays], months: self.months(), leap: None }],
            exceptions: left_out.covered_within(&Self::all().without(self)),
        };
        [plain, covering, excepting].into_iter().min_by_key(Wording::length).expect("there are three")
    }

    /// Near a month's end, which weekday is nearest depends on the month's length too.
    pub(crate) fn wording_without_late_nearest_weekdays(&self) -> Wording {
        let wording = self.wording();
        let mut terms = wording.groups.iter().chain(&wording.exceptions).flat_map(|group| &group.terms);
        match terms.any(|term| term.count == Count::NearestWeekday && term.numbers >> 27 != 0) {
            true => Wording { groups: self.plain_groups(), exceptions: Vec::new() },
            false => wording,
        }
    }

    fn plain_groups(&self) -> Vec<Group> {
        let rules = self.rules();
        let group = |rule: &DayRule| {
            let dates = (rule.dates != 0).then_some(Term::dates(rule.dates));
            let coinciding =
                rule.coinciding.iter().map(|(dates, weekdays)| Term::dates(*dates).on(*weekdays));
            let nth =
                rule.nth.iter().map(|(nth, weekdays)| Term::new(Count::Weeks, (*nth).into()).on(*weekdays));
            let weekdays = (rule.weekdays != 0).then_some(Term::weekdays(rule.weekdays));
            Group {
                terms: dates.into_iter().chain(coinciding).chain(nth).chain(weekdays).collect(),
                months: if rules.len() == 1 { rule.written_months() } else { rule.months },
                leap: rule.leap,
            }
        };
        rules.iter().map(group).collect()
    }

    /// Groups that hold all of these days, and none outside `allowed`. Each term is the one that adds most.
    fn covered_within(&self, allowed: &Self) -> Vec<Group> {
        static TERMS: LazyLock<Vec<(Term, Days)>> =
            LazyLock::new(|| single_terms().map(|term| (term, Days::new(term, ALL_MONTHS))).collect());
        let fitting = |&(term, ref everywhere): &(Term, Days)| {
            let months = everywhere.intersection(self).months() & !everywhere.without(allowed).months();
            let is_everywhere = months == everywhere.months();
            (months != 0)
                .then(|| (term, if is_everywhere { ALL_MONTHS } else { months }, Self::new(term, months)))
        };
        let candidates: Vec<_> = TERMS.iter().filter_map(fitting).collect();
        let (mut left, mut groups) = (self.clone(), Vec::<Group>::new());
        // Of equals `max_by_key` takes the last, and the plainest come first.
        while let Some((term, months, days)) =
            candidates.iter().rev().max_by_key(|(.., days)| days.intersection(&left).size())
            && !days.intersection(&left).is_empty()
        {
            left = left.without(days);
            match groups.iter_mut().find(|group| group.months == *months) {
                Some(group) => group.terms.push(*term),
                None => groups.push(Group { terms: vec![*term], months: *months, leap: None }),
            }
        }
        groups.iter_mut().for_each(Group::join_terms);
        groups.extend(left.plain_groups());
        groups
    }
}

/// Each term that names one weekday, or one day in a month.
fn single_terms() -> impl Iterator<Item = Term> {
    let each = |count: Count, most: u32| (0..most).map(move |number| Term::new(count, 1 << number));
    let on_each_weekday = |term: Term| (0..7).map(move |weekday| term.on(1 << weekday));
    let counted = each(Count::Dates, 31)
        .chain(each(Count::BusinessDays, 23))
        .chain(each(Count::Weeks, 5).flat_map(on_each_weekday));
    let both_ways = counted.flat_map(|term| [term, term.backwards()]);
    let mut terms: Vec<Term> = both_ways.chain(each(Count::NearestWeekday, 31)).collect();
    // "The last day of March" is better said as a date, and "the first business day" than a nearest weekday.
    terms.order_by(|term| (term.count, term.from_end));
    on_each_weekday(Term::EVERY_DAY).chain(terms)
}

/// Whether it is dates that count only on some weekdays.
fn needs_both(term: &Term) -> bool {
    term.count == Count::Dates && term.weekdays != ALL_WEEKDAYS && !term.is_weekly()
}

impl Group {
    /// Makes one term of those that differ only in their numbers, and then of those that differ only in their weekdays.
    fn join_terms(&mut self) {
        let kind = |term: &Term| (term.is_weekly(), term.from_end, term.count);
        self.terms.order_by(|term| (kind(term), term.weekdays));
        self.terms.dedup_by(|next, kept| {
            let joins = kind(next) == kind(kept) && next.weekdays == kept.weekdays;
            kept.numbers |= if joins { next.numbers } else { 0 };
            joins
        });
        self.terms.order_by(|term| (kind(term), term.numbers));
        self.terms.dedup_by(|next, kept| {
            let joins = kind(next) == kind(kept) && next.numbers == kept.numbers;
            kept.weekdays |= if joins { next.weekdays } else { 0 };
            joins
        });
    }
}

impl Wording {
    /// About how many things it names.
    fn length(&self) -> usize {
        let of_term = |term: &Term| 1 + bits::stretches(term.numbers).count() + usize::from(needs_both(term));
        let of_group = |group: &Group| {
            group.terms.iter().map(of_term).sum::<usize>()
                + usize::from(group.months != ALL_MONTHS)
                + usize::from(group.leap.is_some())
        };
        self.groups.iter().chain(&self.exceptions).map(of_group).sum()
    }
}
