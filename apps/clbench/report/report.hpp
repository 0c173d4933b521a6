#pragma once

#include "clbench/results/results.hpp"

namespace climg::bench {

struct ResultFile {
    std::string name;
    Results results;
};

/// How every report begins.
inline constexpr std::string_view doctype = "<!doctype html>";

/// One self-contained page, with a summary and each chart that the files hold figures for.
std::string report_page(std::vector<ResultFile> files);

} // namespace climg::bench
