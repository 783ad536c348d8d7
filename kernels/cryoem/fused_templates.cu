// The first pass of a correlation: the templates' columns, padded and transformed along y.

#include "lines.cuh"

template <typename T> struct Columns {
    const T *templates;
    // For each template and each ky up to half the length, `pitch` values along x.
    Complex<T> *spectra;
    int32_t width, pitch, radix;
};

// A block takes four columns, as the real and imaginary parts of two lines.
template <int S, typename T> __device__ void transform_columns(const Columns<T> &a) {
    const Lines<T, S> lines(a.radix), both = lines.joined();
    const int blocks_each = a.pitch / 4, first = blockIdx.x % blocks_each * 4;
    const int64_t number = blockIdx.x / blocks_each;
    const int index = threadIdx.x / S, reach = a.width / 2, x = first + 2 * index;
    const T *centre = a.templates + (number * a.width + reach) * a.width + x;
    const auto read = [&](int y) {
        const T *pixel = centre + y * a.width;
        return Complex<T>{x < a.width ? pixel[0] : 0, x + 1 < a.width ? pixel[1] : 0};
    };
    start_padded(lines, index, reach, read_nearest(lines, reach, read), read);
    __syncthreads();
    if (both.has_row()) {
        both.template middle<-1>(0);
    }
    __syncwarp();
    if (both.has_row()) {
        Complex<T> v[1][ROW];
        both.template inner_down<-1>(0, v);
        both.store_row(0, v[0]);
    }
    __syncthreads();

    // Neighbouring threads now take the two lines, so that each store fills a sector.
    const Order order = lines.order();
    const int row = threadIdx.x / 2, rows = order.rows();
    if (row >= rows) {
        return;
    }
    const int lowest = order.first_of(row);
    const Complex<T> *line = lines.line(threadIdx.x % 2);
    const Complex<T> *opposites = line + order.row_of((rows - lowest) % rows) * PADDED_ROW;
    Complex<T> *target = a.spectra + (number * (rows * ROW / 2 + 1) + lowest) * a.pitch + first;
#pragma unroll
    for (int k = 0; k <= ROW / 2; k++) {
        if (k < ROW / 2 || lowest == 0) {
            const Complex<T> value = line[row * PADDED_ROW + k];
            const Complex<T> opposite = conjugate(opposites[(ROW - k - (lowest > 0)) % ROW]);
            reinterpret_cast<Twin<T> *>(target + k * rows * a.pitch)[threadIdx.x % 2] = {
                (value + opposite) * T(0.5), quarter_turn<-1>(value - opposite) * T(0.5)};
        }
    }
}

LINE_KERNELS(transform_columns, Columns, 2)
