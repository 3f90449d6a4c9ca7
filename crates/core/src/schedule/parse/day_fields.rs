//! How cron's two day fields combine, which differs between schedulers.

use super::field::FieldValue;
use super::{Departure, DepartureKind, WrittenDates};
use crate::schedule::service::Wildcard;
use crate::schedule::{ALL_DATES, ALL_WEEKDAYS, Count, Days, Service, Span, Term};

pub(super) struct DayField<'a> {
    pub value: FieldValue,
    pub span: Span,
    pub text: &'a str,
}

pub(super) struct DayFields<'a> {
    pub dates: DayField<'a>,
    pub weekdays: DayField<'a>,
    pub months: u16,
    pub service: Service,
}

impl DayField<'_> {
    /// Every scheduler agrees that this leaves the choice to the other field.
    fn is_bare_star(&self) -> bool {
        matches!(self.text, "*" | "?")
    }

    fn is_wildcard(&self, wildcard: Wildcard) -> bool {
        match wildcard {
            Wildcard::Undocumented => self.is_bare_star(),
            Wildcard::FirstCharacter => self.text.starts_with(['*', '?']),
            Wildcard::Item => self.value.has_star,
            Wildcard::ItemOrStepOfOne => self.value.has_star || self.value.has_step_of_one,
        }
    }
}

impl DayFields<'_> {
    fn masks(&self) -> (u32, u8) {
        (self.dates.value.mask as u32, self.weekdays.value.mask as u8)
    }

    /// Whether a day that matches only one of the fields counts.
    pub(super) fn takes_either(&self) -> bool {
        let wildcard = self.service.dialect().wildcard;
        // The schedulers that take an nth or a nearest weekday beside the other field want both.
        let needs_both = !self.weekdays.value.terms.is_empty()
            || self.dates.value.terms.iter().any(|term| term.count == Count::NearestWeekday);
        !self.dates.is_wildcard(wildcard) && !self.weekdays.is_wildcard(wildcard) && !needs_both
    }

    #[inline]
    pub(super) fn days(&self) -> Days {
        let (dates, weekdays) = self.masks();
        let terms = [&self.dates.value.terms, &self.weekdays.value.terms];
        if !self.takes_either() && terms.iter().all(|terms| terms.is_empty()) {
            return Days::new(Term::dates(dates).on(weekdays), self.months);
        }
        let days = |plain: Term, terms: &[Term]| {
            Days::new(plain, self.months).union(&Days::any_of(terms, self.months))
        };
        let (by_date, by_weekday) =
            (days(Term::dates(dates), terms[0]), days(Term::weekdays(weekdays), terms[1]));
        if self.takes_either() { by_date.union(&by_weekday) } else { by_date.intersection(&by_weekday) }
    }

    pub(super) fn written_dates(&self) -> Option<WrittenDates> {
        let is_plain = self.dates.value.terms.is_empty() && self.masks().0 != ALL_DATES;
        is_plain.then(|| WrittenDates {
            dates: self.masks().0,
            months: self.months,
            span: self.dates.span.clone(),
        })
    }

    pub(super) fn add_departures(&self, departures: &mut Vec<Departure>) {
        let mut depart =
            |kind, field: &DayField| departures.push(Departure { kind, span: field.span.clone() });
        let (dates, weekdays) = self.masks();
        let [all_dates, all_weekdays] = [dates == ALL_DATES, weekdays == ALL_WEEKDAYS];
        if !self.weekdays.value.terms.is_empty() {
            if weekdays != 0 {
                depart(DepartureKind::NthInPlainList, &self.weekdays);
            }
            if !all_dates {
                depart(DepartureKind::NthBesideDate, &self.weekdays);
            }
        }
        let is_beyond_doubt =
            self.dates.is_bare_star() || self.weekdays.is_bare_star() || all_dates && all_weekdays;
        if !is_beyond_doubt {
            for (field, is_all, other_is_all) in
                [(&self.dates, all_dates, all_weekdays), (&self.weekdays, all_weekdays, all_dates)]
            {
                // `*/1` that is taken for `*` does what it seems to.
                let is_harmless = is_all && !self.takes_either();
                if field.text.contains('*') && !is_harmless {
                    depart(DepartureKind::DayStep, field);
                    if other_is_all && self.takes_either() {
                        depart(DepartureKind::DayStepBesideAll, field);
                    }
                }
            }
        }
        if self.takes_either()
            && self.dates.value.terms.is_empty()
            && Days::new(Term::dates(dates), self.months).is_empty()
        {
            depart(DepartureKind::NoSuchDate, &self.dates);
        }
        // Counting from February, the 30th falls on 2 March and the 31st on the 3rd.
        let overshoot = (dates >> 28).trailing_zeros();
        let spans_february = self.months & 0b110 == 0b110 && self.dates.value.terms.is_empty();
        if spans_february && overshoot < 3 && dates.trailing_zeros() < overshoot {
            depart(DepartureKind::DatesAroundFebruary, &self.dates);
        }
    }
}
