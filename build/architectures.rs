//! Chooses the GPU architectures to compile for. 86 stands for `sm_86`, compute capability 8.6.

/// Volta. Older cards lack independent thread scheduling, and CUDA 13 starts at Turing anyway.
const OLDEST: u32 = 70;

/// Turing, consumer Ampere and Ada: common cards whose schedules differ from their family's first.
const TUNED_MINORS: [u32; 3] = [75, 86, 89];

/// The numbers in the output of `nvcc --list-gpu-code`, ascending.
pub fn parse_list(text: &str) -> Vec<u32> {
    let mut numbers: Vec<u32> = text.split_whitespace().filter_map(number).collect();
    numbers.sort_unstable();
    numbers
}

/// A short list that gives every current card native code.
///
/// Code for X.y runs on X.z for z >= y, except on the integrated GPUs of Arm boards, which need
/// `every_minor`.
pub fn current(listed: &[u32], every_minor: bool) -> Result<Vec<u32>, String> {
    let mut chosen: Vec<u32> = Vec::new();
    for &architecture in listed.iter().filter(|&&listed| listed >= OLDEST) {
        let starts_family = chosen
            .last()
            .is_none_or(|last| last / 10 != architecture / 10);
        if starts_family || every_minor || TUNED_MINORS.contains(&architecture) {
            chosen.push(architecture);
        }
    }
    if chosen.is_empty() {
        return Err(format!(
            "nvcc lists no architecture from sm_{OLDEST} on; use CUDA 12 or later"
        ));
    }
    Ok(chosen)
}

/// The architectures in a comma-separated request, ascending.
pub fn requested(request: &str, listed: &[u32]) -> Result<Vec<u32>, String> {
    let mut chosen = Vec::new();
    for name in request.split(',').map(str::trim) {
        let architecture = number(name).filter(|number| listed.contains(number));
        chosen.push(architecture.ok_or_else(|| {
            format!(
                "--arch (LUMEX_CUDA_ARCH) names '{name}', but this nvcc knows only {}",
                names(listed).join(", ")
            )
        })?);
    }
    chosen.sort_unstable();
    chosen.dedup();
    Ok(chosen)
}

pub fn names(architectures: &[u32]) -> Vec<String> {
    architectures
        .iter()
        .map(|number| format!("sm_{number}"))
        .collect()
}

fn number(name: &str) -> Option<u32> {
    name.strip_prefix("sm_")?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const CUDA_12: &str = "sm_50 sm_52 sm_53 sm_60 sm_61 sm_62 sm_70 sm_72 sm_75 sm_80 sm_86 \
                           sm_87 sm_89 sm_90";
    const CUDA_13: &str = "sm_75 sm_80 sm_86 sm_87 sm_88 sm_89 sm_90 sm_100 sm_110 sm_103 sm_120 \
                           sm_121";

    #[test]
    fn each_family_and_the_tuned_minors_are_chosen() {
        let chosen = |list| current(&parse_list(list), false).unwrap();
        assert_eq!(chosen(CUDA_12), [70, 75, 80, 86, 89, 90]);
        assert_eq!(chosen(CUDA_13), [75, 80, 86, 89, 90, 100, 110, 120]);
    }

    #[test]
    fn arm_boards_get_every_minor() {
        let listed = parse_list(CUDA_13);
        assert_eq!(current(&listed, true).unwrap(), listed);
    }

    #[test]
    fn a_compiler_without_current_architectures_is_refused() {
        assert!(current(&[50, 60], false).unwrap_err().contains("CUDA 12"));
    }

    #[test]
    fn a_request_is_sorted_and_checked_against_the_list() {
        let listed = parse_list(CUDA_13);
        assert_eq!(
            requested("sm_120, sm_90,sm_90", &listed).unwrap(),
            [90, 120]
        );
        for bad in ["sm_70", "90", "sm_90,"] {
            assert!(
                requested(bad, &listed)
                    .unwrap_err()
                    .contains("sm_75, sm_80")
            );
        }
    }
}
