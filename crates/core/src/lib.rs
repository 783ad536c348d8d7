//! The MEX file behind `lumex.devices` and `lumex.about`.
#![cfg(any(feature = "octave", feature = "matlab"))]

use lumex_base::{Result, simd_name, threads};
use lumex_kernels::{ARCHITECTURES, COMPILER};
use lumex_mex::{Call, Job, Value};

lumex_mex::gateway!("core", { "devices" => devices, "about" => about });

fn devices<'a>(_: &'a Call) -> Result<Job<'a>> {
    Ok(Job::returning(|_| {
        let rows = lumex_gpu::devices()?.into_iter().map(|device| {
            let [major, minor] = device.compute_capability;
            [
                Value::Text(device.name),
                (f64::from(10 * major + minor) / 10.0).into(),
                device.total_memory.into(),
                device.free_memory.map_or(f64::NAN.into(), Value::from),
            ]
        });
        let fields = ["name", "computeCapability", "totalMemory", "freeMemory"];
        Ok(vec![Value::structs(fields, rows)])
    }))
}

fn about<'a>(_: &'a Call) -> Result<Job<'a>> {
    Ok(Job::returning(|_| {
        let driver = lumex_gpu::inventory().driver.as_deref();
        Ok(vec![Value::record([
            ("version", env!("CARGO_PKG_VERSION").into()),
            ("build", lumex_mex::HOST.into()),
            ("threads", threads::count()?.into()),
            ("simd", Value::Text(simd_name())),
            ("architectures", Value::texts(ARCHITECTURES)?),
            ("compiler", COMPILER.into()),
            ("driver", driver.unwrap_or_default().into()),
            ("missing", Value::texts(&missing())?),
        ])])
    }))
}

fn missing() -> Vec<String> {
    let mut missing = Vec::new();
    if ARCHITECTURES.is_empty() {
        missing.push("This build has no GPU kernels: it was made with --cpu-only.".into());
    }
    let inventory = lumex_gpu::inventory();
    if let Some(cause) = inventory.obstacle_to(1) {
        missing.push(format!("Everything runs on the CPU: {cause}."));
    } else if let Some(cause) = inventory.obstacle_to_fft() {
        missing.push(format!("Some work stays on the CPU: {cause}."));
    }
    missing
}
