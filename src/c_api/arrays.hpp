#pragma once

// Arrays on their way to C and back: batches of answers, views of a handle's lists, and copies.

#include "bridge.hpp"

namespace elevation::c {

/// Writes `answer(value)` for each of `count` values, which C++ knows as `Value`.
template <class Value, class Given, class Out, class Answer>
Status answer_each(const Given* values, std::size_t count, Out* out, Answer answer) {
    for (std::size_t i = 0; i < count; ++i) {
        out[i] = answer(detail::same_bits<Value>(values[i]));
    }
    return {};
}

/// Writes `answer(tiers, from, to)` for each pair of tiles.
template <class Answer>
ElvStatus answer_pairs(ElvContext* context, const ElvTerrain* terrain, const ElvTile* from, const ElvTile* to,
                       std::size_t count, std::uint8_t* out, Answer answer) {
    return attempt_on(context, tiers_of(terrain),
                      {array("from", from, count), array("to", to, count), array("out", out, count)},
                      [&](const Tiers& tiers) {
                          for (std::size_t i = 0; i < count; ++i) {
                              out[i] = answer(tiers, tile_of(from[i]), tile_of(to[i])) ? 1 : 0;
                          }
                          return Status{};
                      });
}

/// `attempt`, for a batch that sets each `out[i]` to `answer(i)`.
template <class Out, class Answer>
ElvStatus answer_batch(ElvContext* context, std::initializer_list<Named> required, std::size_t count, Out* out,
                       Answer answer) {
    return attempt(context, required, [&]() -> Status {
        ELEVATION_TRY(require_all({array("out", out, count)}));
        for (std::size_t i = 0; i < count; ++i) {
            out[i] = answer(i);
        }
        return {};
    });
}

/// `answer_batch` of `answer(*checked, i)`, for an argument that may itself have been refused.
template <class Checked, class Out, class Answer>
ElvStatus answer_with(ElvContext* context, const Result<Checked>& checked, std::initializer_list<Named> required,
                      std::size_t count, Out* out, Answer answer) {
    if (!checked) {
        return attempt(context, {}, [&] { return Status{checked.error()}; });
    }
    return answer_batch(context, required, count, out, [&](std::size_t i) { return answer(*checked, i); });
}

/// For a getter of an array.
template <class To, class From>
const To* expose(std::span<const From> values, std::size_t* count) {
    if (count != nullptr) {
        *count = values.size();
    }
    return as_span_of<const To>(values.data(), values.size()).data();
}

/// `values` is null if the handle was.
template <class To, class From>
const To* expose(const Buffer<From>* values, std::size_t* count) {
    return expose<To>(values == nullptr ? std::span<const From>{} : std::span<const From>{*values}, count);
}

/// What C names as `reserved` is padding to the C++ call that wrote the values.
template <class Value>
void clear_reserved(Value* values, std::size_t count) {
    for (Value& value : std::span{values, count}) {
        std::memset(value.reserved, 0, sizeof(value.reserved));
    }
}

/// The same for one value, which is copied.
template <class To, class From>
void write_cleared(const From& value, To& out) {
    static_assert(sizeof(To) == sizeof(From));
    std::memcpy(&out, &value, sizeof(out));
    clear_reserved(&out, 1);
}

/// Copies `convert` of each of the `count` values to the caller's array. `found` gets `count` even if they do not fit,
/// and a `capacity` of 0 asks for no more than that.
template <class Values, class To, class Convert>
Status copy_found(const Values& values, std::size_t count, To* out, std::size_t capacity, std::size_t* found,
                  Convert convert) {
    ELEVATION_TRY(require_all({array("out", out, capacity), {"found", found}}));
    *found = count;
    if (capacity == 0) {
        return {};
    }
    if (count > capacity) {
        return Error{ErrorCode::size_mismatch, "out has room for ", capacity, ", and there are ", count};
    }
    for (const auto& value : values) {
        *out++ = convert(value);
    }
    return {};
}

/// The same for values that C lays out as C++ does.
template <class From, class To>
Status copy_found(std::span<const From> values, To* out, std::size_t capacity, std::size_t* found) {
    return copy_found(values, values.size(), out, capacity, found,
                      [](const From& value) { return detail::same_bits<To>(value); });
}

/// `convert` of each value, which returns a `To` or a `Result<To>`. An error says which value it was.
template <class To, class Values, class Convert>
Result<Buffer<To>> convert_all(const char* name, const Values& values, Allocator allocator, Convert convert) {
    Buffer<To> all{allocator};
    ELEVATION_TRY(all.reserve(values.size()));
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Result<To> one = convert(values[i]);
        if (!one) {
            return one.error().within(name, " ", i);
        }
        ELEVATION_TRY(all.push_back(*one));
    }
    return all;
}

/// The same for an array that C gave.
template <class To, class From, class Convert>
Result<Buffer<To>> convert_all(const char* name, const From* values, std::size_t count, Allocator allocator,
                               Convert convert) {
    ELEVATION_TRY(require_all({array(name, values, count)}));
    return convert_all<To>(name, std::span{values, count}, allocator, convert);
}

} // namespace elevation::c
