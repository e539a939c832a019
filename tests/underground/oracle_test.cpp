#include <elevation/detail/base/random.hpp>
#include <elevation/underground/readings.hpp>
#include <elevation/underground/saving.hpp>

#include "support/outcomes.hpp"
#include "underground/dense_voxels.hpp"

namespace elevation::test {
namespace {

/// A world a few centimetres deep, so that a voxel for each millimetre is affordable. Columns are 10 m wide.
class DigTrial {
public:
    DigTrial(std::uint64_t seed, Size tiles, Placement placement, std::int32_t per_tile)
        : random_(seed), placement_(placement), per_tile_(per_tile), tiles_(tiles), heights_(noise(50, 70)),
          clay_(noise(0, 20)), water_(noise(0, 30)), dense_(placed(heights_), placed(clay_), per_tile) {
        const std::array<Stratum, 2> strata{{{DigMaterial::topsoil, 0.005}, {DigMaterial::clay, 0, placed(clay_)}}};
        const Samples<const float> natural = seed % 2 == 0 ? placed(heights_) : Samples<float>{};
        below_ = must(Underground::create(placed(heights_), 10.0 * per_tile,
                                          {.strata = strata, .natural_ground = natural, .column_size = 10}));
        moments_.push_back({dense_, saved()});
    }

    void play() {
        const std::int32_t choice = random_.below(10);
        if (choice < 3) {
            const bool forward = choice == 0;
            must(forward ? history_.redo(below_, ground()) : history_.undo(below_, ground()));
            dense_ = moments_[history_.undo_count()].dense;
            REQUIRE(saved() == moments_[history_.undo_count()].bytes);
        } else {
            const std::uint64_t stroke = history_.stroke_number();
            for (std::int32_t plans = random_.between(1, 2); plans > 0; --plans) {
                dig();
            }
            must(history_.end_stroke(ground()));
            if (history_.stroke_number() != stroke) {
                moments_.erase(moments_.begin() + static_cast<std::ptrdiff_t>(history_.undo_count()), moments_.end());
                moments_.push_back({dense_, saved()});
            }
        }
        require_same(below_);
    }

    void require_saves() {
        Map map;
        map.size = tiles_;
        must(store_underground(map, below_));
        const Underground loaded = must(load_underground(map));
        require_same(loaded);
        REQUIRE(loaded.hash() == below_.hash());
    }

    void require_voxels() {
        std::vector<DigMaterial> voxels(dense_.columns().area() * DenseVoxels::top);
        must(read_voxels(below_, placed(heights_), {Rect::of(dense_.columns()), 0, 0.001, DenseVoxels::top}, voxels));
        std::size_t index = 0;
        std::int32_t wrong = 0;
        for (std::int32_t z = 0; z < DenseVoxels::top; ++z) {
            dense_.for_columns([&](Tile at, Point2) { wrong += voxels[index++] != dense_.column(at)[z].kind ? 1 : 0; });
        }
        REQUIRE(wrong == 0);
    }

    std::int32_t refused = 0;
    std::int32_t done = 0;

private:
    struct Moment {
        DenseVoxels dense;
        std::vector<std::byte> bytes;
    };

    Samples<float> placed(Layer<float>& layer) const { return {layer.grid(), placement_}; }
    EditableGround ground() { return {.heights = placed(heights_)}; }
    double metres(std::int32_t low_mm, std::int32_t high_mm) { return random_.between(low_mm, high_mm) / 1000.0; }

    Layer<float> noise(std::int32_t low_mm, std::int32_t high_mm) {
        Layer<float> layer = must(Layer<float>::create(placement_ == Placement::corners ? tiles_.corners() : tiles_));
        for (float& value : layer.cells()) {
            value = static_cast<float>(metres(low_mm, high_mm));
        }
        return layer;
    }

    Point2 point() {
        const std::int32_t fine = 256 * per_tile_;
        const double x = random_.below(tiles_.width * fine);
        return {x / fine, 1.0 * random_.below(tiles_.height * fine) / fine};
    }

    Conduit conduit() {
        const std::int32_t number = random_.below(4);
        return {number % 2 == 0 ? DigMaterial::sewer : DigMaterial::tunnel, number < 2 ? 0 : max_conduit_id};
    }

    /// Every bit, above and below.
    std::vector<std::byte> saved() {
        Map map;
        map.size = tiles_;
        must(store_underground(map, below_));
        must(map.unknown_chunks.append(std::as_bytes(heights_.cells())));
        return {map.unknown_chunks.begin(), map.unknown_chunks.end()};
    }

    void require_same(const Underground& below) {
        std::int32_t wrong = 0;
        dense_.for_columns([&](Tile at, Point2 middle) {
            const Borehole hole = below.borehole(placed(heights_), middle);
            const Conduit* const voxels = dense_.column(at);
            std::int32_t z = 0;
            for (const BoreholeInterval& interval : hole.intervals()) {
                wrong += z != 0 && (interval.bottom_mm != z || interval.conduit() == voxels[z - 1]) ? 1 : 0;
                for (; z < interval.top_mm && z < DenseVoxels::top; ++z) {
                    wrong += voxels[z].kind != interval.material || voxels[z].id != interval.id ? 1 : 0;
                }
            }
            wrong += z != DenseVoxels::top ? 1 : 0;
        });
        REQUIRE(wrong == 0);
    }

    static void require_bill(const DigBill& bill, const DenseTally& tally, const DigPrices& prices) {
        double cut = 0;
        double cost = bill.haul_cost + bill.boring_cost + bill.wet_cost;
        double error = std::abs(bill.wet_cut - tally.wet * 0.1);
        for (std::size_t i = material_count; i-- > 0;) {
            cut += bill.dug.values[i];
            cost += bill.material_cost.values[i];
            error += std::abs(bill.dug.values[i] - tally.dug.values[i] * 0.1) +
                     std::abs(bill.placed.values[i] - tally.placed.values[i] * 0.1) +
                     std::abs(bill.material_cost.values[i] - bill.dug.values[i] * prices.dig.values[i] -
                              bill.placed.values[i] * prices.place.values[i]);
        }
        REQUIRE(error < 0.02);
        REQUIRE(cut == bill.cut);
        REQUIRE(cost == bill.cost);
    }

    void dig() {
        std::vector<GradedSample> grading;
        const Tile first{random_.below(heights_.size().width - 2), random_.below(heights_.size().height - 1)};
        for (std::int32_t i = random_.below(2) * 6; i-- > 0;) {
            const Tile at{first.x + i % 3, first.y + i / 3};
            grading.push_back({at.x, at.y, heights_[at], static_cast<float>(metres(40, 80))});
        }
        const std::array<Point2, 3> outline{point(), point(), point()};
        const DigPit pit{outline, metres(20, 70), random_.below(2) == 0};
        const bool follows = random_.below(2) == 0;
        const double z = follows ? metres(-30, 0) : metres(10, 75);
        const std::array<Point2, 2> ends{point(), point()};
        const std::array<Point3, 2> path{{{ends[0].x, ends[0].y, z}, {ends[1].x, ends[1].y, z}}};
        const DigPassage passage{path,
                                 2.5 * random_.between(1, 16) + 0.625,
                                 metres(1, 10),
                                 random_.below(4) == 0 ? Conduit{} : conduit(),
                                 static_cast<DigMethod>(random_.below(2)),
                                 follows};
        const std::array<Conduit, 5> known{conduit(), conduit(), conduit(), conduit(), conduit()};
        const DigJobs jobs{.removals = {&known[4], random_.below(8) == 0 ? 1U : 0U},
                           .grading = grading,
                           .pits = {&pit, random_.below(3) == 0 ? 1U : 0U},
                           .passages = {&passage, random_.below(4) != 0 ? 1U : 0U}};
        const DigOptions options{.water_table = placed(water_),
                                 .clearance = metres(0, 2),
                                 .around = {known.data(), 2},
                                 .through = {&known[2], 2}};

        DenseVoxels expected = dense_;
        const DenseTally tally = expected.run(jobs, options, 10.0 * per_tile_);
        const Result<DigPlan> plan = plan_dig(below_, placed(heights_), jobs, options);
        if (!plan) {
            REQUIRE(fails(plan, ErrorCode::not_found, "removal 0: there is no"));
            REQUIRE(DenseVoxels{dense_}.run({.removals = jobs.removals}, options, 1).dug[known[4].kind] == 0);
            return;
        }
        require_bill(plan->bill, tally, options.prices);
        REQUIRE(plan->conflicts.size() == tally.met.size());
        for (const DigConflict& conflict : plan->conflicts) {
            REQUIRE(tally.met.contains({conflict.conduit.kind, conflict.conduit.id}));
        }
        REQUIRE(apply_dig(*plan, below_, ground(), &history_).ok() == tally.met.empty());
        if (tally.met.empty()) {
            dense_ = expected;
        }
        ++(tally.met.empty() ? done : refused);
    }

    detail::Random random_;
    Placement placement_;
    std::int32_t per_tile_;
    Size tiles_;
    Layer<float> heights_;
    Layer<float> clay_;
    Layer<float> water_;
    DenseVoxels dense_;
    Underground below_;
    DigHistory history_ = must(DigHistory::create(1 << 22));
    std::vector<Moment> moments_;
};

TEST_CASE("random digs, undos and redos equal dense voxels, in what they leave, bill and refuse") {
    std::int32_t refused = 0;
    std::int32_t done = 0;
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        const std::int32_t per_tile = static_cast<std::int32_t>(seed / 2 % 4) + 1;
        DigTrial trial{seed,
                       {18 / per_tile, 12 / per_tile},
                       seed % 3 == 0 ? Placement::tile_centres : Placement::corners,
                       per_tile};
        for (std::int32_t step = 0; step < 40; ++step) {
            CAPTURE(seed, step);
            trial.play();
        }
        trial.require_saves();
        trial.require_voxels();
        refused += trial.refused;
        done += trial.done;
    }
    CHECK(refused > 20);
    CHECK(done > 150);
}

} // namespace
} // namespace elevation::test
