// edt comes as a Python module with no header. Its call for binary images scans the rows, and then hands each column
// to a thread. The routine for a column, which is the bulk of the work, is exported. So we scan the rows and call that
// directly, which spares edt the interpreter, the thread and allocating its output.

#include "peers/edt.hpp"

#include "harness/contest.hpp"

#if ELEVATION_BENCH_EDT

#include <dlfcn.h>

#include <algorithm>

namespace elevation::bench {
namespace {

using ColumnPass = void (*)(float* first, long count, long stride, float spacing, bool zero_before, bool zero_after);

void* loaded(void* handle) {
    if (handle == nullptr) {
        throw std::runtime_error{dlerror()};
    }
    return handle;
}

/// A row with no zero gets gaps longer than any on the image.
void scan_row(const std::uint8_t* row, Size size, float* out) {
    std::int32_t zero = -size.width - size.height;
    for (std::int32_t x = 0; x < size.width; ++x) {
        zero = row[x] == 0 ? x : zero;
        out[x] = static_cast<float>(x - zero);
    }
    zero = 2 * size.width + size.height;
    for (std::int32_t x = size.width - 1; x >= 0; --x) {
        zero = row[x] == 0 ? x : zero;
        const float gap = std::min(out[x], static_cast<float>(zero - x));
        out[x] = gap * gap;
    }
}

} // namespace

DistanceTransform installed_edt(const Settings& settings) {
    if (!settings.with_peers) {
        return {};
    }
    loaded(dlopen(ELEVATION_EDT_PYTHON, RTLD_NOW | RTLD_GLOBAL));
    void* const module = loaded(dlopen(ELEVATION_EDT_MODULE, RTLD_NOW | RTLD_LOCAL));
    const auto column_pass =
        reinterpret_cast<ColumnPass>(loaded(dlsym(module, "_ZN5pyedt25_squared_edt_1d_parabolicEPfllfbb")));
    return [column_pass](const std::uint8_t* image, Size size, float* out) {
        for (std::ptrdiff_t y = 0; y < size.height; ++y) {
            scan_row(image + y * size.width, size, out + y * size.width);
        }
        for (std::int32_t x = 0; x < size.width; ++x) {
            column_pass(out + x, size.height, size.width, 1, false, false);
        }
    };
}

} // namespace elevation::bench

#else

namespace elevation::bench {

DistanceTransform installed_edt(const Settings& /*settings*/) { return {}; }

} // namespace elevation::bench

#endif
