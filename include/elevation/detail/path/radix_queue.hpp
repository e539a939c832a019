#pragma once

// A priority queue for keys that never fall below the last one taken, as Dijkstra's and A*'s do not. The 1,024 keys
// around that one have a list each, and later keys share one for each power of two (Ahuja and others, 1990). The lists
// run through the caller's nodes, so the queue needs no memory that grows, and a key is lowered in place.

#include <elevation/detail/base/std_api.hpp>

namespace elevation::detail {

struct RadixLists {
    static constexpr std::uint32_t window_bits = 10;
    static constexpr std::uint32_t window = 1U << window_bits;
    static constexpr std::uint32_t count = window + 32 - window_bits;
    static constexpr std::uint32_t words = (count + 63) / 64;
    static constexpr std::uint32_t end = UINT32_MAX;

    std::uint32_t first[count]{};  ///< Means nothing unless the list's bit is set.
    std::uint64_t filled[words]{}; ///< A bit for each list that is not empty.
    std::uint32_t lowest = 0;      ///< No key is below it.
};

inline namespace ELEVATION_ISA {

/// `Node` has a `key`, a `next` and a `previous`.
template <class Node>
class RadixQueue {
public:
    RadixQueue(RadixLists& lists, Node* nodes) : lists_(lists), nodes_(nodes) {}

    void clear() {
        for (std::uint64_t& word : lists_.filled) {
            word = 0;
        }
        lists_.lowest = 0;
    }

    /// A key that is too low, which only an index that missed an edit can give, is raised.
    ELEVATION_INLINE void push(std::uint32_t number, std::uint32_t key) {
        Node& node = nodes_[number];
        node.key = key < lists_.lowest ? lists_.lowest : key;
        const std::uint32_t list = list_of(node.key);
        const bool has_any = (lists_.filled[list / 64] & bit_of(list)) != 0;
        nodes_[has_any ? lists_.first[list] : number].previous = number;
        node.next = has_any ? lists_.first[list] : RadixLists::end;
        node.previous = RadixLists::end;
        lists_.first[list] = number;
        lists_.filled[list / 64] |= bit_of(list);
    }

    ELEVATION_INLINE void remove(std::uint32_t number) {
        const Node& node = nodes_[number];
        if (node.previous == RadixLists::end) {
            drop_first(list_of(node.key), number);
            return;
        }
        nodes_[node.previous].next = node.next;
        nodes_[node.next == RadixLists::end ? number : node.next].previous = node.previous;
    }

    /// Takes a node with the lowest key, or returns `RadixLists::end`.
    [[nodiscard]] ELEVATION_INLINE std::uint32_t pop() {
        std::uint32_t list = first_filled();
        if (list >= RadixLists::window) {
            if (list == RadixLists::count) {
                return RadixLists::end;
            }
            list = spread(list);
        }
        const std::uint32_t number = lists_.first[list];
        lists_.lowest = nodes_[number].key;
        drop_first(list, number);
        return number;
    }

private:
    [[nodiscard]] static ELEVATION_INLINE std::uint64_t bit_of(std::uint32_t list) {
        return std::uint64_t{1} << (list % 64);
    }

    [[nodiscard]] ELEVATION_INLINE std::uint32_t list_of(std::uint32_t key) const {
        const std::uint32_t differing = key ^ lists_.lowest;
        return differing < RadixLists::window
                   ? key % RadixLists::window
                   : RadixLists::count - 1 - static_cast<std::uint32_t>(std::countl_zero(differing));
    }

    [[nodiscard]] ELEVATION_INLINE std::uint32_t first_filled() const {
        for (std::uint32_t word = lists_.lowest % RadixLists::window / 64; word < RadixLists::words; ++word) {
            if (lists_.filled[word] != 0) {
                return word * 64 + static_cast<std::uint32_t>(std::countr_zero(lists_.filled[word]));
            }
        }
        return RadixLists::count;
    }

    ELEVATION_INLINE void drop_first(std::uint32_t list, std::uint32_t number) {
        const std::uint32_t next = nodes_[number].next;
        const bool was_last = next == RadixLists::end;
        lists_.first[list] = next;
        nodes_[was_last ? number : next].previous = RadixLists::end;
        lists_.filled[list / 64] ^= was_last ? bit_of(list) : 0;
    }

    /// Moves the window on to the lowest key of a shared list, and returns that key's own list.
    ELEVATION_NOINLINE std::uint32_t spread(std::uint32_t list) {
        lists_.filled[list / 64] ^= bit_of(list);
        lists_.lowest = UINT32_MAX;
        for (std::uint32_t at = lists_.first[list]; at != RadixLists::end; at = nodes_[at].next) {
            lists_.lowest = nodes_[at].key < lists_.lowest ? nodes_[at].key : lists_.lowest;
        }
        for (std::uint32_t at = lists_.first[list]; at != RadixLists::end;) {
            const std::uint32_t number = std::exchange(at, nodes_[at].next);
            push(number, nodes_[number].key);
        }
        return list_of(lists_.lowest);
    }

    RadixLists& lists_;
    Node* nodes_;
};

} // namespace ELEVATION_ISA
} // namespace elevation::detail
