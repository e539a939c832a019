#pragma once

// What an edit does to regions, found by a search over pieces that starts at the edited chunks (after Even and
// Shiloach, 1981). Pieces that the search finds connected form a group. It stops once each old region on its frontier
// lies in one group, and each group has one old region there. Whatever it has not reached then keeps its name, and
// every part that was cut off, or joined to a larger one, has been seen whole.

#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/regions/region_table.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace region_table {

/// Some of a map's chunks, or copies of them, laid over the map's own.
struct ChunkOverlay {
    Grid<const RegionChunk> below;
    Grid<const RegionChunk> above{};
    Tile origin{};

    const RegionChunk& operator[](Tile at) const {
        const Tile within{at.x - origin.x, at.y - origin.y};
        return above.contains(within) ? above[within] : below[at];
    }

    /// Calls `visit(our piece, their chunk, their piece)` for each match on the four borders of a chunk.
    template <class Visit>
    void for_each_match(Tile at, const Visit& visit) const {
        const auto along = [&](const RegionBorder& border, Tile other, bool ours_first) {
            for (std::int32_t i = 0; i < border.count; ++i) {
                const std::uint32_t match = std::rotl(border.matches[i], ours_first ? 0 : 16);
                visit(match >> 16U, other, match & 0xFFFFU);
            }
        };
        along((*this)[at].east_border, {at.x + 1, at.y}, true);
        along((*this)[at].north_border, {at.x, at.y + 1}, true);
        if (at.x > 0) {
            along((*this)[{at.x - 1, at.y}].east_border, {at.x - 1, at.y}, false);
        }
        if (at.y > 0) {
            along((*this)[{at.x, at.y - 1}].north_border, {at.x, at.y - 1}, false);
        }
    }
};

class PieceSearch {
public:
    [[nodiscard]] static std::size_t scratch_bytes(Size chunks) {
        const std::size_t most = chunks.area() * per_chunk;
        return Scratch::bytes_for<std::uint64_t>(chunks.area() / 64 + 1) + 3 * Scratch::bytes_for<std::uint32_t>(most) +
               Scratch::bytes_for<Node>(most) + Scratch::bytes_for<std::uint64_t>(most);
    }

    /// `edited` is in chunks. Of the memory that it takes, it touches only as much as it has pieces to hold.
    PieceSearch(const RegionView& view, Rect edited, Scratch& scratch)
        : view_(view), edited_(edited), met_(scratch.take<std::uint64_t>(view.chunks.size().area() / 64 + 1)),
          slots_(scratch.take<std::uint32_t>(most_nodes())), groups_{scratch.take<std::uint32_t>(most_nodes())},
          old_names_(scratch.take<std::uint32_t>(edited.size().area() * per_chunk)),
          nodes_(scratch.take<Node>(most_nodes())), pairs_(scratch.take<std::uint64_t>(most_nodes())) {}

    /// Before the chunks change: notes the pieces around them that they may be about to lose.
    void start() {
        std::fill_n(met_, view_.chunks.size().area() / 64 + 1, std::uint64_t{0});
        for_each_edited([&](Tile at) {
            ChunkOverlay{view_.chunks}.for_each_match(at, [&](std::uint32_t ours, Tile other, std::uint32_t theirs) {
                old_names_[old_name_count_++] = name_of(view_, at, ours);
                if (!edited_.contains(other)) {
                    node_for(other, theirs);
                }
            });
        });
    }

    /// After they have changed, and their borders have been matched again.
    void run(const ChunkOverlay& chunks) {
        for_each_edited([&](Tile at) {
            chunks.for_each_match(at, [&](std::uint32_t ours, Tile other, std::uint32_t theirs) {
                const std::uint32_t node = node_for(at, ours);
                groups_.join(node, node_for(other, theirs));
            });
        });
        std::uint32_t frontier = 0;
        do {
            for (const std::uint32_t end = count_; frontier < end; ++frontier) {
                follow_matches(chunks, frontier);
            }
        } while (is_contested(frontier));
        for (; frontier < count_; ++frontier) {
            nodes_[groups_.root(frontier)].new_name = nodes_[frontier].old_name;
        }
    }

    /// After `run`: a number that the tiles of one region share. It is 0 for a tile in no region.
    [[nodiscard]] std::uint64_t identity_of(const ChunkOverlay& chunks, Tile tile) const {
        const Tile at = chunk_holding(tile);
        const std::uint32_t piece = piece_holding(chunks[at], tile);
        if (piece == no_piece) {
            return 0;
        }
        const std::uint32_t node = has_met(at) ? slot_of(at, piece) : no_node;
        if (node == no_node) {
            return edited_.contains(at) ? std::uint64_t{2} << 32U | entry_of(view_.chunks.size(), at, piece)
                                        : name_of(view_, at, piece);
        }
        const std::uint32_t group = groups_.root(node);
        return nodes_[group].new_name != unnamed ? nodes_[group].new_name : std::uint64_t{1} << 32U | group;
    }

    /// After `run`: brings the names and the numbering up to date.
    void apply(RegionState& state) {
        withdraw_old_labels(state);
        for_each_edited([&](Tile at) { make_pieces_lone(state, at); });
        for (std::uint32_t node = 0; node < count_; ++node) {
            const Place place = place_of(view_.chunks[nodes_[node].chunk], nodes_[node].chunk, nodes_[node].piece);
            set_leader(state, place, false);
            Node& group = nodes_[groups_.root(node)];
            if (&group != &nodes_[node] && group.new_name == unnamed) {
                group.new_name = new_label(state, nowhere);
            }
            group.first = smaller(group.first, place);
        }
        for (std::uint32_t node = 0; node < count_; ++node) {
            const Node& group = nodes_[groups_.root(node)];
            name_in(state, nodes_[node].chunk, nodes_[node].piece) =
                group.new_name != unnamed ? group.new_name : named | group.first;
        }
        for (std::uint32_t node = 0; node < count_; ++node) {
            if (const Node& group = nodes_[node]; groups_.root(node) == node) {
                Place first = group.first;
                if (group.new_name != unnamed) {
                    Place& kept = state.first_of_label.data()[group.new_name & name_bits];
                    first = kept = first_named(view_, group.new_name, kept & name_bits, first);
                }
                set_leader(state, first, true);
            }
        }
    }

private:
    /// More than a chunk has tiles on its edge.
    static constexpr std::size_t per_chunk = 4 * region_chunk_side;
    static constexpr std::uint32_t no_node = UINT32_MAX;
    static constexpr std::uint32_t unnamed = 0;

    /// A piece on a border. The last two fields are its group's, if it is the root.
    struct Node {
        Tile chunk;
        std::uint32_t piece;
        std::uint32_t old_name; ///< None in an edited chunk.
        std::uint32_t new_name;
        Place first;
    };

    [[nodiscard]] std::size_t most_nodes() const { return view_.chunks.size().area() * per_chunk; }
    [[nodiscard]] std::size_t index_of(Tile at) const { return entry_of(view_.chunks.size(), at, 0); }
    [[nodiscard]] bool has_met(Tile at) const { return (met_[index_of(at) / 64] >> (index_of(at) % 64) & 1U) != 0; }

    template <class Visit>
    void for_each_edited(const Visit& visit) const {
        for (std::int32_t y = edited_.y0; y < edited_.y1; ++y) {
            for (std::int32_t x = edited_.x0; x < edited_.x1; ++x) {
                visit(Tile{x, y});
            }
        }
    }

    /// Where a chunk's small hash table holds a piece's node, or would.
    [[nodiscard]] std::uint32_t& slot_of(Tile at, std::uint32_t piece) const {
        std::uint32_t* const table = slots_ + index_of(at) * per_chunk;
        std::size_t slot = piece % per_chunk;
        while (table[slot] != no_node && nodes_[table[slot]].piece != piece) {
            slot = (slot + 1) % per_chunk;
        }
        return table[slot];
    }

    std::uint32_t node_for(Tile at, std::uint32_t piece) {
        if (!has_met(at)) {
            met_[index_of(at) / 64] |= std::uint64_t{1} << (index_of(at) % 64);
            std::fill_n(slots_ + index_of(at) * per_chunk, per_chunk, no_node);
        }
        std::uint32_t& node = slot_of(at, piece);
        if (node == no_node) {
            node = count_++;
            groups_.parent[node] = node;
            nodes_[node] = {at, piece, edited_.contains(at) ? unnamed : name_of(view_, at, piece), unnamed, nowhere};
        }
        return node;
    }

    void follow_matches(const ChunkOverlay& chunks, std::uint32_t node) {
        if (const Node from = nodes_[node]; from.old_name != unnamed) {
            chunks.for_each_match(from.chunk, [&](std::uint32_t ours, Tile other, std::uint32_t theirs) {
                if (ours == from.piece) {
                    groups_.join(node, node_for(other, theirs));
                }
            });
        }
    }

    /// Whether, among the nodes from `frontier` on, an old region has two groups or a group two old regions.
    bool is_contested(std::uint32_t frontier) {
        std::uint64_t* const end = pairs_ + (count_ - frontier);
        for (std::uint32_t node = frontier; node < count_; ++node) {
            pairs_[node - frontier] = std::uint64_t{nodes_[node].old_name} << 32U | groups_.root(node);
        }
        if (has_two_values_for_a_key(pairs_, end)) {
            return true;
        }
        std::transform(pairs_, end, pairs_, [](std::uint64_t pair) { return std::rotl(pair, 32); });
        return has_two_values_for_a_key(pairs_, end);
    }

    static bool has_two_values_for_a_key(std::uint64_t* pairs, std::uint64_t* end) {
        std::sort(pairs, end);
        const auto clash = [](std::uint64_t a, std::uint64_t b) { return a != b && a >> 32U == b >> 32U; };
        return std::adjacent_find(pairs, end, clash) != end;
    }

    /// Takes each old region that the search met out of the numbering, and frees the labels that no group inherits.
    void withdraw_old_labels(RegionState& state) const {
        const auto withdraw = [&](std::uint32_t name, bool inherited) {
            if ((name & labelled) == 0 || (state.first_of_label.data()[name & name_bits] & withdrawn) != 0) {
                return;
            }
            Place& first = state.first_of_label.data()[name & name_bits];
            set_leader(state, first, false);
            first = withdrawn | (inherited ? first : std::exchange(state.free_label, name & name_bits));
        };
        for (const Node& node : std::span{nodes_, count_}) {
            withdraw(node.new_name, true);
        }
        for (const Node& node : std::span{nodes_, count_}) {
            withdraw(node.old_name, false);
        }
        for (const std::uint32_t name : std::span{old_names_, old_name_count_}) {
            withdraw(name, false);
        }
    }

    RegionView view_;
    Rect edited_;
    std::uint64_t* met_; ///< A bit for each chunk whose hash table has been cleared.
    std::uint32_t* slots_;
    DisjointSets<std::uint32_t> groups_;
    std::uint32_t* old_names_; ///< Of the pieces that were on the edited chunks' borders.
    Node* nodes_;              ///< In the order in which they were met.
    std::uint64_t* pairs_;
    std::size_t old_name_count_ = 0;
    std::uint32_t count_ = 0;
};

} // namespace region_table
} // namespace elevation::detail::inline ELEVATION_ISA
