#include "io/dialects/dialects.hpp"

#include "core/channels.hpp"
#include "io/dialects/imagej.hpp"
#include "io/dialects/imagej_blocks.hpp"
#include "io/dialects/lsm.hpp"
#include "io/dialects/metamorph.hpp"
#include "io/dialects/micromanager.hpp"
#include "io/dialects/ome.hpp"
#include "io/dialects/scanimage.hpp"
#include "io/dialects/shaped.hpp"
#include "io/dialects/svs.hpp"
#include "io/tiff/repairs.hpp"

#include <tiff.h>

namespace climg::io {
namespace {

template <auto Parse>
Images read_description(std::string_view description, const Tags& /*tags*/, const Clues& clues) {
    return Parse(description, clues);
}

Images read_imagej(std::string_view description, const Tags& tags, const Clues& clues) {
    Images images = parse_imagej(description, clues);
    const auto sizes = tags.find(imagej_sizes_tag);
    const auto blocks = tags.find(imagej_blocks_tag);
    if (!images.empty() && sizes && blocks) {
        parse_imagej_blocks(tags.directories.bytes(), *sizes, *blocks, clues, images.front());
    }
    return images;
}

Images read_lsm(std::string_view /*description*/, const Tags& tags, const Clues& clues) {
    const auto record = tags.find(lsm_tag);
    return record ? parse_lsm(tags.directories.bytes(), record->offset, clues) : Images();
}

Images read_micromanager(std::string_view /*description*/, const Tags& tags, const Clues& clues) {
    const auto notes_on = [&](Index page) {
        const std::uint64_t directory = clues.all[static_cast<std::size_t>(page)].directory;
        return Tags{tags.directories, directory}.words(micromanager_tag);
    };
    return tags.find(micromanager_tag)
               ? parse_micromanager(tags.directories.bytes(), notes_on, clues)
               : Images();
}

Images read_stk(std::string_view /*description*/, const Tags& tags, const Clues& clues) {
    const auto settings = tags.find(stk_settings_tag);
    const auto planes = tags.find(stk_planes_tag);
    return settings || planes ? Images{parse_stk(tags.directories.bytes(), settings, planes, clues)}
                              : Images();
}

struct Dialect {
    std::string_view name;
    Images (*read)(std::string_view description, const Tags&, const Clues&);
    /// Whether it speaks for all the pages of a file, and so is read only from the first run.
    bool describes_file = false;
};

/// The first that knows a file reads it.
constexpr std::array<Dialect, 9> dialects{{
    {"OME", read_description<parse_ome>, true},
    {"Micro-Manager", read_micromanager, true},
    {"ImageJ", read_imagej},
    {"LSM", read_lsm, true},
    {"ScanImage", read_description<parse_scanimage>, true},
    {"Aperio", read_description<parse_svs>, true},
    {"tifffile", read_description<parse_shaped>},
    {"MetaMorph", read_description<parse_metaseries>},
    {"MetaMorph", read_stk},
}};

/// Fills in what the dialect has left open, from TIFF's own tags.
void complete(Metadata& image, const Tags& tags, const Clues& clues) {
    const auto measured = [&](std::optional<double> size) {
        const auto length = length_from(size, clues.resolution_unit);
        return length && length->in(Unit::cm) < coarsest_optical_pixel.value ? length
                                                                             : std::nullopt;
    };
    const auto height = measured(clues.pixel_height);
    const auto width = measured(clues.pixel_width);
    Spacing& spacing = image.spacing;
    if (!spacing.y && !spacing.x && (height || width) &&
        (!spacing.z || spacing.unit != Unit::pixel)) {
        const auto convert = [&](std::optional<Length> length) {
            return length && spacing.z ? Length{length->in(spacing.unit), spacing.unit} : length;
        };
        spacing =
            spacing_from({length_from(spacing.z, spacing.unit), convert(height), convert(width)});
        image.sized_by_tags = true;
    }
    const bool has_colour =
        !image.channels.empty() && !lookup_table_of(image.channels.front()).empty();
    if (auto palette = tags.palette();
        !palette.empty() && image.channels.size() <= 1 && !has_colour) {
        image.channels.resize(1);
        set_lookup_table(image.channels.front(), std::move(palette));
    }
}

} // namespace

Images read_images(const Tags& tags, std::string_view description, Clues clues) {
    clues.pixel_height = tags.pixel_size(TIFFTAG_YRESOLUTION);
    clues.pixel_width = tags.pixel_size(TIFFTAG_XRESOLUTION);
    clues.resolution_unit = tags.resolution_unit();
    clues.software = tags.words(TIFFTAG_SOFTWARE);
    Images images(1);
    for (const Dialect& dialect : dialects) {
        if (dialect.describes_file && !clues.is_first_run) {
            continue;
        }
        if (Images found = dialect.read(description, tags, clues); !found.empty()) {
            images = std::move(found);
            for (Metadata& image : images) {
                image.dialect = dialect.name;
            }
            break;
        }
    }
    for (Metadata& image : images) {
        complete(image, tags, clues);
    }
    return images;
}

} // namespace climg::io
