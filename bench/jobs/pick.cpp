#include <elevation/detail/pick/pick_job.hpp>
#include <elevation/surface/height.hpp>
#include <elevation/surface/view.hpp>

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

    /// From a unit's eye, level, in any direction.
    std::vector<Ray> level() {
        std::vector<Ray> rays(ray_count);
        std::generate(rays.begin(), rays.end(), [&] {
            return Ray{random_target() + Vector3{0, 0, 0.75}, direction_of(uniform() * 360 * degree, 0)};
        });
        return rays;
    }

    /// From the ground itself, to a sun 30° high.
    std::vector<Ray> rising() {
        std::vector<Ray> rays(ray_count);
        std::generate(rays.begin(), rays.end(), [&] { return Ray{random_target(), direction_of(2, -30 * degree)}; });
        return rays;
    }

    /// A whole screen, of the middle of the map.
    [[nodiscard]] CameraView screen(double pitch) const {
        const Point2 middle{surface_.size().width / 2.0, surface_.size().height / 2.0};
        const Point3 target{middle.x, middle.y, height_at(surface_, middle).value_or(0)};
        return must(CameraView::perspective(looking_at(target, direction_of(1, pitch)), 45, {1920, 1080}));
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
        return looking_at(target, direction_of(uniform() * 360 * degree, pitch));
    }

    static Vector3 direction_of(double heading, double pitch) {
        return {std::cos(pitch) * std::cos(heading), std::cos(pitch) * std::sin(heading), -std::sin(pitch)};
    }

    [[nodiscard]] Ray looking_at(Point3 target, Vector3 direction) const {
        return {target + direction * ((top_ + 20 - target.z) / direction.z), direction};
    }

    Surface surface_;
    std::mt19937 random_{1};
    double top_ = -1e30;
};

/// The three fastest of many settings, with AVX-512 and without, by a first run of a short trial for each.
std::vector<Peer> shortlist(const std::vector<Peer>& peers, const std::vector<Peer>& trials) {
    std::multimap<double, const Peer*> by_time[2];
    for (std::size_t i = 0; i < peers.size(); ++i) {
        by_time[peers[i].uses_avx512 ? 1 : 0].emplace(best_times({trials[i].run}, 2, 0).front(), &peers[i]);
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

/// The share of rays whose distances must be this near those of the scalar march.
struct Agreement {
    double tolerance;
    double share;

    /// Nothing if they agree. A miss is not finite.
    [[nodiscard]] std::string fault_of(std::span<const float> found, std::span<const float> wanted) const {
        std::size_t differ = 0;
        for (std::size_t i = 0; i < found.size(); ++i) {
            differ +=
                (is_missing(wanted[i]) ? is_missing(found[i]) : std::abs(found[i] - wanted[i]) <= tolerance) ? 0U : 1U;
        }
        const bool enough = static_cast<double>(differ) <= (1 - share) * static_cast<double>(found.size());
        return enough ? "" : std::to_string(differ) + " rays land elsewhere";
    }

    /// Peers write to one buffer, so each is checked on its own.
    void require_of_each(const std::string& job, const std::vector<Peer>& peers, std::span<float> found,
                         std::span<const float> wanted) const {
        for (const Peer& peer : peers) {
            std::fill(found.begin(), found.end(), -1.0F);
            peer.run();
            if (const std::string how = fault_of(found, wanted); !how.empty()) {
                throw std::runtime_error{(job + " disagrees with ").append(peer.name).append(": ").append(how)};
            }
        }
    }
};

/// A ray that all but lies in the ground has a range of right distances.
constexpr Agreement our_agreement{0.01, 0.9999};

/// Embree's fastest mode works in floats from the map's corner, and lets a few rays slip between triangles.
constexpr Agreement embree_agreement{0.01, 0.995};

float distance_of(const Hit& hit) { return hit ? static_cast<float>(hit.distance) : missing_height; }

class PickJobs {
public:
    PickJobs(Contest& contest, const Surface& surface)
        : contest_(contest), surface_(surface), index_(must(PickIndex::create(surface_, workspace_))) {
        must(workspace_.set_backend(Backend::scalar));
    }

    void run() {
        Cameras cameras{surface_};
        const std::vector<Ray> steep = cameras.scattered(30 * degree);
        const std::vector<Ray> adjacent = cameras.adjacent(30 * degree);
        const std::vector<Ray> shallow = cameras.scattered(5 * degree);
        const std::vector<Ray> rising = cameras.rising();
        against_embree("pick_one", steep, Calls::one_by_one);
        against_embree("pick_one_shallow", shallow, Calls::one_by_one);
        against_embree("pick_one_level", cameras.level(), Calls::one_by_one);
        against_embree("pick_one_rising", rising, Calls::one_by_one);
        against_embree("pick_scattered", steep, Calls::batch);
        against_embree("pick_grazing", shallow, Calls::batch);
        against_embree("pick_rising", rising, Calls::batch);
        against_embree("pick_adjacent", adjacent, Calls::coherent_batch);
        if (contest_.wants("pick_holes") || contest_.wants("pick_one_holes")) {
            with_holes(adjacent, steep);
        }
        if (contest_.wants("pick_view")) {
            view(cameras.screen(30 * degree));
        }
        if (contest_.wants("pick_march") || contest_.wants("pick_samples")) {
            against_march(steep);
        }
        if (contest_.wants("pick_bullet") && contest_.settings().with_peers) {
            // Its cliffs are slopes, so only rays that land away from them can agree.
            race("pick_bullet", steep, Calls::one_by_one, bullet_pickers(surface_, steep, distances_), {0.01, 0.25});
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
    enum class Calls : std::uint8_t { one_by_one, batch, coherent_batch };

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

    void race(const std::string& job, std::span<const Ray> rays, Calls calls, const std::vector<Peer>& peers,
              Agreement of_peers) {
        const auto ours = [&](Workspace& workspace) {
            if (calls != Calls::one_by_one) {
                return must(
                    pick(surface_, index_, rays, hits_, workspace, {.coherent = calls == Calls::coherent_batch}));
            }
            const PickIndex& index = index_for(workspace);
            for (std::size_t i = 0; i < rays.size(); ++i) {
                distances_[i] = distance_of(*pick(surface_, index, rays[i]));
            }
        };
        std::vector<float> wanted(rays.size());
        must(pick(surface_, index_, rays, hits_, workspace_));
        std::transform(hits_.begin(), hits_.end(), wanted.begin(), distance_of);
        of_peers.require_of_each(job, peers, distances_, wanted);
        const auto disagreement = [&](Workspace& /*workspace*/) {
            if (calls != Calls::one_by_one) {
                std::transform(hits_.begin(), hits_.end(), distances_.begin(), distance_of);
            }
            return our_agreement.fault_of(distances_, wanted);
        };
        contest_.run({.job = job, .ours = ours, .peers = peers, .disagreement = disagreement, .items = ray_count});
    }

    void against_embree(const std::string& job, std::span<const Ray> rays, Calls calls) {
        if (!contest_.wants(job)) {
            return;
        }
        // Embree's users lift a ray off the ground themselves, by more than its floats can lose.
        std::vector<Ray> lifted{rays.begin(), rays.end()};
        for (Ray& ray : lifted) {
            ray.origin.z += ray.direction.z > 0 ? 1e-4 : 0;
        }
        std::vector<Peer> peers;
        if (contest_.settings().with_peers) {
            const Embree::Rays kind = calls == Calls::one_by_one ? Embree::Rays::one_by_one : Embree::Rays::batch;
            peers = embree().pickers(lifted, kind, distances_);
        }
        race(job, rays, calls, shortlist(peers, peers), embree_agreement);
    }

    /// The same map, with one tile in twenty taken out at random.
    void with_holes(std::span<const Ray> adjacent, std::span<const Ray> steep) {
        Layer<std::uint8_t> holes = must(Layer<std::uint8_t>::create(surface_.size()));
        std::mt19937 random{2};
        std::generate(holes.cells().begin(), holes.cells().end(), [&] { return random() % 20 == 0; });
        Surface holed = surface_;
        holed.holes = holes;
        PickJobs jobs{contest_, holed};
        jobs.against_embree("pick_holes", adjacent, Calls::coherent_batch);
        jobs.against_embree("pick_one_holes", steep, Calls::one_by_one);
    }

    /// We write each pixel's depth and tile, and Embree only its depth.
    void view(const CameraView& view) {
        std::vector<float> wanted(view.size.area());
        std::vector<float> depths(view.size.area());
        std::vector<Tile> seen(view.size.area());
        must(pick_view(surface_, index_, view, {.depths = {wanted.data(), view.size}}, workspace_));
        std::vector<Peer> peers;
        if (contest_.settings().with_peers) {
            peers = shortlist(embree().viewers(view, depths), embree().viewers(view, depths, 27));
        }
        embree_agreement.require_of_each("pick_view", peers, depths, wanted);
        const ViewPixels out{.depths = {depths.data(), view.size}, .tiles = {seen.data(), view.size}};
        contest_.run({.job = "pick_view",
                      .ours = [&](Workspace& workspace) { must(pick_view(surface_, index_, view, out, workspace)); },
                      .peers = peers,
                      .disagreement = [&](Workspace& /*workspace*/) { return our_agreement.fault_of(depths, wanted); },
                      .items = static_cast<double>(view.size.area())});
    }

    void against_march(std::span<const Ray> rays) {
        const ClearanceMarch march{surface_};
        const auto theirs = [&] {
            for (std::size_t i = 0; i < rays.size(); ++i) {
                distances_[i] = march.pick(rays[i], [] {});
            }
        };
        // It overshoots ridges, and stops short on ground that falls away.
        race("pick_march", rays, Calls::one_by_one, {{"clearance march", theirs}}, {1.0 / 8, 0.5});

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
    Workspace workspace_; ///< Scalar, for the answers that all are held to.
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

const Entry picks{{"pick_one", "pick_one_shallow", "pick_one_level", "pick_one_rising", "pick_one_holes",
                   "pick_scattered", "pick_grazing", "pick_rising", "pick_adjacent", "pick_holes", "pick_view",
                   "pick_march", "pick_samples", "pick_bullet", "pick_build", "pick_memory"},
                  Runs::on_each_map,
                  [](Contest& contest) {
                      PickJobs{contest, contest.map().surface()}.run();
                  }};
const Entry batch_heights{{"heights"}, Runs::on_each_map, heights};

} // namespace
} // namespace elevation::bench
