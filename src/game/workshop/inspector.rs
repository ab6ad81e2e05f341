//! The Workshop's right panel: the name, the selected part, advice, and the way to the Gym.

use bevy_egui::egui::{self, Color32, Key, Modifiers, Slider};
use glam::DVec3;
use sinew_model::creature::{Bone, Joint, Muscle, muscle_mass};
use sinew_model::workshop::Edit;

use super::Workshop;
use super::picking::Part;
use crate::game::figure::PALETTE;
use crate::game::theme;

impl Workshop {
    /// Returns whether to go and train.
    pub(super) fn inspector(&mut self, ui: &mut egui::Ui, is_typing: bool) -> bool {
        let button = egui::Panel::bottom("train")
            .frame(egui::Frame::NONE)
            .show_separator_line(false)
            .show(ui, |ui| theme::main_button(ui, "Train it (Enter)"))
            .inner;
        let name = ui
            .add(
                egui::TextEdit::singleline(&mut self.name)
                    .font(egui::TextStyle::Heading)
                    .char_limit(40)
                    .desired_width(f32::INFINITY),
            )
            .on_hover_text("Its name");
        if name.changed() && !self.name.trim().is_empty() {
            self.apply(&Edit::Rename(self.name.trim().into()));
        } else if !name.has_focus() {
            self.name.clone_from(&self.draft.creature().name);
        }
        let body = self.draft.body();
        ui.weak(format!("{:.1} kg, {:.2} m, {} muscles", body.mass(), self.figure.size, body.muscles.len()));

        egui::ScrollArea::vertical().show(ui, |ui| {
            ui.spacing_mut().slider_width = 110.0;
            let edit = match &self.selected {
                Some(Part::Bone(name)) => {
                    self.creature().bone(name).and_then(|bone| self.about_bone(ui, bone, is_typing))
                }
                Some(Part::Muscle(name)) => {
                    self.creature().muscle(name).and_then(|muscle| self.about_muscle(ui, muscle, is_typing))
                }
                Some(Part::Brace(name)) => {
                    theme::section(ui, name);
                    let is_strut = self.creature().struts.iter().any(|strut| strut.name == *name);
                    ui.weak(if is_strut {
                        "A stiff rod. It keeps its two ends this far apart."
                    } else {
                        "An elastic band. It pulls when it is stretched."
                    });
                    delete_button(ui, is_typing).then(|| Edit::DeleteBrace { brace: name.clone() })
                }
                None => None,
            };
            edit.iter().for_each(|edit| self.apply(edit));
            self.show_advice(ui);
        });
        button.clicked() || (!is_typing && self.drag.is_none() && ui.input(|input| input.key_pressed(Key::Enter)))
    }

    fn show_advice(&mut self, ui: &mut egui::Ui) {
        theme::section(ui, "Advice");
        if self.advice.is_empty() {
            ui.label("✔ It looks ready to learn.");
        }
        for advice in self.advice.iter().take(super::ADVICE_SHOWN) {
            let label = ui.add(
                egui::Label::new(egui::RichText::new(&advice.text).color(theme::ACCENT)).sense(egui::Sense::click()),
            );
            if let Some(bone) = advice.bone.as_ref().filter(|_| label.on_hover_text("Click to select it").clicked()) {
                self.selected = Some(Part::Bone(bone.clone()));
            }
        }
    }

    fn about_bone(&self, ui: &mut egui::Ui, drawn: &Bone, is_typing: bool) -> Option<Edit> {
        let (bone, size, mut edit) = (drawn.name.clone(), self.draft.before(self.gesture).size(), None);
        theme::section(ui, &bone);
        let mut centimetres = 200.0 * drawn.radius;
        if ui
            .add(
                Slider::new(&mut centimetres, 1.5 * size..=60.0 * size)
                    .logarithmic(true)
                    .clamping(egui::SliderClamping::Edits)
                    .max_decimals(1)
                    .suffix(" cm")
                    .text("Thickness"),
            )
            .changed()
        {
            edit = Some(Edit::SetRadius { bone: bone.clone(), radius: centimetres / 200.0 });
        }
        ui.horizontal(|ui| {
            for colour @ [r, g, b] in PALETTE {
                if ui
                    .add(egui::Button::new("").fill(Color32::from_rgb(r, g, b)).min_size(egui::vec2(25.0, 25.0)))
                    .on_hover_text("Paint it")
                    .clicked()
                {
                    edit = Some(Edit::SetColour { bone: bone.clone(), colour });
                }
            }
        });
        let Some(joint) = drawn.joint.filter(|_| drawn.parent.is_some()) else { return edit };
        theme::section(ui, "Its joint");
        edit = edit.or(about_joint(ui, joint).map(|joint| Edit::SetJoint { bone: bone.clone(), joint }));
        if joint != Joint::Fixed
            && ui
                .button("Give it fresh muscles")
                .on_hover_text("A pair that is strong enough, and stays so as the creature grows")
                .clicked()
        {
            edit = Some(Edit::RenewMuscles { bone: bone.clone() });
        }
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            if ui.button("Duplicate").on_hover_text("With all that hangs from it (Ctrl+D)").clicked()
                || ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::D))
            {
                edit = self.creature().duplication(&bone);
            }
            if delete_button(ui, is_typing) {
                edit = Some(Edit::DeleteLimb { bone });
            }
        });
        edit
    }

    fn about_muscle(&self, ui: &mut egui::Ui, drawn: &Muscle, is_typing: bool) -> Option<Edit> {
        let (muscle, weight, mut strength) = (drawn.name.clone(), self.creature().bone_weight(), drawn.strength);
        theme::section(ui, &muscle.replace('_', " "));
        let slider = Slider::new(&mut strength, 0.1 * weight..=40.0 * weight)
            .logarithmic(true)
            .clamping(egui::SliderClamping::Edits)
            .max_decimals(1)
            .suffix(" N")
            .text("Strength");
        let mut edit = ui.add(slider).changed().then(|| Edit::SetStrength { muscle: muscle.clone(), strength });
        let built = self.draft.body().muscles.iter().find(|other| other.name == muscle)?;
        let mass = muscle_mass(built.strength, built.optimal_fibre_length);
        ui.label(format!("It weighs {mass:.2} kg, {:.1}% of the creature.", 100.0 * mass / self.draft.body().mass()));
        ui.weak("Drag its dots to move it. A dot that is dragged to another bone takes hold there.");
        ui.horizontal(|ui| {
            let mut path = drawn.path.clone();
            if ui.button("Add a dot").on_hover_text("A via point, to lead it round a corner").clicked() {
                let length = |index: &usize| path[index - 1].1.distance(path[*index].1);
                let longest = (1..path.len()).max_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or(1);
                path.insert(longest, (path[longest].0.clone(), path[longest - 1].1.midpoint(path[longest].1)));
            }
            if ui.add_enabled(drawn.path.len() > 2, egui::Button::new("Drop a dot")).clicked() {
                path.remove(path.len() - 2);
            }
            edit = edit.take().or((path != drawn.path).then(|| Edit::SetPath { muscle: muscle.clone(), path }));
        });
        edit.or(delete_button(ui, is_typing).then_some(Edit::DeleteMuscle { muscle }))
    }
}

/// The joint as the player has changed it, if they have.
fn about_joint(ui: &mut egui::Ui, old: Joint) -> Option<Joint> {
    let mut joint = old;
    ui.horizontal(|ui| {
        let kinds = [
            ("Hinge", "Swings one way, like a knee", Joint::Hinge { axis: DVec3::Z, range: (-50.0, 50.0) }),
            ("Ball", "Swings every way, like a hip", Joint::Ball { swing: 45.0, twist: 10.0 }),
            ("Fixed", "Does not move", Joint::Fixed),
        ];
        for (name, tip, kind) in kinds {
            let is_kind = std::mem::discriminant(&kind) == std::mem::discriminant(&old);
            if ui.selectable_label(is_kind, name).on_hover_text(tip).clicked() && !is_kind {
                joint = kind;
            }
        }
    });
    let degrees = |ui: &mut egui::Ui, value: &mut f64, range, text: &str| {
        ui.add(Slider::new(value, range).clamping(egui::SliderClamping::Edits).max_decimals(0).suffix("°").text(text))
    };
    match &mut joint {
        Joint::Hinge { axis, range } => {
            let axes = [
                (DVec3::Z, "Stride", "Swings forward and back"),
                (DVec3::Y, "Row", "Swings level, like an oar"),
                (DVec3::X, "Flap", "Swings out and in, like a wing"),
            ];
            ui.horizontal(|ui| {
                for (direction, name, tip) in axes {
                    if ui
                        .selectable_label(axis.normalize().dot(direction).abs() > 0.999, name)
                        .on_hover_text(tip)
                        .clicked()
                    {
                        *axis = direction;
                    }
                }
            });
            degrees(ui, &mut range.0, -170.0..=0.0, "One way");
            degrees(ui, &mut range.1, 0.0..=170.0, "The other");
        }
        Joint::Ball { swing, twist } => {
            degrees(ui, swing, 0.0..=120.0, "Swing");
            degrees(ui, twist, 0.0..=90.0, "Twist");
        }
        Joint::Fixed => {}
    }
    (joint != old).then_some(joint)
}

fn delete_button(ui: &mut egui::Ui, is_typing: bool) -> bool {
    ui.button("Delete").on_hover_text("Delete key").clicked()
        || (!is_typing && ui.input(|input| input.key_pressed(Key::Delete) || input.key_pressed(Key::Backspace)))
}
