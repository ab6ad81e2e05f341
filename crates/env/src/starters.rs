//! The brains that come with the program.

use sinew_model::Arena;

/// A starter's name, and the text of its brain for each arena's name.
type Starter = (&'static str, &'static [(&'static str, &'static str)]);

macro_rules! starter {
    ($name:literal) => {
        starter!($name: "ramp", "hills", "stairs", "crates", "slalom")
    };
    ($name:literal: $($course:literal),*) => {
        ($name, &[
            ("flat", include_str!(concat!("../../../saves/", $name, ".brain"))),
            $(($course, include_str!(concat!("../../../saves/courses/", $name, ".", $course, ".brain")))),*
        ])
    };
}

static STARTERS: [Starter; 12] = [
    starter!("hound"),
    starter!("beetle"),
    // It can neither turn nor climb.
    starter!("worm":),
    starter!("raptor"),
    starter!("giraffe"),
    starter!("chick"),
    starter!("crab"),
    starter!("seal"),
    (
        "human",
        &[
            ("flat", include_str!("../../../saves/humans/human.brain")),
            ("lab-stairs", include_str!("../../../saves/humans/human.lab-stairs.brain")),
            ("lab-ramp", include_str!("../../../saves/humans/human.lab-ramp.brain")),
        ],
    ),
    ("human-planar", &[("flat", include_str!("../../../saves/humans/human-planar.brain"))]),
    ("human-target", &[("flat", include_str!("../../../saves/humans/human-target.brain"))]),
    ("human-imu", &[("flat", include_str!("../../../saves/humans/human-imu.brain"))]),
];

/// The text of the brain with which a built-in body learned to move in this arena, if it did.
pub fn starter_brain(name: &str, arena: &Arena) -> Option<&'static str> {
    let (_, brains) = STARTERS.iter().find(|(starter, _)| *starter == name)?;
    let (_, text) = brains.iter().find(|(course, _)| Arena::built_in(course).as_ref() == Some(arena))?;
    Some(text)
}
