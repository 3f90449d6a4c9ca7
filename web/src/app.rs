//! The page's state, and which regions to draw when it changes.

use chrono::{DateTime, Utc};
use cronvoy_core::builder;
use cronvoy_core::builder::{Builder, Built};
use cronvoy_core::job::Job;
use cronvoy_core::rules::explain::{Explanation, explain};
use cronvoy_core::rules::{Context, Finding, Rule};
use cronvoy_core::schedule::parse::{CronField, DepartureKind};
use cronvoy_core::schedule::{Span, Zone, parse, words};
use maud::html;
use wasm_bindgen::JsValue;

use crate::address::Address;
use crate::forms::Forms;
use crate::link::Link;
use crate::view::{editor, findings, form, pictures, report};
use crate::zone_picker::ZonePicker;
use crate::{dom, examples, view, year};

const FEW_RUNS: usize = 5;
const MANY_RUNS: usize = 25;

pub struct App {
    pub link: Link,
    pub forms: Forms,
    pub built: Built,
    pub report: Explanation,
    pub picker: ZonePicker,
    pub own_zone: Option<Zone>,
    pub shows_many_runs: bool,
    /// Where cron's fields are in the input.
    pub fields: Vec<Span>,
    /// Whether the input may go into the address. Text that is no schedule could be anything, even a secret.
    pub is_linkable: bool,
    /// The service that the link asked for in vain.
    unknown_service: Option<String>,
    address: Address,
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
        dom::draw("examples", view::examples());
        dom::draw("tz-release", html! { (Zone::data_release()) });
        let mut app = Self {
            link: Link::default(),
            forms: Forms::new(),
            built: Built::default(),
            report: Explanation::default(),
            picker: ZonePicker::default(),
            own_zone: own_zone(),
            shows_many_runs: false,
            fields: Vec::new(),
            is_linkable: false,
            unknown_service: None,
            address: Address::default(),
        };
        app.draw_form();
        app.open_address();
        app
    }

    pub fn open_address(&mut self) {
        let (mut link, unknown_service) = Link::read(&Address::fragment());
        if link.schedule.is_empty() {
            link.schedule = examples::FIRST.into();
        }
        self.address.arrive_at(&link);
        self.unknown_service = unknown_service;
        self.show(link);
        self.set_title();
    }

    /// Bookmarks and the list behind Back are named after the sentence.
    fn set_title(&self) {
        let sentence = self.report.sentence.as_deref().unwrap_or("What a schedule will really do");
        gloo::utils::document().set_title(&format!("{sentence} · cronvoy"));
    }

    /// A change made in one step, which Back undoes.
    pub fn change(&mut self, edit: impl FnOnce(&mut Link)) {
        self.end_typing();
        let mut link = self.link.clone();
        edit(&mut link);
        self.unknown_service = None;
        self.show(link);
        self.end_typing();
        self.announce_schedule();
    }

    fn record_address(&mut self) {
        if self.is_linkable {
            self.address.record(&self.link);
            self.set_title();
        }
    }

    pub fn end_typing(&mut self) {
        self.record_address();
        self.address.end_draft();
    }

    fn show(&mut self, link: Link) {
        let is_for_bigquery = link.service.is_utc_only();
        if link.service != self.link.service && is_for_bigquery == self.forms.kind.is_scheduler() {
            self.forms.choose(if is_for_bigquery { Builder::Query } else { Builder::Http });
            self.draw_form();
        }
        dom::control("schedule").set_value(&link.schedule);
        dom::control("zone").set_value(&link.zone);
        dom::control("service").set_value(link.service.id());
        let default_zone = if link.service.defaults_to_utc() { "UTC" } else { "The host's" };
        dom::set(&dom::element("zone"), "placeholder", Some(default_zone));
        self.link = link;
        dom::toggle("findings", "data-typing", false);
        dom::set_style("findings", "--held", "");
        self.draw();
        dom::toggle("results", "hidden", self.report.next_runs.is_empty());
    }

    /// Half-typed text moves nothing: the findings keep their height until the visitor pauses.
    pub fn type_schedule(&mut self, text: String) {
        self.link.schedule = text;
        self.unknown_service = None;
        let height = dom::element("findings").offset_height();
        dom::set_style("findings", "--held", &format!("{height}px"));
        dom::toggle("findings", "data-typing", true);
        self.draw();
    }

    pub fn pause_typing(&mut self) {
        dom::toggle("findings", "data-typing", false);
        if !self.report.next_runs.is_empty() {
            dom::set_style("findings", "--held", "");
        }
        self.record_address();
    }

    fn draw(&mut self) {
        self.draw_report();
        if !self.report.next_runs.is_empty() {
            self.draw_command();
            dom::toggle("results", "hidden", false);
        }
    }

    /// With no runs to show, the last results stay in place, dimmed and out of reach.
    pub fn draw_report(&mut self) {
        let Link { schedule, zone, service } = &self.link;
        let job = Job::bare(schedule, Some(zone.as_str()).filter(|zone| !zone.is_empty()), *service);
        let context = Context::new(&job, now());
        let run_count = if self.shows_many_runs { MANY_RUNS } else { FEW_RUNS };
        self.report = explain(&context, run_count, self.own_zone.as_ref());
        // The runs already say which zone they are in.
        self.report.findings.retain(|finding| finding.rule != Rule::DefaultZone);
        self.fields = match context.parsed() {
            Some(parsed) => parsed.fields.iter().flatten().cloned().collect(),
            None => Some(parse::cron_fields(schedule)).filter(|fields| fields.len() <= 5).unwrap_or_default(),
        };
        let is_numeric = !schedule.trim().is_empty()
            && schedule.len() <= parse::MAX_LENGTH
            && schedule.bytes().all(|byte| byte.is_ascii_digit() || b" */,-?#LW".contains(&byte));
        // The rest of a pasted line may hold anything.
        let is_only_schedule =
            context.parsed().is_some_and(|parsed| parsed.find(DepartureKind::ExtraText).is_none());
        self.is_linkable = (is_only_schedule || is_numeric) && !context.zone_is_wrong;

        let has_runs = !self.report.next_runs.is_empty();
        dom::draw("findings", findings::of_schedule(&self.report, self.unknown_service.as_deref()));
        dom::draw("sentence", editor::headline(&self.report));
        dom::draw("upcoming", editor::upcoming(&self.report, context.now));
        dom::draw("fields", editor::field_buttons(&self.report, &self.fields));
        dom::draw("mirror", editor::mirror(&self.report, &self.fields));
        dom::set_style("editor", "--length", &schedule.chars().count().to_string());
        let is_invalid = self.report.sentence.is_none() && !context.zone_is_wrong;
        dom::set(&dom::element("schedule"), "aria-invalid", is_invalid.then_some("true"));
        dom::set(&dom::element("zone"), "aria-invalid", context.zone_is_wrong.then_some("true"));
        dom::toggle("share", "disabled", !self.is_linkable);
        dom::toggle("to-command", "disabled", !has_runs);
        dom::toggle("results", "inert", !has_runs);
        self.draw_caret();

        if has_runs && let Some(timing) = context.timing_or_utc() {
            dom::draw("runs", report::runs(&self.report, timing.zone, self.own_zone.as_ref(), context.now));
            dom::draw("more-runs", html! { @if self.shows_many_runs { "Show fewer" } @else { "Show more" } });
            dom::draw("verdicts", report::verdicts(&self.report));
            dom::draw("formats", report::other_formats(&self.report));
            dom::draw("cadence", report::cadence(&self.report));
            dom::draw("hours", pictures::hours(timing, context.now));
            let months = year::months(timing, context.now);
            dom::draw("days", pictures::days_with_runs(&months));
            dom::draw(
                "dates",
                pictures::dates(&months, &self.report.clock_changes, timing.zone.at(context.now)),
            );
            dom::draw("clocks", report::clocks(&self.report));
        }
    }

    /// Lights the field under the caret, in the input, in its label and in the sentence.
    pub fn draw_caret(&self) {
        let input = dom::input("schedule");
        let caret = input.selection_start().ok().flatten().filter(|_| dom::has_focus("schedule"));
        let caret = caret.map(|units| dom::byte_offset(&self.link.schedule, units));
        let field = caret.and_then(|caret| editor::field_at(&self.fields, caret));
        let index = field.map(|field| (field as usize).to_string());
        dom::set(&dom::element("editor"), "data-active", index.as_deref());
        dom::draw("hint", editor::hint(field, &self.report));
        dom::element("mirror").set_scroll_left(input.scroll_left());
    }

    pub fn select_field(&self, field: CronField) {
        dom::focus("schedule");
        if let Some(span) = self.fields.get(field as usize) {
            let [start, end] = [span.start, span.end].map(|at| dom::utf16_offset(&self.link.schedule, at));
            dom::input("schedule").set_selection_range(start, end).ok();
        }
        self.draw_caret();
    }

    /// Replaces the form's inputs, so it is not for use while one of them is being typed in.
    pub fn draw_form(&self) {
        dom::input(&form::kind_id(self.forms.kind)).set_checked(true);
        dom::element("outputs").set_inner_html(&form::outputs(&self.forms).into_string());
        dom::element("settings").set_inner_html(&form::settings(&self.forms).into_string());
    }

    pub fn draw_command(&mut self) {
        self.built = builder::build(&self.forms.form(&self.link), now());
        for flag in self.forms.flags() {
            let is_here = |finding: &&Finding| {
                self.forms.flag_for(finding.field).is_some_and(|place| place.name == flag.name)
            };
            let here: Vec<&Finding> = self.built.findings.iter().filter(is_here).collect();
            let is_invalid = here.iter().any(|finding| finding.is_error());
            dom::set(&dom::element(&form::id(flag)), "aria-invalid", is_invalid.then_some("true"));
            let markup = html! { @for finding in here { (findings::in_form(finding, &self.forms)) } };
            dom::element(&form::findings_id(flag)).set_inner_html(&markup.into_string());
        }
        dom::draw("command", view::command::text(&self.built, &self.forms));
        dom::draw("summary", view::command::summary(&self.built, &self.forms, &self.report.findings));
        dom::toggle("copy-command", "disabled", self.built.text.is_none());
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
        let findings = findings::spoken(&self.report);
        dom::announce(&sentence.chain(next).chain(findings).collect::<Vec<_>>().join(". "));
    }

    pub fn announce_command(&self) {
        let outcome = if self.built.text.is_some() { "The command is ready" } else { "No command yet" };
        let findings = self.built.findings.iter().map(findings::spoken_finding);
        dom::announce(&[outcome.into()].into_iter().chain(findings).collect::<Vec<_>>().join(". "));
    }
}
