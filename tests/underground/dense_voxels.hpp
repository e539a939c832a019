#pragma once

// The oracle: every millimetre of every column, changed one at a time, with shapes worked out in doubles.

#include <elevation/underground/dig.hpp>

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

namespace elevation::test {

/// In voxels.
struct DenseTally {
    PerMaterial<std::int32_t> dug{};
    PerMaterial<std::int32_t> placed{};
    std::int32_t wet = 0;
    std::set<std::pair<DigMaterial, std::uint32_t>> met{};
};

class DenseVoxels {
public:
    static constexpr std::int32_t top = 96;

    /// Two strata over hard rock: 5 mm of topsoil, and clay as thick as `clay` says.
    DenseVoxels(Samples<const float> heights, Samples<const float> clay, std::int32_t per_tile)
        : samples_(heights.size()), inset_(heights.position(0, 0).x),
          per_tile_(per_tile), columns_{heights.tiles().width * per_tile, heights.tiles().height * per_tile},
          heights_(in_mm(heights)), voxels_(columns_.area() * top) {
        std::vector<std::int32_t> rock = in_mm(clay);
        for (std::size_t i = 0; i < rock.size(); ++i) {
            rock[i] = heights_[i] - 5 - rock[i];
        }
        for_columns([&](Tile at, Point2) {
            const std::int32_t ground = between(heights_, at);
            const std::int32_t rock_top = between(rock, at);
            for (std::int32_t z = 0; z < ground; ++z) {
                column(at)[z].kind = z >= ground - 5 ? DigMaterial::topsoil
                                     : z >= rock_top ? DigMaterial::clay
                                                     : DigMaterial::hard_rock;
            }
        });
    }

    [[nodiscard]] Size columns() const { return columns_; }
    [[nodiscard]] Conduit* column(Tile at) { return &voxels_[index(at, columns_) * top]; }

    /// `visit(column, its middle in tiles)`.
    template <class Visit>
    void for_columns(Visit visit) const {
        for (std::int32_t y = 0; y < columns_.height; ++y) {
            for (std::int32_t x = 0; x < columns_.width; ++x) {
                visit(Tile{x, y}, Point2{(x + 0.5) / per_tile_, (y + 0.5) / per_tile_});
            }
        }
    }

    DenseTally run(const DigJobs& jobs, const DigOptions& options, double cell_size) {
        options_ = options;
        tally_ = {};
        water_ = in_mm(options.water_table);
        for (std::size_t i = 0; i < water_.size(); ++i) {
            water_[i] = heights_[i] - water_[i];
        }
        for (const Conduit conduit : jobs.removals) {
            remove(conduit);
        }
        grade(jobs.grading);
        for (const DigPit& pit : jobs.pits) {
            sink(pit);
        }
        for (const DigPassage& passage : jobs.passages) {
            lay(passage, passage.width / cell_size * per_tile_);
        }
        return tally_;
    }

private:
    static std::size_t index(Tile at, Size size) {
        return Size{size.width, at.y}.area() + static_cast<std::size_t>(at.x);
    }
    static std::int32_t mm(double metres) { return static_cast<std::int32_t>(std::lround(metres * 1000)); }
    static bool has(std::span<const Conduit> list, Conduit one) {
        return std::count(list.begin(), list.end(), one) != 0;
    }

    static std::vector<std::int32_t> in_mm(Samples<const float> grid) {
        std::vector<std::int32_t> values;
        for (std::int32_t i = 0; i < grid.size().width * grid.size().height; ++i) {
            values.push_back(mm(grid.cells()[{i % grid.size().width, i / grid.size().width}]));
        }
        return values;
    }

    [[nodiscard]] std::int32_t between(const std::vector<std::int32_t>& values, Tile at) const {
        const double x = std::clamp((at.x + 0.5) / per_tile_ - inset_, 0.0, samples_.width - 1.0);
        const double y = std::clamp((at.y + 0.5) / per_tile_ - inset_, 0.0, samples_.height - 1.0);
        const Tile cell{std::min(static_cast<std::int32_t>(x), samples_.width - 2),
                        std::min(static_cast<std::int32_t>(y), samples_.height - 2)};
        const auto corner = [&](std::int32_t dx, std::int32_t dy) {
            return values[index({cell.x + dx, cell.y + dy}, samples_)];
        };
        const double east = x - cell.x;
        const double north = y - cell.y;
        const double rise = east > north ? east * (corner(1, 0) - corner(0, 0)) + north * (corner(1, 1) - corner(1, 0))
                                         : north * (corner(0, 1) - corner(0, 0)) + east * (corner(1, 1) - corner(0, 1));
        return corner(0, 0) + static_cast<std::int32_t>(std::floor(rise + 0.500001));
    }

    void take(Tile at, std::int32_t z) {
        ++tally_.dug[column(at)[z].kind];
        tally_.wet += z < between(water_, at) ? 1 : 0;
        column(at)[z] = {};
    }

    void dig(Tile at, std::int32_t low, std::int32_t high, Conduit own = {}) {
        const std::int32_t margin = low < high ? mm(options_.clearance) : 0;
        for (std::int32_t z = low - margin; z < high + margin; ++z) {
            const Conduit held = column(at)[z];
            const bool is_other = is_conduit(held.kind) && held != own && !has(options_.around, held);
            if (is_other && !has(options_.through, held)) {
                tally_.met.insert({held.kind, held.id});
            } else if (z >= low && z < high && (is_other || is_earth(held.kind))) {
                take(at, z);
            }
        }
    }

    void put(Tile at, std::int32_t low, std::int32_t high, Conduit what = {DigMaterial::fill}) {
        for (std::int32_t z = low; z < high; ++z) {
            if (column(at)[z].kind == DigMaterial::air) {
                column(at)[z] = what;
                ++tally_.placed[what.kind];
            }
        }
    }

    void remove(Conduit conduit) {
        for_columns([&](Tile at, Point2) {
            for (std::int32_t z = 0; z < top; ++z) {
                if (column(at)[z] == conduit) {
                    take(at, z);
                    put(at, z, std::min(z + 1, between(heights_, at)));
                }
            }
        });
    }

    void grade(std::span<const GradedSample> grading) {
        const std::vector<std::int32_t> old = heights_;
        for (const GradedSample& sample : grading) {
            heights_[index({sample.column, sample.row}, samples_)] = mm(sample.after);
        }
        for_columns([&](Tile at, Point2) {
            const std::int32_t ground = between(heights_, at);
            dig(at, ground, between(old, at));
            if (ground > between(old, at)) {
                for (std::int32_t z = ground - 1; !is_earth(column(at)[z].kind); --z) {
                    put(at, z, z + 1);
                }
            }
        });
    }

    /// A triangle, or the column at its centre.
    void sink(const DigPit& pit) {
        std::vector<Tile> inside;
        const std::span<const Point2> corners = pit.outline;
        for_columns([&](Tile at, Point2 middle) {
            std::int32_t lefts = 0;
            for (std::size_t i = 0; i < 3; ++i) {
                const Point2 a = corners[i];
                const Point2 b = corners[(i + 1) % 3];
                lefts += (b.x - a.x) * (middle.y - a.y) > (b.y - a.y) * (middle.x - a.x) ? 1 : 0;
            }
            if (lefts % 3 == 0) {
                inside.push_back(at);
            }
        });
        if (inside.empty()) {
            inside.push_back(tile_at({(corners[0].x + corners[1].x + corners[2].x) / 3 * per_tile_,
                                      (corners[0].y + corners[1].y + corners[2].y) / 3 * per_tile_}));
        }
        for (const Tile at : inside) {
            dig(at, mm(pit.floor), between(heights_, at));
            put(at, mm(pit.floor), pit.backfilled ? between(heights_, at) : 0);
        }
    }

    /// One level leg.
    void lay(const DigPassage& passage, double width_in_columns) {
        const Vector3 step = passage.path[1] - passage.path[0];
        const double length = std::hypot(step.x, step.y);
        const double major = std::max(std::abs(step.x), std::abs(step.y)) / length;
        const double across = std::round(width_in_columns / major);
        const double half =
            (across >= 2 ? across * major : (std::abs(step.x) + std::abs(step.y)) / length) / 2 / per_tile_;
        const double overrun = across >= 2 ? 0 : half;
        for_columns([&](Tile at, Point2 middle) {
            const Vector3 offset = Point3{middle.x, middle.y, 0} - passage.path[0];
            const double along = (offset.x * step.x + offset.y * step.y) / length;
            if (std::abs(cross(step, offset).z) / length > half || along < -overrun || along > length + overrun) {
                return;
            }
            const std::int32_t ground = between(heights_, at);
            const std::int32_t floor = mm(passage.path[0].z) + (passage.follows_ground ? ground : 0);
            const std::int32_t roof = floor + mm(passage.height);
            const bool is_bored = passage.method == DigMethod::bored;
            if (passage.holds.kind == DigMaterial::air) {
                return dig(at, floor, is_bored ? std::min(roof, ground) : ground);
            }
            dig(at, floor, is_bored ? roof : std::max(roof, ground), passage.holds);
            put(at, floor, roof, passage.holds);
            put(at, roof, is_bored ? 0 : ground);
        });
    }

    Size samples_;
    double inset_;
    std::int32_t per_tile_;
    Size columns_;
    std::vector<std::int32_t> heights_;
    std::vector<Conduit> voxels_;
    std::vector<std::int32_t> water_;
    DigOptions options_{};
    DenseTally tally_{};
};

} // namespace elevation::test
