#pragma once

#include <elevation/detail/render/texture_job.hpp>
#include <elevation/detail/simd/moves.hpp>
#include <elevation/detail/simd/vector_lanes.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace texturing {

struct ManyTexels : VectorLanes<float> {
    using Wholes = VectorLanes<std::int32_t>;

    static ELEVATION_INLINE Batch<std::int32_t> widened(const std::uint8_t* from) { return load_widened(from); }
    static ELEVATION_INLINE Value real(Batch<std::int32_t> values) { return xsimd::batch_cast<float>(values); }
    static ELEVATION_INLINE void store_bytes(std::uint8_t* to, Value values) {
        store_low_bytes(to, xsimd::batch_cast<std::int32_t>(values));
    }
    static ELEVATION_INLINE Batch<std::uint32_t> truncated(Value values) {
        return xsimd::bitwise_cast<std::uint32_t>(xsimd::batch_cast<std::int32_t>(values));
    }
    static ELEVATION_INLINE void store_words(std::uint32_t* to, Batch<std::uint32_t> words, std::int32_t texels) {
        detail::store_first(to, words, texels);
    }
};

} // namespace texturing

inline void run_vector(const MarkHolesJob& job) {
    job.out.width() < lanes<float> ? run_scalar(job) : texturing::mark_holes<texturing::ManyTexels>(job);
}

inline void run_vector(const BakeNormalsJob& job) { texturing::Normals<texturing::ManyTexels>::bake(job); }

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(MarkHolesJob);
ELEVATION_KERNEL(BakeNormalsJob);
