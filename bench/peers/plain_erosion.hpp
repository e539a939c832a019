#pragma once

// The law of `erode`, as it would be written without vectors: a sample at a time, in the stack order of Braun and
// Willett (2013). Like `erode` it fills hollows only once, though the usual programs do at every step. The tests take
// it as their oracle. It knows no gaps, locks or sea.

#include <elevation/detail/base/random.hpp>
#include <elevation/survey/drainage.hpp>
#include <elevation/water/erosion.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace elevation::bench {

class PlainErosion {
public:
    /// The heights are rows with no gap between them.
    [[nodiscard]] Status run(std::vector<float>& heights, Size size, const ErosionOptions& options,
                             Workspace& workspace) {
        size_ = size;
        options_ = options;
        height_ = heights;
        ELEVATION_TRY(start(workspace));
        for (std::int32_t step = 0; step < options.steps; ++step) {
            slump();
            choose_receivers();
            sort();
            cut(static_cast<float>(options.incision));
            carry();
        }
        heights = height_;
        return {};
    }

private:
    static constexpr std::array<Tile, 8> steps{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};
    static constexpr float root_two = 1.41421356F;

    [[nodiscard]] std::uint32_t index(Tile at) const { return static_cast<std::uint32_t>(at.y * size_.width + at.x); }

    [[nodiscard]] float least_fall(float height) const {
        return std::abs(height) * 0x1p-22F + static_cast<float>(options_.cell_size * 1e-6);
    }

    template <class Visit>
    void each_sample(Visit visit) const {
        for (std::int32_t y = 0; y < size_.height; ++y) {
            for (std::int32_t x = 0; x < size_.width; ++x) {
                visit(Tile{x, y}, index({x, y}));
            }
        }
    }

    template <class Visit>
    void each_neighbour(Tile at, Visit visit) const {
        for (std::size_t k = 0; k < steps.size(); ++k) {
            if (const Tile next{at.x + steps[k].x, at.y + steps[k].y}; size_.contains(next)) {
                visit(index(next), k < 4 ? 1.0F : root_two);
            }
        }
    }

    Status start(Workspace& workspace) {
        const std::size_t count = size_.area();
        for (std::vector<float>* const values :
             {&next_, &level_, &softness_, &lure_, &length_, &area_, &load_, &filling_}) {
            values->assign(count, 1);
        }
        receiver_.resize(count);
        on_border_.resize(count);
        in_lake_.resize(count);
        donors_.resize(8 * count);
        each_sample([&](Tile at, std::uint32_t i) {
            const std::uint64_t place = static_cast<std::uint64_t>(at.y) << 32U | static_cast<std::uint64_t>(at.x);
            const float chance = static_cast<float>(detail::mix(detail::mix(options_.seed) + place) >> 40U) * 0x1p-24F;
            lure_[i] = 1 - static_cast<float>(options_.wander) * chance;
            softness_[i] = 1 - options_.hardness.cells().value_or(at, 0);
            on_border_[i] = at.x == 0 || at.y == 0 || at.x == size_.width - 1 || at.y == size_.height - 1 ? 1 : 0;
            next_[i] = height_[i] + 16 * least_fall(height_[i]) * (1 - lure_[i]);
        });
        std::vector<std::uint8_t> directions(count);
        const Grid<float> filled{level_.data(), size_};
        ELEVATION_TRY(fill_depressions(Grid<float>{next_.data(), size_}, filled, workspace));
        ELEVATION_TRY(find_flow_directions(filled, Grid<std::uint8_t>{directions.data(), size_}, workspace));
        each_sample([&](Tile at, std::uint32_t i) {
            receiver_[i] =
                directions[i] < flow_outlet ? index(neighbour(at, static_cast<Direction>(directions[i]))) : i;
        });
        level_ = height_;
        sort();
        cut(0);
        return {};
    }

    void slump() {
        const auto talus = static_cast<float>(options_.talus_slope / 100 * options_.cell_size);
        const auto slumping = static_cast<float>(options_.slumping / 16);
        const auto creep = static_cast<float>(options_.creep / 16);
        const auto uplift = static_cast<float>(options_.uplift);
        each_sample([&](Tile at, std::uint32_t i) {
            float gain = uplift;
            each_neighbour(at, [&](std::uint32_t j, float length) {
                const float rise = height_[j] - height_[i];
                const float excess = rise - std::min(std::max(rise, -talus * length), talus * length);
                gain += (excess * slumping + rise * (creep / (length * length))) * softness_[rise > 0 ? j : i];
            });
            next_[i] = height_[i] + gain;
        });
        height_.swap(next_);
    }

    void choose_receivers() {
        each_sample([&](Tile at, std::uint32_t i) {
            float best = 0;
            std::uint32_t receiver = i;
            float distance = 1;
            each_neighbour(at, [&](std::uint32_t j, float length) {
                if (const float pull = (level_[i] - level_[j]) * (lure_[j] * (1 / length)); pull > best) {
                    best = pull;
                    receiver = j;
                    distance = length;
                }
            });
            receiver_[i] = receiver;
            length_[i] = distance;
        });
    }

    /// Puts each sample after its receiver, and sums the areas.
    void sort() {
        donor_count_.assign(size_.area(), 0);
        order_.clear();
        for (std::uint32_t i = 0; i < receiver_.size(); ++i) {
            if (const std::size_t receiver = receiver_[i]; receiver == i) {
                pending_.push_back(i);
            } else {
                donors_[8 * receiver + donor_count_[receiver]++] = i;
            }
        }
        while (!pending_.empty()) {
            const std::size_t i = pending_.back();
            order_.push_back(pending_.back());
            pending_.pop_back();
            for (std::size_t k = 0; k < donor_count_[i]; ++k) {
                pending_.push_back(donors_[8 * i + k]);
            }
        }
        std::fill(area_.begin(), area_.end(), 1.0F);
        for (std::size_t k = order_.size(); k-- > 0;) {
            if (const std::uint32_t i = order_[k]; receiver_[i] != i) {
                area_[receiver_[i]] += area_[i];
            }
        }
    }

    void cut(float incision) {
        for (const std::uint32_t i : order_) {
            const float before = height_[i];
            const float base = level_[receiver_[i]];
            if (receiver_[i] == i) {
                height_[i] = std::min(before, base);
            } else {
                const float power = std::sqrt(area_[i]) * (softness_[i] * incision);
                height_[i] -= std::max(before - base, 0.0F) * (power / (power + length_[i]));
                const float lake = base + least_fall(base) * (5 - 4 * lure_[i]);
                level_[i] = on_border_[i] != 0 ? height_[i] : std::max(height_[i], lake);
            }
            load_[i] = before - height_[i];
        }
    }

    void carry() {
        const auto deposition = static_cast<float>(options_.deposition);
        if (deposition == 0) {
            return;
        }
        room_.assign(size_.area(), 0);
        for (std::size_t k = order_.size(); k-- > 0;) {
            const std::uint32_t i = order_[k];
            const std::uint32_t receiver = receiver_[i];
            const float before = height_[i];
            const float settling = deposition / (deposition + area_[i]);
            in_lake_[i] = receiver != i && level_[i] - before > std::max(load_[i] * settling, 0.0F) ? 1 : 0;
            if (in_lake_[i] != 0) {
                room_[receiver] += room_[i] + (level_[i] - before);
                load_[receiver] += load_[i];
                continue;
            }
            const float trapped = std::clamp(load_[i], 0.0F, room_[i]);
            filling_[i] = trapped > 0 ? trapped / room_[i] : 0;
            if (receiver != i) {
                height_[i] += std::max((load_[i] - trapped) * settling, 0.0F);
                load_[receiver] += load_[i] - trapped - (height_[i] - before);
            }
        }
        for (const std::uint32_t i : order_) {
            if (in_lake_[i] != 0) {
                filling_[i] = filling_[receiver_[i]];
                height_[i] += (level_[i] - height_[i]) * filling_[i];
            }
        }
    }

    Size size_{};
    ErosionOptions options_{};
    std::vector<float> height_, next_, level_, softness_, lure_, length_, area_, load_, room_, filling_;
    std::vector<std::uint32_t> receiver_, donors_, order_, pending_;
    std::vector<std::uint8_t> donor_count_, on_border_, in_lake_;
};

} // namespace elevation::bench
