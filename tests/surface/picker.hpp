#pragma once

#include <elevation/surface/pick.hpp>

#include "surface/scenes.hpp"

namespace elevation::test {

/// Picks each ray in every way that there is: alone and in a batch, on each back end.
class Picker {
public:
    explicit Picker(const Surface& surface) : surface_(surface), workspaces_(every_backend()) {
        for (Workspace& workspace : workspaces_) {
            indexes_.push_back(must(PickIndex::create(surface, workspace)));
        }
    }

    /// A list of hits for each way.
    std::vector<std::vector<Hit>> pick_all(std::span<const Ray> rays, const PickOptions& options = {}) {
        std::vector<std::vector<Hit>> ways(2 * workspaces_.size());
        for (std::size_t i = 0; i < workspaces_.size(); ++i) {
            for (const Ray& ray : rays) {
                const Picked picked = pick(surface_, indexes_[i], ray, options);
                must(picked.status);
                ways[i].push_back(picked.hit);
            }
            std::vector<Hit>& hits = ways[workspaces_.size() + i];
            hits.resize(rays.size(), {.kind = HitKind::wall, .from_behind = true});
            must(pick(surface_, indexes_[i], rays, hits, workspaces_[i], options));
        }
        return ways;
    }

    /// The same, and then for each back end with each ray amid a beam of others that pass beside it.
    std::vector<std::vector<Hit>> pick_all_and_in_beams(std::span<const Ray> rays, PickOptions options = {}) {
        std::vector<std::vector<Hit>> ways = pick_all(rays, options);
        ways.resize(3 * workspaces_.size() - 1);
        options.coherent = true;
        std::array<Ray, 64> beam;
        std::array<Hit, 64> hits;
        for (const Ray& ray : rays) {
            beam.fill({ray.origin + Vector3{0.0123, 0.0271, 0.0417}, ray.direction});
            beam[21] = ray;
            for (std::size_t i = 1; i < workspaces_.size(); ++i) {
                must(pick(surface_, indexes_[i], beam, hits, workspaces_[i], options));
                ways[2 * workspaces_.size() + i - 1].push_back(hits[21]);
            }
        }
        return ways;
    }

    /// Checks that every way meets `kind`, and unless that is a miss, at `point`.
    void expect(const Ray& ray, HitKind kind, Point3 point = {}, const PickOptions& options = {}) {
        CAPTURE(ray.origin.x, ray.origin.y, ray.origin.z, ray.direction.x, ray.direction.y, ray.direction.z);
        const std::vector<Ray> batch(20, ray);
        for (const std::vector<Hit>& hits : pick_all_and_in_beams(batch, options)) {
            CHECK(hits[0].kind == kind);
            CHECK((kind == HitKind::miss || length_of(hits[0].point - point) < 1e-4));
        }
    }

private:
    Surface surface_;
    std::vector<Workspace> workspaces_;
    std::vector<PickIndex> indexes_;
};

} // namespace elevation::test
