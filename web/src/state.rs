//! All that the visitor has asked for, and the steps that change it.

use chrono::{DateTime, Utc};
use cronvoy_core::builder::{self, Builder, Form, Leeway, Pasted};
use cronvoy_core::job::Job;
use cronvoy_core::schedule::convert::Side;
use cronvoy_core::schedule::{Service, words};

use crate::forms::{Forms, Output};
use crate::link::Link;

/// The schedule, and what was chosen for that very schedule.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Request {
    pub link: Link,
    pub leeway: Leeway,
    /// What the step that led here did, where that cannot be seen.
    pub notices: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct State {
    pub request: Request,
    pub forms: Forms,
    /// The guard's, once one has been picked.
    pub language: Option<&'static str>,
}

/// A change that is made whole, and that Back undoes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// With its zone, unless that stays.
    Schedule(String, Option<String>),
    Zone(String),
    Service(Service),
    Kind(Builder),
    Leeway(Leeway),
    /// The same job, run by Cloud Scheduler.
    ToScheduler(Leeway),
    /// A flag's name, and its value.
    Setting(&'static str, String),
    Choice(Form),
    Paste(Pasted),
    /// Changes nothing, and says why.
    Refusal(String),
}

impl State {
    pub fn link(&self) -> &Link {
        &self.request.link
    }

    pub fn job(&self) -> Job {
        let Link { schedule, zone, service } = self.link();
        Job::bare(schedule, Some(zone.as_str()).filter(|zone| !zone.is_empty()), *service)
    }

    /// The other services have no command.
    pub fn has_form(&self) -> bool {
        self.link().service == service_of(self.forms.kind)
    }

    /// Whether the kind of job can have a guard.
    pub fn takes_guard(&self) -> bool {
        !self.has_form() || self.forms.kind.flag("guard").is_some()
    }

    pub fn guard_language(&self) -> &'static str {
        if self.link().service.is_utc_only() { "sql" } else { self.language.unwrap_or("python") }
    }

    /// What the CLI would be given for the same.
    pub fn form(&self) -> Form {
        let (Request { link, leeway, .. }, mut form) = (&self.request, self.forms.form());
        let is_timed = !self.forms.is_by_hand();
        let side = |side| match side {
            Side::Nearest => "nearest",
            Side::Earlier => "earlier",
            Side::Later => "later",
        };
        let flags = [
            ("schedule", is_timed.then_some(link.schedule.as_str())),
            ("time-zone", Some(link.zone.as_str()).filter(|zone| !zone.is_empty())),
            ("split", (is_timed && leeway.split).then_some("")),
            (
                "guard",
                (is_timed && leeway.guard)
                    .then(|| if form.kind.is_scheduler() { self.guard_language() } else { "" }),
            ),
            ("approximate", leeway.approximate.filter(|_| is_timed).map(side)),
            ("as", (self.forms.output == Output::Terraform).then_some("terraform")),
            ("upsert", (self.forms.output == Output::Upsert).then_some("")),
        ];
        form.values.extend(flags.into_iter().filter_map(|(flag, value)| Some((flag, value?.into()))));
        form
    }

    /// What was chosen for one schedule does not follow to another.
    pub fn edit_link(&mut self, edit: impl FnOnce(&mut Link)) {
        let mut link = self.link().clone();
        edit(&mut link);
        if link != *self.link() {
            self.arrive_at(Request { link, ..Request::default() });
        }
    }

    pub fn arrive_at(&mut self, request: Request) {
        self.request = request;
        match self.link().service {
            _ if self.has_form() => {}
            Service::Scheduler => self.forms.choose(Builder::Http),
            Service::BigQuery => self.forms.choose(Builder::Query),
            _ => {}
        }
        if self.request.leeway.guard && !self.takes_guard() {
            self.request.leeway = Leeway::default();
        }
    }

    pub fn take(&mut self, step: Step, now: DateTime<Utc>) {
        match step {
            Step::Schedule(schedule, zone) => self.edit_link(|link| {
                link.schedule = schedule;
                link.zone = zone.unwrap_or(link.zone.clone());
            }),
            Step::Zone(zone) => self.edit_link(|link| link.zone = zone),
            Step::Service(service) => self.edit_link(|link| link.service = service),
            Step::Kind(kind) => {
                self.forms.choose(kind);
                self.edit_link(|link| link.service = service_of(kind));
                self.arrive_at(self.request.clone());
            }
            Step::Leeway(leeway) => self.request.leeway = leeway,
            Step::ToScheduler(leeway) => {
                match self.has_form() && self.forms.kind == Builder::Query {
                    true => self.start_query_from_scheduler(now),
                    false => self.take(Step::Service(Service::Scheduler), now),
                }
                self.request.leeway = leeway;
            }
            Step::Setting(name, value) => {
                self.forms.flag(name).into_iter().for_each(|flag| self.forms.set(flag, &value))
            }
            Step::Choice(form) => {
                self.forms.adopt(&form);
                self.request.leeway = Leeway::of(&form);
                if form.has("as") {
                    self.forms.output = Output::Terraform;
                }
            }
            Step::Paste(Pasted { form, differences }) => {
                let [schedule, zone] = ["schedule", "time-zone"]
                    .map(|flag| form.raw(flag).unwrap_or_default().replace('\n', " "));
                self.forms.fill(&form);
                let link = Link { schedule, zone, service: service_of(form.kind) };
                self.arrive_at(Request { link, notices: differences, ..Request::default() });
            }
            Step::Refusal(cause) => {
                self.request.notices = vec![format!("what was pasted was not used: {cause}")]
            }
        }
    }

    fn start_query_from_scheduler(&mut self, now: DateTime<Utc>) {
        let (choice, lost) = builder::for_scheduler(&self.form());
        let labels: Vec<String> = lost
            .iter()
            .filter_map(|flag| self.forms.flag(flag))
            .map(|flag| format!("“{}”", flag.label))
            .collect();
        self.forms.adopt(&choice.form);
        self.take(Step::Kind(Builder::SchedulerQuery), now);
        self.request.notices.push(choice.description);
        if !labels.is_empty() {
            self.request.notices.push(format!(
                "not carried over, as this kind of job lacks them: {}",
                words::join(labels, "and")
            ));
        }
    }
}

fn service_of(kind: Builder) -> Service {
    if kind.is_scheduler() { Service::Scheduler } else { Service::BigQuery }
}
