//! The one look of every panel.

use bevy_egui::egui::{self, Color32, CornerRadius, FontId, Key, Modifiers, RichText, Stroke, TextStyle};
use egui_plot::{AxisHints, GridInput, GridMark, Plot};

pub const INK: Color32 = Color32::from_rgb(30, 36, 54);
pub const PAPER: Color32 = Color32::from_rgb(240, 238, 230);
pub const MUTED: Color32 = Color32::from_rgb(165, 174, 198);
pub const ACCENT: Color32 = Color32::from_rgb(255, 186, 64);
pub const SLATE: Color32 = Color32::from_rgb(52, 61, 88);

pub fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    // On a slow machine, a press and its release may be seen a second apart.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    // A drag elsewhere ends typing, as a click does.
    context.options_mut(|options| options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses);
    // A frame also moves the creatures, so it must not be run twice.
    context.options_mut(|options| options.max_passes = std::num::NonZero::<usize>::MIN);
    context.all_styles_mut(|style| {
        let sizes =
            [(TextStyle::Heading, 21.0), (TextStyle::Body, 14.5), (TextStyle::Button, 14.5), (TextStyle::Small, 12.0)];
        style.text_styles.extend(sizes.map(|(kind, size)| (kind, FontId::proportional(size))));
        (style.spacing.item_spacing, style.spacing.button_padding) = (egui::vec2(7.0, 7.0), egui::vec2(10.0, 5.0));
        style.spacing.interact_size.y = 26.0;
        style.interaction.selectable_labels = false;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (INK, INK, Color32::from_rgb(21, 25, 39));
        (visuals.selection.bg_fill, visuals.selection.stroke) = (ACCENT, Stroke::new(1.0, INK));
        (visuals.weak_text_color, visuals.slider_trailing_fill) = (Some(MUTED), true);
        let (lit, widgets) = (Color32::from_rgb(76, 88, 124), &mut visuals.widgets);
        for (widget, fill) in [
            (&mut widgets.noninteractive, INK),
            (&mut widgets.inactive, SLATE),
            (&mut widgets.hovered, lit),
            (&mut widgets.active, lit),
            (&mut widgets.open, lit),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color, widget.corner_radius) =
                (fill, fill, PAPER, CornerRadius::same(7));
        }
        widgets.inactive.bg_stroke = Stroke::new(1.0, lit);
        widgets.noninteractive.bg_stroke.color = SLATE;
    });
}

pub fn panel() -> egui::Frame {
    egui::Frame::new().fill(INK).inner_margin(12)
}

/// A panel of a fixed width.
pub fn side(side: egui::Panel, width: f32) -> egui::Panel {
    side.frame(panel()).resizable(false).exact_size(width)
}

/// Not while it is typed into a field.
pub fn is_pressed(ui: &egui::Ui, key: Key) -> bool {
    !ui.ctx().text_edit_focused() && ui.input(|input| input.key_pressed(key))
}

/// Simulated seconds in each real one.
pub fn speeds(ui: &mut egui::Ui, chosen: &mut f64) {
    for (speed, name) in [(1.0, "Real"), (0.25, "Slow"), (0.0625, "Very slow")] {
        ui.selectable_value(chosen, speed, name);
    }
}

pub fn section(ui: &mut egui::Ui, title: &str) {
    ui.add_space(5.0);
    ui.label(RichText::new(title.to_uppercase()).small().color(MUTED));
}

/// A line of text on a dark pill, over the scene.
pub fn tag(painter: &egui::Painter, at: egui::Pos2, text: impl Into<String>, colour: Color32) {
    sized_tag(painter, at, text, colour, 14.5);
}

pub fn sized_tag(painter: &egui::Painter, at: egui::Pos2, text: impl Into<String>, colour: Color32, size: f32) {
    let galley = painter.layout_no_wrap(text.into(), FontId::proportional(size), colour);
    let rect = egui::Align2::CENTER_CENTER.anchor_size(at, galley.size());
    painter.rect_filled(rect.expand2(egui::vec2(0.62 * size, 4.0)), 0.7 * size, INK.gamma_multiply(0.85));
    painter.galley(rect.min, galley, colour);
}

/// One of an editor's tools, with its key.
pub fn tool(ui: &mut egui::Ui, is_chosen: bool, name: &str, key: Key) -> egui::Response {
    let button = egui::Button::selectable(is_chosen, name).right_text(key.name()).frame_when_inactive(true);
    ui.add(button.min_size(egui::vec2(ui.available_width(), 30.0)))
}

/// Buttons for undo and redo. Returns how often each was asked for, by a click or, if it `takes_keys`, by a key.
pub fn history(ui: &mut egui::Ui, [can_undo, can_redo]: [bool; 2], takes_keys: bool) -> [usize; 2] {
    let presses =
        |modifiers, key| if takes_keys { ui.input_mut(|input| input.count_and_consume_key(modifiers, key)) } else { 0 };
    let redoes = presses(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) + presses(Modifiers::COMMAND, Key::Y);
    let undoes = presses(Modifiers::COMMAND, Key::Z);
    let buttons = [(can_undo, "Undo", "Ctrl+Z", undoes), (can_redo, "Redo", "Ctrl+Shift+Z", redoes)];
    let row = |ui: &mut egui::Ui| {
        buttons.map(|(can, name, tip, presses)| {
            let button = ui.add_enabled(can, egui::Button::new(name).min_size(egui::vec2(70.0, 0.0)));
            presses + usize::from(button.on_hover_text(tip).clicked())
        })
    };
    ui.horizontal(row).inner
}

/// The one thing on a panel that most players want.
pub fn main_button(ui: &mut egui::Ui, text: &str) -> egui::Response {
    ui.add_sized(
        [ui.available_width(), 38.0],
        egui::Button::new(RichText::new(text).size(16.0).color(INK)).fill(ACCENT),
    )
}

/// At the foot of the scene, until the player turns hints off.
pub fn hint(ui: &egui::Ui, scene: egui::Rect, text: &str, is_shown: &mut bool) {
    if !*is_shown {
        return;
    }
    let area = egui::Area::new(egui::Id::new(("hint", text)))
        .pivot(egui::Align2::CENTER_BOTTOM)
        .fixed_pos(scene.center_bottom() - egui::vec2(0.0, 12.0));
    area.show(ui.ctx(), |ui| {
        egui::Frame::new().fill(INK.gamma_multiply(0.88)).corner_radius(12).inner_margin(egui::vec2(12.0, 5.0)).show(
            ui,
            |ui| {
                ui.horizontal(|ui| {
                    ui.add(egui::Label::new(text).extend());
                    *is_shown = !ui
                        .add(egui::Button::new("×").frame(false))
                        .on_hover_text("No more hints. Settings brings them back")
                        .clicked();
                });
            },
        );
    });
}

/// One that stays where it is.
pub fn plot(id: impl std::hash::Hash + std::fmt::Debug, height: f32) -> Plot<'static> {
    // egui's own would round a mark at 0.5 to a whole number.
    let label = |mark: GridMark, _: &_| egui::emath::format_with_decimals_in_range(mark.value, 0..=6);
    Plot::new(id)
        .height(height)
        .custom_x_axes(vec![AxisHints::new_x().formatter(label).label_spacing(20.0..=21.0)])
        .custom_y_axes(vec![AxisHints::new_y().formatter(label).label_spacing(10.0..=11.0).min_thickness(34.0)])
        .x_grid_spacer(round_marks)
        .y_grid_spacer(round_marks)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
}

/// Three to six, at round numbers. egui's own are at powers of ten, which leaves a small plot with one.
fn round_marks(GridInput { bounds: (low, high), .. }: GridInput) -> Vec<GridMark> {
    let decade = 10_f64.powf(((high - low) / 6.0).log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|it| it * decade);
    let step = steps.into_iter().find(|step| (high - low) / step <= 6.0).unwrap_or(10.0 * decade);
    let values = (0..7).map(|it| ((low / step).ceil() + f64::from(it)) * step);
    values.filter(|&value| value <= high).map(|value| GridMark { value, step_size: step }).collect()
}

/// Built-in names are typed in lower case, and shown with a capital.
pub fn title_case(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A slider for a value that is costly to change. Returns the new one once the drag is over.
pub fn costly_slider(ui: &mut egui::Ui, name: &str, value: f64, range: [f64; 2], step: f64, unit: &str) -> Option<f64> {
    let id = ui.id().with(name);
    let mut shown = ui.data(|data| data.get_temp(id)).unwrap_or(value);
    let row = ui.horizontal(|ui| {
        ui.add_sized([58.0, 20.0], egui::Label::new(name));
        ui.spacing_mut().slider_width = 80.0;
        let slider = egui::Slider::new(&mut shown, range[0]..=range[1]).clamping(egui::SliderClamping::Edits);
        ui.add(slider.step_by(step).max_decimals(2).suffix(unit).update_while_editing(false))
    });
    let is_held = row.inner.dragged();
    ui.data_mut(|data| if is_held { _ = data.insert_temp(id, shown) } else { data.remove::<f64>(id) });
    (!is_held && shown != value).then_some(shown)
}
