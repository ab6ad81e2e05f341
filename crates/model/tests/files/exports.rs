//! One simulated walk, as each maker would write it, and with the faults that real files have.

use glam::{DQuat, DVec3, EulerRot};
use sinew_model::imu::Samples;
use sinew_model::{GRAVITY, Result};

use crate::assert_refused;
use crate::imu::walk;

const PLAIN: &str = "time,acc_x,acc_y,acc_z,gyr_x,gyr_y,gyr_z";
const DEGREES: f64 = 180.0 / std::f64::consts::PI;

#[derive(Clone, Copy)]
struct Row {
    count: usize,
    time: f64,
    force: DVec3,
    rate: DVec3,
    turn: DQuat,
}

impl Row {
    fn gravity(self) -> DVec3 {
        self.turn.inverse() * DVec3::Z * GRAVITY
    }

    fn plain(self) -> String {
        format!("{},{},{}", self.time, cells(self.force), cells(self.rate))
    }
}

fn cells(vector: DVec3) -> String {
    format!("{},{},{}", vector.x, vector.y, vector.z)
}

fn table(head: &str, line: impl Fn(Row) -> String) -> String {
    let Samples { times, forces, rates, orientations, .. } = walk(0, 3.0);
    let row = |count: usize| Row {
        count,
        time: times[count],
        force: forces[count],
        rate: rates[count],
        turn: orientations[count],
    };
    format!("{head}\n{}", (0..times.len()).map(|count| line(row(count)) + "\n").collect::<String>())
}

/// Opens the first of some files, in a folder with the others.
fn open(files: &[(&str, String)]) -> Result<Samples> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    Samples::open(&folder.path().join(files[0].0), None)
}

#[track_caller]
fn assert_is_the_walk(read: Result<Samples>) {
    let (read, clean) = (read.unwrap(), walk(0, 3.0));
    assert!((read.times[1399] - read.times[0] - 13.99).abs() < 1e-5 && read.times.len() == 1400);
    assert!(read.forces[900].abs_diff_eq(clean.forces[900], 1e-4), "{} {}", read.forces[900], clean.forces[900]);
    match read.rates.get(900) {
        Some(rate) => assert!(rate.abs_diff_eq(clean.rates[900], 1e-4), "{rate} {}", clean.rates[900]),
        None => assert!(read.orientations[900].angle_between(clean.orientations[900]) < 1e-4),
    }
}

#[test]
fn movellas_dot_has_free_acceleration_and_a_clock_that_wraps() {
    let start = |it: Row| format!("{},{}", it.count, (u32::MAX - 5_000_000).wrapping_add(10_000 * it.count as u32));
    let free = |it: Row| cells(it.turn * it.force - DVec3::Z * GRAVITY);
    let head = |titles| {
        format!("sep=,\nOutputRate:,100Hz\n\nPacketCounter,SampleTimeFine,{titles},FreeAcc_X,FreeAcc_Y,FreeAcc_Z")
    };
    let quaternion = |it: Row| format!("{},{},{},{}", start(it), it.turn.w, cells(it.turn.xyz()), free(it));
    let euler = |it: Row| {
        let (yaw, pitch, roll) = it.turn.to_euler(EulerRot::ZYX);
        format!("{},{},{}", start(it), cells(DVec3::new(roll, pitch, yaw) * DEGREES), free(it))
    };
    assert_is_the_walk(Samples::parse(&table(&head("Quat_W,Quat_X,Quat_Y,Quat_Z"), quaternion), None));
    assert_is_the_walk(Samples::parse(&table(&head("Euler_X,Euler_Y,Euler_Z"), euler), None));
}

#[test]
fn apdm_has_two_rows_of_titles_and_delsys_a_rate_or_a_clock_for_each_column() {
    let apdm = "Format=7,1000,,,Lumbar,,\nTime,Accelerometer,,,Gyroscope,,\n,X,Y,Z,X,Y,Z";
    let six = |it: Row| format!("{},{}", cells(it.force / GRAVITY), cells(it.rate * DEGREES));
    let discover = "Application:,Trigno Discover\nEMG 1 (mV),ACC X (G),ACC Y (G),ACC Z (G),GYRO X (deg/s),GYRO Y (deg/s),GYRO Z (deg/s)\n\
        1259 Hz,100 Hz,100 Hz,100 Hz,100 Hz,100 Hz,100 Hz";
    let emgworks =
        ["ACC.X", "ACC.Y", "ACC.Z", "GYRO.X", "GYRO.Y", "GYRO.Z"].map(|it| format!("X[s],\"Sensor 1: {it} 1\""));
    for text in [
        table(apdm, |it| Row { time: 1.5e15 + 1e4 * it.count as f64, ..it }.plain()),
        table(discover, |it| format!("0.01,{}", six(it))),
        table(&emgworks.join(","), |it| {
            six(it).split(',').map(|cell| format!("{},{cell}", it.time)).collect::<Vec<_>>().join(",")
        }),
    ] {
        assert_is_the_walk(Samples::parse(&text, None));
    }
}

#[test]
fn a_file_for_each_instrument_is_read_from_any_of_them() {
    let phyphox = |unit: &str, read: fn(Row) -> DVec3| {
        table(&format!(r#""Time (s)","X ({unit})","Y ({unit})","Z ({unit})""#), |it| {
            format!("{},{}", it.time, cells(read(it)))
        })
    };
    let metawear = |unit: &str, read: fn(Row) -> DVec3| {
        let titles = format!("epoch (ms),elapsed (s),x-axis ({unit}),y-axis ({unit}),z-axis ({unit})");
        table(&titles, |it| format!("{},{},{}", 1_547_219_408_270 + 10 * it.count, it.time, cells(read(it))))
    };
    for [a, b] in [
        [("Accelerometer.csv", phyphox("m/s^2", |it| it.force)), ("Gyroscope.csv", phyphox("rad/s", |it| it.rate))],
        [
            ("Back_C427_Accelerometer_100.000Hz_1.4.4.csv", metawear("g", |it| it.force / GRAVITY)),
            ("Back_C427_Gyroscope_100.000Hz_1.4.4.csv", metawear("deg/s", |it| it.rate * DEGREES)),
        ],
    ] {
        assert_refused(open(std::slice::from_ref(&a)), &["gyroscope's file"]);
        assert_is_the_walk(open(&[a.clone(), b.clone()]));
        assert_is_the_walk(open(&[b, a]));
    }
}

#[test]
fn an_iphones_accelerations_have_the_opposite_sign() {
    let titles = ["gravity", "rotationRate", "userAcceleration"].map(|it| format!("{it}.x,{it}.y,{it}.z")).join(",");
    let core_motion = table(&format!("time,{titles}"), |it| {
        let [gravity, own] = [it.gravity(), it.force - it.gravity()].map(|it| cells(-it / GRAVITY));
        format!("{},{gravity},{},{own}", it.time, cells(it.rate))
    });
    assert_is_the_walk(Samples::parse(&core_motion, None));

    for (platform, sign) in [("android", 1.0), ("ios", -1.0)] {
        let logged = |read: &dyn Fn(Row) -> DVec3| {
            table("seconds_elapsed,z,y,x", |it| format!("{},{},{},{}", it.time, read(it).z, read(it).y, read(it).x))
        };
        let files = [
            ("Accelerometer.csv", logged(&|it| sign * (it.force - it.gravity()))),
            ("Gravity.csv", logged(&|it| sign * it.gravity())),
            ("Gyroscope.csv", logged(&|it| it.rate)),
            ("Metadata.csv", format!("version,platform,standardisation\n3,{platform},false\n")),
        ];
        assert_is_the_walk(open(&files));
        assert_refused(open(&files[..3]), &["iPhone", "Metadata.csv"]);
    }
}

#[test]
fn the_gyroscopes_unit_is_the_one_that_explains_how_gravity_turns() {
    let knocked = |it: Row| Row { rate: if it.count == 200 { DVec3::X * 80.0 } else { it.rate }, ..it }.plain();
    let in_degrees = |it: Row| Row { rate: it.rate * DEGREES, ..it }.plain();
    let mislabelled = "time,acc_x,acc_y,acc_z,gyr_x (rad/s),gyr_y (rad/s),gyr_z (rad/s)";
    for text in [table(PLAIN, knocked), table(PLAIN, in_degrees), table(mislabelled, in_degrees)] {
        assert_is_the_walk(Samples::parse(&text, None));
    }
}

#[test]
fn a_repeated_row_or_a_lone_nan_is_bridged_and_a_gap_is_never_closed_up() {
    let repeated = |it: Row| vec![it.plain(); 1 + usize::from(it.count.is_multiple_of(50))].join("\n");
    let with_nan = |it: Row| Row { force: if it.count == 300 { DVec3::NAN } else { it.force }, ..it }.plain();
    assert_is_the_walk(Samples::parse(&table(PLAIN, repeated), None));
    assert_is_the_walk(Samples::parse(&table(PLAIN, with_nan), None));

    let counted = |lost: usize| {
        let line = |it: Row| {
            Row { time: it.count as f64, ..it }.plain().repeat(usize::from(!(300..300 + lost).contains(&it.count)))
        };
        Samples::parse(
            &table(&format!("// Sample rate: 100.0Hz\n{}", PLAIN.replace("time", "PacketCounter")), line),
            None,
        )
    };
    assert_is_the_walk(counted(20));
    assert_refused(counted(150), &["pause", "2.99 to 4.50"]);
}
