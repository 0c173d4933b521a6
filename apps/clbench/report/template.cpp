#include "clbench/report/template.hpp"

#include <nlohmann/json.hpp>

namespace climg::bench {
namespace {

std::string escaped(const std::string& words) {
    std::string markup;
    for (const char character : words) {
        switch (character) {
        case '&': markup += "&amp;"; break;
        case '<': markup += "&lt;"; break;
        case '>': markup += "&gt;"; break;
        case '"': markup += "&quot;"; break;
        default: markup += character;
        }
    }
    return markup;
}

} // namespace

std::string fill_template(std::string_view page, const Values& values) {
    /// Takes what comes before a mark off the page, and drops the mark.
    const auto take_until = [&page](const std::string& mark) {
        const std::string_view before = page.substr(0, page.find(mark));
        page.remove_prefix(std::min(before.size() + mark.size(), page.size()));
        return std::string(before);
    };
    std::string filled = take_until("{{");
    for (; !page.empty(); filled += take_until("{{")) {
        const std::string tag = take_until("}}");
        if (!tag.starts_with('#')) {
            const Values& value = values.at(tag);
            filled += value.is_string() ? escaped(value) : value.dump();
            continue;
        }
        const std::string section = take_until("{{/" + tag.substr(1) + "}}");
        const Values value = values.value(tag.substr(1), Values());
        for (const Values& member : value.is_object() ? Values::array({value}) : value) {
            filled += fill_template(section, member);
        }
    }
    return filled;
}

} // namespace climg::bench
