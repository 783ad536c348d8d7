//! What the host's tests cannot reach: scarce memory on the CPU, progress, and cancelling.

use super::*;
use crate::geometry::View;
use crate::geometry::tests::TILTED;
use crate::grid::Grid;

const SART: Method = Method::Sart {
    relaxation: 0.9,
    subsets: 4,
};
const METHODS: [Method; 3] = [Method::Cgls, SART, Method::Tv { lambda: None }];

fn solved(method: Method, spare_volumes: usize, monitor: &Monitor) -> Result<(Vec<f64>, Report)> {
    let view = |k: i32| View {
        gantry: f64::from(31 * k),
        ..TILTED
    };
    let panel = Grid::centred([13, 9, 1], [9.0, 8.0, 1.0]);
    let grid = Grid::centred([9, 5, 7], [7.0, 9.0, 8.0]);
    let scan = Scan::new((0..11).map(view).collect(), panel, grid);
    let measured: Vec<_> = (0..scan.panel.count()).map(|i| (i % 17) as f64).collect();
    let problem = Problem {
        scan: &scan,
        projections: Elements::new(&measured),
        start: None,
        method,
        iterations: 5,
        non_negative: true,
        tolerance: 0.0,
        wants_report: true,
    };
    let subsets = problem.subsets();
    let ordered = scan.select(subsets.order.iter().copied());
    let mut space = OnHost::new(Backend::Cpu, &ordered, monitor);
    space.spare_volumes = spare_volumes;
    let mut volume = vec![0.0; grid.count()];
    solve(&space, &problem, &subsets, &mut volume).map(|report| (volume, report))
}

#[test]
fn coverages_that_are_not_kept_are_computed_again() {
    let all_kept = solved(SART, 9, &Monitor::default()).unwrap();
    for spare in 0..4 {
        assert_eq!(solved(SART, spare, &Monitor::default()).unwrap(), all_kept);
    }
}

#[test]
fn progress_reaches_its_end() {
    for (method, spare) in METHODS
        .into_iter()
        .flat_map(|method| [(method, 0), (method, 9)])
    {
        let monitor = Monitor::default();
        solved(method, spare, &monitor).unwrap();
        assert!(monitor.fraction_done() > 0.99, "{method:?} with {spare}");
    }
}

#[test]
fn a_cancelled_call_stops() {
    for method in METHODS {
        let monitor = Monitor::default();
        monitor.cancel();
        assert_eq!(solved(method, 9, &monitor), Err(Error::Interrupted));
    }
}
