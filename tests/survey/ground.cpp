#include "ground.hpp"

namespace elevation::test {

CornerLayer<float> shaped(Size size, const std::function<double(double, double)>& height) {
    CornerLayer<float> heights = blank<float>(size);
    for_corners(size, [&](Corner at) { heights[at] = static_cast<float>(height(at.x, at.y)); });
    return heights;
}

CornerLayer<float> rows_of(std::initializer_list<std::initializer_list<float>> rows) {
    const Size size{static_cast<std::int32_t>(rows.begin()->size()), static_cast<std::int32_t>(rows.size())};
    CornerLayer<float> heights = blank<float>(size);
    for_corners(size, [&](Corner at) { heights[at] = rows.begin()[size.height - 1 - at.y].begin()[at.x]; });
    return heights;
}

double fraction(Random& random) { return random.below(1 << 30) * 0x1p-30; }

CornerLayer<float> rough_hills(std::uint64_t seed, Size size, double step, std::int32_t gaps) {
    Random random{seed};
    const double phase = 100 * fraction(random);
    return shaped(size, [&](double x, double y) {
        const double height = 20 + 10 * std::sin(x / 9 + phase) * std::cos(y / 7 - phase) +
                              6 * std::sin((x + 2 * y) / 23 + phase) + 3 * fraction(random);
        if (gaps != 0 && random.below(gaps) == 0) {
            return double{gap};
        }
        return step > 0 ? step * std::round(height / step) : height;
    });
}

std::string disagreement(Samples<const float> actual, Samples<const float> expected, double tolerance) {
    if (actual.size() != expected.size()) {
        return "the sizes differ";
    }
    for (std::int32_t y = 0; y < actual.size().height; ++y) {
        for (std::int32_t x = 0; x < actual.size().width; ++x) {
            const float a = actual.cells()[{x, y}];
            const float b = expected.cells()[{x, y}];
            if (is_missing(b) ? !is_missing(a) : !is_close(a, b, tolerance * std::max(1.0F, std::abs(b)))) {
                return Error{ErrorCode{}, Tile{x, y}, " is ", a, ", not ", b}.message();
            }
        }
    }
    return {};
}

} // namespace elevation::test
