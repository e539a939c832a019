#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/world/world.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

/// One call of `World::stream`. Neither list can outgrow the room that the world reserved for it.
class Streamer {
public:
    Streamer(const PageStorage& storage, PagePool& pool, Buffer<PageEvent>& events, std::span<const Point2> focuses,
             double distance, std::size_t budget)
        : storage_(storage), pool_(pool), events_(events), focuses_(focuses), distance_(distance), budget_(budget) {}

    StreamReport run(std::int32_t map, Buffer<WantedPage>& wanted) {
        events_.clear();
        for (PageSlot& slot : pool_.all()) {
            if (slot.state == PageSlot::State::deleted) {
                slot.state = PageSlot::State::free;
                tell(PageEventKind::unloaded, slot.key);
            }
        }
        find_wanted(map, wanted);
        report_.pending = wanted.size();
        for (const WantedPage& page : wanted) {
            PageSlot* const slot = make_room();
            if (slot == nullptr || budget_ == 0) {
                break;
            }
            load(page.key, *slot);
        }
        unload_distant();
        tell_changes();
        report_.events = events_;
        return report_;
    }

private:
    /// A page stays for this many tiles beyond the range, so that a focus that wavers does not load it again and
    /// again.
    static constexpr double margin = page_side / 4.0;

    [[nodiscard]] double nearest_squared(PageKey key) const {
        double nearest = 1e19;
        for (const Point2 focus : focuses_) {
            nearest = smaller(nearest, squared_distance_to(key.tiles(), focus));
        }
        return nearest;
    }

    /// The page under a focus is in range at any distance.
    [[nodiscard]] bool is_in_range(PageKey key, std::span<const Point2> focuses) const {
        return std::any_of(focuses.begin(), focuses.end(), [&](Point2 focus) {
            return squared_distance_to(key.tiles(), focus) < distance_ * distance_ ||
                   key.tiles().contains(tile_at(focus));
        });
    }

    void find_wanted(std::int32_t map, Buffer<WantedPage>& wanted) const {
        wanted.clear();
        const auto reach = static_cast<std::int32_t>(distance_) + 1;
        for (std::size_t i = 0; i < focuses_.size(); ++i) {
            const Rect pages = pages_under(Rect::at(tile_at(focuses_[i])).grown(reach));
            for (std::int32_t y = pages.y0; y < pages.y1; ++y) {
                for (std::int32_t x = pages.x0; x < pages.x1 && wanted.size() < wanted.capacity(); ++x) {
                    const PageKey key = page_key(map, x, y);
                    if (pool_.find(key) == nullptr && is_in_range(key, focuses_.subspan(i, 1)) &&
                        !is_in_range(key, focuses_.first(i)) && storage_.contains(storage_.context, key)) {
                        static_cast<void>(wanted.push_back({nearest_squared(key), key}));
                    }
                }
            }
        }
        std::sort(wanted.begin(), wanted.end(), [](const WantedPage& a, const WantedPage& b) {
            return std::pair{a.distance_squared, a.key.bits()} < std::pair{b.distance_squared, b.key.bits()};
        });
    }

    void tell(PageEventKind kind, PageKey key) { static_cast<void>(events_.push_back({kind, key, key.tiles()})); }

    void complain(PageEventKind kind, PageKey key, const Error& error) {
        tell(kind, key);
        report_.trouble = report_.trouble ? Status{error} : report_.trouble;
    }

    /// After one save has failed the next would too, so edited pages then stay.
    [[nodiscard]] bool may_leave(const PageSlot& slot) const {
        return slot.state != PageSlot::State::free && !(slot.unsaved && save_failed_) &&
               !is_in_range(slot.key, focuses_);
    }

    /// A failure spends none of the budget, or it could keep every other page waiting.
    void unload(PageSlot& slot) {
        if (slot.unsaved) {
            if (const Status saved = pool_.save(storage_, slot); !saved) {
                save_failed_ = true;
                return complain(PageEventKind::unsaved, slot.key, saved.error());
            }
        }
        if (slot.state == PageSlot::State::loaded) {
            --budget_;
            tell(PageEventKind::unloaded, slot.key);
        }
        pool_.vacate(slot);
    }

    /// A free slot, if need be the one whose page is farthest out of range.
    PageSlot* make_room() {
        const std::span<PageSlot> pages = pool_.all();
        for (; next_free_ < pages.size(); ++next_free_) {
            if (pages[next_free_].state == PageSlot::State::free) {
                return &pages[next_free_];
            }
        }
        while (budget_ != 0 && (vacated_ == nullptr || vacated_->state != PageSlot::State::free)) {
            vacated_ = nullptr;
            double farthest = -1;
            for (PageSlot& slot : pages) {
                if (const double away = nearest_squared(slot.key); away > farthest && may_leave(slot)) {
                    farthest = away;
                    vacated_ = &slot;
                }
            }
            if (vacated_ == nullptr) {
                return nullptr;
            }
            unload(*vacated_);
        }
        return vacated_;
    }

    void load(PageKey key, PageSlot& slot) {
        const Status status = PagePool::read(storage_, key, slot);
        if (!status && status.error().code() == ErrorCode::busy) {
            return;
        }
        --budget_;
        --report_.pending;
        slot.fresh = true;
        pool_.occupy(slot, key, status ? PageSlot::State::loaded : PageSlot::State::damaged);
        status ? tell(PageEventKind::loaded, key) : complain(PageEventKind::damaged, key, status.error());
    }

    void unload_distant() {
        const double beyond = (distance_ + margin) * (distance_ + margin);
        for (PageSlot& slot : pool_.all()) {
            if (budget_ != 0 && nearest_squared(slot.key) > beyond && may_leave(slot)) {
                unload(slot);
            }
        }
    }

    void tell_changes() {
        for (PageSlot& slot : pool_.all()) {
            const Rect area = std::exchange(slot.unreported, {}).grown(page_border).clipped(slot.key.tiles());
            if (!std::exchange(slot.fresh, false) && slot.state == PageSlot::State::loaded && !area.empty()) {
                static_cast<void>(events_.push_back({PageEventKind::changed, slot.key, area}));
            }
        }
    }

    const PageStorage& storage_;
    PagePool& pool_;
    Buffer<PageEvent>& events_;
    std::span<const Point2> focuses_;
    double distance_;
    std::size_t budget_;
    StreamReport report_{};
    std::size_t next_free_ = 0;
    PageSlot* vacated_ = nullptr;
    bool save_failed_ = false;
};

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<StreamReport> World::stream(std::span<const Point2> focuses, std::size_t budget) {
    ELEVATION_TRY(require_made());
    if (focuses.size() > static_cast<std::size_t>(options_.max_focuses)) {
        return Error{ErrorCode::too_large, "there are ", focuses.size(), " focuses, and max_focuses is ",
                     options_.max_focuses};
    }
    for (std::size_t i = 0; i < focuses.size(); ++i) {
        if (!detail::all_finite(focuses[i].x, focuses[i].y)) {
            return Error{ErrorCode::invalid_argument, "focuses[", i, "] is (", focuses[i].x, ", ", focuses[i].y,
                         "), and must be finite"};
        }
    }
    return detail::Streamer{storage_, pool_, events_, focuses, options_.load_distance, budget}.run(options_.map,
                                                                                                   wanted_);
}

} // namespace elevation
