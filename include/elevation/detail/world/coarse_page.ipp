#pragma once

#include <elevation/detail/base/bytes.hpp>
#include <elevation/detail/world/coarse_page.hpp>
#include <elevation/detail/world/layer_copy.hpp>
#include <elevation/detail/world/page_record.hpp>

namespace elevation::detail {
inline namespace ELEVATION_ISA {
namespace coarsening {

inline bool is_stored(const PageStorage& storage, PageKey first, std::int32_t level) {
    return storage.coarse.contains != nullptr && storage.coarse.contains(storage.coarse.context, first, level);
}

template <class... Parts>
Error damage(PageKey first, std::int32_t level, const Parts&... parts) {
    return Error{ErrorCode::corrupt,
                 "the coarse page of level ",
                 level,
                 " from page ",
                 Tile{first.x(), first.y()},
                 " of map ",
                 first.map(),
                 " is damaged: ",
                 parts...};
}

/// Turns the heights that lie in `record` into their bytes, and writes all that is around them.
inline void seal(std::span<std::byte> record, PageKey first, std::int32_t level, const WorldScale& scale) {
    using namespace coarse_record;
    for (std::size_t at = heights_at; std::endian::native == std::endian::big && at < heights_end; at += 4) {
        std::reverse(&record[at], &record[at + 4]);
    }
    std::memset(record.data(), 0, heights_at);
    std::memset(&record[heights_end], 0, checksum_at - heights_end);
    write_number(record.data(), magic);
    write_number(&record[version_at], version);
    write_number(&record[key_at], first.bits());
    write_number(&record[level_at], level);
    write_number(&record[tier_height_at], scale.tier_height);
    write_number(&record[smooth_scale_at], scale.smooth_scale);
    write_number(&record[checksum_at], page_checksum(record, best_backend()));
}

/// Raises the samples over `key` to `height(corner)`, which is given the column and row within `key`, 0..128.
template <class HeightOf>
void merge(CoarseKey key, const CoarseSamples& out, HeightOf height) {
    const Rect part = samples_among(key.tiles(), out.level).clipped(out.cells);
    const std::int32_t stride = 1 << (out.level - key.level);
    const Corner first{part.x0 * stride - key.place.x * page_side, part.y0 * stride - key.place.y * page_side};
    for (std::int32_t y = 0; y < part.y1 - part.y0; ++y) {
        float* const row = &out.at(part.x0, part.y0 + y);
        for (std::int32_t x = 0; x < part.x1 - part.x0; ++x) {
            row[x] = larger(row[x], height(Corner{first.x + x * stride, first.y + y * stride}));
        }
    }
}

inline void merge_record(CoarseKey key, std::span<const std::byte> record, const CoarseSamples& out) {
    merge(key, out, [heights = &record[coarse_record::heights_at]](Corner corner) {
        const auto height =
            read_number<float>(heights + std::ptrdiff_t{4} * (corner.y * coarse_record::side + corner.x));
        return is_missing(height) ? coarse_hole : smaller(height, coarse_highest);
    });
}

inline void merge_page(const PageSlot& slot, const WorldScale& scale, const CoarseSamples& out) {
    const LayerViews layers = slot.own_layers();
    const CornerGrid<const float> smooth = grid_of<float, Corner>(layers[index_of(LayerKind::heights)]);
    const Grid<const std::uint8_t> holes = grid_of<std::uint8_t>(layers[index_of(LayerKind::holes)]);
    const Grid<const std::uint8_t> levels = grid_of<std::uint8_t>(layers[index_of(LayerKind::level)]);
    const bool is_plain = (slot.kinds & (bit_of(LayerKind::holes) | bit_of(LayerKind::level))) == 0;
    merge(CoarseKey::over(slot.key, 0), out, [&](Corner corner) {
        std::int32_t level = is_plain ? 0 : -1;
        for (std::int32_t i = 0; !is_plain && i < 4; ++i) {
            const Tile tile{corner.x - i % 2, corner.y - i / 2};
            level = holes.value_or(tile, 1) == 0 ? larger<std::int32_t>(level, levels[tile]) : level;
        }
        if (level < 0 || is_missing(smooth[corner])) {
            return coarse_hole;
        }
        // Both products are exact in a double, so the bits do not depend on the compiler's flags.
        const double height = double{smooth[corner]} * scale.smooth_scale + level * double{scale.tier_height};
        return static_cast<float>(clamped<double>(height, -coarse_highest, coarse_highest));
    });
}

inline bool has_unsaved_pages(const PagePool& pool, Rect tiles) {
    return std::any_of(pool.all().begin(), pool.all().end(), [tiles](const PageSlot& slot) {
        return slot.state == PageSlot::State::loaded && slot.unsaved && !slot.key.tiles().clipped(tiles).empty();
    });
}

inline Status merge_stored(const PageStorage& storage, PagePool& pool, CoarseKey key, const CoarseSamples& out) {
    const PageKey first = key.first_page(pool.map());
    if (key.level == 0) {
        ELEVATION_TRY(PagePool::read(storage, first, pool.spare()));
        merge_page(pool.spare(), storage.scale, out);
        return {};
    }
    std::span<const std::byte> record;
    ELEVATION_TRY(assign(record, read_coarse_page(storage, first, key.level)));
    merge_record(key, record, out);
    return {};
}

} // namespace coarsening
} // namespace ELEVATION_ISA

ELEVATION_API Result<std::span<const std::byte>> read_coarse_page(const PageStorage& storage, PageKey first,
                                                                  std::int32_t level) {
    using namespace coarse_record;
    std::span<const std::byte> record;
    ELEVATION_TRY(assign(record, storage.coarse.read(storage.coarse.context, first, level)));
    if (record.size() != size) {
        return coarsening::damage(first, level, "it has ", record.size(), " bytes");
    }
    if (read_number<std::uint64_t>(&record[checksum_at]) != page_checksum(record, best_backend())) {
        return coarsening::damage(first, level, "its checksum is wrong");
    }
    const auto holds = [record](std::size_t at, std::uint32_t word) {
        return read_number<std::uint32_t>(&record[at]) == word;
    };
    if (!holds(0, magic) || !holds(version_at, version) || !holds(key_at, first.bits()) ||
        !holds(level_at, static_cast<std::uint32_t>(level)) ||
        !holds(tier_height_at, same_bits<std::uint32_t>(storage.scale.tier_height)) ||
        !holds(smooth_scale_at, same_bits<std::uint32_t>(storage.scale.smooth_scale))) {
        return coarsening::damage(first, level, "it is of another version, place or scale");
    }
    return record;
}

ELEVATION_API void CoarseGatherer::push(CoarseKey key) {
    if (!key.tiles().clipped(world_bounds).empty() &&
        !samples_among(key.tiles(), out_.level).clipped(out_.cells).empty()) {
        stack_[count_++] = key;
    }
}

ELEVATION_API void CoarseGatherer::start(const CoarseSamples& out, Rect from) {
    out_ = out;
    out_.grid().fill(coarse_no_page);
    count_ = 0;
    const Rect pages = pages_under(from);
    for (std::int32_t y = pages.y0 >> out.level; y <= (pages.y1 - 1) >> out.level; ++y) {
        for (std::int32_t x = pages.x0 >> out.level; x <= (pages.x1 - 1) >> out.level; ++x) {
            push({out.level, {x, y}});
        }
    }
}

ELEVATION_API bool CoarseGatherer::run(const PageStorage& storage, PagePool& pool, std::size_t& budget,
                                       Status& trouble) {
    while (count_ != 0) {
        const CoarseKey key = stack_[count_ - 1];
        const PageKey first = key.first_page(pool.map());
        const PageSlot* const loaded = key.level == 0 ? pool.loaded(key.place.x, key.place.y) : nullptr;
        const bool reads = key.level == 0 ? loaded == nullptr && storage.contains(storage.context, first)
                                          : coarsening::is_stored(storage, first, key.level) &&
                                                !coarsening::has_unsaved_pages(pool, key.tiles());
        if (reads && budget == 0) {
            return false;
        }
        const Status status = reads ? coarsening::merge_stored(storage, pool, key, out_) : Status{};
        if (!status && status.error().code() == ErrorCode::busy) {
            return false;
        }
        --count_;
        budget -= reads ? 1 : 0;
        if (!status && (trouble || (trouble.error().code() == ErrorCode::corrupt &&
                                    status.error().code() != ErrorCode::corrupt))) {
            trouble = status;
        }
        if (loaded != nullptr) {
            coarsening::merge_page(*loaded, storage.scale, out_);
        } else if (!status && key.level == 0) {
            coarsening::merge(key, out_, [](Corner) { return coarse_hole; });
        } else if (!status && stores_coarse_pages(storage)) {
            static_cast<void>(storage.coarse.erase(storage.coarse.context, first, key.level)); // To be made again.
        }
        if ((reads || loaded != nullptr) && key.level < out_.level) {
            pool.want_coarse_pages(first);
        }
        for (std::int32_t quarter = 0; key.level > 0 && !(reads && status) && quarter < 4; ++quarter) {
            push(key.child(quarter));
        }
    }
    return true;
}

ELEVATION_API Result<bool> store_coarse_pages(const PageStorage& storage, PagePool& pool, CoarseKey key) {
    const PageKey first = key.first_page(pool.map());
    if (key.level == 0) {
        return storage.contains(storage.context, first);
    }
    bool has_pages = false;
    for (std::int32_t quarter = 0; quarter < 4; ++quarter) {
        bool found = false;
        ELEVATION_TRY(assign(found, store_coarse_pages(storage, pool, key.child(quarter))));
        has_pages = has_pages || found;
    }
    if (!has_pages || coarsening::is_stored(storage, first, key.level)) {
        return has_pages;
    }
    const std::span<std::byte> record = pool.record().first(coarse_record::size);
    CoarseGatherer gatherer;
    gatherer.start({key.level, samples_among(key.tiles(), key.level),
                    reinterpret_cast<float*>(&record[coarse_record::heights_at])},
                   key.tiles());
    std::size_t budget = SIZE_MAX;
    Status trouble;
    if (!gatherer.run(storage, pool, budget, trouble)) {
        return page_error(ErrorCode::busy, first, ", or one near it, is still on its way from the storage");
    }
    // A damaged page is a hole until it is replaced, but one that only failed to arrive must not be stored as one.
    if (!trouble && trouble.error().code() != ErrorCode::corrupt) {
        return trouble.error();
    }
    coarsening::seal(record, first, key.level, storage.scale);
    ELEVATION_TRY(storage.coarse.write(storage.coarse.context, first, key.level, record));
    return true;
}

ELEVATION_API Status PagePool::outdate_coarse_pages(const PageStorage& storage, PageKey key) {
    for (std::int32_t level = 1; stores_coarse_pages(storage) && level <= coarse_levels; ++level) {
        const PageKey first = CoarseKey::over(key, level).first_page(map_);
        if (coarsening::is_stored(storage, first, level)) {
            ELEVATION_TRY(storage.coarse.erase(storage.coarse.context, first, level));
            want_coarse_pages(key);
        }
    }
    return {};
}

ELEVATION_API Status PagePool::store_wanted_coarse_pages(const PageStorage& storage) {
    for (std::size_t row = 0; row < lacking_.size(); ++row) {
        while (lacking_[row] != 0) {
            const std::int32_t column = std::countr_zero(lacking_[row]);
            ELEVATION_TRY(
                store_coarse_pages(storage, *this, {coarse_levels, {column - 8, static_cast<std::int32_t>(row) - 8}}));
            lacking_[row] &= ~(1U << column);
        }
    }
    return {};
}

} // namespace elevation::detail
