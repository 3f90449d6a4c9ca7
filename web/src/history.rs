//! Back and Forward. The address holds only the link, so all else that a step changes is kept here, in memory.

use gloo::utils::{history, window};
use wasm_bindgen::JsValue;

use crate::forms::Undo;
use crate::link::Link;
use crate::state::{Request, State};

struct Entry {
    request: Request,
    /// Of the step that made it.
    undo: Undo,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Typing {
    #[default]
    None,
    /// More of it rewrites the present entry.
    Going,
    /// It has paused on a schedule, which Back should return to if what follows is none.
    Settled,
}

#[derive(Default)]
pub struct History {
    entries: Vec<Entry>,
    at: usize,
    /// The browser keeps this plus its index with each entry. Those of an earlier visit have other numbers.
    first_number: f64,
    typing: Typing,
}

pub fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

pub fn address_to_share(link: &Link) -> String {
    let address = window().location().href().unwrap_or_default();
    address.split('#').next().unwrap_or_default().to_owned() + &link.fragment_to_share()
}

impl History {
    pub fn starting_at(request: &Request) -> Self {
        let first_number = (js_sys::Math::random() * 1e9).floor() * 1e6;
        let started = Self {
            entries: vec![Entry { request: request.clone(), undo: Undo::default() }],
            first_number,
            ..Self::default()
        };
        started.write_address(None);
        started
    }

    fn number(&self, index: usize) -> JsValue {
        (self.first_number + index as f64).into()
    }

    /// Browsers refuse writes that come too fast; the next one then makes up for it.
    fn write_address(&self, link: Option<&Link>) {
        history().replace_state_with_url(&self.number(self.at), "", link.map(Link::fragment).as_deref()).ok();
    }

    fn push(&mut self, entry: Entry) {
        if history().push_state(&self.number(self.at + 1), "").is_ok() {
            self.at += 1;
        }
        self.entries.truncate(self.at);
        self.entries.push(entry);
    }

    /// `link` is what may go into the address.
    pub fn record_step(&mut self, before: &State, after: &State, link: Option<&Link>) {
        self.typing = Typing::None;
        let undo = after.forms.undo_to(&before.forms);
        if before.request != after.request || !undo.values.is_empty() {
            self.push(Entry { request: after.request.clone(), undo });
            self.write_address(link);
        }
    }

    pub fn record_keystroke(&mut self, request: &Request, is_schedule: bool) {
        if self.typing == Typing::None || self.typing == Typing::Settled && !is_schedule {
            self.push(Entry { request: request.clone(), undo: Undo::default() });
            self.typing = Typing::Going;
        }
        self.entries[self.at].request = request.clone();
    }

    pub fn record_pause(&mut self, link: Option<&Link>, is_schedule: bool) {
        if self.typing != Typing::None {
            self.write_address(link);
            self.typing = if is_schedule { Typing::Settled } else { Typing::Going };
        }
    }

    pub fn end_typing(&mut self, link: Option<&Link>) {
        self.record_pause(link, false);
        self.typing = Typing::None;
    }

    /// Brings the state to the entry that the browser has gone to, unless that is none of this visit's.
    pub fn restore(&mut self, state: &mut State) -> Option<()> {
        let index = history().state().ok()?.as_f64()? - self.first_number;
        let index = Some(index as usize).filter(|whole| index >= 0.0 && *whole < self.entries.len())?;
        for passed in (index + 1..=self.at).rev().chain(self.at + 1..=index) {
            state.forms.swap(&mut self.entries[passed].undo);
        }
        state.arrive_at(self.entries[index].request.clone());
        (self.at, self.typing) = (index, Typing::None);
        Some(())
    }
}
