//! The few things that the page does to its document.

use gloo::utils::document;
use maud::Markup;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, HtmlElement, HtmlInputElement, ScrollIntoViewOptions, ScrollLogicalPosition};

#[wasm_bindgen]
extern "C" {
    /// An input, a text area or a select: all have a `value`.
    #[wasm_bindgen(extends = HtmlElement, extends = Element)]
    pub type Control;

    #[wasm_bindgen(method, getter)]
    pub fn value(this: &Control) -> String;

    #[wasm_bindgen(method, setter)]
    pub fn set_value(this: &Control, value: &str);

    /// The markup that a region shows. Kept on the element, it goes when the element does.
    #[wasm_bindgen(method, getter)]
    fn drawn(this: &Control) -> JsValue;

    #[wasm_bindgen(method, setter)]
    fn set_drawn(this: &Control, markup: &JsValue);

    #[wasm_bindgen(method, setter, js_name = innerHTML)]
    fn set_markup(this: &Control, markup: &JsValue);

    /// A `paste` or a `beforeinput`.
    type Insertion;
    type Transfer;

    #[wasm_bindgen(method, getter)]
    fn data(this: &Insertion) -> Option<String>;

    #[wasm_bindgen(method, getter, js_name = clipboardData)]
    fn clipboard_data(this: &Insertion) -> Option<Transfer>;

    #[wasm_bindgen(method, js_name = getData)]
    fn get_data(this: &Transfer, format: &str) -> String;

    /// Throws where there is no clipboard, as on a page served over plain HTTP.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = writeText)]
    pub fn write_to_clipboard(text: &str) -> Result<js_sys::Promise, JsValue>;
}

pub fn find(id: &str) -> Option<HtmlElement> {
    document().get_element_by_id(id).map(JsCast::unchecked_into)
}

/// An element of `index.html`.
pub fn element(id: &str) -> HtmlElement {
    find(id).expect_throw(id)
}

pub fn control(id: &str) -> Control {
    element(id).unchecked_into()
}

pub fn input(id: &str) -> HtmlInputElement {
    element(id).unchecked_into()
}

/// Fills a region, and says whether it has changed. One that has not keeps its focus and selection.
pub fn draw(id: &str, markup: Markup) -> bool {
    let (region, html) = (control(id), JsValue::from(markup.into_string()));
    let is_new = region.drawn() != html;
    if is_new {
        region.set_drawn(&html);
        region.set_markup(&html);
    }
    is_new
}

/// Fills a region that the visitor may have changed.
pub fn replace(id: &str, markup: Markup) {
    element(id).set_inner_html(&markup.into_string());
}

pub fn inserted_text(event: &Event) -> Option<String> {
    let event: &Insertion = event.unchecked_ref();
    event.clipboard_data().map(|pasted| pasted.get_data("text/plain")).or_else(|| event.data())
}

pub fn is_below_window(id: &str) -> bool {
    element(id).get_bounding_client_rect().top() > f64::from(gloo::utils::document_element().client_height())
}

/// Scrolls no further than it takes.
pub fn reveal(element: &Element) {
    let nearest = ScrollIntoViewOptions::new();
    nearest.set_block(ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&nearest);
}

/// Sets an attribute, or removes it for `None`. Setting one again would have styles worked out again.
pub fn set(element: &Element, name: &str, value: Option<&str>) {
    match value {
        _ if element.get_attribute(name).as_deref() == value => Ok(()),
        Some(value) => element.set_attribute(name, value),
        None => element.remove_attribute(name),
    }
    .unwrap_throw();
}

pub fn toggle(id: &str, name: &str, is_on: bool) {
    set(&element(id), name, is_on.then_some(""));
}

/// The policy forbids `style` attributes, but not the style object.
pub fn set_style(id: &str, property: &str, value: &str) {
    element(id).style().set_property(property, value).unwrap_throw();
}

pub fn focus(id: &str) {
    find(id).and_then(|element| element.focus().ok());
}

pub fn has_focus(id: &str) -> bool {
    document().active_element().is_some_and(|active| active.id() == id)
}

/// Says something to screen readers.
pub fn announce(text: &str) {
    element("announcement").set_text_content(Some(text));
}

/// The browser counts a caret in UTF-16 units, and the core counts bytes.
pub fn byte_offset(text: &str, units: u32) -> usize {
    let mut passed = 0;
    let is_reached = |(_, letter): &(usize, char)| {
        passed += letter.len_utf16() as u32;
        passed > units
    };
    text.char_indices().find(is_reached).map_or(text.len(), |(offset, _)| offset)
}

pub fn utf16_offset(text: &str, bytes: usize) -> u32 {
    text.get(..bytes).unwrap_or(text).encode_utf16().count() as u32
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test(unsupported = test)]
    fn converts_offsets_both_ways() {
        for (units, bytes) in [(0, 0), (1, 2), (3, 6), (4, 7)] {
            assert_eq!(byte_offset("é😀x", units), bytes);
            assert_eq!(utf16_offset("é😀x", bytes), units);
        }
        assert_eq!(byte_offset("é😀x", 2), 2, "half a surrogate pair");
        assert_eq!(byte_offset("é", 9), 2);
    }

    #[cfg(target_arch = "wasm32")]
    #[wasm_bindgen_test]
    fn drawn_text_stays_text_and_an_unchanged_region_keeps_its_nodes() {
        let region = document().create_element("div").unwrap();
        region.set_id("region");
        gloo::utils::body().append_child(&region).unwrap();
        let markup = || maud::html! { p { "<img src=x>" } };
        draw("region", markup());
        let first = region.first_child().unwrap();
        assert_eq!(first.text_content().unwrap(), "<img src=x>");
        draw("region", markup());
        assert!(first.is_connected());
        draw("region", maud::html! { p { "other" } });
        assert!(!first.is_connected());
    }
}
