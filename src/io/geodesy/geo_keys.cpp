// libgeotiff reads the keys, and PROJ builds the system that they describe.

#include <elevation/core/missing.hpp>

#include "geodesy.hpp"
#include "proj_session.hpp"

#include <geo_normalize.h>
#include <geo_simpletags.h>
#include <geo_tiffp.h>
#include <geovalues.h>

#include <algorithm>
#include <memory>

namespace elevation::detail {
namespace {

class KeyReader {
public:
    explicit KeyReader(const GeoKeyTags& tags) {
        // libgeotiff copies each array, and trusts the directory's own count of its keys.
        if (tags.directory.size() < 4 || tags.directory.size() / 4 - 1 < tags.directory[3]) {
            return;
        }
        std::string text{tags.text};
        set(GTIFF_GEOKEYDIRECTORY, STT_SHORT, tags.directory);
        set(GTIFF_DOUBLEPARAMS, STT_DOUBLE, tags.numbers);
        set(GTIFF_ASCIIPARAMS, STT_ASCII, std::span<const char>{text.c_str(), text.size() + 1});
        TIFFMethod methods{};
        GTIFSetSimpleTagsMethods(&methods);
        keys_.reset(GTIFNewWithMethodsEx(tags_.get(), &methods, ignore, nullptr));
        if (keys_) {
            GTIFAttachPROJContext(keys_.get(), proj_.context());
            GTIFGetDefn(keys_.get(), &definition_);
        }
    }

    Result<GeoKeys> read() {
        if (!keys_) {
            return Error{ErrorCode::corrupt, "its GeoTIFF keys are damaged: set the option cell_unit to do without"};
        }
        PJ* system = nullptr;
        ELEVATION_TRY(assign(system, horizontal()));
        PJ* const up = vertical();
        if (up != nullptr && (system == nullptr || proj_get_type(system) != PJ_TYPE_COMPOUND_CRS)) {
            const std::string name = name_of(system) + " + " + name_of(up);
            system = system == nullptr ? up
                                       : proj_.make(proj_create_compound_crs, name.c_str(),
                                                    proj_.make(proj_crs_demote_to_2D, nullptr, system), up);
            if (system == nullptr) {
                return proj_.failure("whose two parts do not fit together");
            }
        }
        return GeoKeys{.system = proj_.wkt_of(system),
                       .pixel_is_point = code(GTRasterTypeGeoKey) == RasterPixelIsPoint,
                       .has_vertical = up != nullptr};
    }

private:
    static void ignore(GTIF* /*keys*/, int /*level*/, const char* /*format*/, ...) {} // NOLINT: libgeotiff's type.
    static bool is_listed(int code) { return code != 0 && code != KvUserDefined; }

    static std::string name_of(const PJ* object) {
        const char* const name = object != nullptr ? proj_get_name(object) : nullptr;
        return name != nullptr ? name : "unknown";
    }

    template <class T>
    void set(int tag, int type, std::span<const T> values) {
        constexpr std::size_t most = 1U << 18U; // Keys cannot point further.
        if (!values.empty()) {
            ST_SetKey(tags_.get(), tag, static_cast<int>(smaller(values.size(), most)), type,
                      const_cast<T*>(values.data()));
        }
    }

    /// 0 if it is absent.
    [[nodiscard]] int code(geokey_t key) const {
        unsigned short value = 0;
        GTIFKeyGetSHORT(keys_.get(), key, &value, 0, 1);
        return value;
    }

    [[nodiscard]] std::string citation(geokey_t key) const {
        std::string text(static_cast<std::size_t>(larger(GTIFKeyInfo(keys_.get(), key, nullptr, nullptr), 0)) + 1, 0);
        GTIFKeyGetASCII(keys_.get(), key, text.data(), static_cast<int>(text.size()));
        return text.substr(0, text.find('\0'));
    }

    PJ* listed(geokey_t key) {
        return is_listed(code(key)) ? proj_.make(proj_create_from_database, "EPSG", std::to_string(code(key)).c_str(),
                                                 PJ_CATEGORY_CRS, 0, nullptr)
                                    : nullptr;
    }

    /// A key for the unit outweighs the unit that a system's code implies.
    PJ* in_unit(PJ* system, geokey_t key, double user_defined) {
        const char* name = "unknown";
        double metres = user_defined;
        const std::string unit = std::to_string(code(key));
        if (code(key) == 0 || system == nullptr) {
            return system;
        }
        if (is_listed(code(key)) &&
            proj_uom_get_info_from_database(proj_.context(), "EPSG", unit.c_str(), &name, &metres, nullptr) == 0) {
            return nullptr;
        }
        if (magnitude(proj_.axis_of(system, 0).unit - metres) < 1e-12) {
            return system;
        }
        return proj_.make(proj_crs_alter_cs_linear_unit, system, std::string{name}.c_str(), metres, nullptr, nullptr);
    }

    PJ* geographic() {
        if (PJ* const known = listed(GeographicTypeGeoKey)) {
            return known;
        }
        const double equator = definition_.SemiMajor;
        const double pole = definition_.SemiMinor;
        if (equator == 0) {
            return is_listed(code(GeographicTypeGeoKey)) ? nullptr : proj_.parse("EPSG:4326");
        }
        const double unit = definition_.UOMAngleInDegrees;
        PJ* const axes = proj_.make(proj_create_ellipsoidal_2D_cs, PJ_ELLPS2D_LATITUDE_LONGITUDE,
                                    magnitude(unit - 1) < 1e-9 ? nullptr : "unknown", unit * radians_in_a_degree);
        constexpr std::string_view lead = "GCS Name = ";
        std::string name = citation(GeogCitationGeoKey);
        name = name.substr(name.starts_with(lead) ? lead.size() : 0);
        return proj_.make(proj_create_geographic_crs, name.substr(0, name.find('|')).c_str(), "unknown", "unknown",
                          equator, pole == equator || pole == 0 ? 0 : equator / (equator - pole), nullptr,
                          definition_.PMLongToGreenwich, "degree", radians_in_a_degree, axes);
    }

    /// libgeotiff prints every digit of these numbers into buffers of a fixed size, and does not check that they fit.
    [[nodiscard]] Status require_printable() const {
        const auto fits = [](double number) { return magnitude(number) <= 1e12; };
        if (!std::ranges::all_of(definition_.ProjParm, fits) || !fits(definition_.SemiMajor) ||
            !fits(definition_.SemiMinor) || !fits(definition_.UOMLengthInMeters)) {
            return Error{ErrorCode::corrupt, "its projection has a parameter, a radius or a unit that is not within "
                                             "10^12 of zero: set the option cell_unit to do without"};
        }
        return {};
    }

    /// One that the keys spell out, parameter by parameter.
    PJ* spelled_projection() {
        // libgeotiff cannot spell this one, which is the usual one with its axes turned.
        const bool south_up = definition_.CTProjection == CT_TransvMercator_SouthOriented;
        if (south_up) {
            definition_.CTProjection = CT_TransverseMercator;
        }
        const std::unique_ptr<char, void (*)(char*)> made{GTIFGetProj4Defn(&definition_), GTIFFreeMemory};
        std::string text = made ? made.get() : "";
        if (!text.starts_with("+proj=")) {
            return nullptr;
        }
        text += south_up ? " +axis=wsu" : "";
        // For these two, libgeotiff gives the origin's latitude as the standard parallel, which would also outweigh a
        // scale factor.
        if (const int method = definition_.CTProjection; method == CT_Equirectangular || method == CT_Mercator) {
            if (const std::size_t at = text.find(" +lat_ts="); at != std::string::npos) {
                text.erase(at, text.find(' ', at + 1) - at);
            }
            text += " +lat_0=" + std::to_string(definition_.ProjParm[0]);
            if (double parallel = 0; GTIFKeyGetDOUBLE(keys_.get(), ProjStdParallel1GeoKey, &parallel, 0, 1) != 0) {
                text += " +lat_ts=" + std::to_string(parallel);
            }
        }
        std::replace(text.begin(), text.end(), ',', '.'); // Both print in the process's locale.
        PJ* const system = proj_.make(proj_crs_alter_geodetic_crs, proj_.parse(text), geographic());
        const std::string name = citation(GTCitationGeoKey);
        return name.empty() ? system : proj_.make(proj_alter_name, system, name.c_str());
    }

    /// Null if the keys name none.
    Result<PJ*> horizontal() {
        const auto found = [this](PJ* system, const std::string& what) {
            return system != nullptr ? Result<PJ*>{system} : proj_.failure(what);
        };
        const auto in_its_unit = [this](PJ* system) {
            return in_unit(system, ProjLinearUnitsGeoKey, definition_.UOMLengthInMeters);
        };
        const int model = code(GTModelTypeGeoKey);
        const int projected = model == ModelTypeGeographic ? 0 : code(ProjectedCSTypeGeoKey);
        if (PJ* const known = projected != 0 ? listed(ProjectedCSTypeGeoKey) : nullptr) {
            return found(in_its_unit(known), "whose unit is unknown");
        }
        constexpr std::string_view esri = "ESRI PE String = ";
        for (const geokey_t key : {PCSCitationGeoKey, GTCitationGeoKey, GeogCitationGeoKey}) {
            if (const std::string text = citation(key); text.find(esri) != std::string::npos) {
                const std::string wkt = text.substr(text.find(esri) + esri.size());
                return found(proj_.parse(wkt.substr(0, wkt.rfind(']') + 1)), "in ESRI's text");
            }
        }
        if (model == ModelTypeGeocentric) {
            return proj_.failure("which is geocentric");
        }
        if (model != ModelTypeGeographic && (code(ProjCoordTransGeoKey) != 0 || is_listed(code(ProjectionGeoKey)))) {
            ELEVATION_TRY(require_printable());
            return found(in_its_unit(spelled_projection()),
                         "GeoTIFF's projection " + std::to_string(definition_.CTProjection));
        }
        if (is_listed(projected)) {
            return proj_.failure("EPSG:" + std::to_string(projected));
        }
        const bool has_unit = code(ProjLinearUnitsGeoKey) != 0;
        if (model == ModelTypeGeographic ||
            (model != ModelTypeProjected && !has_unit && code(GeographicTypeGeoKey) != 0)) {
            return found(geographic(), "EPSG:" + std::to_string(code(GeographicTypeGeoKey)));
        }
        if (model == ModelTypeProjected || has_unit) {
            return found(in_its_unit(proj_.make(proj_create_engineering_crs, citation(GTCitationGeoKey).c_str())),
                         "whose unit is unknown");
        }
        return static_cast<PJ*>(nullptr);
    }

    /// Null if the keys give heights no unit. GeoTIFF 1.0 puts codes of datums here too, which give none.
    PJ* vertical() {
        PJ* system = listed(VerticalCSTypeGeoKey);
        const PJ_TYPE type = system != nullptr ? proj_get_type(system) : PJ_TYPE_UNKNOWN;
        if (type != PJ_TYPE_VERTICAL_CRS) {
            if (type != PJ_TYPE_GEOGRAPHIC_3D_CRS && !is_listed(code(VerticalUnitsGeoKey))) {
                return nullptr;
            }
            system = proj_.make(proj_create_vertical_crs, "height", "unknown", nullptr, 0.0);
        }
        return is_listed(code(VerticalUnitsGeoKey)) ? in_unit(system, VerticalUnitsGeoKey, 1) : system;
    }

    ProjSession proj_;
    std::unique_ptr<ST_TIFF, void (*)(ST_TIFF*)> tags_{ST_Create(), ST_Destroy};
    std::unique_ptr<GTIF, void (*)(GTIF*)> keys_{nullptr, GTIFFree};
    GTIFDefn definition_{};
};

} // namespace

Result<GeoKeys> read_geo_keys(const GeoKeyTags& tags) { return KeyReader{tags}.read(); }

} // namespace elevation::detail
