// meshoptimizer's error is an estimate: the true one is several times as large, and its triangles may stand on edge or
// fold over. So it only proposes. Each round splits the mesh into groups, small enough for its floats, and has it take
// a share of each group's triangles away. Old and new triangles then differ in patches that have the same outline. A
// patch is taken if each new triangle faces up, which makes them cover it exactly once, and is close enough to the
// ground. Otherwise the vertex that is missed most is pinned, so that the next rounds propose something else.

#include "thinning.hpp"

#include <elevation/detail/base/random.hpp>
#include <elevation/detail/grid/disjoint_sets.hpp>

#include "proposer.hpp"

#include <algorithm>
#include <vector>

namespace elevation::detail::simplify {
namespace {

constexpr std::size_t group_triangles = 512;
constexpr double least_gain = 0.01; ///< Of the triangles. Three rounds running that gain less end the work.
constexpr std::uint8_t pin_rounds = 6;
constexpr std::uint32_t no_index = UINT32_MAX;

/// A triangle that a proposal drops or adds.
struct Change {
    Triangle triangle{};
    bool is_new = false;
};

struct Edge {
    std::uint64_t ends = 0; ///< The lower vertex, and then the higher.
    std::uint32_t change = 0;
    bool is_new = false;
    bool rises = false; ///< Whether its triangle runs from the lower to the higher.
};

/// A vertex that a patch drops.
struct Gone {
    std::uint32_t patch = 0;
    std::uint32_t vertex = 0;

    friend bool operator<(Gone a, Gone b) { return a.patch != b.patch ? a.patch < b.patch : a.vertex < b.vertex; }
};

class Thinner {
public:
    Thinner(const FullGround& ground, double max_error, Allocator allocator)
        : ground_(ground), max_error_(max_error), triangles_(allocator), local_(allocator), pinned_(allocator) {}

    Result<Buffer<Triangle>> run() {
        ELEVATION_TRY(triangles_.assign(ground_.triangles()));
        ELEVATION_TRY(local_.resize(ground_.vertices().size(), no_index));
        ELEVATION_TRY(pinned_.resize(ground_.vertices().size()));
        for (int idle = 0; idle < 3;) {
            const std::size_t before = triangles_.size();
            kept_ = 0;
            thin_in_groups(triangles_);
            triangles_.truncate(kept_);
            idle = static_cast<double>(before - kept_) > least_gain * static_cast<double>(before) ? 0 : idle + 1;
        }
        return std::move(triangles_);
    }

private:
    [[nodiscard]] Vertex at(std::uint32_t local) const { return ground_.vertices()[members_[local]]; }

    [[nodiscard]] Triangle global(Triangle local) const {
        return {members_[local[0]], members_[local[1]], members_[local[2]]};
    }

    /// Cuts across the longer side, and elsewhere in each round, since a group's outline cannot change.
    void thin_in_groups(std::span<Triangle> triangles) {
        if (triangles.size() <= group_triangles) {
            thin_group(triangles);
            return;
        }
        const std::span<const Vertex> vertices = ground_.vertices();
        Rect box{INT32_MAX, INT32_MAX, 0, 0};
        for (std::size_t i = 0; i < triangles.size(); i += triangles.size() / 256) {
            const Vertex some = vertices[triangles[i][0]];
            box = {std::min(box.x0, some.x), std::min(box.y0, some.y), std::max(box.x1, some.x),
                   std::max(box.y1, some.y)};
        }
        const std::int32_t Vertex::*const axis = box.x1 - box.x0 > box.y1 - box.y0 ? &Vertex::x : &Vertex::y;
        const auto middle = [&](Triangle of) {
            return vertices[of[0]].*axis + vertices[of[1]].*axis + vertices[of[2]].*axis;
        };
        const std::size_t cut = triangles.size() / 100 * static_cast<std::size_t>(random_.between(35, 65));
        std::nth_element(triangles.begin(), triangles.begin() + static_cast<std::ptrdiff_t>(cut), triangles.end(),
                         [&](Triangle a, Triangle b) { return middle(a) < middle(b); });
        thin_in_groups(triangles.first(cut));
        thin_in_groups(triangles.subspan(cut));
    }

    /// What it keeps is no more than it was given, and goes at or before where that was.
    void thin_group(std::span<const Triangle> group) {
        number_vertices(group);
        propose();
        list_changes();
        join_patches();
        judge_patches();
        const DisjointSets<std::uint32_t> patches{patch_.data()};
        for (std::uint32_t i = 0; i < changes_.size(); ++i) {
            const bool taken = refused_[patches.root(i)] == 0;
            if (taken == changes_[i].is_new) {
                triangles_[kept_++] = global(changes_[i].triangle);
            }
            if (taken) { // What could not go may be able to now.
                for (const std::uint32_t vertex : changes_[i].triangle) {
                    pinned_[members_[vertex]] = 0;
                }
            }
        }
        for (const std::uint32_t vertex : members_) {
            local_[vertex] = no_index;
        }
    }

    /// Shuffled, or on a plane, where all ties, a proposal would be one large patch.
    void number_vertices(std::span<const Triangle> group) {
        members_.clear();
        old_.assign(group.begin(), group.end());
        for (std::size_t i = old_.size(); i > 1; --i) {
            std::swap(old_[i - 1], old_[static_cast<std::size_t>(random_.below(static_cast<std::int32_t>(i)))]);
        }
        for (Triangle& triangle : old_) {
            for (std::uint32_t& vertex : triangle) {
                if (local_[vertex] == no_index) {
                    local_[vertex] = static_cast<std::uint32_t>(members_.size());
                    members_.push_back(vertex);
                }
                vertex = local_[vertex];
            }
        }
    }

    void propose() {
        proposer_.clear();
        for (const std::uint32_t vertex : members_) {
            proposer_.add(ground_.vertices()[vertex], pinned_[vertex] != 0);
            pinned_[vertex] = static_cast<std::uint8_t>(std::max(pinned_[vertex] - 1, 0));
        }
        proposer_.propose(old_, max_error_, new_);
    }

    /// Keeps the triangles that both have.
    void list_changes() {
        stays_.assign(members_.size(), 0);
        for (const Triangle triangle : new_) {
            stays_[triangle[0]] = stays_[triangle[1]] = stays_[triangle[2]] = 1;
        }
        for (std::vector<Triangle>* const list : {&old_, &new_}) {
            std::transform(list->begin(), list->end(), list->begin(), least_first);
            std::sort(list->begin(), list->end());
        }
        changes_.clear();
        for (std::size_t i = 0, j = 0; i < old_.size() || j < new_.size();) {
            if (j == new_.size() || (i < old_.size() && old_[i] < new_[j])) {
                changes_.push_back({old_[i++], false});
            } else if (i == old_.size() || new_[j] < old_[i]) {
                changes_.push_back({new_[j++], true});
            } else {
                triangles_[kept_++] = global(old_[i++]);
                ++j;
            }
        }
    }

    /// An edge that both have parts two patches. Any other must have a triangle on each side, or the outline moved.
    void join_patches() {
        edges_.clear();
        for (std::uint32_t i = 0; i < changes_.size(); ++i) {
            for (std::size_t side = 0; side < 3; ++side) {
                const std::uint64_t from = changes_[i].triangle[side];
                const std::uint64_t to = changes_[i].triangle[(side + 1) % 3];
                edges_.push_back({std::min(from, to) << 32U | std::max(from, to), i, changes_[i].is_new, from < to});
            }
        }
        std::sort(edges_.begin(), edges_.end(),
                  [](const Edge& a, const Edge& b) { return a.ends != b.ends ? a.ends < b.ends : a.rises < b.rises; });
        patch_.resize(changes_.size());
        const DisjointSets<std::uint32_t> patches{patch_.data()};
        patches.reset(static_cast<std::uint32_t>(changes_.size()));
        torn_.clear();
        for (std::size_t first = 0, end = 0; first < edges_.size(); first = end) {
            int balance[2]{}; // New less old, in each direction.
            for (; end < edges_.size() && edges_[end].ends == edges_[first].ends; ++end) {
                balance[edges_[end].rises ? 1 : 0] += edges_[end].is_new ? 1 : -1;
            }
            const bool is_outline = balance[0] == 0 && balance[1] == 0;
            for (std::size_t i = first + 1; i < end; ++i) {
                if (!is_outline || edges_[i].rises == edges_[i - 1].rises) {
                    patches.join(edges_[i].change, edges_[i - 1].change);
                }
            }
            if (balance[0] != balance[1]) {
                torn_.push_back(edges_[first].change);
            }
        }
    }

    void judge_patches() {
        const DisjointSets<std::uint32_t> patches{patch_.data()};
        refused_.assign(changes_.size(), 0);
        for (const std::uint32_t change : torn_) {
            refused_[patches.root(change)] = 1;
        }
        gone_.clear();
        for (std::uint32_t i = 0; i < changes_.size(); ++i) {
            for (const std::uint32_t vertex : changes_[i].triangle) {
                if (stays_[vertex] == 0) {
                    stays_[vertex] = 1; // List it once.
                    gone_.push_back({patches.root(i), vertex});
                }
            }
        }
        std::sort(gone_.begin(), gone_.end());
        for (std::uint32_t i = 0; i < changes_.size(); ++i) {
            if (const std::optional<Point2> fault =
                    changes_[i].is_new ? fault_of(changes_[i].triangle) : std::nullopt) {
                refused_[patches.root(i)] = 1;
                pin_nearest(patches.root(i), *fault);
            }
        }
    }

    [[nodiscard]] std::optional<Point2> fault_of(Triangle triangle) const {
        const Vertex a = at(triangle[0]);
        const Vertex b = at(triangle[1]);
        const Vertex c = at(triangle[2]);
        if (turn(a, b, c) <= 0) {
            return Point2{(a.x + b.x + c.x) / 3.0, (a.y + b.y + c.y) / 3.0};
        }
        const Gap gap = ground_.widest_gap(global(triangle), max_error_);
        return gap.distance > max_error_ ? std::optional{gap.place} : std::nullopt;
    }

    void pin_nearest(std::uint32_t patch, Point2 place) {
        const auto first = std::lower_bound(gone_.begin(), gone_.end(), Gone{patch, 0});
        const auto end = std::lower_bound(first, gone_.end(), Gone{patch + 1, 0});
        const auto distance = [&](Gone gone) {
            const Vector3 apart{at(gone.vertex).x - place.x, at(gone.vertex).y - place.y, 0};
            return dot(apart, apart);
        };
        const auto nearest = std::min_element(first, end, [&](Gone a, Gone b) { return distance(a) < distance(b); });
        if (nearest != end) {
            pinned_[members_[nearest->vertex]] = pin_rounds;
        }
    }

    const FullGround& ground_;
    double max_error_;
    Random random_{1};
    Proposer proposer_;
    Buffer<Triangle> triangles_;
    std::size_t kept_ = 0;        ///< Of `triangles_`, in this round.
    Buffer<std::uint32_t> local_; ///< Each vertex's number in the group at hand.
    Buffer<std::uint8_t> pinned_; ///< For how many more rounds each vertex must stay.

    // Of the group at hand, by its own numbers.
    std::vector<std::uint32_t> members_; ///< Each vertex's number in the ground.
    std::vector<Triangle> old_;
    std::vector<Triangle> new_;
    std::vector<std::uint8_t> stays_; ///< For each vertex.
    std::vector<Change> changes_;
    std::vector<Edge> edges_;
    std::vector<std::uint32_t> patch_;  ///< The changes as disjoint sets.
    std::vector<std::uint32_t> torn_;   ///< Changes whose patch has another outline than before.
    std::vector<std::uint8_t> refused_; ///< For the first change of each patch.
    std::vector<Gone> gone_;
};

} // namespace

Result<Buffer<Triangle>> thin(const FullGround& ground, double max_error, Allocator allocator) {
    return Thinner{ground, max_error, allocator}.run();
}

} // namespace elevation::detail::simplify
