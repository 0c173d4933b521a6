#include "clbench/commands.hpp"
#include "clbench/html.hpp"
#include "clbench/layout.hpp"
#include "clbench/output_file.hpp"
#include "clbench/report.hpp"
#include "clbench/result_file.hpp"

#include <iostream>

namespace climg::bench {

void write_report(const std::vector<std::string>& files, const std::string& page) {
    OutputFile output(page, doctype, "a report");
    std::vector<ResultFile> results;
    results.reserve(files.size());
    for (const std::filesystem::path file : files) {
        results.push_back({file.filename().string(), read_results(file)});
    }
    output.write(report_page(std::move(results)));
    std::cout << "Wrote " << quote(page) << " from " << format_count(files.size(), "file") << ".\n";
}

} // namespace climg::bench
