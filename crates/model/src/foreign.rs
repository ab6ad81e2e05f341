//! Files that people bring and Sinew does not read, and what to do with each first.

use std::path::Path;

use crate::{Result, file, refuse};

pub(crate) const MARKERS: &str = "holds the positions of markers, and not joint angles; run inverse kinematics on it first, \
    in OpenSim, and give the .mot file that that writes";

const ADVICE: [(&[&str], &str); 7] = [
    (&[".trc"], MARKERS),
    (
        &[".c3d"],
        "is a C3D capture of markers and forces; export its markers as .trc, run inverse kinematics on them in OpenSim, \
        and give the .mot file that that writes",
    ),
    (
        &[".bvh"],
        "is an animation of another skeleton; export its joints' positions as markers in a .trc, run inverse kinematics \
        on them in OpenSim, and give the .mot file that that writes",
    ),
    (&[".xml"], "is XML; for CMC's controls, give the _controls.sto file that it writes beside that"),
    (&[".xlsx", ".xls", ".ods"], "is a spreadsheet; save it as CSV first"),
    (
        &[".h5", ".mtb", ".hpf", ".shpf", ".b3d", ".mat"],
        "is another program's own format; export it from there as CSV first",
    ),
    (&[".zip"], "is an archive; unpack it first"),
];

pub(crate) fn require_readable(path: &Path) -> Result<()> {
    match ADVICE.iter().find(|(endings, _)| endings.iter().any(|ending| file::is_named(path, ending))) {
        Some((_, advice)) => refuse!("{}: {advice}", path.display()),
        None => Ok(()),
    }
}
