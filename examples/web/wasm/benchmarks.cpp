#include "benchmarks.hpp"

#include <elevation/surface/height.hpp>
#include <elevation/tiers/distance.hpp>

#include <cmath>
#include <numbers>

namespace web {
namespace {

constexpr std::size_t ray_count = 8192;

/// Ray `number` of an even scatter over the map, by the fractions of multiples of irrational numbers. It comes from any
/// side, and falls at 30° to 70°, as from a strategy game's camera.
Ray scattered_ray(const Surface& surface, std::size_t number) {
    const auto share = [number](double step) { return std::fmod(static_cast<double>(number + 1) * step, 1.0); };
    const Point2 target{share(0.7548776662) * surface.size().width, share(0.5698402910) * surface.size().height};
    const double bearing = 2 * std::numbers::pi * share(std::numbers::phi);
    const double fall = (30 + 40 * share(std::numbers::sqrt2)) * std::numbers::pi / 180;
    const Vector3 direction{std::cos(bearing) * std::cos(fall), std::sin(bearing) * std::cos(fall), -std::sin(fall)};
    return {Point3{target.x, target.y, height_at(surface, target).value_or(0)} + direction * -200, direction};
}

} // namespace

Status Benchmark::prepare(const Playground& playground, Job job, Backend backend) {
    const Surface surface = playground.live().surface();
    job_ = job;
    ELEVATION_TRY(workspace_.set_backend(backend));
    if (job == Job::walk_distance) {
        return assign(costs_, Layer<std::uint32_t>::create(surface.size()));
    }
    ELEVATION_TRY(rays_.resize(ray_count));
    ELEVATION_TRY(hits_.resize(ray_count));
    for (std::size_t i = 0; i < ray_count; ++i) {
        rays_[i] = scattered_ray(surface, i);
    }
    return assign(index_, PickIndex::create(surface, workspace_));
}

Result<std::size_t> Benchmark::run(const Playground& playground) {
    const Surface surface = playground.live().surface();
    if (job_ == Job::walk_distance) {
        const Tile unit = playground.unit_tile();
        ELEVATION_TRY(walk_distance(surface.tiers, {&unit, 1}, costs_, workspace_));
        return surface.size().area();
    }
    if (job_ == Job::pick_batch) {
        ELEVATION_TRY(pick(surface, index_, rays_, hits_, workspace_));
        return ray_count;
    }
    for (std::size_t i = 0; i < ray_count; ++i) {
        const Picked picked = pick(surface, index_, rays_[i]);
        ELEVATION_TRY(picked.status);
        hits_[i] = picked.hit;
    }
    return ray_count;
}

double Benchmark::mean_distance() const {
    double sum = 0;
    if (job_ == Job::walk_distance) {
        for (const std::uint32_t cost : costs_.cells()) {
            sum += cost == unreachable<std::uint32_t> ? 0 : cost;
        }
        return sum / straight_cost / static_cast<double>(costs_.size().area());
    }
    for (const Hit& hit : hits_) {
        sum += hit ? hit.distance : 0;
    }
    return sum / ray_count;
}

} // namespace web
