#include "device/ending.hpp"

namespace climg::device {

bool Ending::try_append(const Link& link) {
    if (count_ + link.numbers.size() > numbers_.size()) {
        return false;
    }
    for (const std::uint64_t number : link.numbers) {
        numbers_[count_++] = number;
    }
    links_.push_back(link);
    return true;
}

Program Ending::added_to(Program program) const {
    std::string identity;
    for (const Link& link : links_) {
        identity += text(link.identity.size(), ':', link.identity);
    }
    program.define("STORED", type_name(links_.back().type)).generate(identity, [links = links_] {
        // Each link has a block of its own, so that all can use the same names.
        std::string code = "#define ENDING const MADE link0 = made;";
        std::string_view from = "MADE";
        for (std::size_t i = 0, first = 0; i < links.size(); first += links[i++].numbers.size()) {
            const std::string_view to = type_name(links[i].type);
            code += text(" \\\n    ", to, " link", i + 1, "; { const ", from, " made = link", i,
                         "; ", links[i].write(first), " link", i + 1, " = result; }");
            from = to;
        }
        return text(code, " const STORED result = link", links.size(), ";\n");
    });
    return program;
}

} // namespace climg::device
