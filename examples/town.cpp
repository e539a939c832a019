// Builds streets and houses on the flattest land that it finds, with two roads through it and a freeway past it.
//
//   town [DEM]    writes town-plan.png, town-profiles.png and town-section.png; with no file, it makes up some land

#include <elevation/city/network.hpp>
#include <elevation/city/sites.hpp>
#include <elevation/io.hpp>

#include "common/countryside.hpp"
#include "common/must.hpp"
#include "picture/overlays/roads.hpp"
#include "picture/overlays/section.hpp"

#include <fmt/format.h>

#include <cmath>

namespace {

using namespace elevation;
using namespace elevation::picture;
using program::must;

constexpr Colour pier_colour = rgb(0xD9480F);
constexpr Colour house_colour = rgb(0x8A3B2E);
constexpr Colour water_colour = rgb(0x2F7FD0, 0.45F);

/// The middle of the square of `reach` tiles each way whose heights differ least, dry and well inside the map.
Point2 flattest_site(const RoadGround& ground, std::int32_t reach) {
    const Grid<const float> heights = ground.surface.heights.cells();
    std::optional<Point2> best;
    double least = 0;
    for (std::int32_t y = heights.height() / 3; y < heights.height() * 2 / 3; ++y) {
        for (std::int32_t x = heights.width() / 3; x < heights.width() * 2 / 3; ++x) {
            double roughness = 0;
            for (std::int32_t i = 0; i < 81; ++i) {
                const Tile at{x + (i % 9 - 4) * reach / 4, y + (i / 9 - 4) * reach / 4};
                const float pond = ground.ponds.cells().value_or(at, missing_height);
                roughness += std::abs(heights.value_or(at, missing_height) - heights[{x, y}]) +
                             (is_missing(pond) ? 0.0F : 20.0F);
            }
            if (!is_missing(roughness) && (!best || roughness < least)) {
                best = Point2{1.0 * x, 1.0 * y};
                least = roughness;
            }
        }
    }
    if (!best) {
        throw std::runtime_error{"this land has no room for a town"};
    }
    return *best;
}

class Town {
public:
    explicit Town(Map map)
        : map_(std::move(map)), below_(must(Underground::create(map_.smooth, map_.cell_size, {.column_size = 2}))),
          network_(must(RoadNetwork::create(map_.size, map_.cell_size))) {
        must(map_.add_layers({.blocked = true, .holes = true}));
        ground_ = {.surface = EditableGround::of(map_), .cell_size = map_.cell_size, .underground = &below_};
        drainage_ = must(RoadDrainage::create(ground_, workspace_));
        ground_ = drainage_.added_to(ground_);
    }

    void lay_out() {
        const double block = std::max(130 / map_.cell_size, 4.0);
        const Point2 centre = flattest_site(ground_, static_cast<std::int32_t>(2 * block));
        const auto at = [&](double east, double north) {
            return Point2{centre.x + east * block, centre.y + north * block};
        };
        const double east = map_.size.width;
        const double north = map_.size.height;
        for (std::int32_t attempt = 0; network_.roads().empty() && attempt < 4; ++attempt) {
            const double aside = 0.1 * attempt;
            build(RoadClass::highway,
                  {{0.03 * east, (0.2 + aside) * north}, at(-3, 0), at(3, 0), {0.97 * east, (0.8 - aside) * north}});
        }
        build(RoadClass::collector, {{0.3 * east, 0.96 * north}, at(0, 3), at(0, -3), {0.75 * east, 0.04 * north}});
        for (const double offset : {-2.0, -1.0, 1.0, 2.0}) {
            build(RoadClass::local, {at(offset, -2), at(offset, 2)});
        }
        for (const double offset : {-2.0, -1.0, 1.0, 2.0}) {
            build(RoadClass::local, {at(-2, offset), at(2, offset)});
        }
        build(RoadClass::freeway, {{0.04 * east, 0.85 * north}, at(2, 4.5), {0.96 * east, 0.45 * north}});
        if (network_.roads().empty()) {
            throw std::runtime_error{"this land is too steep for a town"};
        }
        std::vector<Point2> lots;
        for (std::int32_t row = 0; row < 8; ++row) {
            for (std::int32_t column = 0; column < 8; ++column) {
                lots.push_back(at((column - 3.5) / 2, (row - 3.5) / 2));
            }
        }
        build_houses(lots);
    }

    void draw_plan() {
        MapPicture picture = must(
            MapPicture::draw(map_, workspace_, {.width = 800, .tint = [this](Tile tile) { return water_on(tile); }}));
        std::vector<LegendEntry> legend = draw_roads(picture, network_);
        for (const std::vector<Point2>& house : houses_) {
            picture.line(house, house_colour, 2);
        }
        legend.push_back({house_colour, "house"});
        legend.push_back({water_colour, "stream or pond"});
        picture.legend("the town", legend);
        must(picture.save("town-plan.png"));
    }

    /// Of the first two roads and the last.
    void draw_profiles() const {
        Canvas sheet{{960, 3 * 190}};
        const std::size_t last = network_.roads().size() - 1;
        std::int32_t top = 0;
        for (const std::size_t road : {std::size_t{0}, std::min<std::size_t>(1, last), last}) {
            sheet.paste(profile_of(road), 0, std::exchange(top, top + 190));
        }
        must(sheet.save("town-profiles.png"));
    }

    /// Along the longest tunnel and a little beyond it, or with no tunnel along the first road.
    void draw_section() const {
        RoadStructure longest{.last = static_cast<std::uint32_t>(network_.stations_of(0).size() - 1)};
        for (const RoadStructure& structure : network_.structures()) {
            if (structure.tunnel && (!longest.tunnel || structure.cost > longest.cost)) {
                longest = structure;
            }
        }
        const std::span<const RoadStation> stations = network_.stations_of(longest.road);
        std::vector<Point2> line;
        for (std::size_t i = std::max(longest.first, 25U) - 25; i <= longest.last + 25 && i < stations.size(); ++i) {
            line.push_back(stations[i].at);
        }
        const CrossSection section = must(cross_section(below_, map_.smooth, line));
        must(section_picture(section, {.title = fmt::format("Under road {}", longest.road)}).save("town-section.png"));
    }

private:
    /// A road that the land rules out is reported, and left out.
    void build(RoadClass kind, const std::vector<Point2>& centreline) {
        const Result<RoadPlan> plan = network_.plan(ground_, {kind, centreline}, workspace_);
        if (!plan) {
            fmt::print("No {}. {}\n", name_of(kind), plan.error().message());
            return;
        }
        must(network_.build(*plan, ground_));
        const RoadBill& bill = plan->road.bill;
        fmt::print("Road {:2}, {:9} {:5.0f} m, {:6.2f} million: bridges {:.2f}, tunnels {:.2f}, earth {:.2f}; {:.0f} "
                   "m3 of hard rock\n",
                   plan->number, name_of(kind), plan->stations.back().distance, bill.cost / 1e6, bill.bridge_cost / 1e6,
                   bill.tunnel_cost / 1e6, (bill.digging_cost + bill.filling_cost) / 1e6,
                   bill.dug[DigMaterial::hard_rock]);
    }

    /// Each on the nearest site that is clear of the roads and of the other houses.
    void build_houses(std::span<const Point2> lots) {
        Layer<std::uint8_t> paved = must(Layer<std::uint8_t>::create(map_.size));
        must(mark_roads(network_, paved));
        SiteInputs inputs = SiteInputs::of(map_);
        inputs.underground = &below_;
        inputs.roads = paved;
        const std::array<Point2, 4> outline = rectangular_outline(14, 10);
        const SiteSearchOptions search{.tolerance = 30, .grid_spacing = 8};
        double cost = 0;
        for (const Point2 lot : lots) {
            if (const std::optional<SitePlan> site = must(find_site(inputs, {outline}, lot, workspace_, search))) {
                must(build_site(*site, below_, ground_.surface));
                houses_.emplace_back(site->outline.begin(), site->outline.end()).push_back(site->outline[0]);
                cost += site->bill.cost;
            }
        }
        fmt::print("{} houses on {} lots, {:.2f} million for their foundations\n", houses_.size(), lots.size(),
                   cost / 1e6);
    }

    [[nodiscard]] Colour water_on(Tile tile) const {
        constexpr double stream = 200'000; // Cubic metres a year.
        const Corner at{tile.x, tile.y};
        return drainage_.runoff[at] > stream || !is_missing(drainage_.ponds[at]) ? water_colour : Colour{};
    }

    [[nodiscard]] Canvas profile_of(std::size_t road) const {
        const std::span<const RoadStation> stations = network_.stations_of(road);
        double low = stations[0].height;
        double high = low;
        for (const RoadStation& station : stations) {
            low = std::min({low, station.height - 5, station.ground - 5});
            high = std::max({high, station.height + 5, station.ground + 5});
        }
        const double length = stations.back().distance;
        const auto spot = [&](double distance, double height) {
            return Spot{60 + 885 * distance / length, 165 - 135 * (height - low) / (high - low)};
        };
        Canvas canvas{{960, 190}};
        std::vector<Spot> land{spot(length, low), spot(0, low)};
        for (const RoadStation& station : stations) {
            land.push_back(spot(station.distance, station.ground));
        }
        canvas.fill_polygon(land, rgb(0xDCD3B8));
        for (const Pier& pier : network_.piers()) {
            if (pier.road == road) {
                canvas.line(spot(pier.distance, pier.foot), spot(pier.distance, pier.top), pier_colour);
            }
        }
        for (std::size_t i = 0; i + 1 < stations.size(); ++i) {
            const RoadStation& from = stations[i];
            const RoadStation& to = stations[i + 1];
            canvas.line(spot(from.distance, from.height), spot(to.distance, to.height), colour_of_leg(from, to), 2);
        }
        const Road& facts = network_.roads()[road];
        canvas.text({60, 16},
                    fmt::format("Road {}, {}, at most {}%", road, name_of(facts.kind), facts.standard.max_grade));
        for (const double height : {low, high}) {
            canvas.text({54, spot(0, height).y}, fmt::format("{:.0f} m", height), {.size = 9, .align = Align::right});
        }
        canvas.text({945, 177}, fmt::format("{:.0f} m", length), {.size = 9, .align = Align::right});
        return canvas;
    }

    Map map_;
    Underground below_;
    RoadNetwork network_;
    Workspace workspace_;
    RoadDrainage drainage_;
    RoadGround ground_;
    std::vector<std::vector<Point2>> houses_; ///< Closed outlines.
};

/// Up to 7 km from the middle of a heightmap.
Map land_in(const char* path) {
    const Map whole = must(to_map(must(load_heightmap(path))));
    if (whole.cell_size == 0) {
        throw std::runtime_error{"the heightmap has no cell size"};
    }
    const auto side = static_cast<std::int32_t>(std::max(7000 / whole.cell_size, 64.0));
    Map map;
    map.size = {std::min(side, whole.size.width), std::min(side, whole.size.height)};
    const Tile first{(whole.size.width - map.size.width) / 2, (whole.size.height - map.size.height) / 2};
    map.smooth = must(CornerLayer<float>::copy_of(whole.smooth.grid().window(Rect::at(first, map.size))));
    map.cell_size = whole.cell_size;
    map.smooth_scale = whole.smooth_scale;
    return map;
}

} // namespace

int main(int argc, char** argv) {
    try {
        Workspace workspace;
        Town town{argc > 1 ? land_in(argv[1]) : must(program::countryside(3, {200, 160}, workspace))};
        town.lay_out();
        town.draw_plan();
        town.draw_profiles();
        town.draw_section();
        fmt::print("wrote town-plan.png, town-profiles.png and town-section.png\n");
    } catch (const std::exception& error) {
        std::fprintf(stderr, "town: %s\n", error.what());
        return 1;
    }
}
