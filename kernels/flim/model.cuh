// One pixel's deviance and its derivatives. crates/flim/src/response.rs and fit/evaluate.rs are the
// CPU's copy, and give the formulas and the reasons.
#pragma once

#include "flim/search.cuh"

enum class Kind : uint32_t { Irf, Reference, Tail };

// Consecutive used bins.
struct Run {
    uint32_t first, length;
    double delay;
};

template <class T> struct Model {
    const T *excitation, *history;
    const Run *runs;
    double cycle, gap;
    uint32_t run_count, history_bins;
    Kind kind;
};

// A value, and its derivative by ln tau.
template <class T> struct Dual {
    T value, slope;
};

template <class T> struct Decay {
    T rate;
    Dual<T> loss, direct, delayed, state;

    __device__ void set_lifetime(Kind kind, T log_lifetime) {
        rate = exp(-log_lifetime);
        const T lost = -expm1(-rate), kept = 1 - lost, mean = lost / rate;
        loss = {lost, -rate * kept};
        state = {0, 0};
        const T lead = kind == Kind::Reference ? T(0.5) : T(0);
        direct = {1 - mean + lead * lost, kept - mean + lead * loss.slope};
        if (kind == Kind::Tail) {
            direct = {0, 0};
        }
        delayed = {lost * (1 - direct.value),
                   loss.slope * (1 - direct.value) - lost * direct.slope};
    }

    __device__ Dual<T> at(T r) const {
        return {delayed.value * state.value + direct.value * r,
                delayed.slope * state.value + (delayed.value * state.slope + direct.slope * r)};
    }

    __device__ void advance(T r) {
        state = {(state.value + r) - loss.value * state.value,
                 (state.slope - loss.slope * state.value) - loss.value * state.slope};
    }

    // From the state at a cycle's end to what all earlier cycles leave at the next one's start.
    __device__ void carry_over(T gap, T cycle) {
        const T emptied = -expm1(-cycle * rate), share = exp(-gap * rate) / emptied;
        const T slope = share * (gap + cycle * (1 - emptied) / emptied) * rate;
        state = {state.value * share, state.slope * share + state.value * slope};
    }
};

template <class T, int C>
__device__ void advance_all(Decay<T> (&decays)[C], const T *excitation, uint32_t bins) {
#pragma unroll 4
    for (uint32_t bin = 0; bin < bins; ++bin) {
        const T r = __ldg(excitation + bin);
        EACH(i, 0, C) { decays[i].advance(r); }
    }
}

__device__ inline float reciprocal(float x) { return __fdividef(1, x); }
__device__ inline double reciprocal(double x) { return 1 / x; }

// `counts` holds the pixel's used bins, `stride` apart.
template <class T, int C, int P = 1 + 2 * C>
__device__ Local<T, P> evaluate(const Model<T> &model, const T *counts, int64_t stride,
                                const Search<T, C> &search) {
    const T least = T(1e-12) * search.photons;
    const T least_if_empty = min(T(0.01), T(1e-5) * search.photons);
    Decay<T> decays[C];
    EACH(i, 0, C) { decays[i].set_lifetime(model.kind, search.trial[1 + C + i]); }
    if (model.kind != Kind::Tail) {
        advance_all(decays, model.history, model.history_bins);
        EACH(i, 0, C) { decays[i].carry_over(T(model.gap), T(model.cycle)); }
        advance_all(decays, model.excitation, model.runs[0].first);
    }

    Local<T, P> local = {};
    for (uint32_t index = 0; index < model.run_count; ++index) {
        const Run run = model.runs[index];
        if (model.kind == Kind::Tail) {
            EACH(i, 0, C) {
                const T age = T(run.delay) * decays[i].rate, left = exp(-age);
                decays[i].state = {left, left * age};
            }
        }
#pragma unroll 4
        for (uint32_t bin = run.first; bin < run.first + run.length; ++bin, counts += stride) {
            const T count = *counts, r = __ldg(model.excitation + bin);
            T expected = search.trial[0], slopes[P] = {1};
            EACH(i, 0, C) {
                const Dual<T> decay = decays[i].at(r);
                decays[i].advance(r);
                slopes[1 + i] = decay.value, slopes[1 + C + i] = decay.slope;
                expected += search.trial[1 + i] * decay.value;
            }
            const T weight = reciprocal(max(expected, count > 0 ? least : least_if_empty));
            const T ratio = count * weight, excess = ratio - 1;
            local.deviance += count * log(max(ratio, T(1e-30))) - expected * excess;
            EACH(a, 0, P) {
                const T weighted = slopes[a] * weight;
                local.score[a] += slopes[a] * excess;
                EACH(b, 0, a + 1) { local.information(a, b) += weighted * slopes[b]; }
            }
        }
    }

    // The slopes by ln tau were those of one photon.
    local.deviance *= 2;
    EACH(a, 1 + C, P) {
        const T photons = search.trial[a - C];
        local.score[a] *= photons;
        local.information(a, a) *= photons;
        EACH(b, 0, P) { local.information(a, b) *= photons; }
    }
    return local;
}
