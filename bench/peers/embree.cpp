#include "peers/embree.hpp"

#if ELEVATION_BENCH_EMBREE

#include <embree4/rtcore.h>

#include <algorithm>
#include <atomic>
#include <limits>
#include <list>

namespace elevation::bench {
namespace {

using Scene = std::shared_ptr<RTCSceneTy>;

struct Device {
    Device(const char* config, bool wide) : handle(rtcNewDevice(config), rtcReleaseDevice), uses_avx512(wide) {
        if (!handle) {
            throw std::runtime_error{"Embree did not start"};
        }
        const auto count = [](void* total, ssize_t change, bool /*after*/) {
            *static_cast<std::atomic<std::int64_t>*>(total) += change;
            return true;
        };
        rtcSetDeviceMemoryMonitorFunction(handle.get(), count, &bytes);
    }

    std::atomic<std::int64_t> bytes = 0;
    std::shared_ptr<RTCDeviceTy> handle;
    bool uses_avx512;
};

struct Recipe {
    Device* device;
    bool quads;
    RTCBuildQuality quality;
    RTCSceneFlags flags = RTC_SCENE_FLAG_NONE;

    [[nodiscard]] std::string name() const {
        const char* const qualities[]{"low", "medium", "high"};
        return std::string{"Embree, "} + (quads ? "quads, " : "triangles, ") + qualities[quality] +
               (flags == RTC_SCENE_FLAG_DYNAMIC ? ", dynamic" : "");
    }
};

/// Pairs each triangle with the next if they share an edge, which Embree wants between a quad's corners 1 and 3.
std::vector<std::uint32_t> quads_of(std::span<const std::uint32_t> indices) {
    std::vector<std::uint32_t> quads;
    while (!indices.empty()) {
        std::array<std::uint32_t, 4> quad{indices[0], indices[1], indices[2], indices[2]};
        std::size_t used = 3;
        for (std::size_t i = 0; i < 9 && indices.size() >= 6; ++i) {
            const auto first = [&](std::size_t k) { return indices[(i / 3 + k) % 3]; };
            const auto second = [&](std::size_t k) { return indices[3 + (i + k) % 3]; };
            if (first(1) == second(2) && first(2) == second(1)) {
                quad = {first(0), first(1), second(0), first(2)};
                used = 6;
            }
        }
        quads.insert(quads.end(), quad.begin(), quad.end());
        indices = indices.subspan(used);
    }
    return quads;
}

void intersect(const int* /*valid*/, RTCScene scene, RTCRayHit* ray, RTCIntersectArguments* arguments) {
    rtcIntersect1(scene, ray, arguments);
}
void intersect(const int* valid, RTCScene scene, RTCRayHit4* rays, RTCIntersectArguments* arguments) {
    rtcIntersect4(valid, scene, rays, arguments);
}
void intersect(const int* valid, RTCScene scene, RTCRayHit8* rays, RTCIntersectArguments* arguments) {
    rtcIntersect8(valid, scene, rays, arguments);
}
void intersect(const int* valid, RTCScene scene, RTCRayHit16* rays, RTCIntersectArguments* arguments) {
    rtcIntersect16(valid, scene, rays, arguments);
}

std::string name_of_packets(unsigned width, RTCRayQueryFlags flags) {
    return ", by " + std::to_string(width) + (flags == RTC_RAY_QUERY_FLAG_COHERENT ? ", coherent" : "");
}

/// Rays in Embree's packets of one width.
template <class Packet, unsigned width>
class Packets {
public:
    explicit Packets(std::span<const Ray> rays) : packets_(rays.size() / width) {
        for (std::size_t i = 0; i < rays.size(); ++i) {
            auto* const packet = reinterpret_cast<RTCRayN*>(&packets_[i / width]);
            const auto lane = static_cast<unsigned>(i % width);
            RTCRayN_org_x(packet, width, lane) = static_cast<float>(rays[i].origin.x);
            RTCRayN_org_y(packet, width, lane) = static_cast<float>(rays[i].origin.y);
            RTCRayN_org_z(packet, width, lane) = static_cast<float>(rays[i].origin.z);
            RTCRayN_dir_x(packet, width, lane) = static_cast<float>(rays[i].direction.x);
            RTCRayN_dir_y(packet, width, lane) = static_cast<float>(rays[i].direction.y);
            RTCRayN_dir_z(packet, width, lane) = static_cast<float>(rays[i].direction.z);
            RTCRayN_tfar(packet, width, lane) = std::numeric_limits<float>::infinity();
            RTCRayN_mask(packet, width, lane) = ~0U;
        }
    }

    [[nodiscard]] const decltype(Packet::ray)& front() const { return packets_.front(); }

    void trace(RTCScene scene, RTCRayQueryFlags flags, float* distances) const {
        alignas(64) int valid[width];
        std::fill_n(valid, width, -1);
        RTCIntersectArguments arguments;
        rtcInitIntersectArguments(&arguments);
        arguments.flags = flags;
        Packet packet{};
        for (const auto& rays : packets_) {
            packet.ray = rays;
            intersect(valid, scene, &packet, &arguments);
            distances = std::copy_n(&RTCRayN_tfar(reinterpret_cast<RTCRayN*>(&packet.ray), width, 0), width, distances);
        }
    }

private:
    std::vector<decltype(Packet::ray)> packets_;
};

/// A view, in packets of `columns` × `rows` pixels.
template <class Packet, unsigned columns, unsigned rows>
void trace_view(RTCScene scene, RTCRayQueryFlags flags, const CameraView& view, std::int32_t every, float* depths) {
    constexpr unsigned width = columns * rows;
    alignas(64) int valid[width];
    std::fill_n(valid, width, -1);
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.flags = flags;
    std::vector<Ray> first_rays;
    for (unsigned lane = 0; lane < width; ++lane) {
        const unsigned row = lane / columns;
        first_rays.push_back(view.ray_through({lane % columns + 0.5, row + 0.5}));
    }
    const decltype(Packet::ray) first = Packets<Packet, width>{first_rays}.front();
    const auto stride = static_cast<std::size_t>(view.size.width);
    Packet packet{};
    for (unsigned y = 0; y < static_cast<unsigned>(view.size.height); y += rows) {
        for (unsigned x = 0; x < stride && y / 4 % static_cast<unsigned>(every) == 0; x += columns) {
            const Float3 turn = detail::floats_of(view.turn_right * x + view.turn_down * y);
            packet.ray = first;
            for (unsigned lane = 0; lane < width; ++lane) {
                packet.ray.dir_x[lane] += turn.x;
                packet.ray.dir_y[lane] += turn.y;
                packet.ray.dir_z[lane] += turn.z;
            }
            intersect(valid, scene, &packet, &arguments);
            for (unsigned row = 0; row < rows; ++row) {
                std::copy_n(packet.ray.tfar + row * columns, columns, depths + (y + row) * stride + x);
            }
        }
    }
}

} // namespace

struct Embree::State {
    std::vector<Float3> vertices;
    std::vector<std::uint32_t> triangles;
    std::vector<std::uint32_t> quads;
    std::list<Device> devices{};
    std::vector<std::pair<Recipe, Scene>> scenes{};

    [[nodiscard]] std::vector<Recipe> recipes(std::initializer_list<RTCBuildQuality> qualities, RTCSceneFlags flags) {
        std::vector<Recipe> all;
        for (Device& device : devices) {
            for (const RTCBuildQuality quality : qualities) {
                all.push_back({&device, false, quality, flags});
                all.push_back({&device, true, quality, flags});
            }
        }
        return all;
    }

    [[nodiscard]] Scene build(const Recipe& recipe) const {
        RTCDevice device = recipe.device->handle.get();
        const std::vector<std::uint32_t>& indices = recipe.quads ? quads : triangles;
        const std::size_t corners = recipe.quads ? 4 : 3;
        RTCGeometry geometry =
            rtcNewGeometry(device, recipe.quads ? RTC_GEOMETRY_TYPE_QUAD : RTC_GEOMETRY_TYPE_TRIANGLE);
        rtcSetGeometryBuildQuality(geometry, recipe.quality);
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, vertices.data(), 0,
                                   sizeof(Float3), vertices.size() - 1);
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0,
                                   recipe.quads ? RTC_FORMAT_UINT4 : RTC_FORMAT_UINT3, indices.data(), 0,
                                   corners * sizeof(std::uint32_t), indices.size() / corners);
        rtcCommitGeometry(geometry);
        Scene scene{rtcNewScene(device), rtcReleaseScene};
        rtcSetSceneBuildQuality(scene.get(), recipe.quality);
        rtcSetSceneFlags(scene.get(), recipe.flags);
        rtcAttachGeometry(scene.get(), geometry);
        rtcReleaseGeometry(geometry);
        rtcCommitScene(scene.get());
        if (rtcGetDeviceError(device) != RTC_ERROR_NONE) {
            throw std::runtime_error{recipe.name() + " failed to build"};
        }
        return scene;
    }

    void build_scenes() {
        if (scenes.empty()) {
            for (const Recipe& recipe : recipes(
                     {RTC_BUILD_QUALITY_LOW, RTC_BUILD_QUALITY_MEDIUM, RTC_BUILD_QUALITY_HIGH}, RTC_SCENE_FLAG_NONE)) {
                scenes.emplace_back(recipe, build(recipe));
            }
        }
    }

    template <class Packet, unsigned columns, unsigned rows>
    void add_viewers(const CameraView& view, RTCRayQueryFlags flags, std::int32_t every, float* depths,
                     std::vector<Peer>& peers) {
        for (const std::pair<Recipe, Scene>& built : scenes) {
            peers.push_back({built.first.name() + name_of_packets(columns * rows, flags),
                             [view, scene = built.second, flags, every, depths] {
                                 trace_view<Packet, columns, rows>(scene.get(), flags, view, every, depths);
                             },
                             built.first.device->uses_avx512});
        }
    }

    template <class Packet, unsigned width>
    void add_pickers(std::span<const Ray> rays, RTCRayQueryFlags flags, float* distances, std::vector<Peer>& peers) {
        const auto packets = std::make_shared<Packets<Packet, width>>(rays);
        for (const std::pair<Recipe, Scene>& built : scenes) {
            peers.push_back(
                {built.first.name() + name_of_packets(width, flags),
                 [packets, scene = built.second, flags, distances] { packets->trace(scene.get(), flags, distances); },
                 built.first.device->uses_avx512});
        }
    }
};

Embree::Embree(const Mesh& mesh)
    : state_(new State{{mesh.positions.begin(), mesh.positions.end()},
                       {mesh.indices.begin(), mesh.indices.end()},
                       quads_of(mesh.indices)}) {
    state_->vertices.emplace_back(); // Embree reads 16 bytes of the last vertex.
    const bool has_avx512 = is_available(Backend::avx512);
    state_->devices.emplace_back(has_avx512 ? "threads=1,max_isa=avx2" : "threads=1", false);
    if (has_avx512) {
        state_->devices.emplace_back("threads=1,frequency_level=simd512", true);
    }
}

std::vector<Peer> Embree::pickers(std::span<const Ray> rays, Rays kind, std::span<float> distances) {
    state_->build_scenes();
    std::vector<Peer> peers;
    state_->add_pickers<RTCRayHit, 1>(rays, RTC_RAY_QUERY_FLAG_INCOHERENT, distances.data(), peers);
    for (const RTCRayQueryFlags flags : {RTC_RAY_QUERY_FLAG_INCOHERENT, RTC_RAY_QUERY_FLAG_COHERENT}) {
        if (kind == Rays::batch) {
            state_->add_pickers<RTCRayHit4, 4>(rays, flags, distances.data(), peers);
            state_->add_pickers<RTCRayHit8, 8>(rays, flags, distances.data(), peers);
            state_->add_pickers<RTCRayHit16, 16>(rays, flags, distances.data(), peers);
        }
    }
    return peers;
}

std::vector<Peer> Embree::viewers(const CameraView& view, std::span<float> depths, std::int32_t every) {
    state_->build_scenes();
    std::vector<Peer> peers;
    for (const RTCRayQueryFlags flags : {RTC_RAY_QUERY_FLAG_INCOHERENT, RTC_RAY_QUERY_FLAG_COHERENT}) {
        state_->add_viewers<RTCRayHit4, 2, 2>(view, flags, every, depths.data(), peers);
        state_->add_viewers<RTCRayHit8, 4, 2>(view, flags, every, depths.data(), peers);
        state_->add_viewers<RTCRayHit16, 4, 4>(view, flags, every, depths.data(), peers);
    }
    return peers;
}

std::vector<Peer> Embree::builders() {
    std::vector<Peer> peers;
    for (const RTCSceneFlags flags : {RTC_SCENE_FLAG_NONE, RTC_SCENE_FLAG_DYNAMIC}) {
        for (const Recipe& recipe : state_->recipes({RTC_BUILD_QUALITY_LOW}, flags)) {
            peers.push_back(
                {recipe.name(), [this, recipe] { keep(state_->build(recipe).get()); }, recipe.device->uses_avx512});
        }
    }
    return peers;
}

double Embree::smallest_scene(bool may_use_avx512) {
    std::int64_t smallest = INT64_MAX;
    for (const Recipe& recipe :
         state_->recipes({RTC_BUILD_QUALITY_LOW, RTC_BUILD_QUALITY_MEDIUM}, RTC_SCENE_FLAG_COMPACT)) {
        if (may_use_avx512 || !recipe.device->uses_avx512) {
            const std::int64_t before = recipe.device->bytes;
            const Scene scene = state_->build(recipe);
            smallest = std::min(smallest, recipe.device->bytes - before);
        }
    }
    return static_cast<double>(smallest);
}

Embree::~Embree() = default;

} // namespace elevation::bench

#else

namespace elevation::bench {

struct Embree::State {};

Embree::Embree(const Mesh& /*mesh*/) {}
Embree::~Embree() = default;
std::vector<Peer> Embree::pickers(std::span<const Ray> /*rays*/, Rays /*kind*/, std::span<float> /*distances*/) {
    return {};
}
std::vector<Peer> Embree::viewers(const CameraView& /*view*/, std::span<float> /*depths*/, std::int32_t /*every*/) {
    return {};
}
std::vector<Peer> Embree::builders() { return {}; }
double Embree::smallest_scene(bool /*may_use_avx512*/) { return 0; }

} // namespace elevation::bench

#endif
