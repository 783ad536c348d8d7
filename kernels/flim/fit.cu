// Fitting exponentials, one thread for each pixel. The structs mirror crates/flim/src/fit/.
#include "flim/cube.cuh"
#include "flim/model.cuh"

constexpr int THREADS = 64;
constexpr int MOST_COMPONENTS = 3;

struct Start {
    double spread[MOST_COMPONENTS];
    double anchor, used_bins, delay_sum, late_bins, unseen, repeats;
};

template <class T> struct Record {
    T parameters[1 + 2 * MOST_COMPONENTS], variances[MOST_COMPONENTS];
    T deviance, photons, status;
};

template <class T> struct Fitting {
    Cube cube;
    Model<T> model;
    Start start;
    const T *probes;
    // These three hold only this launch's pixels. The mask may be null.
    const uint8_t *mask;
    T *counts;
    Record<T> *records;
    int64_t first, length;
    double log_lifetimes[MOST_COMPONENTS], log_limits[2];
    double background, least_photons, resolution;
    uint32_t free;
};

template <class T> struct Sums {
    T photons, moment, late, least;
};

// Converts a pixel's used bins, so that the search need not know their class, and sums them.
template <class T> __device__ Sums<T> load_pixel(const Fitting<T> &a, int64_t own) {
    Sums<T> sums = {};
    a.cube.with_counts([&](const auto *stored) {
        int64_t used = 0;
        for (uint32_t index = 0; index < a.model.run_count; ++index) {
            const Run run = a.model.runs[index];
#pragma unroll 8
            for (uint32_t bin = run.first; bin < run.first + run.length; ++bin, ++used) {
                const T count = T(__ldg(stored + bin * a.cube.pixels + a.first + own));
                a.counts[used * a.length + own] = count;
                sums.photons += count;
                sums.moment += count * __ldg(a.probes + 2 * used);
                sums.late += count * __ldg(a.probes + 2 * used + 1);
                sums.least = min(sums.least, count);
            }
        }
    });
    return sums;
}

template <class T> __device__ T clamp(T value, T least, T most) {
    return min(max(value, least), most);
}

template <class T, int C> __device__ Search<T, C> begin(const Fitting<T> &a, const Sums<T> &sums) {
    Search<T, C> search;
    search.photons = sums.photons, search.free = a.free, search.resolution = a.resolution;
    search.log_limits[0] = a.log_limits[0], search.log_limits[1] = a.log_limits[1];

    const T bins = a.start.used_bins, level = sums.photons / bins;
    const T background =
        a.free & 1 ? clamp(T(0.9) * sums.late, T(1e-3) * level, T(0.9) * level) : T(a.background);
    const T signal = max(sums.photons - bins * background, T(0.1) * sums.photons);
    const T mean = log(max((sums.moment - background * T(a.start.delay_sum)) / signal, T(1)));
    const T away = isnan(a.start.anchor) ? 0 : clamp(mean - T(a.start.anchor), T(-0.7), T(0.7));
    search.trial[0] = background;
    search.least_background = sums.late * T(a.start.late_bins) > T(2.5) ? -sums.late : 0;
    EACH(i, 0, C) {
        const T guess =
            clamp(mean + away + T(a.start.spread[i]), search.log_limits[0], search.log_limits[1]);
        const T log_lifetime = isnan(a.log_lifetimes[i]) ? guess : T(a.log_lifetimes[i]);
        const T unseen = exp(min(T(a.start.unseen) * exp(-log_lifetime), T(3)));
        search.trial[1 + i] = signal * unseen / (T(a.start.repeats) * C);
        search.trial[1 + C + i] = log_lifetime;
    }
    return search;
}

template <int C, class T> __device__ void fit(const Fitting<T> &a) {
    const int64_t own = thread_index();
    if (own >= a.length) {
        return;
    }
    const Sums<T> sums = load_pixel(a, own);
    Record<T> record = {};
    Status status = a.mask && !a.mask[own]                                ? Status::Masked
                    : sums.least < 0 || !isfinite(sums.photons)           ? Status::BadCounts
                    : sums.photons <= 0 || sums.photons < a.least_photons ? Status::TooFewPhotons
                                                                          : Status::Searching;
    if (status == Status::Searching) {
        auto search = begin<T, C>(a, sums);
        while (status == Status::Searching) {
            status = search.advance(evaluate(a.model, a.counts + own, a.length, search));
        }
        EACH(i, 0, 1 + 2 * C) { record.parameters[i] = search.trial[i]; }
        search.find_variances(record.variances);
        record.deviance = max(search.local.deviance, T(0));
    }
    record.photons = sums.photons;
    record.status = int(status);
    a.records[own] = record;
}

template <class T> __device__ void fit1(const Fitting<T> &a) { fit<1>(a); }
template <class T> __device__ void fit2(const Fitting<T> &a) { fit<2>(a); }
template <class T> __device__ void fit3(const Fitting<T> &a) { fit<3>(a); }

KERNELS_OF_BOTH_PRECISIONS(fit1, Fitting, THREADS)
KERNELS_OF_BOTH_PRECISIONS(fit2, Fitting, THREADS)
KERNELS_OF_BOTH_PRECISIONS(fit3, Fitting, THREADS)
