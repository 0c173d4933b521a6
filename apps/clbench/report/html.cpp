#include "clbench/report/html.hpp"

#include "core/text.hpp"

namespace climg::bench {

Html::Html(const std::string& words) {
    for (const char character : words) {
        switch (character) {
        case '&': markup_ += "&amp;"; break;
        case '<': markup_ += "&lt;"; break;
        case '>': markup_ += "&gt;"; break;
        case '"': markup_ += "&quot;"; break;
        default: markup_ += character;
        }
    }
}

Html::Html(const char* tag, const Attributes& attributes, const Html& content)
    : markup_(text('<', tag)) {
    for (const auto& [name, value] : attributes) {
        markup_ += text(' ', name, "=\"", Html(value).markup_, '"');
    }
    markup_ += text('>', content.markup_, "</", tag, '>');
}

std::string Html::page(const std::string& title, std::string_view style, const Html& body) {
    return text(doctype, R"(
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
)",
                Html("title", {}, title).markup_, "\n<style>\n", style, "</style>\n",
                Html("body", {}, body).markup_, "\n</html>\n");
}

Html html_table(const std::vector<std::vector<std::string>>& rows, const char* style_class) {
    Html lines;
    for (const auto& row : rows) {
        Html cells;
        for (const std::string& cell : row) {
            cells += Html(&row == &rows.front() ? "th" : "td", {}, cell);
        }
        lines += Html("tr", {}, cells);
    }
    return {"div", {{"class", style_class}}, Html("table", {}, lines)};
}

} // namespace climg::bench
