//! What a table holds. OpenSim's tools give speeds and forces the very titles that angles and excitations have.

use crate::{Table, foreign};

/// How a kind of table is known. Each list is in lower case, and the first has no spaces.
struct Sign {
    holds: &'static str,
    /// The first line of the header.
    names: &'static [&'static str],
    file_endings: &'static [&'static str],
    title_endings: &'static [&'static str],
}

const MARKERS: &str = "the positions of markers or bones";

const SIGNS: [Sign; 7] = [
    Sign {
        holds: "speeds",
        names: &["speeds", "velocities", "actuatorspeeds", "fibervelocity", "normfibervelocity"],
        file_endings: &["kinematics_u", "actuation_speed"],
        title_endings: &["/speed", "_u", "_vel", "_velocity", "_speed"],
    },
    Sign {
        holds: "accelerations",
        names: &["accelerations"],
        file_endings: &["kinematics_dudt"],
        title_endings: &["/accel", "_acc"],
    },
    Sign {
        holds: "forces",
        names: &[
            "actuatorforces",
            "modelforces",
            "inversedynamicsgeneralizedforces",
            "tendonforce",
            "fiberforce",
            "activefiberforce",
            "passivefiberforce",
        ],
        file_endings: &["actuation_force", "staticoptimization_force"],
        title_endings: &["_moment", "_force", "/force", "_vx", "_vy", "_vz", "_px", "_py", "_pz", "_fx", "_fy", "_fz"],
    },
    Sign { holds: "powers", names: &["actuatorpowers"], file_endings: &["actuation_power"], title_endings: &[] },
    Sign {
        holds: "the lengths of muscles",
        names: &["length", "fiberlength", "normalizedfiberlength", "tendonlength"],
        file_endings: &[],
        title_endings: &["/length"],
    },
    Sign { holds: "tracking errors", names: &["positionerrors"], file_endings: &["_perr"], title_endings: &[] },
    Sign {
        holds: MARKERS,
        names: &["modelmarkerlocationsfromik", "markers"],
        file_endings: &["marker_locations"],
        title_endings: &["_x", "_y", "_z", ".x", ".y", ".z", "/x", "/y", "/z", "_tx", "_ty", "_tz", "_1", "_2", "_3"],
    },
];

/// What its header or its file's name says that it holds, if that is neither angles nor excitations.
pub fn declared(table: &Table) -> Option<&'static str> {
    let first = table.stated("name").or(table.preamble.first().map(String::as_str)).unwrap_or_default();
    let name = first.replace(|letter: char| !letter.is_alphabetic(), "");
    let stem = table.file_name.rsplit_once('.').map_or("", |(stem, _)| stem);
    let is_meant = |sign: &&Sign| sign.names.contains(&&*name) || sign.file_endings.iter().any(|it| stem.ends_with(it));
    // Only OpenSim's own headers name a table so. In any other, that line is a person's title.
    let by_name = SIGNS.iter().filter(|_| table.has_header()).find(is_meant).map(|sign| sign.holds);
    by_name.or((table.stated("datatype") == Some("vec3")).then_some(MARKERS))
}

/// What half of its titles or more look like, for a table in which nothing was found.
pub fn apparent(table: &Table) -> Option<&'static str> {
    let titles: Vec<_> = table.named_columns().into_iter().map(|column| table.names[column].to_lowercase()).collect();
    let is_meant = |sign: &&Sign| {
        let alike = titles.iter().filter(|title| sign.title_endings.iter().any(|ending| title.ends_with(ending)));
        2 * alike.count() >= titles.len().max(1)
    };
    SIGNS.iter().find(is_meant).map(|sign| sign.holds)
}

/// Why such a table is no motion.
pub fn instead_of_angles(holds: &str) -> String {
    match holds {
        MARKERS => foreign::MARKERS.into(),
        _ => format!("holds {holds}, and not coordinates; give the joint angles, as inverse kinematics writes them"),
    }
}
