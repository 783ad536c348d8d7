//! Commands that go wrong, or take long, on request.

use std::time::Duration;

use lumex_base::{Class, Result, memory};
use lumex_mex::{Argument, Call, Job, Output};
use rayon::prelude::*;

/// Panics with `text`, in the gateway or, if `late`, on one of the job's threads.
pub fn panic<'a>(call: &'a Call) -> Result<Job<'a>> {
    let text = call.get("text")?.text()?;
    assert!(call.get("late")?.flag()?, "{text}");
    Ok(Job::returning(move |_| {
        (0..8)
            .into_par_iter()
            .for_each(|task| assert!(task < 7, "{text}"));
        Ok(Vec::new())
    }))
}

/// Has the host create an array of any size.
pub fn zeros<'a>(call: &'a Call) -> Result<Job<'a>> {
    let shape: Vec<_> = call
        .get("size")?
        .numbers()?
        .iter()
        .map(|&n| n as usize)
        .collect();
    let output = match call.option("complex", Argument::flag)? {
        Some(true) => Output::complex(Class::Double, &shape),
        _ => Output::real(Class::Double, &shape),
    };
    Ok(Job::filling(output, |_, _| Ok(())))
}

/// Has Rust allocate any number of bytes.
pub fn scratch<'a>(call: &'a Call) -> Result<Job<'a>> {
    let bytes = call.get("bytes")?.count()?;
    Ok(Job::returning(move |_| {
        let block = std::hint::black_box(memory::zeroed::<u8>(bytes)?);
        Ok(vec![block.len().into()])
    }))
}

/// Reports steady progress for some hundredths of a second.
pub fn linger<'a>(call: &'a Call) -> Result<Job<'a>> {
    let steps = call.get("hundredths")?.count()?;
    Ok(Job::returning(move |monitor| {
        monitor.begin(steps);
        for _ in 0..steps {
            std::thread::sleep(Duration::from_millis(10));
            monitor.advance(1)?;
        }
        Ok(Vec::new())
    }))
}
