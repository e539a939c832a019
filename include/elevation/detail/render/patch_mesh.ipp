#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/render/patch_mesh.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::patching {

/// Two rows of a band this wide fit in a cache of 16 vertices.
inline constexpr std::int32_t band_quads = 6;

/// A share of 0 reads nothing of `far_end`, which may be missing.
inline float mixed(float near_end, float far_end, float share) {
    if (share == 0) {
        return near_end;
    }
    return all_finite(near_end, far_end) ? near_end + (far_end - near_end) * share : missing_height;
}

/// The point of the map nearest (x, y), between four texels.
inline Float3 ground_at(const Surface& surface, float x, float y) {
    const Size size = surface.size();
    const Float3 at{clamped(x, 0.0F, static_cast<float>(size.width)),
                    clamped(y, 0.0F, static_cast<float>(size.height))};
    const Corner low{static_cast<std::int32_t>(at.x), static_cast<std::int32_t>(at.y)};
    const Corner high{smaller(low.x + 1, size.width), smaller(low.y + 1, size.height)};
    const float east = at.x - static_cast<float>(low.x);
    const float height =
        mixed(mixed(surface.smooth[low], surface.smooth[{high.x, low.y}], east),
              mixed(surface.smooth[{low.x, high.y}], surface.smooth[high], east), at.y - static_cast<float>(low.y));
    return {at.x, at.y, is_missing(height) ? missing_height : height * surface.smooth_scale};
}

inline Float3 placed(const Surface& surface, const LodPatch& patch, PatchVertex vertex, Float3 eye) {
    const auto step = static_cast<float>(patch.step);
    const float x = static_cast<float>(patch.origin.x) + static_cast<float>(vertex.column) * step;
    const float y = static_cast<float>(patch.origin.y) + static_cast<float>(vertex.row) * step;
    const Float3 resting = ground_at(surface, x, y);
    if (is_missing(resting.z) || patch.morph_end <= patch.morph_start) {
        return resting;
    }
    const Float3 gap{resting.x - eye.x, resting.y - eye.y, resting.z - eye.z};
    const float distance = std::sqrt(gap.x * gap.x + gap.y * gap.y + gap.z * gap.z);
    const float share = (distance - patch.morph_start) / (patch.morph_end - patch.morph_start);
    const float slide = step * (share >= morph_arrival ? 1 : larger(share, 0.0F));
    return ground_at(surface, vertex.column % 2 != 0 ? x - slide : x, vertex.row % 2 != 0 ? y - slide : y);
}

} // namespace detail::inline ELEVATION_ISA::patching

ELEVATION_API Result<PatchMesh> PatchMesh::create(std::int32_t patch_quads, const Frame& frame, Allocator allocator) {
    if (patch_quads < 2 || patch_quads > 256 || !std::has_single_bit(static_cast<std::uint32_t>(patch_quads))) {
        return Error{ErrorCode::invalid_argument, "patch_quads is ", patch_quads,
                     ", and must be a power of two from 2 to 256"};
    }
    const auto side = static_cast<std::uint32_t>(patch_quads + 1);
    PatchMesh mesh{patch_quads, Buffer<PatchVertex>{allocator}, Buffer<std::uint32_t>{allocator}};
    ELEVATION_TRY(mesh.vertices.resize(std::size_t{side} * side));
    ELEVATION_TRY(mesh.indices.resize(6 * Size{patch_quads, patch_quads}.area()));
    for (std::uint32_t i = 0; i < side * side; ++i) {
        mesh.vertices[i] = {static_cast<std::uint16_t>(i % side), static_cast<std::uint16_t>(i / side)};
    }
    std::uint32_t* next = mesh.indices.data();
    const auto add_triangle = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        *next++ = a;
        *next++ = frame.clockwise_fronts ? c : b;
        *next++ = frame.clockwise_fronts ? b : c;
    };
    for (std::int32_t west = 0; west < patch_quads; west += detail::patching::band_quads) {
        for (std::int32_t y = 0; y < patch_quads; ++y) {
            for (std::int32_t x = west; x < detail::smaller(west + detail::patching::band_quads, patch_quads); ++x) {
                const std::uint32_t at = static_cast<std::uint32_t>(y) * side + static_cast<std::uint32_t>(x);
                add_triangle(at, at + side + 1, at + side);
                add_triangle(at, at + 1, at + side + 1);
            }
        }
    }
    return mesh;
}

ELEVATION_API Status place_patch(const Surface& surface, const PatchMesh& mesh, const LodPatch& patch, Point3 eye,
                                 std::span<Float3> out) {
    ELEVATION_TRY(validate(surface));
    ELEVATION_TRY(detail::require_grid("smooth", surface.smooth, surface.size().corners()));
    ELEVATION_TRY(detail::require_in_range("patch.step", patch.step, 1, max_side));
    ELEVATION_TRY(detail::require_between("patch.morph_start", patch.morph_start, 0, 1e38));
    ELEVATION_TRY(detail::require_between("patch.morph_end", patch.morph_end, 0, 1e38));
    ELEVATION_TRY(detail::require_between("eye.x", eye.x, -1e18, 1e18));
    ELEVATION_TRY(detail::require_between("eye.y", eye.y, -1e18, 1e18));
    ELEVATION_TRY(detail::require_between("eye.z", eye.z, -1e18, 1e18));
    if (out.size() < mesh.vertices.size()) {
        return Error{ErrorCode::size_mismatch, "out has room for ", out.size(), " vertices, and the mesh has ",
                     mesh.vertices.size()};
    }
    for (std::size_t i = 0; i < mesh.vertices.size(); ++i) {
        out[i] = detail::patching::placed(surface, patch, mesh.vertices[i], detail::floats_of(eye));
    }
    return {};
}

} // namespace elevation
