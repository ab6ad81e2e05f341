//! What makers call things. To read another maker's export, add its words here. All are in lower case.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Channel {
    /// What an accelerometer measures. Some phones give even this without gravity.
    Force,
    /// The same without gravity: in the sensor's axes, and in the world's.
    Linear,
    Free,
    Gravity,
    Rate,
    /// The integral of the force over one sample.
    Increment,
    Quaternion,
    /// Roll, pitch and yaw.
    Euler,
    /// Column by column.
    Matrix,
}

/// What may stand for an accelerometer, the most wanted first.
pub const FORCES: [Channel; 3] = [Channel::Force, Channel::Linear, Channel::Free];

/// A title names a part of a channel if it has one of the stems, one of the marks if there are any, none of the words
/// that rule it out, and the part.
pub struct Spelling {
    pub channel: Channel,
    pub stems: &'static [&'static str],
    pub marks: &'static [&'static str],
    pub unless: &'static [&'static str],
    /// Each list names all the parts, in order.
    pub parts: &'static [&'static [&'static str]],
}

const ACCELERATION: &[&str] = &["acc", "accel", "acceleration", "accelerometer", "a"];
const XYZ: &[&[&str]] = &[&["x", "y", "z"]];
const PLAIN: Spelling = Spelling { channel: Channel::Force, stems: ACCELERATION, marks: &[], unless: &[], parts: XYZ };

pub const SPELLINGS: [Spelling; 10] = [
    Spelling { unless: &["free", "linear", "lin", "user", "gravity", "angular"], ..PLAIN },
    // Android, phyphox, MetaWear and ROS, and iOS.
    Spelling { channel: Channel::Linear, marks: &["linear", "lin", "user"], ..PLAIN },
    // Xsens and Movella.
    Spelling { channel: Channel::Free, marks: &["free"], parts: &[&["x", "y", "z"], &["e", "n", "u"]], ..PLAIN },
    Spelling { channel: Channel::Gravity, stems: &["gravity", "grav"], ..PLAIN },
    Spelling {
        channel: Channel::Rate,
        stems: &["gyr", "gyro", "gyroscope", "angular", "angvel", "rotation", "omega", "rate", "g", "w"],
        unless: &["acc", "acceleration", "vector", "gravity"],
        ..PLAIN
    },
    Spelling { channel: Channel::Increment, stems: &["velinc"], ..PLAIN },
    Spelling {
        channel: Channel::Quaternion,
        stems: &["quat", "quaternion", "q", "orientation"],
        // APDM's scalar part is `S`.
        parts: &[&["w", "x", "y", "z"], &["s"], &["scalar"], &["0", "1", "2", "3"]],
        ..PLAIN
    },
    Spelling { channel: Channel::Euler, stems: &[], parts: &[&["roll", "pitch", "yaw"]], ..PLAIN },
    Spelling { channel: Channel::Euler, stems: &["euler"], ..PLAIN },
    // Xsens's `Mat[row][column]`.
    Spelling {
        channel: Channel::Matrix,
        stems: &["mat"],
        parts: &[&["[1][1]", "[2][1]", "[3][1]", "[1][2]", "[2][2]", "[3][2]", "[1][3]", "[2][3]", "[3][3]"]],
        ..PLAIN
    },
];

/// Words that tell two outputs of one sensor apart, the most wanted first. Any other word tells two sensors apart.
pub const FLAVOURS: [&str; 10] = ["cal", "wr", "ln", "9dof", "6dof", "madge", "motion", "total", "raw", "uncal"];
pub const FILLERS: [&str; 3] = ["axis", "velocity", "attitude"];
/// As the last words of a title.
pub const UNITS: [&str; 9] = ["mg", "mps2", "ms2", "dps", "mdps", "deg", "rad", "rads", "mrad"];

/// A title that has one of these is a clock's, and ticks in one of these many seconds. The first that fits counts.
pub const CLOCKS: [(&str, &[f64]); 7] = [
    // Xsens's MTi and MTw, and Movella's DOT.
    ("sampletimefine", &[1e-4, 1e-6]),
    ("millis", &[1e-3]),
    ("micros", &[1e-6]),
    ("time", ANY_TICK),
    ("epoc", ANY_TICK),
    ("elapsed", ANY_TICK),
    ("seconds", ANY_TICK),
];
pub const ANY_TICK: &[f64] = &[1.0, 1e-3, 1e-6, 1e-9];
/// A title that is one of these counts the samples.
pub const COUNTERS: [&str; 9] =
    ["packetcounter", "packet", "counter", "count", "samples", "sample", "sampleindex", "index", "frame"];
/// A clock or a counter goes back to zero after one of these many ticks.
pub const PERIODS: [f64; 5] = [256.0, 65_536.0, 86_400.0, 16_777_216.0, 4_294_967_296.0];
/// Above the titles, the rate follows one of these. Spaces and underscores are left out.
pub const STATED_RATES: [&str; 8] = [
    "updaterate",
    "outputrate",
    "samplerate",
    "samplingrate",
    "samplingfrequency",
    "samplefrequency",
    "datarate",
    "fs=",
];

/// Where a program writes a file for each instrument: the word in its name, and what its columns `x`, `y` and `z` then are.
/// Where two give one channel, the first counts.
pub const INSTRUMENTS: [(&str, &str); 18] = [
    ("totalacceleration", "acc"),
    ("linear acceleration", "linear acc"),
    ("linear accelerometer", "linear acc"),
    ("linearacceleration", "linear acc"),
    ("linear_acceleration", "linear acc"),
    ("accelerometer", "acc"),
    ("acceleration", "acc"),
    ("accel", "acc"),
    ("acc", "acc"),
    ("accelerometeruncalibrated", "acc"),
    ("gyroscope", "gyr"),
    ("gyro", "gyr"),
    ("gyr", "gyr"),
    ("gyroscopeuncalibrated", "gyr"),
    ("gravity", "gravity"),
    ("quaternion", "quat"),
    ("orientation", "quat"),
    ("euler angles", "euler"),
];

/// Apple's accelerations point the other way: a phone at rest reads down. These titles are Core Motion's.
pub const APPLES_TITLES: [&str; 2] = ["useracceleration", "accelerometeracceleration"];

/// A program that writes whichever sign its phone gives, and says in a file of its own which phone that was.
pub struct TwoSigns {
    pub title: &'static str,
    pub file: &'static str,
    /// The sign is Apple's if that file has the first of these values under its title, and not the second.
    pub apples: [(&'static str, &'static str); 2],
    /// It is not if there is a file of this instrument.
    pub never_apples: &'static str,
}

pub const SENSOR_LOGGER: TwoSigns = TwoSigns {
    title: "seconds_elapsed",
    file: "Metadata.csv",
    apples: [("platform", "ios"), ("standardisation", "true")],
    never_apples: "totalacceleration",
};
