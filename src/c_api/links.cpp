#include "links.hpp"
#include "arrays.hpp"

using namespace elevation;
using namespace elevation::c;

static_assert(ELV_MAX_DECKS == max_decks && ELV_MAX_LINK_COST == max_link_cost);
static_assert(ELV_LINK_KIND_PLAIN == link_kind::plain && ELV_LINK_KIND_JUMP == link_kind::jump &&
              ELV_LINK_KIND_LANDING == link_kind::landing && ELV_LINK_KIND_USER == link_kind::user);

namespace {

constexpr std::span<const Link> no_links;

} // namespace

ElvStatus elv_links_create(ElvContext* context, int32_t width, int32_t height, const ElvLink* links, size_t count,
                           ElvLinks** out) {
    return attempt(context, {array("links", links, count), {"out", out}}, [&] {
        return hand_over(*context,
                         Links::create({width, height}, as_span_of<const Link>(links, count), context->allocator), out);
    });
}

void elv_links_destroy(ElvLinks* links) { destroy(links); }

ElvStatus elv_links_reserve(ElvContext* context, ElvLinks* links, size_t count) {
    return attempt(context, {{"links", links}}, [&] { return links->value.reserve(count); });
}

ElvStatus elv_links_replace(ElvContext* context, ElvLinks* links, uint32_t kind, const ElvRect* area,
                            const ElvLink* added, size_t count, ElvRect* changed) {
    return attempt(context, {{"links", links}, array("added", added, count)}, [&] {
        return report(
            links->value.replace(kind, rect_of(area), as_span_of<const Link>(added, count), context->workspace),
            changed);
    });
}

ElvStatus elv_links_add(ElvContext* context, ElvLinks* links, const ElvLink* added, size_t count, ElvRect* changed) {
    return attempt(context, {{"links", links}, array("added", added, count)}, [&] {
        return report(links->value.add(as_span_of<const Link>(added, count), context->workspace), changed);
    });
}

size_t elv_links_scratch_bytes(size_t count) { return Links::scratch_bytes(count); }

const ElvLink* elv_links_all(const ElvLinks* links, size_t* count) {
    return expose<ElvLink>(links == nullptr ? no_links : links->value.all(), count);
}

const ElvLink* elv_links_all_by_end(const ElvLinks* links, size_t* count) {
    return expose<ElvLink>(links == nullptr ? no_links : links->value.all_by_end(), count);
}

const ElvLink* elv_links_from(const ElvLinks* links, const ElvPlace* place, size_t* count) {
    return expose<ElvLink>(links == nullptr || place == nullptr ? no_links : links->value.from(place_of(*place)),
                           count);
}

const ElvLink* elv_links_into(const ElvLinks* links, const ElvPlace* place, size_t* count) {
    return expose<ElvLink>(links == nullptr || place == nullptr ? no_links : links->value.into(place_of(*place)),
                           count);
}

ElvStatus elv_links_shortcuts(ElvContext* context, const ElvLinks* links, ElvShortcuts* out, uint32_t size) {
    return attempt(context, {{"links", links}, {"out", out}}, [&] {
        const Shortcuts& by = links->value.shortcuts();
        return report_sized(
            {size, by.least_cost, detail::same_bits<ElvRect>(by.starts), detail::same_bits<ElvRect>(by.ends)}, out,
            size);
    });
}
