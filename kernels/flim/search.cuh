// Minimising one deviance. crates/flim/src/fit/search.rs is the CPU's copy, and gives the reasons.
#pragma once

#include "flim/linear.cuh"

constexpr int MOST_EVALUATIONS = 200;
constexpr int CREEPING = 40;

enum class Status { Converged, Masked, TooFewPhotons, BadCounts, NotConverged, Searching };

// The deviance at a point, minus half its gradient, and half its expected Hessian.
template <class T, int P> struct Local {
    T deviance, score[P];
    Symmetric<T, P> information;
};

template <class T, int C> struct Search {
    static constexpr int P = 1 + 2 * C;

    T trial[P], best[P];
    Local<T, P> local;
    T photons, least_background, log_limits[2], resolution, expected = 0, damping = T(1e-3);
    uint32_t free;
    int evaluations = 0;

    // The least or the greatest step of a parameter.
    __device__ T room(int i, bool upwards) const {
        if (i > C) {
            return min(max((upwards ? log_limits[1] : log_limits[0]) - best[i], T(-1)), T(1));
        }
        const T loss = free >> (i + C) & 1 ? T(0.9) : T(1);
        return upwards ? T(INFINITY) : i > 0 ? -loss * best[i] : least_background - best[i];
    }

    __device__ uint32_t loose() const {
        uint32_t bits = free;
        EACH(i, 0, P) {
            const bool is_held = local.score[i] < 0 ? room(i, false) >= 0 : room(i, true) <= 0;
            bits &= ~(uint32_t(is_held) << i);
        }
        return bits;
    }

    __device__ void find_step(T (&step)[P]) const {
        T score[P], way[P];
        EACH(i, 0, P) { step[i] = 0, score[i] = local.score[i]; }
        for (uint32_t bits = loose(); bits;) {
            Factors<T, P>(local.information, bits, damping, resolution / 4).solve(score, way);
            T share = 1, met = 0;
            int blocked = -1;
            EACH(i, 0, P) {
                const T bound = room(i, way[i] > 0), reach = (bound - step[i]) / way[i];
                if ((bits >> i & 1) && way[i] != 0 && reach < share) {
                    share = max(reach, T(0)), blocked = i, met = bound;
                }
            }
            EACH(i, 0, P) {
                step[i] = i == blocked ? met : step[i] + share * way[i];
                score[i] *= 1 - share;
            }
            bits = blocked < 0 ? 0 : bits & ~(1u << blocked);
        }
    }

    // Takes in the trial's deviance, and chooses the next trial or ends.
    __device__ Status advance(const Local<T, P> &at_trial) {
        const T gain = evaluations == 0 ? 0 : local.deviance - at_trial.deviance;
        if (gain >= 0) {
            EACH(i, 0, P) { best[i] = trial[i]; }
            local = at_trial;
        }
        if (evaluations++ > 0) {
            const T ratio = gain / expected;
            damping = ratio >= T(0.7)   ? max(damping / 8, resolution)
                      : ratio >= T(0.3) ? damping
                      : ratio >= 0      ? max(damping * 3, T(1e-4))
                                        : max(damping * 8, T(1e-3));
        }

        T step[P];
        find_step(step);
        expected = 0;
        EACH(i, 0, P) {
            T slope = 2 * local.score[i];
            EACH(j, 0, P) { slope -= local.information(i, j) * step[j]; }
            expected += step[i] * slope;
            trial[i] = best[i] + step[i];
        }

        const T deviance = abs(local.deviance);
        const T enough = evaluations > CREEPING ? T(1e-6) : resolution;
        const T model = sqrt(deviance) * sqrt(photons) / 4 + 10 * enough * photons;
        if (!isfinite(expected + deviance)) {
            return Status::NotConverged;
        }
        const bool is_last = evaluations == MOST_EVALUATIONS;
        if (expected <= enough * (deviance + model) || (is_last && expected < T(1e-4))) {
            return Status::Converged;
        }
        return is_last ? Status::NotConverged : Status::Searching;
    }

    // Of each ln tau: 0 if it is fixed, and infinite if the counts do not determine it.
    __device__ void find_variances(T *variances) const {
        const uint32_t lifetimes = free >> (1 + C) << (1 + C);
        const Factors<T, P> factors(local.information, loose() | lifetimes | (free & 1), 0,
                                    resolution / 4);
        EACH(i, 1 + C, P) {
            T unit[P] = {}, column[P];
            unit[i] = 1;
            factors.solve(unit, column);
            variances[i - 1 - C] = !(free >> i & 1) ? 0 : factors.is_regular ? column[i] : INFINITY;
        }
    }
};
