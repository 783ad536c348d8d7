//! Wall-clock timing, from an idle device to an idle device.

use std::time::{Duration, Instant};

use lumex_base::Result;
use lumex_gpu::Gpu;

const WARM_UP: Duration = Duration::from_millis(100);
const REPEATS: usize = 21;
/// Slow work is repeated only until this time is over, but at least this often.
const PATIENCE: Duration = Duration::from_secs(2);
const LEAST_REPEATS: usize = 3;

pub struct Bench<'a> {
    pub gpu: &'a Gpu,
    pub selection: &'a str,
}

impl Bench<'_> {
    pub fn wants(&self, workload: &str) -> bool {
        workload.contains(self.selection)
    }

    /// The median seconds of `work`, once the device's clocks are up.
    pub fn median(&self, mut work: impl FnMut() -> Result<()>) -> Result<f64> {
        let mut time = || {
            let start = Instant::now();
            work()?;
            self.gpu.synchronize()?;
            Ok(start.elapsed().as_secs_f64())
        };
        let start = Instant::now();
        while start.elapsed() < WARM_UP {
            time()?;
        }
        let repeats =
            (0..REPEATS).take_while(|&done| done < LEAST_REPEATS || start.elapsed() < PATIENCE);
        let mut seconds = repeats.map(|_| time()).collect::<Result<Vec<_>>>()?;
        seconds.sort_by(f64::total_cmp);
        Ok(seconds[seconds.len() / 2])
    }

    pub fn resident(&self, workload: &str, work: impl FnMut() -> Result<()>) -> Result<()> {
        let ms = 1e3 * self.median(work)?;
        println!(
            r#"{{"workload": "{workload}", "figure": "resident", "device": "gpu", "ms": {ms:.4}}}"#
        );
        Ok(())
    }
}

/// The same uniform bytes on every run.
pub fn noise(length: usize) -> Vec<u8> {
    let mut state = 1_u64;
    let next = |_| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (state >> 56) as u8
    };
    (0..length).map(next).collect()
}
