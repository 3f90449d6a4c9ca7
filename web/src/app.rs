//! The page's state, and which regions to draw when it changes.

use chrono::{DateTime, NaiveDate, Utc};
use cronvoy_core::builder::Builder;
use cronvoy_core::rules::Context;
use cronvoy_core::rules::explain::{self, Explanation};
use cronvoy_core::schedule::parse::CronField;
use cronvoy_core::schedule::{Span, Zone, on_day, parse, words};
use maud::html;
use wasm_bindgen::JsValue;

use crate::answer::Answer;
use crate::command::Command;
use crate::history::{self, History};
use crate::link::Link;
use crate::state::{Request, State, Step};
use crate::view::{editor, findings, form, pictures, report};
use crate::zone_picker::ZonePicker;
use crate::{dom, examples, view, year};

const FEW_RUNS: usize = 5;
const MANY_RUNS: usize = 25;
const CARDS: [&str; 3] = ["runs-card", "when-card", "builder-card"];

#[derive(Default)]
pub struct App {
    pub state: State,
    pub answer: Answer,
    pub command: Command,
    pub picker: ZonePicker,
    pub own_zone: Option<Zone>,
    pub shows_many_runs: bool,
    /// The first frame has only the answer, so that nothing below it holds that up.
    is_starting: bool,
    report: Explanation,
    /// Where cron's fields are in the input.
    fields: Vec<Span>,
    history: History,
}

pub fn now() -> DateTime<Utc> {
    DateTime::from_timestamp(js_sys::Date::now() as i64 / 1000, 0).unwrap_or_default()
}

fn own_zone() -> Option<Zone> {
    let options = js_sys::Intl::DateTimeFormat::default().resolved_options();
    Zone::get(&js_sys::Reflect::get(&options, &JsValue::from_str("timeZone")).ok()?.as_string()?)
}

impl App {
    pub fn start() -> Self {
        dom::draw("service", view::service_options());
        dom::draw("kinds", form::kinds());
        dom::draw("tz-release", html! { (Zone::data_release()) });
        let mut app = Self { is_starting: true, ..Self::default() };
        app.open_address();
        app
    }

    pub fn finish_starting(&mut self) {
        if std::mem::take(&mut self.is_starting) {
            self.own_zone = own_zone();
            dom::draw("examples", view::examples());
            self.draw_form();
            self.show();
        }
    }

    pub fn open_address(&mut self) {
        if self.history.restore(&mut self.state).is_none() {
            let (mut link, unknown_service) = Link::read(&history::fragment());
            if link.schedule.is_empty() {
                link.schedule = examples::FIRST.into();
            }
            let notice = |name| {
                format!("the link names the service {}, which this page does not know", words::quoted(name))
            };
            self.state.arrive_at(Request {
                link,
                notices: Vec::from_iter(unknown_service.map(notice)),
                ..Request::default()
            });
            self.history = History::starting_at(&self.state.request);
        }
        if !self.is_starting {
            self.draw_form();
        }
        self.show();
        self.set_title();
    }

    /// Bookmarks and the list behind Back are named after the sentence.
    fn set_title(&self) {
        let sentence = self.report.sentence.as_deref().unwrap_or("What a schedule will really do");
        gloo::utils::document().set_title(&format!("{sentence} · cronvoy"));
    }

    pub fn take(&mut self, step: Step) {
        self.end_typing();
        let before = self.state.clone();
        self.state.take(step, now());
        if self.state.forms != before.forms {
            self.draw_form();
        }
        self.show();
        self.history.record_step(&before, &self.state, self.answer.link.as_ref());
        self.set_title();
        self.announce_schedule();
    }

    pub fn end_typing(&mut self) {
        self.history.end_typing(self.answer.link.as_ref());
        self.set_title();
    }

    fn show(&mut self) {
        let Link { schedule, zone, service } = self.state.link();
        dom::control("schedule").set_value(schedule);
        dom::control("zone").set_value(zone);
        dom::control("service").set_value(service.id());
        for kind in Builder::ALL.into_iter().filter(|kind| *kind != Builder::Task) {
            dom::input(&form::kind_id(kind))
                .set_checked(self.state.has_form() && kind == self.state.forms.kind);
        }
        dom::toggle("builder", "hidden", !self.state.has_form());
        dom::toggle("no-builder", "hidden", self.state.has_form());
        dom::toggle("editor", "data-typing", false);
        Self::show_cards();
        dom::set_style("findings", "--held", "");
        self.draw();
        dom::toggle("results", "hidden", !self.has_results());
    }

    /// Half-typed text moves nothing: the findings keep their height until the visitor pauses.
    pub fn type_schedule(&mut self, text: String) {
        self.state.edit_link(|link| link.schedule = text);
        if !dom::element("editor").has_attribute("data-typing") {
            dom::set_style("findings", "--held", &format!("{}px", dom::element("findings").offset_height()));
            let are_unseen = CARDS.map(dom::is_below_window);
            CARDS
                .into_iter()
                .zip(are_unseen)
                .for_each(|(card, is_unseen)| dom::toggle(card, "data-unseen", is_unseen));
            dom::toggle("editor", "data-typing", true);
        }
        self.draw();
        self.history.record_keystroke(&self.state.request, self.has_runs());
    }

    pub fn pause_typing(&mut self) {
        dom::toggle("editor", "data-typing", false);
        Self::show_cards();
        // This restyles all that is in them, so it waits for the pause.
        dom::toggle("results", "inert", !self.has_results());
        if self.has_runs() {
            dom::set_style("findings", "--held", "");
        }
        self.history.record_pause(self.answer.link.as_ref(), self.has_runs());
        self.set_title();
    }

    pub fn show_cards() {
        CARDS.into_iter().for_each(|card| dom::toggle(card, "data-unseen", false));
    }

    pub fn has_runs(&self) -> bool {
        !self.report.next_runs.is_empty()
    }

    fn has_results(&self) -> bool {
        !self.is_starting && (self.has_runs() || self.state.has_form() && self.state.forms.is_by_hand())
    }

    /// With nothing to show, the last results stay in place, dimmed, and nothing in them can be copied.
    pub fn draw(&mut self) {
        self.draw_report();
        dom::toggle("results", "data-stale", !self.has_results());
        dom::toggle("to-command", "disabled", !self.has_results());
        if self.has_results() {
            self.draw_command();
            dom::toggle("results", "hidden", false);
            dom::toggle("results", "inert", false);
        } else {
            self.command = Command::default();
            dom::toggle("copy-command", "disabled", true);
        }
    }

    pub fn draw_report(&mut self) {
        let job = self.state.job();
        let context = Context::new(&job, now());
        let run_count = if self.shows_many_runs { MANY_RUNS } else { FEW_RUNS };
        self.report = explain::outline(&context, run_count, self.own_zone.as_ref());
        self.answer = Answer::new(&self.state, &context, &self.report.findings);
        self.fields = match context.parsed() {
            Some(parsed) => parsed.fields.iter().flatten().cloned().collect(),
            None => {
                Some(parse::cron_fields(context.text)).filter(|fields| fields.len() <= 5).unwrap_or_default()
            }
        };
        self.draw_editor(&context);
        dom::toggle("report", "inert", !self.has_runs() && self.has_results());
        if self.has_runs() && self.has_results() {
            self.draw_runs(&context);
        }
    }

    fn draw_editor(&self, context: &Context<'_>) {
        let Self { report, answer, state, fields, .. } = self;
        dom::draw("sentence", editor::headline(report, answer));
        dom::draw("answer-text", view::answer::line(answer, report));
        dom::draw("upcoming", editor::upcoming(report, context.now));
        dom::draw("findings", findings::of_schedule(answer, state, report));
        dom::draw("fields", editor::field_buttons(report, answer, fields));
        dom::draw("mirror", editor::mirror(context.text, answer, fields));
        dom::set_style("entry", "--length", &context.text.chars().count().to_string());
        let is_invalid = answer.has_error() && !context.zone_is_wrong;
        dom::set(&dom::element("schedule"), "aria-invalid", is_invalid.then_some("true"));
        dom::set(&dom::element("zone"), "aria-invalid", context.zone_is_wrong.then_some("true"));
        let default_zone = if context.service.defaults_to_utc() { "UTC" } else { "The host's" };
        dom::set(
            &dom::element("zone"),
            "placeholder",
            Some(context.zone_in_text().map_or(default_zone, |(name, _)| name)),
        );
        dom::toggle("share", "disabled", answer.link.is_none());
        dom::toggle("copy-line", "hidden", answer.line().is_none());
        self.draw_caret();
    }

    fn draw_runs(&mut self, context: &Context<'_>) {
        let Some(timing) = context.timing_or_utc() else { return };
        if dom::element("others").has_attribute("open") {
            explain::add_alternatives(&mut self.report, context);
        }
        let report = &self.report;
        dom::draw(
            "runs",
            report::runs(report, &self.answer, timing.zone, self.own_zone.as_ref(), context.now),
        );
        dom::draw("more-runs", html! { @if self.shows_many_runs { "Show fewer" } @else { "Show more" } });
        dom::draw("verdicts", report::verdicts(report));
        dom::draw("formats", report::other_formats(report, &self.answer));
        dom::draw("cadence", report::cadence(report));
        dom::draw("hours", pictures::hours(timing, context.now));
        let months = year::months(timing, context.now);
        let day = dom::control("day").value().parse::<NaiveDate>().ok().filter(year::is_in_reach);
        dom::draw("days", pictures::days_with_runs(&months));
        dom::draw("dates", pictures::dates(&months, &report.clock_changes, timing.zone.at(context.now), day));
        dom::draw("on-day", html! { @if let Some(day) = day { (on_day::ask(timing, day).answer) } });
        dom::draw("clocks", report::clocks(report));
    }

    /// Lights the field under the caret, in the input, in its label and in the sentence.
    pub fn draw_caret(&self) {
        let input = dom::input("schedule");
        let caret = input.selection_start().ok().flatten().filter(|_| dom::has_focus("schedule"));
        let caret = caret.map(|units| dom::byte_offset(&self.state.link().schedule, units));
        let field = caret.and_then(|caret| editor::field_at(&self.fields, caret));
        let index = field.map(|field| (field as usize).to_string());
        dom::set(&dom::element("editor"), "data-active", index.as_deref());
        dom::draw("hint", editor::hint(field, &self.report, &self.answer));
    }

    /// Reading a scroll position lays the page out, so this is no part of drawing.
    pub fn align_mirror(&mut self) {
        dom::element("mirror").set_scroll_left(dom::element("schedule").scroll_left());
        self.draw_caret();
    }

    pub fn select_field(&self, field: CronField) {
        dom::focus("schedule");
        if let Some(span) = self.fields.get(field as usize) {
            let [start, end] =
                [span.start, span.end].map(|at| dom::utf16_offset(&self.state.link().schedule, at));
            dom::input("schedule").set_selection_range(start, end).ok();
        }
        self.draw_caret();
    }

    /// Replaces the form's inputs, so it is not for use while one of them is being typed in.
    pub fn draw_form(&self) {
        dom::replace("outputs", form::outputs(&self.state.forms));
        dom::replace("settings", form::settings(&self.state.forms));
    }

    pub fn draw_command(&mut self) {
        self.command = Command::new(&self.state, &self.answer, now());
        let Self { command, answer, state, .. } = &*self;
        for flag in state.forms.flags() {
            let here = || {
                command
                    .findings
                    .iter()
                    .filter(|(place, ..)| place.is_some_and(|place| place.name == flag.name))
            };
            if dom::draw(&form::findings_id(flag), findings::at_field(flag, here(), &state.forms)) {
                let is_invalid = here().any(|(_, finding, _)| finding.is_error());
                dom::set(&dom::element(&form::id(flag)), "aria-invalid", is_invalid.then_some("true"));
                if form::is_folded(flag) && here().next().is_some() {
                    dom::toggle("more-settings", "open", true);
                }
            }
        }
        dom::draw("examples-left", view::command::examples_left(command, &state.forms));
        dom::draw("command", view::command::text(command, answer));
        dom::draw("summary", view::command::summary(command, answer, state));
        dom::toggle("copy-command", "disabled", command.built.text.is_none());
    }

    pub fn announce_schedule(&self) {
        let sentence = self.report.sentence.iter().cloned();
        let next = self.report.next_runs.first().map(|next| {
            format!(
                "Next run {} {}",
                words::stamp(next.run),
                self.report.time_zone.unwrap_or("on the host's clock")
            )
        });
        let findings = findings::spoken(&self.answer, &self.state);
        dom::announce(&sentence.chain(next).chain(findings).collect::<Vec<_>>().join(". "));
    }

    pub fn announce_command(&self) {
        let outcome =
            if self.command.built.text.is_some() { "The command is ready" } else { "No command yet" };
        let findings = self.command.findings.iter().map(|(_, finding, _)| findings::spoken_finding(finding));
        dom::announce(&[outcome.into()].into_iter().chain(findings).collect::<Vec<_>>().join(". "));
    }
}
