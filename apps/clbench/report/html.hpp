#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace climg::bench {

/// A piece of a page. A string becomes one only by being escaped, so names from files stay text.
class Html {
public:
    using Attributes = std::vector<std::pair<const char*, std::string>>;

    Html() = default;
    Html(const std::string& words);
    Html(const char* words) : Html(std::string(words)) {}
    Html(const char* tag, const Attributes& attributes, const Html& content = {});

    /// A whole page, which loads nothing and runs nothing.
    static std::string page(const std::string& title, std::string_view style, const Html& body);

    [[nodiscard]] bool empty() const { return markup_.empty(); }

    Html& operator+=(const Html& more) {
        markup_ += more.markup_;
        return *this;
    }
    friend Html operator+(Html first, const Html& second) { return first += second; }

private:
    std::string markup_;
};

/// How every page() begins.
inline constexpr std::string_view doctype = "<!doctype html>";

/// The first row is the heading.
Html html_table(const std::vector<std::vector<std::string>>& rows, const char* style_class);

} // namespace climg::bench
