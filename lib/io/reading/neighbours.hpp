#pragma once

#include "io/dialects/metadata.hpp"
#include "io/tiff/contents.hpp"

namespace climg::io {

/// Whether it is named as OME-XML in a file of its own is, and is not a TIFF.
bool is_companion(const std::filesystem::path& path);

/// The OME-XML of such a file, or a TIFF's description, up to so many bytes.
std::string read_xml(const std::filesystem::path& path, std::uint64_t most = UINT64_MAX);

/// The other files that one file's metadata refers to. None outside its folder is ever opened.
class Neighbours {
public:
    explicit Neighbours(const std::filesystem::path& own);

    /// By its name, or if it has been renamed, by its UUID. Nothing if it is not there.
    std::optional<std::filesystem::path> find(const Reference& reference);

    /// Null if it is not there.
    const Contents* contents_of(const Reference& reference);

private:
    [[nodiscard]] bool is_inside(const std::filesystem::path& name) const;
    const std::map<std::string, std::filesystem::path>& by_uuid();

    std::filesystem::path folder_;
    bool follows_links_;
    std::optional<std::map<std::string, std::filesystem::path>> by_uuid_;
    std::map<Reference, std::optional<Contents>> contents_;
};

} // namespace climg::io
