#pragma once

#include <elevation/world/page_key.hpp>

namespace elevation {

/// The most bytes that a stored page of format 1 has. One with no levels, ramps or blocking has 134,408.
/// A later format may have more, so storage should keep the length of each page.
inline constexpr std::size_t max_page_bytes = 183'560;

/// The most that this build stores under one key: a page with paint, sight blockers and unbuildable tiles too.
inline constexpr std::size_t max_stored_bytes = 347'400;

/// A coarse page of level 1 to this stands for 2 × 2 to 128 × 128 pages.
inline constexpr std::int32_t coarse_levels = 7;

/// What the numbers in a world's pages mean. The fields are those of `Map`.
struct WorldScale {
    float tier_height = 1;  ///< Tiles per level; above 0.
    float smooth_scale = 1; ///< Tiles per unit of height; above 0.
    double cell_size = 0;   ///< The width of a tile in metres, or 0 if the world has no real scale.

    friend constexpr bool operator==(const WorldScale&, const WorldScale&) = default;
};

[[nodiscard]] ELEVATION_API Status validate(const WorldScale& scale);

/// Where a `World` keeps the coarse pages from which a `Horizon` draws distant ground, about 67 kB each. One is named
/// by its level and its south-west page, and the calls are otherwise those of `PageStorage`, whose `commit` covers
/// them. They are made from the pages, so any may be thrown away. Whoever changes a page without a `World` must erase
/// those over it. Leave all of this null to keep none: a horizon then reads the pages themselves.
struct CoarseStorage {
    void* context = nullptr;
    bool (*contains)(void* context, PageKey first, std::int32_t level) = nullptr;
    Result<std::span<const std::byte>> (*read)(void* context, PageKey first, std::int32_t level) = nullptr;
    Status (*write)(void* context, PageKey first, std::int32_t level, std::span<const std::byte> bytes) = nullptr;
    Status (*erase)(void* context, PageKey first, std::int32_t level) = nullptr;

    /// Calls the four members of `store` that have those names, less `context`. It must stay where it is.
    template <class Store>
    [[nodiscard]] static CoarseStorage of(Store& store) {
        return {&store,
                [](void* self, PageKey first, std::int32_t level) -> bool {
                    return static_cast<Store*>(self)->contains(first, level);
                },
                [](void* self, PageKey first, std::int32_t level) -> Result<std::span<const std::byte>> {
                    return static_cast<Store*>(self)->read(first, level);
                },
                [](void* self, PageKey first, std::int32_t level, std::span<const std::byte> bytes) -> Status {
                    return static_cast<Store*>(self)->write(first, level, bytes);
                },
                [](void* self, PageKey first, std::int32_t level) -> Status {
                    return static_cast<Store*>(self)->erase(first, level);
                }};
    }
};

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
    CoarseStorage coarse{};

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

namespace detail {

[[nodiscard]] constexpr bool stores_coarse_pages(const PageStorage& storage) {
    return storage.write != nullptr && storage.coarse.write != nullptr;
}

} // namespace detail
} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/world/page_record.ipp>
#endif
