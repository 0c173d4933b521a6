#pragma once

#include "io/dialects/metadata.hpp"

namespace climg::io {

/// The user's word on a file's dimensions. Letters alone, as in "TZYX", rename those that it has.
/// With sizes, as in "Z,C=2,Y,X", they cut its pages up anew.
class Axes {
public:
    /// Throws InvalidArgument unless the words are empty or well formed, whatever the file.
    explicit Axes(std::string_view words);

    [[nodiscard]] bool empty() const { return letters_.empty(); }

    /// Whether they give other dimensions than these, and not just other names.
    [[nodiscard]] bool overrule(const Metadata& metadata, const Page& page) const;

    /// The dimensions of the pages that are longer than 1, and last that of the samples. Refuses
    /// axes that do not fit.
    [[nodiscard]] std::vector<Dimension> applied_to(const Metadata& metadata,
                                                    const Page& page) const;

private:
    [[nodiscard]] bool may_name_samples(const Page& page) const;
    [[nodiscard]] bool rename(std::vector<Dimension>& dimensions, const Metadata& metadata,
                              const Page& page) const;
    [[nodiscard]] std::vector<Dimension> cut(Index pages, Dimension samples,
                                             const Page& page) const;

    std::string words_;
    std::string letters_;
    std::map<char, Index> sizes_;
};

} // namespace climg::io
