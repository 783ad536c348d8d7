//! Copies between ordinary host memory and the device.

use lumex_base::Result;

use crate::timing::{Bench, noise};

pub fn run(bench: &Bench) -> Result<()> {
    for mebibytes in [64, 1024] {
        let workload = format!("transfer {mebibytes} MiB");
        if !bench.wants(&workload) {
            continue;
        }
        let mut host = noise(mebibytes << 20);
        let device = bench.gpu.allocate::<u8>(host.len())?;
        let upload = bench.median(|| bench.gpu.upload(&host, device.all()))?;
        let download = bench.median(|| bench.gpu.download(device.all(), &mut host))?;
        for (figure, seconds) in [("upload", upload), ("download", download)] {
            let (ms, rate) = (1e3 * seconds, host.len() as f64 / seconds / 1e9);
            println!(
                r#"{{"workload": "{workload}", "figure": "{figure}", "device": "gpu", "ms": {ms:.3}, "GB/s": {rate:.1}}}"#
            );
        }
    }
    Ok(())
}
