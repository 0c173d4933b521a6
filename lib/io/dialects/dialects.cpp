#include "io/dialects/dialects.hpp"

#include "io/dialects/imagej.hpp"
#include "io/dialects/metamorph.hpp"
#include "io/dialects/ome.hpp"
#include "io/dialects/shaped.hpp"

namespace climg::io {
namespace {

template <auto Parse>
std::optional<Metadata> read_description(std::string_view description, const Tags& /*tags*/,
                                         const Clues& clues) {
    return Parse(description, clues);
}

std::optional<Metadata> read_imagej(std::string_view description, const Tags& tags,
                                    const Clues& clues) {
    auto metadata = parse_imagej(description, clues);
    if (!metadata) {
        return std::nullopt;
    }
    const auto sizes = tags.find(imagej_sizes_tag);
    const auto blocks = tags.find(imagej_blocks_tag);
    if (sizes && blocks) {
        metadata->channel_names =
            parse_imagej_labels(tags.directories.bytes(), *sizes, *blocks, metadata->dimensions);
    }
    return metadata;
}

std::optional<Metadata> read_stk(std::string_view /*description*/, const Tags& tags,
                                 const Clues& clues) {
    return parse_stk(tags.directories.bytes(), tags.find(stk_settings_tag),
                     tags.find(stk_planes_tag), clues);
}

using Dialect = std::optional<Metadata> (*)(std::string_view, const Tags&, const Clues&);

/// The first that knows a file reads it.
constexpr std::array<Dialect, 5> dialects{read_imagej, read_description<parse_ome>,
                                          read_description<parse_shaped>,
                                          read_description<parse_metaseries>, read_stk};

Metadata read_any_dialect(const Tags& tags, const Clues& clues) {
    std::string description = tags.description();
    if (description.empty()) {
        description = Tags{tags.directories, tags.directories.offsets().front()}.description();
    }
    for (const Dialect read : dialects) {
        if (auto metadata = read(description, tags, clues)) {
            return std::move(*metadata);
        }
    }
    return {};
}

Spacing spacing_by_resolution(const Clues& clues) {
    const auto measured = [&](std::optional<double> size) {
        const auto length = length_from(size, clues.resolution_unit);
        return length && length->in(Unit::cm) < coarsest_optical_pixel.value ? length
                                                                             : std::nullopt;
    };
    return spacing_from({std::nullopt, measured(clues.pixel_height), measured(clues.pixel_width)});
}

} // namespace

Metadata read_metadata(const Tags& tags, const Clues& clues) {
    Metadata metadata = read_any_dialect(tags, clues);
    if (metadata.spacing == Spacing{}) {
        metadata.spacing = spacing_by_resolution(clues);
    }
    return metadata;
}

} // namespace climg::io
