#pragma once

#include "io/reading/axes.hpp"
#include "io/reading/neighbours.hpp"
#include "io/reading/stack.hpp"

#include <climg/tiff.hpp>

namespace climg::io {

/// One image that can be read from a file.
struct Series {
    Metadata metadata = {};
    std::vector<Index> run = {}; ///< Its pages, unless the metadata places them.
    bool auxiliary = false;      ///< As in TiffSeries.
};

/// The images that a file holds, or has a part of.
class Catalogue {
public:
    /// For a companion, those of all the files that it describes.
    Catalogue(const std::filesystem::path& path, const TiffReadOptions& options);

    /// The auxiliary ones come last.
    [[nodiscard]] const std::vector<Series>& series() const { return series_; }

    /// Refuses a wrong number, and a missing one unless only one image is not auxiliary.
    [[nodiscard]] const Series& choose(std::optional<Index> number) const;

    [[nodiscard]] Stack open(const Series& series);

private:
    void list_series(const Directories& directories, Clues clues, const Axes& axes);
    [[nodiscard]] std::vector<Placed> place_run(const Series& series, Stack& stack) const;
    [[nodiscard]] std::vector<Placed> follow_placements(Stack& stack, std::string& lost_file);

    Neighbours neighbours_;
    Contents contents_;
    /// Where the file's directories and its description lie, which pixels cannot.
    std::vector<std::uint64_t> structures_;
    std::vector<Series> series_;
    Log log_;
};

/// The image that the options choose. Its errors name the file.
Stack open_file(const std::filesystem::path& path, const TiffReadOptions& options);

} // namespace climg::io
