use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use sinew_model::GRAVITY;
use sinew_model::imu::{Samples, Wearer};
use sinew_model::signal::mean;

use crate::assert_refused;

/// From 0 before `start` to 1 a second after it.
fn vigour(time: f64, start: f64) -> f64 {
    let share = (time - start).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Roll, pitch and yaw in degrees.
fn truth(time: f64, start: f64) -> DVec3 {
    let stride = TAU * time / 1.1;
    DVec3::new(2.0 * stride.sin(), 1.5 * (2.0 * stride + 1.0).sin(), 4.0 * stride.cos()) * vigour(time, start)
}

/// A simulated walk at 1.2 m/s from `start` on, with the sensor's x up and its z forward, but 15 degrees askew.
/// Its orientations are the true ones, into a world whose z is up.
pub fn walk(seed: u64, start: f64) -> Samples {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let mut vector = || DVec3::from([(); 3].map(|()| random.random_range(-1.0..1.0)));
    let upright = DQuat::from_mat3(&glam::DMat3::from_cols(DVec3::Y, DVec3::Z, DVec3::X));
    let (mount, bias) = (DQuat::from_axis_angle(vector().normalize(), 15_f64.to_radians()) * upright, vector() * 0.02);
    let turn = |time: f64| {
        let angles = truth(time, start).map(f64::to_radians);
        DQuat::from_rotation_y(angles.z) * DQuat::from_rotation_z(-angles.y) * DQuat::from_rotation_x(angles.x) * mount
    };
    let velocity = |time: f64| {
        let step = 2.0 * TAU * time / 1.1;
        DVec3::new(1.2 - 0.12 * step.sin(), 0.22 * step.cos(), 0.13 * (step / 2.0).cos()) * vigour(time, start)
    };
    let times: Vec<_> = (0..1400).map(|sample| f64::from(sample) / 100.0).collect();
    let measure = |&time: &f64| {
        let force = (velocity(time + 1e-4) - velocity(time - 1e-4)) / 2e-4 + DVec3::Y * GRAVITY;
        let rate = (turn(time - 1e-4).inverse() * turn(time + 1e-4)).to_scaled_axis() / 2e-4;
        (turn(time).inverse() * force + vector() * 0.05, rate + bias + vector() * 0.005)
    };
    let (forces, rates) = times.iter().map(measure).unzip();
    let orientations = times.iter().map(|&time| DQuat::from_rotation_x(TAU / 4.0) * turn(time)).collect();
    Samples { times, forces, rates, orientations, ..Samples::default() }
}

#[test]
fn a_known_motion_comes_back_through_a_crooked_mount_and_a_biased_gyroscope() {
    let mut worst: f64 = 0.0;
    for (seed, start) in (0..12).zip([3.0, 1.0, -5.0].into_iter().cycle()) {
        let wearer = Wearer::new(&Samples { orientations: Vec::new(), ..walk(seed, start) }, None).unwrap();
        assert!(
            matches!(wearer.walks[..], [[from, to]] if (from - start.max(0.0) - 0.4).abs() < 0.7 && to > 13.3),
            "{:?}",
            wearer.walks
        );
        let errors = [0, 1, 2].map(|axis| {
            let errors = || {
                wearer
                    .times
                    .iter()
                    .zip(&wearer.angles)
                    .map(|(&time, it)| it[axis].to_degrees() - truth(time, start)[axis])
            };
            let offset = mean(errors());
            mean(errors().map(|error| (error - offset).powi(2))).sqrt()
        });
        println!("seed {seed}, walking from {start} s: {errors:.2?} degrees RMS");
        worst = errors.into_iter().fold(worst, f64::max);
        assert!((wearer.stride().unwrap().motionless_rmse() - ((4.0 + 2.25 + 16.0) / 6.0_f64).sqrt()).abs() < 0.1);
    }
    assert!(worst < 0.7, "{worst}");
}

#[test]
fn a_sensors_own_orientation_counts_only_if_it_agrees_with_gravity_all_along() {
    let clean = walk(0, 3.0);
    let angles = |error: fn(f64) -> f64, has_gyroscope: bool| {
        let wrong = |(&time, turn): (&f64, &DQuat)| DQuat::from_rotation_x(error(time).to_radians()) * *turn;
        let orientations = clean.times.iter().zip(&clean.orientations).map(wrong).collect();
        let rates = if has_gyroscope { clean.rates.clone() } else { Vec::new() };
        Wearer::new(&Samples { orientations, rates, ..clean.clone() }, None).unwrap().angles
    };
    let fused = Wearer::new(&Samples { orientations: Vec::new(), ..clean.clone() }, None).unwrap().angles;
    let (drifting, settling) = (|time| time, |time: f64| 60.0 * (-time).exp());
    assert!(angles(|_| 0.0, true) != fused && angles(drifting, true) == fused && angles(settling, true) == fused);
    let errors = angles(drifting, false).into_iter().zip(angles(|_| 0.0, false)).map(|(a, b)| a.distance(b));
    assert!(mean(errors).to_degrees() < 0.5);
}

/// With a title, its own form of the time, and these factors on the forces and rates.
fn export(samples: &Samples, titles: &str, time: impl Fn(f64) -> String, factors: [f64; 2], separator: &str) -> String {
    let rows = samples.times.iter().zip(&samples.forces).zip(&samples.rates).map(|((&at, force), rate)| {
        let cells = [force * factors[0], rate * factors[1]].map(|it| it.to_array().map(|it| it.to_string()));
        format!("{}{separator}{}\r\n", time(at), cells.concat().join(separator))
    });
    format!("// Acceleration of a walk\n{titles}\n{}", rows.collect::<String>())
}

#[test]
fn each_makers_export_reads_the_same_or_says_what_it_leaves_open() {
    let (clean, g, degree) = (walk(0, 3.0), GRAVITY.recip(), 1_f64.to_degrees());
    let shimmer = ["Timestamp_Unix", "Accel_LN_X", "Accel_LN_Y", "Accel_LN_Z", "Gyro_X", "Gyro_Y", "Gyro_Z"]
        .map(|it| format!("S_CD5D_{it}_CAL"));
    let shimmer = format!("{}\nms,m/(s^2),m/(s^2),m/(s^2),deg/s,deg/s,deg/s", shimmer.join(","));
    let counted = export(
        &clean,
        "samples,acc_x,acc_y,acc_z,gyr_x,gyr_y,gyr_z",
        |it| format!("{:.0}", 100.0 * it),
        [g, degree],
        ",",
    );
    let xsens = "PacketCounter\tSampleTimeFine\tAcc_X\tAcc_Y\tAcc_Z\tGyr_X\tGyr_Y\tGyr_Z";
    for (text, rate) in [
        (export(&clean, "Time (s);AX;AY;AZ;GX;GY;GZ", |it| it.to_string(), [1.0; 2], ";").replace('.', ","), None),
        (export(&clean, &shimmer, |it| (1.53e12 + 1e3 * it).to_string(), [1.0, degree], ","), None),
        (export(&clean, xsens, |it| format!("{:.0}\t", (65e3 + 100.0 * it) % 65536.0), [1.0; 2], "\t"), Some(100.0)),
        (export(&clean, xsens, |it| format!("7\t{:.0}", 5e6 + 1e4 * it), [1e3 * g, 1.0], "\t"), None),
        (export(&clean, xsens, |it| format!("7\t{:.0}", 2e9 + 1e6 * it), [1.0, degree], "\t"), None),
        (format!("// Update Rate: 100.0Hz\n{counted}"), None),
        (
            export(
                &clean,
                "t,acc_x_g,acc_y_g,acc_z_g,gyr_x_mdps,gyr_y_mdps,gyr_z_mdps",
                |it| it.to_string(),
                [g, 1e3 * degree],
                ",",
            ),
            None,
        ),
        (counted.clone(), Some(100.0)),
    ] {
        let read = Samples::parse(&text, rate).unwrap();
        let is_same = (read.times[1399] - 13.99).abs() < 1e-5 && read.forces[700].abs_diff_eq(clean.forces[700], 1e-9);
        assert!(is_same && read.rates[700].abs_diff_eq(clean.rates[700], 1e-9), "{text:.200}");
    }
    assert_refused(Samples::parse(&counted, None), &["--rate"]);
    let plain =
        |time: fn(f64) -> f64, gain| export(&clean, "t,ax,ay,az,gx,gy,gz", |it| time(it).to_string(), [1.0, gain], ",");
    assert_refused(Samples::parse(&plain(|it| it + 9.0 * f64::from(it > 7.0), 1.0), None), &["no samples from 7.0"]);
    assert_refused(Samples::parse(&plain(|it| it, 131.0 * degree), None), &["calibrated"]);
    assert_refused(
        Samples::parse(&export(&clean, &shimmer, |_| "1.53E+12".into(), [1.0; 2], ","), None),
        &["rounded", "--rate"],
    );
    assert_refused(Samples::parse(&counted.replace("gyr_", "mag_"), Some(100.0)), &["gyroscope"]);
    assert_refused(Samples::parse(&counted.replace("gyr_", "foot_acc_"), Some(100.0)), &["several sensors"]);
    assert_refused(Wearer::new(&walk(0, 20.0), None), &["no walk", "--forward"]);
}

#[test]
fn xsenss_matrix_is_an_orientation() {
    let titles =
        "Acc_X Acc_Y Acc_Z Mat[1][1] Mat[2][1] Mat[3][1] Mat[1][2] Mat[2][2] Mat[3][2] Mat[1][3] Mat[2][3] Mat[3][3]";
    let text = format!("{titles}\n{}", "9.8 0 0 0 0 1 1 0 0 0 1 0\n".repeat(300)).replace(' ', "\t");
    let read = Samples::parse(&text, Some(100.0)).unwrap();
    assert!((read.orientations[9] * read.forces[9]).abs_diff_eq(9.8 * DVec3::Z, 1e-9));
}

#[test]
fn an_orientation_is_read_in_its_unit_and_passed_over_if_it_is_frozen() {
    let read = |titles: &str, cells: fn(f64) -> String| {
        let rows = (0..300).map(|row| format!("0,0,9.8,{}\n", cells(f64::from(row) / 1000.0)));
        Samples::parse(&format!("ax,ay,az,{titles}\n{}", rows.collect::<String>()), Some(100.0))
    };
    for (titles, turn) in
        [("roll (rad),pitch (rad),yaw (rad)", 0.1), ("roll_deg,pitch_deg,yaw_deg", 0.1_f64.to_radians())]
    {
        assert!(
            read(titles, |it| format!("0,0,{it}")).unwrap().orientations[100]
                .abs_diff_eq(DQuat::from_rotation_z(turn), 1e-9)
        );
    }
    assert_refused(read("roll,pitch,yaw", |it| format!("0,0,{it}")), &["(deg) or (rad)"]);
    assert!(read("gx,gy,gz,qw,qx,qy,qz", |it| format!("0,0,{it},1,0,0,0")).unwrap().orientations.is_empty());
}
