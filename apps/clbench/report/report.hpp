#pragma once

#include "clbench/results/results.hpp"

namespace climg::bench {

struct ResultFile {
    std::string name;
    Results results;
};

/// One self-contained page, with each chart that the files hold figures for.
std::string report_page(std::vector<ResultFile> files);

} // namespace climg::bench
