#include "io/dialects/xml.hpp"

#include "core/file.hpp"
#include "io/tiff/limits.hpp"

#include <algorithm>

namespace climg::io {
namespace {

struct DepthCheck : pugi::xml_tree_walker {
    bool for_each(pugi::xml_node& /*node*/) override { return depth() < max_metadata_depth; }
};

/// A stream would tie us to the C++ library that pugixml was built with.
struct StringWriter : pugi::xml_writer {
    std::string words;

    void write(const void* data, std::size_t size) override {
        words.append(static_cast<const char*>(data), size);
    }
};

} // namespace

pugi::xml_document parse_xml(std::string_view description) {
    const auto items = std::count_if(description.begin(), description.end(), [](char character) {
        return character == '<' || character == '=';
    });
    if (static_cast<std::uint64_t>(items) > max_metadata_items) {
        refuse("its XML has ", items, " tags and attributes; expected at most ",
               max_metadata_items);
    }
    pugi::xml_document document;
    const auto result = document.load_buffer(description.data(), description.size());
    if (!result) {
        refuse("its XML is damaged at character ", result.offset, " (", result.description(), ")");
    }
    if (DepthCheck check; !document.traverse(check)) {
        refuse("its XML is nested deeper than the limit of ", max_metadata_depth);
    }
    return document;
}

std::string to_text(const pugi::xml_document& document) {
    StringWriter writer;
    document.save(writer, "", pugi::format_raw, pugi::encoding_utf8);
    return std::move(writer.words);
}

std::string_view local_name(const pugi::xml_node& node) {
    const std::string_view name = node.name();
    return name.substr(name.find(':') + 1);
}

std::vector<pugi::xml_node> children_named(const pugi::xml_node& parent, std::string_view name) {
    std::vector<pugi::xml_node> found;
    for (const pugi::xml_node& child : parent.children()) {
        if (local_name(child) == name) {
            found.push_back(child);
        }
    }
    return found;
}

} // namespace climg::io
