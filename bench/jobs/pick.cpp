#include <elevation/detail/pick/pick_job.hpp>
#include <elevation/surface/height.hpp>
#include <elevation/surface/pick.hpp>

#include "harness/stopwatch.hpp"
#include "peers/bullet.hpp"
#include "peers/clearance_march.hpp"
#include "peers/embree.hpp"

#include <cmath>
#include <map>
#include <numbers>
#include <random>

namespace elevation::bench {
namespace {

constexpr std::size_t ray_count = 16384;
constexpr double degree = std::numbers::pi / 180;

/// Cameras that look at random points of the ground from random sides, from 20 tiles above the highest.
class Cameras {
public:
    explicit Cameras(const Surface& surface) : surface_(surface) {
        for (std::size_t i = 0; i < ray_count; ++i) {
            top_ = std::max(top_, random_target().z);
        }
    }

    /// Each from a camera of its own.
    std::vector<Ray> scattered(double pitch) {
        std::vector<Ray> rays(ray_count);
        std::generate(rays.begin(), rays.end(), [&] { return random_view(pitch); });
        return rays;
    }

    /// Squares of 16 × 16 pixels of a screen 1,080 high and 45° tall. Packets get the 4 × 4 blocks that suit them best.
    std::vector<Ray> adjacent(double pitch) {
        const double pixel = 2 * std::tan(22.5 * degree) / 1080;
        std::vector<Ray> rays;
        while (rays.size() < ray_count) {
            const Ray view = random_view(pitch);
            const Vector3 right = unit(cross(view.direction, {0, 0, 1})) * pixel;
            const Vector3 up = cross(right, view.direction);
            for (int i = 0; i < 256; ++i) {
                const int column = i / 16 % 4 * 4 + i % 4;
                const int row = i / 64 * 4 + i / 4 % 4;
                rays.push_back({view.origin, unit(view.direction + right * (column - 8) + up * (row - 8))});
            }
        }
        return rays;
    }

    Point3 random_target() {
        const double x = uniform() * surface_.size().width;
        const double y = uniform() * surface_.size().height;
        return {x, y, height_at(surface_, {x, y}).value_or(0)};
    }

private:
    static Vector3 unit(Vector3 vector) { return vector * (1 / std::sqrt(dot(vector, vector))); }
    double uniform() { return static_cast<double>(random_()) * 0x1p-32; }

    Ray random_view(double pitch) {
        const Point3 target = random_target();
        const double heading = uniform() * 360 * degree;
        const Vector3 direction{std::cos(pitch) * std::cos(heading), std::cos(pitch) * std::sin(heading),
                                -std::sin(pitch)};
        return {target + direction * ((top_ + 20 - target.z) / direction.z), direction};
    }

    Surface surface_;
    std::mt19937 random_{1};
    double top_ = -1e30;
};

/// The three fastest of many settings, with AVX-512 and without, by a first short trial.
std::vector<Peer> shortlist(const std::vector<Peer>& peers) {
    std::multimap<double, const Peer*> by_time[2];
    for (const Peer& peer : peers) {
        by_time[peer.uses_avx512 ? 1 : 0].emplace(best_times({peer.run}, 2, 0).front(), &peer);
    }
    std::vector<Peer> best;
    for (const std::multimap<double, const Peer*>& ranking : by_time) {
        auto next = ranking.begin();
        for (int place = 0; place < 3 && next != ranking.end(); ++place, ++next) {
            best.push_back(*next->second);
        }
    }
    return best;
}

class PickJobs {
public:
    explicit PickJobs(Contest& contest)
        : contest_(contest), surface_(contest.map().surface()), index_(must(PickIndex::create(surface_, workspace_))) {}

    void run() {
        Cameras cameras{surface_};
        const std::vector<Ray> steep = cameras.scattered(30 * degree);
        against_embree("pick_one", steep, Embree::Rays::one_by_one);
        against_embree("pick_scattered", steep, Embree::Rays::scattered);
        against_embree("pick_adjacent", cameras.adjacent(30 * degree), Embree::Rays::coherent);
        against_embree("pick_grazing", cameras.scattered(5 * degree), Embree::Rays::scattered);
        if (contest_.wants("pick_march") || contest_.wants("pick_samples")) {
            against_march(steep);
        }
        if (contest_.wants("pick_bullet") && contest_.settings().with_peers) {
            // Its cliffs are slopes, so only rays that land away from them can agree.
            race("pick_bullet", steep, true, bullet_pickers(surface_, steep, distances_), {0.01, 0.25});
        }
        if (contest_.wants("pick_build")) {
            contest_.run({.job = "pick_build",
                          .ours = [&](Workspace& workspace) { must(PickIndex::create(surface_, workspace)); },
                          .peers = contest_.settings().with_peers ? embree().builders() : std::vector<Peer>{},
                          .items = tiles()});
        }
        if (contest_.wants("pick_memory")) {
            compare_memory();
        }
    }

private:
    /// The share of rays whose distances must be this near ours.
    struct Agreement {
        double tolerance;
        double share;
    };

    [[nodiscard]] double tiles() const { return static_cast<double>(surface_.size().area()); }

    Embree& embree() {
        Workspace setup;
        return embree_ ? *embree_ : embree_.emplace(must(Mesh::create(surface_, setup)));
    }

    /// A single pick takes its back end from its index.
    const PickIndex& index_for(Workspace& workspace) {
        PickIndex& index = indexes_[workspace.backend()];
        if (index.size().empty()) {
            index = must(PickIndex::create(surface_, workspace));
        }
        return index;
    }

    void race(const std::string& job, std::span<const Ray> rays, bool one_by_one, const std::vector<Peer>& peers,
              Agreement wanted) {
        const auto ours = [&](Workspace& workspace) {
            if (!one_by_one) {
                return must(pick(surface_, index_, rays, hits_, workspace));
            }
            const PickIndex& index = index_for(workspace);
            for (std::size_t i = 0; i < rays.size(); ++i) {
                const Picked picked = pick(surface_, index, rays[i]);
                hits_[i].distance = picked->distance;
                hits_[i].kind = picked->kind;
            }
        };
        const auto disagreement = [&](Workspace& /*workspace*/) {
            std::size_t agreed = 0;
            for (std::size_t i = 0; i < rays.size(); ++i) {
                const bool agree = hits_[i] ? std::abs(hits_[i].distance - distances_[i]) <= wanted.tolerance
                                            : is_missing(distances_[i]);
                agreed += agree ? 1 : 0;
            }
            const bool enough = peers.empty() || static_cast<double>(agreed) >= wanted.share * ray_count;
            return enough ? "" : std::to_string(ray_count - agreed) + " rays land elsewhere";
        };
        contest_.run({.job = job, .ours = ours, .peers = peers, .disagreement = disagreement, .items = ray_count});
    }

    void against_embree(const std::string& job, std::span<const Ray> rays, Embree::Rays kind) {
        if (contest_.wants(job)) {
            // Embree's fastest mode works in floats from the map's corner, and lets a few rays slip between triangles.
            race(job, rays, kind == Embree::Rays::one_by_one,
                 contest_.settings().with_peers ? shortlist(embree().pickers(rays, kind, distances_))
                                                : std::vector<Peer>{},
                 {0.01, 0.995});
        }
    }

    void against_march(std::span<const Ray> rays) {
        const ClearanceMarch march{surface_};
        const auto theirs = [&] {
            for (std::size_t i = 0; i < rays.size(); ++i) {
                distances_[i] = march.pick(rays[i], [] {});
            }
        };
        // It overshoots ridges, and stops short on ground that falls away.
        race("pick_march", rays, true, {{"clearance march", theirs}}, {1.0 / 8, 0.5});

        // These are the reads of the march through blocks, which any ray can take.
        Row row{.job = "pick_samples", .peer = "clearance march", .unit = "samples"};
        for (const Ray& ray : rays) {
            Hit hit;
            const auto tally = [&row] { ++row.ours; };
            detail::RayMarch<decltype(tally)>{surface_, detail::tables_of(index_), hit, tally}.run(
                ray, Rect::of(surface_.size()), PickOptions{}.max_distance);
            static_cast<void>(march.pick(ray, [&row] { ++row.theirs; }));
        }
        row.ours /= ray_count;
        row.theirs /= ray_count;
        contest_.report(row);
    }

    void compare_memory() {
        std::map<bool, double> smallest;
        for (const Backend backend : contest_.settings().backends) {
            const bool wide = backend == Backend::avx512;
            if (contest_.settings().with_peers && !smallest.contains(wide)) {
                smallest[wide] = embree().smallest_scene(wide);
            }
            contest_.report({.job = "pick_memory",
                             .backend = backend,
                             .ours = static_cast<double>(index_.memory_bytes()) / tiles(),
                             .peer = smallest[wide] > 0 ? "Embree, compact" : "",
                             .theirs = smallest[wide] / tiles(),
                             .unit = "bytes"});
        }
    }

    Contest& contest_;
    Surface surface_;
    Workspace workspace_;
    PickIndex index_;
    std::map<Backend, PickIndex> indexes_;
    std::optional<Embree> embree_;
    std::vector<Hit> hits_ = std::vector<Hit>(ray_count);
    std::vector<float> distances_ = std::vector<float>(ray_count);
};

void heights(Contest& contest) {
    const Surface surface = contest.map().surface();
    Cameras cameras{surface};
    std::vector<Point2> points(ray_count);
    for (Point2& point : points) {
        const Point3 target = cameras.random_target();
        point = {target.x, target.y};
    }
    std::vector<Height> out(points.size());
    const auto disagreement = [&](Workspace& /*workspace*/) {
        const bool same = std::equal(points.begin(), points.end(), out.begin(), [&](Point2 point, Height height) {
            return std::abs(height_at(surface, point).value_or(0) - height.value_or(0)) < 0.001F;
        });
        return same ? "" : "a height differs";
    };
    contest.run({.job = "heights",
                 .ours = [&](Workspace& workspace) { must(heights_at(surface, points, out, workspace)); },
                 .against_scalar = true,
                 .disagreement = disagreement,
                 .items = ray_count});
}

const Entry picks{{"pick_one", "pick_scattered", "pick_adjacent", "pick_grazing", "pick_march", "pick_samples",
                   "pick_bullet", "pick_build", "pick_memory"},
                  Runs::on_each_map,
                  [](Contest& contest) { PickJobs{contest}.run(); }};
const Entry batch_heights{{"heights"}, Runs::on_each_map, heights};

} // namespace
} // namespace elevation::bench
