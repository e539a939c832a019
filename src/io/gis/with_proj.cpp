#include <elevation/core/missing.hpp>

#include "geodesy/proj_session.hpp"
#include "projection.hpp"

#include <geo_simpletags.h>
#include <geo_tiffp.h>
#include <geovalues.h>

#include <memory>

namespace elevation::detail {
namespace {

/// A system in the two parts that files name: where a sample lies, and what its height in metres is measured from.
class SplitSystem {
public:
    explicit SplitSystem(const std::string& text) : whole_(proj_.parse(text)) {
        ProjSession::Parts parts;
        proj_.take_apart(whole_, parts);
        across_ = proj_.make(proj_crs_demote_to_2D, nullptr, parts.horizontal);
        across_ = across_ != nullptr ? across_ : parts.horizontal;
        shifted_ = parts.shifted;
        up_ = parts.vertical;
    }

    [[nodiscard]] Status status() const {
        return whole_ != nullptr ? Status{} : Error{ErrorCode::unsupported, "PROJ cannot read the coordinate system"};
    }

    /// A file that names no vertical system agrees with any.
    bool is_same_as(SplitSystem& other) {
        return is_equivalent(across_, other.across_) &&
               (up_ == nullptr || other.up_ == nullptr || is_equivalent(up_, other.up_));
    }

    Status project(Toward toward, std::span<Point2> points) {
        ELEVATION_TRY(status());
        PJ* const way = proj_.make(proj_normalize_for_visualization,
                                   proj_.make(proj_create_crs_to_crs_from_pj, shifted_ != nullptr ? shifted_ : across_,
                                              proj_.parse("EPSG:4326"), nullptr, nullptr));
        if (way == nullptr) {
            return Error{ErrorCode::impossible, "PROJ knows no way between WGS 84 and its coordinate system, ",
                         name_of(whole_), ", which may be a site's own grid or another planet's"};
        }
        for (Point2& point : points) {
            const PJ_XY moved =
                proj_trans(way, toward == Toward::wgs84 ? PJ_FWD : PJ_INV, proj_coord(point.x, point.y, 0, HUGE_VAL))
                    .xy;
            if (!all_finite(moved.x, moved.y)) {
                return Error{ErrorCode::impossible, "(", point.x, ", ", point.y, ") lies outside ", name_of(whole_)};
            }
            point = {moved.x, moved.y};
        }
        return {};
    }

    Result<std::string> prj_text() {
        ELEVATION_TRY(status());
        // Readers take heights to be in the unit of the cells, unless they are told.
        const bool in_other_unit = !is_angular() && magnitude(proj_.axis_of(across_, 0).unit - 1) > 1e-9;
        PJ* const up = up_ != nullptr || in_other_unit ? in_metres() : nullptr;
        PJ* const across = across_to_spell(epsg_code_of(across_));
        if (up == nullptr || across == nullptr) {
            return text_of(across != nullptr ? across : up);
        }
        PJ* const both = proj_.make(proj_create_compound_crs, name_with(up).c_str(), across, up);
        return text_of(both != nullptr ? both : across);
    }

    Result<WrittenKeys> keys(bool pixel_is_point) {
        ELEVATION_TRY(status());
        const std::unique_ptr<ST_TIFF, void (*)(ST_TIFF*)> tags{ST_Create(), ST_Destroy};
        const std::unique_ptr<GTIF, void (*)(GTIF*)> keys{GTIFNewSimpleTags(tags.get()), GTIFFree};
        if (!keys) {
            return Error{ErrorCode::out_of_memory, "no memory for libgeotiff"};
        }
        const auto set = [&keys](geokey_t key, int code) { GTIFKeySet(keys.get(), key, TYPE_SHORT, 1, code); };
        const auto cite = [&keys](geokey_t key, const std::string& text) {
            GTIFKeySet(keys.get(), key, TYPE_ASCII, 0, text.c_str());
        };
        set(GTRasterTypeGeoKey, pixel_is_point ? RasterPixelIsPoint : RasterPixelIsArea);
        PJ* const up = up_ != nullptr ? in_metres() : nullptr;
        if (const int code = epsg_code_of(across_); code != 0) {
            set(GTModelTypeGeoKey, is_angular() ? ModelTypeGeographic : ModelTypeProjected);
            set(is_angular() ? GeographicTypeGeoKey : ProjectedCSTypeGeoKey, code);
            cite(GTCitationGeoKey, name_with(up));
        } else if (across_ != nullptr) {
            // The keys cannot spell every projection. GDAL and ArcGIS both read this text in their place.
            std::string text;
            ELEVATION_TRY(assign(text, text_of(across_to_spell(code))));
            set(GTModelTypeGeoKey, KvUserDefined);
            cite(PCSCitationGeoKey, "ESRI PE String = " + text);
        }
        if (up != nullptr) {
            const int code = epsg_code_of(up);
            set(VerticalCSTypeGeoKey, code != 0 ? code : KvUserDefined);
            set(VerticalUnitsGeoKey, Linear_Meter);
            cite(VerticalCitationGeoKey, name_of(up));
            GTIFSetVersionNumbers(keys.get(), 1, 1, 1); // GDAL passes over the vertical keys of GeoTIFF 1.0.
        }
        GTIFWriteKeys(keys.get());
        const std::span<const std::uint16_t> directory = tag_of<std::uint16_t>(tags.get(), GTIFF_GEOKEYDIRECTORY);
        const std::span<const char> text = tag_of<char>(tags.get(), GTIFF_ASCIIPARAMS);
        return WrittenKeys{{directory.begin(), directory.end()}, {text.begin(), text.end()}, up_ != nullptr};
    }

private:
    template <class T>
    static std::span<const T> tag_of(ST_TIFF* tags, int tag) {
        int count = 0;
        void* data = nullptr;
        ST_GetKey(tags, tag, &count, nullptr, &data);
        return {static_cast<const T*>(data), static_cast<std::size_t>(count)};
    }

    static const char* name_of(const PJ* object) {
        const char* const name = object != nullptr ? proj_get_name(object) : nullptr;
        return name != nullptr ? name : "unknown";
    }

    [[nodiscard]] std::string name_with(const PJ* up) const {
        return name_of(across_) + (up != nullptr ? std::string{" + "} + name_of(up) : "");
    }

    [[nodiscard]] bool is_angular() {
        PJ* const axes = proj_.make(proj_crs_get_coordinate_system, across_);
        return axes != nullptr && proj_cs_get_type(proj_.context(), axes) != PJ_CS_TYPE_CARTESIAN;
    }

    /// Whatever the order of their axes, since rasters always have the easting first.
    bool is_equivalent(PJ* one, PJ* other) {
        const auto easting_first = [this](PJ* system) {
            PJ* const turned = proj_.make(proj_normalize_for_visualization, system);
            return turned != nullptr ? turned : system;
        };
        return one == nullptr || other == nullptr
                   ? one == other
                   : proj_is_equivalent_to_with_ctx(proj_.context(), easting_first(one), easting_first(other),
                                                    PJ_COMP_EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS) != 0;
    }

    /// 0 if it has none that a key can hold. A code that the text claims is not taken at its word.
    int epsg_code_of(PJ* system) {
        if (system == nullptr) {
            return 0;
        }
        const std::unique_ptr<PJ_OBJ_LIST, void (*)(PJ_OBJ_LIST*)> similar{
            proj_identify(proj_.context(), system, "EPSG", nullptr, nullptr), proj_list_destroy};
        for (int i = 0; similar && i < proj_list_get_count(similar.get()); ++i) {
            PJ* const listed = proj_.make(proj_list_get, similar.get(), i);
            const char* const digits = listed != nullptr ? proj_get_id_code(listed, 0) : nullptr;
            const long code = digits != nullptr ? std::strtol(digits, nullptr, 10) : 0;
            if (code > 0 && code < KvUserDefined && is_equivalent(system, listed)) {
                return static_cast<int>(code);
            }
        }
        return 0;
    }

    /// A listed system needs no shift to WGS 84 spelled out.
    [[nodiscard]] PJ* across_to_spell(int code) const { return code == 0 && shifted_ != nullptr ? shifted_ : across_; }

    /// Heights in metres above the same datum.
    PJ* in_metres() {
        const ProjSession::Axis axis = proj_.axis_of(up_, 0);
        if (axis.unit == 1 && std::string_view{axis.direction} == "up") {
            return up_;
        }
        const std::string datum = name_of(proj_.make(proj_crs_get_datum_forced, up_));
        // PROJ finds a vertical system's code by its name, and EPSG's differ as "MSL depth (ft)" does from "MSL
        // height".
        const std::string own = name_of(up_);
        const std::string name = own.substr(0, smaller(own.find(" height"), own.find(" depth"))) + " height";
        PJ* const made = proj_.make(proj_create_vertical_crs, name.c_str(), datum.c_str(), "metre", 1.0);
        const int code = epsg_code_of(made);
        return code != 0 ? proj_.parse("EPSG:" + std::to_string(code)) : made;
    }

    /// In ESRI's dialect, which every GIS reads, unless that has no words for it.
    Result<std::string> text_of(const PJ* system) {
        const std::array<const char*, 2> one_line{"MULTILINE=NO", nullptr};
        for (const PJ_WKT_TYPE dialect : {PJ_WKT1_ESRI, PJ_WKT1_GDAL, PJ_WKT2_2019}) {
            const char* const text =
                system != nullptr ? proj_as_wkt(proj_.context(), system, dialect, one_line.data()) : nullptr;
            const bool drops_shift = dialect == PJ_WKT1_ESRI && shifted_ != nullptr &&
                                     proj_.wkt_of(system).find("BOUNDCRS[") != std::string::npos;
            if (text != nullptr && !drops_shift) {
                return std::string{text};
            }
        }
        return Error{ErrorCode::unsupported, "PROJ cannot write the coordinate system ", name_of(whole_)};
    }

    ProjSession proj_;
    PJ* whole_;
    PJ* across_ = nullptr;
    PJ* shifted_ = nullptr; ///< `across_` with its own way to WGS 84, if it names one.
    PJ* up_ = nullptr;
};

} // namespace

bool is_same_system(const std::string& one, const std::string& other) {
    if (one == other) {
        return true;
    }
    SplitSystem first{one};
    SplitSystem second{other};
    return first.status() && second.status() && first.is_same_as(second);
}

Status project(const std::string& system, Toward toward, std::span<Point2> points) {
    return SplitSystem{system}.project(toward, points);
}

Result<std::string> prj_text_of(const std::string& system) { return SplitSystem{system}.prj_text(); }

Result<WrittenKeys> geo_keys_of(const std::string& system, bool pixel_is_point) {
    return SplitSystem{system}.keys(pixel_is_point);
}

} // namespace elevation::detail
