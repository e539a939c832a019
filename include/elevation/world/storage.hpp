#pragma once

#include <elevation/world/page_key.hpp>

namespace elevation {

/// The most bytes that a stored page of format 1 has. One with no levels, ramps or blocking has 134,408.
/// A later format may have more, so storage should keep the length of each page.
inline constexpr std::size_t max_page_bytes = 183'560;

/// What the numbers in a world's pages mean. The fields are those of `Map`.
struct WorldScale {
    float tier_height = 1;  ///< Tiles per level; above 0.
    float smooth_scale = 1; ///< Tiles per unit of height; above 0.
    double cell_size = 0;   ///< The width of a tile in metres, or 0 if the world has no real scale.

    friend constexpr bool operator==(const WorldScale&, const WorldScale&) = default;
};

[[nodiscard]] ELEVATION_API Status validate(const WorldScale& scale);

/// Where a `World` keeps its pages: bytes by key, which carry their own version and checksum. It owns nothing.
/// `WorldFile` provides one, and an engine may instead use its own archive, database or server.
/// A call that fails must change nothing.
struct PageStorage {
    void* context = nullptr;

    /// Point queries call this for pages that are not loaded, so it must be quick, and safe beside itself.
    bool (*contains)(void* context, PageKey key) = nullptr;

    /// The bytes last written, valid until the next `read`, `write`, `erase` or `commit`. Storage that fetches in the
    /// background fails with `ErrorCode::busy`, and the next `World::stream` asks again.
    Result<std::span<const std::byte>> (*read)(void* context, PageKey key) = nullptr;

    /// Adds or replaces a page. Leave these three null for storage that is only read.
    Status (*write)(void* context, PageKey key, std::span<const std::byte> bytes) = nullptr;
    Status (*erase)(void* context, PageKey key) = nullptr;

    /// Makes all writes and erasures since the last commit permanent, or none.
    Status (*commit)(void* context) = nullptr;

    WorldScale scale{};

    /// Calls the five members of `store` that have those names, less `context`. It must stay where it is.
    template <class Store>
    [[nodiscard]] static PageStorage of(Store& store, WorldScale scale = {}) {
        return {&store,
                [](void* self, PageKey key) -> bool { return static_cast<Store*>(self)->contains(key); },
                [](void* self, PageKey key) -> Result<std::span<const std::byte>> {
                    return static_cast<Store*>(self)->read(key);
                },
                [](void* self, PageKey key, std::span<const std::byte> bytes) -> Status {
                    return static_cast<Store*>(self)->write(key, bytes);
                },
                [](void* self, PageKey key) -> Status { return static_cast<Store*>(self)->erase(key); },
                [](void* self) -> Status { return static_cast<Store*>(self)->commit(); },
                scale};
    }
};

/// Reads one page and tests it as loading would. The error names the page and its fault.
[[nodiscard]] ELEVATION_API Status validate_page(const PageStorage& storage, PageKey key);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/world/page_record.ipp>
#endif
