//! What the visitor does, turned into changes to the [`App`].

use std::cell::RefCell;

use cronvoy_core::builder::Builder;
use cronvoy_core::builder::flags::{Flag, Input};
use cronvoy_core::schedule::guard::Language;
use cronvoy_core::schedule::parse::CronField;
use cronvoy_core::schedule::{Service, Zone};
use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo::timers::callback::{Interval, Timeout};
use gloo::utils::window;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, HtmlInputElement, KeyboardEvent};

use crate::app::{self, App};
use crate::clipboard::copy;
use crate::dom::{self, Control};
use crate::forms::Output;
use crate::state::Step;
use crate::view::form;
use crate::{examples, history, paste, zone_picker};

/// A pause in typing this long updates the address and speaks the result.
const PAUSE_MS: u32 = 400;
const REFRESH_MS: u32 = 20_000;
/// What a click acts on.
const PRESSED: &str = "button, summary, [data-action]";
/// What a click changes.
const TICKED: &str = "label, [type=radio], [type=checkbox]";

thread_local! {
    static APP: RefCell<Option<App>> = const { RefCell::new(None) };
    static AFTER_PAUSE: RefCell<Option<Timeout>> = const { RefCell::new(None) };
}

type Handler = fn(&mut App, &Event, &Element);

pub fn listen(app: App) {
    APP.set(Some(app));
    let handlers: [(&str, Handler); 13] = [
        ("input", on_input),
        ("change", on_change),
        ("paste", on_insert),
        ("beforeinput", on_insert),
        ("click", on_click),
        ("keydown", on_key),
        ("mousedown", on_press),
        ("focusin", on_focus),
        ("focusout", on_blur),
        ("selectionchange", |app, _, _| app.align_mirror()),
        ("scroll", |_, _, _| App::show_cards()),
        ("resize", |_, _, _| App::show_cards()),
        ("popstate", |app, _, _| {
            app.open_address();
            app.announce_schedule();
        }),
    ];
    let options = EventListenerOptions { phase: EventListenerPhase::Bubble, passive: false };
    for (name, handle) in handlers {
        let dispatch = move |event: &Event| {
            let target = event.target().and_then(|target| target.dyn_into().ok());
            let target = target.unwrap_or_else(gloo::utils::document_element);
            with_app(&|app| handle(app, event, &target));
        };
        EventListener::new_with_options(&window(), name, options, dispatch).forget();
    }
    EventListener::new(&dom::element("schedule"), "scroll", |_| with_app(&App::align_mirror)).forget();
    EventListener::new(&dom::element("others"), "toggle", |_| with_app(&App::draw_report)).forget();
    let after_paint = Closure::once_into_js(|| Timeout::new(0, || with_app(&App::finish_starting)).forget());
    window().request_animation_frame(after_paint.unchecked_ref()).ok();
    Interval::new(REFRESH_MS, || with_app(&App::draw_report)).forget();
}

/// An event that a handler itself sets off, by moving the focus, is dropped.
fn with_app(act: &dyn Fn(&mut App)) {
    APP.with(|app| {
        if let Ok(Some(app)) = app.try_borrow_mut().as_deref_mut() {
            act(app);
        }
    });
}

fn after_pause(announce: fn(&App)) {
    let settle = move |app: &mut App| {
        app.pause_typing();
        announce(app);
    };
    AFTER_PAUSE.set(Some(Timeout::new(PAUSE_MS, move || with_app(&settle))));
}

fn value_of(target: &Element) -> String {
    target.unchecked_ref::<Control>().value()
}

fn flag_of(app: &App, element: &Element) -> Option<&'static Flag> {
    app.state.forms.flag(&element.get_attribute("data-flag")?)
}

fn on_input(app: &mut App, _: &Event, target: &Element) {
    let value = value_of(target);
    match (flag_of(app, target), target.id().as_str()) {
        (Some(flag), _) => {
            let (forms, cell) = (&mut app.state.forms, target.get_attribute("data-cell"));
            match cell.and_then(|cell| cell.parse::<usize>().ok()) {
                Some(cell) => forms.edit_rows(flag, |rows| {
                    rows.resize(rows.len().max(cell / 2 + 1), Default::default());
                    rows[cell / 2][cell % 2] = value;
                }),
                None if flag.input == Input::Switch
                    && !target.unchecked_ref::<HtmlInputElement>().checked() =>
                {
                    forms.set(flag, "")
                }
                None => forms.set(flag, &value),
            }
            app.draw_command();
            after_pause(App::announce_command);
        }
        (_, "schedule") => {
            app.type_schedule(value);
            after_pause(App::announce_schedule);
        }
        (_, "zone") => open_picker(app, &value),
        (_, "day") => app.draw_report(),
        _ => {}
    }
}

/// A one-line input would lose the line breaks, so the text is taken before it gets there.
fn on_insert(app: &mut App, event: &Event, target: &Element) {
    let text = dom::inserted_text(event).filter(|_| target.id() == "schedule");
    if let Some(step) = text.and_then(|text| paste::step_for(&text, app.state.link().service, app::now())) {
        event.prevent_default();
        app.take(step);
    }
}

fn on_change(app: &mut App, _: &Event, target: &Element) {
    let value = value_of(target);
    if dom::has_focus("zone") && target.id() != "zone" {
        leave_zone(app);
        dom::focus(&target.id());
    }
    match target.get_attribute("name").unwrap_or_default().as_str() {
        "schedule" => app.end_typing(),
        "service" => app.take(Step::Service(Service::from_id(&value).unwrap_or_default())),
        "kind" => {
            let chosen = Builder::ALL.into_iter().find(|kind| kind.subcommand() == value);
            app.take(Step::Kind(chosen.unwrap_or(Builder::Http)));
            app.announce_command();
        }
        "output" => choose_output(app, &value),
        "language" => {
            app.state.language = Language::IDS.into_iter().find(|id| *id == value);
            app.draw();
            dom::focus(&target.id());
        }
        _ => {}
    }
}

fn on_click(app: &mut App, _: &Event, target: &Element) {
    let Ok(Some(button)) = target.closest(PRESSED) else { return };
    let action = button.get_attribute("data-action").unwrap_or_default();
    if dom::has_focus("zone") && !action.contains("zone") {
        leave_zone(app);
        button.unchecked_ref::<Control>().focus().ok();
    }
    // The zone may have had it drawn anew.
    let redrawn = dom::find(&button.id()).map(Element::from);
    let is_gone = redrawn.is_none() && !button.is_connected();
    let button = redrawn.unwrap_or(button);
    let value = button.get_attribute("data-value").unwrap_or_default();
    match action.as_str() {
        "offer" => take_offer(app, &button, &value),
        "example" => {
            app.take(Step::Schedule(value, None));
            dom::focus("schedule");
            app.draw_caret();
            window().scroll_to_with_x_and_y(0.0, 0.0);
        }
        "random" => {
            let below = |limit: usize| (js_sys::Math::random() * limit as f64) as usize;
            app.take(Step::Schedule(examples::random(below), None));
        }
        "service" => {
            app.take(Step::Service(Service::from_id(&value).unwrap_or_default()));
            dom::focus("service");
        }
        "zone" => set_zone(app, &value),
        "open-zones" => open_picker(app, ""),
        "field" => {
            let field = CronField::ALL.into_iter().find(|field| field.title() == value);
            app.select_field(field.unwrap_or(CronField::Minute));
        }
        "more-runs" => {
            app.shows_many_runs ^= true;
            app.draw_report();
        }
        "day" => {
            dom::control("day").set_value(&value);
            app.draw_report();
        }
        "add-row" | "remove-row" => edit_rows(app, &button, value.parse().ok()),
        "go-to" => {
            if dom::element("more-settings").contains(dom::find(&value).as_deref().map(|field| &**field)) {
                dom::toggle("more-settings", "open", true);
            }
            dom::focus(&value);
        }
        "output" => choose_output(app, &value),
        "to-command" => {
            dom::focus(&form::kind_id(app.state.forms.kind));
            dom::element("builder-title").scroll_into_view();
        }
        "copy" => copy(button, Some(value.as_str()).filter(|_| !is_gone && app.has_runs())),
        "copy-line" => copy(button, app.answer.line().map(|line| line.schedule.as_str())),
        "copy-command" => copy(button, app.command.built.text.as_deref()),
        "share" => copy(button, app.answer.link.as_ref().map(history::address_to_share).as_deref()),
        _ => {}
    }
}

/// The button may be gone afterwards, so the focus goes to what the step was for.
fn take_offer(app: &mut App, button: &Element, title: &str) {
    let is_in_form = dom::element("results").contains(Some(button));
    let offer = app.answer.offers().chain(app.command.offers()).find(|offer| offer.title == title);
    let Some(step) = offer.map(|offer| offer.step.clone()) else { return };
    let next = match &step {
        Step::Setting(flag, _) => format!("flag-{flag}"),
        _ if is_in_form => form::output_id(app.state.forms.output),
        Step::Leeway(_) => button.id(),
        _ => "schedule".into(),
    };
    app.take(step);
    dom::focus(&next);
    app.draw_caret();
}

/// Removes a row or, given none, adds one.
fn edit_rows(app: &mut App, button: &Element, removed: Option<usize>) {
    let Some(flag) = flag_of(app, button) else { return };
    app.state.forms.edit_rows(flag, |rows| match removed {
        Some(row) => drop(rows.drain(row.min(rows.len())..rows.len().min(row + 1))),
        None => rows.push(Default::default()),
    });
    app.draw_form();
    app.draw_command();
    dom::focus(&form::cell_id(flag, app.state.forms.rows(flag).len() * 2 - 2));
}

fn on_key(app: &mut App, event: &Event, target: &Element) {
    if target.id() != "zone" {
        return;
    }
    // Autofill sends key events that have no key.
    let Some(key) = event.dyn_ref::<KeyboardEvent>().map(KeyboardEvent::key) else { return };
    match (key.as_str(), app.picker.chosen()) {
        ("ArrowDown" | "ArrowUp", _) if app.picker.is_open() => app.picker.step(key == "ArrowDown"),
        ("ArrowDown", _) => open_picker(app, ""),
        ("Enter" | "Tab", Some(chosen)) => return set_zone(app, chosen),
        ("Enter" | "Tab", None) => return leave_zone(app),
        ("Escape", _) => {
            app.picker.close();
            dom::control("zone").set_value(&app.state.link().zone);
        }
        _ => return,
    }
    event.prevent_default();
}

/// The zone's input keeps the focus until the click. Leaving it redraws the page, which could move the button away.
fn on_press(_: &mut App, event: &Event, target: &Element) {
    let is_pressed = [PRESSED, TICKED].iter().any(|kind| matches!(target.closest(kind), Ok(Some(_))))
        || dom::element("zones").contains(Some(target));
    if is_pressed && dom::has_focus("zone") && target.id() != "zone" {
        event.prevent_default();
    }
}

/// A zone is there to be typed over.
fn on_focus(app: &mut App, _: &Event, target: &Element) {
    if target.id() == "zone" {
        dom::input("zone").select();
    }
    app.draw_caret();
}

fn on_blur(app: &mut App, _: &Event, target: &Element) {
    App::show_cards();
    if target.id() == "zone" {
        leave_zone(app);
    }
    app.draw_caret();
}

fn open_picker(app: &mut App, query: &str) {
    app.picker.open(query, app.own_zone.as_ref().map(Zone::name), app::now().timestamp());
}

fn leave_zone(app: &mut App) {
    let typed = dom::control("zone").value();
    let is_new = typed != app.state.link().zone;
    set_zone(app, zone_picker::meant_by(&typed).filter(|_| is_new).unwrap_or(typed.trim()));
}

fn set_zone(app: &mut App, zone: &str) {
    app.picker.close();
    dom::control("zone").set_value(zone);
    if zone != app.state.link().zone {
        app.take(Step::Zone(zone.into()));
    }
}

fn choose_output(app: &mut App, id: &str) {
    let output = Output::ALL.into_iter().find(|output| output.id() == id).unwrap_or(Output::Command);
    app.state.forms.output = output;
    dom::input(&form::output_id(output)).set_checked(true);
    dom::focus(&form::output_id(output));
    app.draw_command();
    app.announce_command();
}
