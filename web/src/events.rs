//! What the visitor does, turned into changes to the [`App`].

use std::cell::RefCell;

use cronvoy_core::builder::Builder;
use cronvoy_core::builder::flags::Input;
use cronvoy_core::schedule::parse::CronField;
use cronvoy_core::schedule::{Service, Zone};
use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo::timers::callback::{Interval, Timeout};
use gloo::utils::window;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, HtmlInputElement, KeyboardEvent};

use crate::address::Address;
use crate::app::App;
use crate::dom::Control;
use crate::forms::Output;
use crate::view::form;
use crate::{app, dom, examples};

/// A pause in typing this long updates the address and speaks the result.
const PAUSE_MS: u32 = 400;
const COPIED_MS: u32 = 1800;
const REFRESH_MS: u32 = 20_000;

thread_local! {
    static APP: RefCell<Option<App>> = const { RefCell::new(None) };
    static AFTER_PAUSE: RefCell<Option<Timeout>> = const { RefCell::new(None) };
}

type Handler = fn(&mut App, &Event, &Element);

pub fn listen(app: App) {
    APP.set(Some(app));
    let handlers: [(&str, Handler); 9] = [
        ("input", on_input),
        ("change", on_change),
        ("click", on_click),
        ("keydown", on_key),
        ("mousedown", on_press),
        ("focusin", on_focus),
        ("focusout", on_blur),
        ("selectionchange", |app, _, _| app.draw_caret()),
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
    EventListener::new(&dom::element("schedule"), "scroll", |_| with_app(&|app| app.draw_caret())).forget();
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

fn on_input(app: &mut App, _: &Event, target: &Element) {
    if let Some(flag) = target.get_attribute("data-flag").and_then(|name| app.forms.flag(&name)) {
        let is_off = flag.input == Input::Switch && !target.unchecked_ref::<HtmlInputElement>().checked();
        app.forms.set(flag, if is_off { String::new() } else { value_of(target) });
        app.draw_command();
        after_pause(App::announce_command);
    } else if target.id() == "schedule" {
        app.type_schedule(value_of(target));
        after_pause(App::announce_schedule);
    } else if target.id() == "zone" {
        open_picker(app, &value_of(target));
    }
}

fn on_change(app: &mut App, _: &Event, target: &Element) {
    match target.get_attribute("name").unwrap_or_default().as_str() {
        "schedule" => app.end_typing(),
        "service" => {
            app.change(|link| link.service = Service::from_id(&value_of(target)).unwrap_or_default())
        }
        "kind" => {
            let chosen = Builder::ALL.into_iter().find(|kind| kind.subcommand() == value_of(target));
            app.forms.choose(chosen.unwrap_or(Builder::Http));
            redraw_builder(app);
        }
        "output" => choose_output(app, &value_of(target)),
        _ => {}
    }
}

fn on_click(app: &mut App, _: &Event, target: &Element) {
    let Ok(Some(button)) = target.closest("[data-action]") else { return };
    let value = button.get_attribute("data-value").unwrap_or_default();
    match button.get_attribute("data-action").unwrap_or_default().as_str() {
        "schedule" => {
            let zone = button.get_attribute("data-zone");
            app.change(|link| {
                link.schedule = value;
                link.zone = zone.unwrap_or(link.zone.clone());
            });
            dom::focus("schedule");
            app.draw_caret();
            window().scroll_to_with_x_and_y(0.0, 0.0);
        }
        "random" => {
            let below = |limit: usize| (js_sys::Math::random() * limit as f64) as usize;
            app.change(|link| link.schedule = examples::random(below));
        }
        "zone" => {
            set_zone(app, value);
            dom::focus("zone");
        }
        "open-zones" => open_picker(app, ""),
        "field" => {
            let field = CronField::ALL.into_iter().find(|field| field.title() == value);
            app.select_field(field.unwrap_or(CronField::Minute));
        }
        "more-runs" => {
            app.shows_many_runs ^= true;
            app.draw_report();
        }
        "setting" => {
            let Some(flag) = button.get_attribute("data-name").and_then(|name| app.forms.flag(&name)) else {
                return;
            };
            if button.has_attribute("data-value") {
                app.forms.set(flag, value);
                redraw_builder(app);
            }
            if form::is_folded(flag) {
                dom::toggle("more-settings", "open", true);
            }
            dom::focus(&form::id(flag));
        }
        "output" => choose_output(app, &value),
        "to-command" => {
            dom::element("builder-title").scroll_into_view();
            dom::focus(&form::output_id(app.forms.output));
        }
        "choice" => {
            if let Some(choice) = app.built.choices.iter().find(|choice| choice.description == value) {
                let form = choice.form.clone();
                app.forms.adopt(&form);
                if let Some(schedule) = form.raw("schedule").filter(|schedule| *schedule != app.link.schedule)
                {
                    app.change(|link| {
                        (link.schedule, link.zone) =
                            (schedule.into(), form.raw("time-zone").unwrap_or_default().into())
                    });
                }
                redraw_builder(app);
                dom::focus("copy-command");
            }
        }
        "copy" => copy(button, &value),
        "copy-command" => copy(button, app.built.text.as_deref().unwrap_or_default()),
        "share" => copy(button, &Address::to_share(&app.link)),
        _ => {}
    }
}

fn on_key(app: &mut App, event: &Event, target: &Element) {
    if target.id() != "zone" {
        return;
    }
    // Autofill sends key events that have no key.
    let Some(key) = event.dyn_ref::<KeyboardEvent>().map(KeyboardEvent::key) else { return };
    match key.as_str() {
        "ArrowDown" | "ArrowUp" if app.picker.is_open() => app.picker.step(key == "ArrowDown"),
        "ArrowDown" => open_picker(app, ""),
        "Enter" | "Tab" => {
            return set_zone(app, app.picker.chosen().map_or_else(|| value_of(target), String::from));
        }
        "Escape" => {
            app.picker.close();
            dom::control("zone").set_value(&app.link.zone);
        }
        _ => return,
    }
    event.prevent_default();
}

/// Pressing in the list of zones must not take the focus from their input, which would close the list.
fn on_press(_: &mut App, event: &Event, target: &Element) {
    if dom::element("zones").contains(Some(target)) {
        event.prevent_default();
    }
}

/// A zone or an example is there to be typed over.
fn on_focus(app: &mut App, _: &Event, target: &Element) {
    let flag = target.get_attribute("data-flag").and_then(|name| app.forms.flag(&name));
    if (target.id() == "zone" || flag.is_some_and(|flag| app.forms.holds_example(flag)))
        && let Some(input) = target.dyn_ref::<HtmlInputElement>()
    {
        input.select();
    }
    app.draw_caret();
}

fn on_blur(app: &mut App, _: &Event, target: &Element) {
    if target.id() == "zone" {
        set_zone(app, value_of(target));
    }
    app.draw_caret();
}

fn open_picker(app: &mut App, query: &str) {
    app.picker.open(query, app.own_zone.as_ref().map(Zone::name), app::now().timestamp());
}

fn set_zone(app: &mut App, zone: String) {
    app.picker.close();
    dom::control("zone").set_value(zone.trim());
    if zone.trim() != app.link.zone {
        app.change(|link| link.zone = zone.trim().into());
    }
}

fn choose_output(app: &mut App, id: &str) {
    app.forms.output = Output::ALL.into_iter().find(|output| output.id() == id).unwrap_or(Output::Command);
    let tab = dom::input(&form::output_id(app.forms.output));
    tab.set_checked(true);
    tab.focus().ok();
    app.draw_command();
    app.announce_command();
}

fn redraw_builder(app: &mut App) {
    app.draw_form();
    app.draw_command();
    app.announce_command();
}

fn copy(button: Element, text: &str) {
    let report = move |is_copied: bool| {
        dom::set(&button, "data-outcome", Some(if is_copied { "Copied" } else { "Not copied" }));
        dom::announce(if is_copied {
            "Copied"
        } else {
            "The browser refused. Select the text and copy it by hand"
        });
        let button = button.clone();
        Timeout::new(COPIED_MS, move || dom::set(&button, "data-outcome", None)).forget();
    };
    let Ok(promise) = dom::write_to_clipboard(text) else { return report(false) };
    let [copied, refused] = [true, false].map(|is_copied| {
        let report = report.clone();
        Closure::<dyn FnMut(JsValue)>::new(move |_| report(is_copied))
    });
    let _ = promise.then2(&copied, &refused);
    // The browser frees them once the promise has let go of them.
    copied.forget();
    refused.forget();
}
