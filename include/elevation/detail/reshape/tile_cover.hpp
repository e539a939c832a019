#pragma once

// Which old tiles and samples each new one stands for, and the layers that follow from that.

#include <elevation/detail/formats/resample_filter.hpp>

namespace elevation::detail::inline ELEVATION_ISA::reshaping {

/// Some old tiles along one axis.
struct Run {
    std::int32_t first = 0;
    std::int32_t end = 0;
};

/// `to` new tiles along one axis, from `low` to `high` in old tiles, of which there are `from`.
struct Stretch {
    double low = 0;
    double high = 0;
    std::int32_t from = 0;
    std::int32_t to = 0;

    /// Old tiles in a new one.
    [[nodiscard]] double step() const { return (high - low) / to; }

    /// The old position of a new one. Rounding must not push a sample off an old one, or off the map.
    [[nodiscard]] double at(double position) const {
        const double exact = low + (high - low) * position / to;
        return magnitude(exact - std::round(exact)) < 1e-9 ? std::round(exact) : exact;
    }

    /// The old tile under the middle of a new one. It may be off the map.
    [[nodiscard]] std::int32_t middle(std::int32_t tile) const {
        return static_cast<std::int32_t>(std::floor(at(tile + 0.5)));
    }

    /// That one, and those whose middles lie within `reach` new tiles of its middle. None if it is off the map.
    [[nodiscard]] Run around(std::int32_t tile, double reach) const {
        const std::int32_t under = middle(tile);
        if (under < 0 || under >= from) {
            return {};
        }
        const auto next_middle = [&](double offset) {
            return static_cast<std::int32_t>(clamped<double>(std::ceil(at(tile + 0.5 + offset) - 0.5), 0, from));
        };
        return {smaller(next_middle(-reach), under), larger(next_middle(reach), under + 1)};
    }

    [[nodiscard]] bool overhangs() const { return middle(0) < 0 || middle(to - 1) >= from; }

    [[nodiscard]] Status build(resampling::Axis& axis) const {
        for (std::int32_t i = 0; i <= to; ++i) {
            const double place = at(i);
            const double before = std::floor(place);
            ELEVATION_TRY(place < 0 || place > from
                              ? axis.add_outside()
                              : axis.add(from + 1, static_cast<std::int32_t>(before), place - before, step()));
        }
        return {};
    }
};

/// Makes the layers of a resampled map. An absent layer stays absent.
class TileCover {
public:
    TileCover(Stretch across, Stretch along, Allocator allocator)
        : across_(across), along_(along), allocator_(allocator) {}

    Status filter(const CornerLayer<float>& from, CornerLayer<float>& to) const {
        if (from.empty()) {
            return {};
        }
        resampling::Axis columns{allocator_};
        resampling::Axis rows{allocator_};
        ELEVATION_TRY(across_.build(columns));
        ELEVATION_TRY(along_.build(rows));
        return assign(to, resampling::filtered(from, columns, rows, allocator_));
    }

    /// Of values that are as common, the one under the middle wins, and else the first to reach that count.
    Status take_commonest(const Layer<std::uint8_t>& from, Layer<std::uint8_t>& to) const {
        std::array<std::uint32_t, 256> counts{};
        return make(from, to, 0.5, 0.5, [&](Grid<const std::uint8_t> old, std::uint8_t middle) {
            std::uint8_t best = middle;
            for_each(old, [&](std::uint8_t value) { best = ++counts[value] > counts[best] ? value : best; });
            best = counts[middle] == counts[best] ? middle : best;
            for_each(old, [&](std::uint8_t value) { counts[value] = 0; });
            return best;
        });
    }

    /// A step in level moves by up to half a new tile, and needs a ramp on both of its sides.
    Status take_ramps(const Layer<std::uint8_t>& from, Layer<std::uint8_t>& to) const {
        const auto reach = [](const Stretch& axis) { return axis.step() > 1 ? 1.0 : 0.0; };
        return make(from, to, reach(across_), reach(along_), [](Grid<const std::uint8_t> old, std::uint8_t middle) {
            for_each(old, [&middle](std::uint8_t value) { middle = middle != 0 ? middle : value; });
            return middle;
        });
    }

    /// Returns in `saturated` whether some mean times `factor` was too large to hold.
    Status take_mean(const Layer<std::uint16_t>& from, double factor, Layer<std::uint16_t>& to, bool& saturated) const {
        return make(from, to, 0.5, 0.5, [&](Grid<const std::uint16_t> old, std::uint16_t /*middle*/) {
            double sum = 0;
            for_each(old, [&sum](std::uint16_t value) { sum += value; });
            const double mean = std::round(sum * factor / static_cast<double>(old.size().area()));
            saturated = saturated || mean > UINT16_MAX;
            return static_cast<std::uint16_t>(smaller<double>(mean, UINT16_MAX));
        });
    }

    /// Makes holes of the new tiles whose middles are off the old map.
    Status punch_overhang(Layer<std::uint8_t>& holes) const {
        if (!across_.overhangs() && !along_.overhangs()) {
            return {};
        }
        if (holes.empty()) {
            ELEVATION_TRY(assign(holes, Layer<std::uint8_t>::create({across_.to, along_.to}, 0, allocator_)));
        }
        for (std::int32_t y = 0; y < along_.to; ++y) {
            for (std::int32_t x = 0; x < across_.to; ++x) {
                if (!Size{across_.from, along_.from}.contains({across_.middle(x), along_.middle(y)})) {
                    holes[{x, y}] = 1;
                }
            }
        }
        return {};
    }

private:
    template <class T, class Visit>
    static void for_each(Grid<const T> cells, Visit visit) {
        for (std::int32_t y = 0; y < cells.height(); ++y) {
            for (std::int32_t x = 0; x < cells.width(); ++x) {
                visit(cells[{x, y}]);
            }
        }
    }

    /// Each new tile is `choose(the old ones in reach, the one under its middle)`, or 0 off the map.
    template <class T, class Choose>
    Status make(const Layer<T>& from, Layer<T>& to, double reach_x, double reach_y, Choose choose) const {
        if (from.empty()) {
            return {};
        }
        ELEVATION_TRY(assign(to, Layer<T>::create({across_.to, along_.to}, 0, allocator_)));
        for (std::int32_t y = 0; y < along_.to; ++y) {
            const Run rows = along_.around(y, reach_y);
            for (std::int32_t x = 0; x < across_.to; ++x) {
                const Run columns = across_.around(x, reach_x);
                if (const Grid<const T> old = from.grid().window({columns.first, rows.first, columns.end, rows.end});
                    !old.empty()) {
                    to[{x, y}] = choose(old, from[{across_.middle(x), along_.middle(y)}]);
                }
            }
        }
        return {};
    }

    Stretch across_;
    Stretch along_;
    Allocator allocator_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::reshaping
