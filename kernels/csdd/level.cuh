// A threshold plane, bin <= level.bin, and how many thresholds give it. See
// crates/csdd/src/bins.rs.
#pragma once

#include <stdint.h>

constexpr int THRESHOLDS = 128;

struct Level {
    uint8_t bin, repeats;
};
