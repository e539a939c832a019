#include "peers/bullet.hpp"

#if ELEVATION_BENCH_BULLET

#include <elevation/surface/height.hpp>

#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>

#include <algorithm>
#include <limits>
#include <memory>

namespace elevation::bench {
namespace {

struct NearestHit : btTriangleRaycastCallback {
    using btTriangleRaycastCallback::btTriangleRaycastCallback;

    btScalar reportHit(const btVector3& /*normal*/, btScalar fraction, int /*part*/, int /*triangle*/) override {
        return fraction;
    }
};

class Heightfield {
public:
    Heightfield(const Surface& surface, std::span<const Ray> rays) {
        const Size size = surface.size();
        for (std::int32_t y = 0; y <= size.height; ++y) {
            for (std::int32_t x = 0; x <= size.width; ++x) {
                heights_.push_back(height_at(surface, {static_cast<double>(x), static_cast<double>(y)}).value_or(0));
            }
        }
        const float low = *std::min_element(heights_.begin(), heights_.end()) - 0.01F;
        const float high = *std::max_element(heights_.begin(), heights_.end()) + 0.01F;
        shape_ = std::make_unique<btHeightfieldTerrainShape>(size.width + 1, size.height + 1, heights_.data(), low,
                                                             high, 2, true);
        shape_->buildAccelerator(4);

        const Point3 middle{size.width / 2.0, size.height / 2.0, (low + high) / 2.0};
        for (const Ray& ray : rays) {
            const auto local = [&](double t) {
                const Vector3 at = ray.origin + ray.direction * t - middle;
                return btVector3{static_cast<btScalar>(at.x), static_cast<btScalar>(at.y), static_cast<btScalar>(at.z)};
            };
            const double start = (high - ray.origin.z) / ray.direction.z;
            const double end = (low - ray.origin.z) / ray.direction.z;
            segments_.push_back({local(start), local(end), static_cast<float>(start), static_cast<float>(end - start)});
        }
    }

    void trace(float* distances) const {
        for (const Segment& segment : segments_) {
            NearestHit hit{segment.from, segment.to};
            shape_->performRaycast(&hit, segment.from, segment.to);
            *distances++ = hit.m_hitFraction < 1 ? segment.start + hit.m_hitFraction * segment.length
                                                 : std::numeric_limits<float>::infinity();
        }
    }

private:
    struct Segment {
        btVector3 from;
        btVector3 to;
        float start;
        float length;
    };

    std::vector<float> heights_;
    std::unique_ptr<btHeightfieldTerrainShape> shape_;
    std::vector<Segment> segments_;
};

} // namespace

std::vector<Peer> bullet_pickers(const Surface& surface, std::span<const Ray> rays, std::span<float> distances) {
    const auto field = std::make_shared<Heightfield>(surface, rays);
    return {{"Bullet's heightfield", [field, distances] { field->trace(distances.data()); }}};
}

} // namespace elevation::bench

#else

namespace elevation::bench {

std::vector<Peer> bullet_pickers(const Surface& /*surface*/, std::span<const Ray> /*rays*/,
                                 std::span<float> /*distances*/) {
    return {};
}

} // namespace elevation::bench

#endif
