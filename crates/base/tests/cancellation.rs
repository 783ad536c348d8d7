//! In a program of its own, since the flag is the whole process's.

use std::mem::MaybeUninit;

use lumex_base::{Elements, ElementsMut, Error, Monitor, Result, cancellation, memory};

fn passes() -> [Result<()>; 10] {
    let (bytes, mut values) = (Elements::new(&[1_u8, 2]), [0_f64; 2]);
    [
        bytes.converted::<f64>().map(drop),
        bytes.par_read_into(&mut values),
        bytes.par_read_real_parts(&mut [[0_f64; 2]; 2]),
        ElementsMut::new(&mut [0_u8; 2]).par_write_from(&values),
        memory::owned((&values[..]).into()).map(drop),
        memory::zeroed::<u8>(2).map(drop),
        memory::push(&mut Vec::new(), 1),
        Monitor::default().check(),
        memory::filled(2, 1_u8).map(drop),
        memory::zero_lazily(&mut [MaybeUninit::uninit(); 2]).map(drop),
    ]
}

#[test]
fn every_shared_pass_stops_while_the_call_is_cancelled() {
    cancellation::set(true);
    assert_eq!(passes(), [const { Err(Error::Interrupted) }; 10]);
    cancellation::set(false);
    assert_eq!(passes(), [const { Ok(()) }; 10]);
}
