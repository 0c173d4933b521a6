#include "info.hpp"

#include "common/command_line.hpp"
#include "core/spacing.hpp"

#include <iostream>
#include <sstream>

#include <nlohmann/json.hpp>

namespace climg::apps {
namespace {

std::string to_json(const std::string& path, const TiffSource& source) {
    using Json = nlohmann::ordered_json;
    const ImageInfo& info = source.info();
    const Shape& shape = info.shape;
    Json spacing = Json::array();
    for (const auto& size : per_axis(info.spacing)) {
        spacing.push_back(size ? Json(*size) : Json());
    }
    const Json object{
        {"path", path},
        {"shape", {shape.t, shape.c, shape.z, shape.y, shape.x}},
        {"dtype", to_string(info.type)},
        {"spacing", spacing},
        {"unit", is_known(info.spacing) ? Json(to_string(info.spacing.unit)) : Json()},
        {"rgb", info.rgb},
        {"channel_names", info.channel_names},
        {"z_is_assumed", source.z_is_assumed()}};
    return object.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string describe(const Spacing& spacing) {
    if (!is_known(spacing)) {
        return "unknown";
    }
    std::ostringstream words;
    for (std::size_t i = 0; i < spatial_axes.size(); ++i) {
        words << (i > 0 ? ", " : "") << letter(spatial_axes[i]) << ' ';
        if (const auto size = per_axis(spacing)[i]) {
            words << *size << (spacing.unit == Unit::pixel ? "" : text(' ', spacing.unit));
        } else {
            words << "unknown";
        }
    }
    return words.str();
}

std::string to_words(const std::string& path, const TiffSource& source) {
    const ImageInfo& info = source.info();
    std::vector<std::string> sizes;
    sizes.reserve(all_axes.size());
    for (const Axis axis : all_axes) {
        sizes.push_back(text(letter(axis), ' ', info.shape[axis]));
    }
    std::vector<std::string> names;
    names.reserve(info.channel_names.size());
    for (const std::string& name : info.channel_names) {
        names.push_back(quote(name));
    }
    return text(quote(path), "\n  shape     ", join(sizes, ", "),
                source.z_is_assumed() ? " (unlabelled pages taken as z)" : "", "\n  pixels    ",
                info.type, info.rgb ? " RGB, " : ", ", format_bytes(info.bytes()), "\n  spacing   ",
                describe(info.spacing), names.empty() ? "" : "\n  channels  ", join(names, ", "),
                '\n');
}

} // namespace

int print_info(const std::vector<std::string>& paths, const TiffReadOptions& options,
               bool as_json) {
    int status = exit_success;
    for (const std::string& path : paths) {
        try {
            const TiffSource source(path, options);
            std::cout << (as_json ? to_json : to_words)(path, source) << std::flush;
        } catch (const FileError& error) {
            status = report(error);
        }
    }
    return status;
}

} // namespace climg::apps
