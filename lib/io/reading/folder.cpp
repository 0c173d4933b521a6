#include "io/reading/stack.hpp"
#include "io/tiff/extension.hpp"
#include "io/tiff/limits.hpp"

#include <algorithm>
#include <charconv>
#include <tuple>

namespace climg::io {
namespace {

namespace fs = std::filesystem;

/// A name cut into text and numbers by turns, so that "z2" sorts before "z10".
struct NaturalName {
    /// Text, then the length and the digits of the number after it, without leading zeros.
    using Part = std::tuple<std::string, std::size_t, std::string>;

    std::vector<Part> parts;
    fs::path path;

    explicit NaturalName(fs::path file) : path(std::move(file)) {
        constexpr std::string_view digits = "0123456789";
        const std::string name = lowercase(path.stem().string());
        for (std::size_t start = 0; start < name.size();) {
            const std::size_t number = std::min(name.find_first_of(digits, start), name.size());
            const std::size_t end = std::min(name.find_first_not_of(digits, number), name.size());
            const std::size_t first = std::min(name.find_first_not_of('0', number), end);
            parts.emplace_back(name.substr(start, number - start), end - first,
                               name.substr(first, end - first));
            start = end;
        }
    }

    bool operator<(const NaturalName& other) const {
        return parts != other.parts ? parts < other.parts : path < other.path;
    }
};

/// Where two names differ and by how much, if they differ in one number and nothing else.
std::optional<std::pair<std::size_t, Index>> step_between(const NaturalName& a,
                                                          const NaturalName& b) {
    const auto value = [](const NaturalName::Part& part) {
        const std::string& digits = std::get<2>(part);
        Index number = 0;
        std::from_chars(digits.data(), digits.data() + digits.size(), number);
        return number;
    };
    const auto [left, right] =
        std::mismatch(a.parts.begin(), a.parts.end(), b.parts.begin(), b.parts.end());
    if (left == a.parts.end() || right == b.parts.end() ||
        std::get<0>(*left) != std::get<0>(*right) ||
        !std::equal(left + 1, a.parts.end(), right + 1, b.parts.end())) {
        return std::nullopt;
    }
    return std::pair(static_cast<std::size_t>(left - a.parts.begin()),
                     value(*right) - value(*left));
}

/// The advice for a folder that may hold unrelated images, given one of them.
std::string one_by_one(const fs::path& file) {
    return text("if they are separate images, name them one by one, as the pattern ",
                quote((file.parent_path() / "*").concat(file.extension().native()).string()),
                " does in a shell");
}

/// A missing slice, a second channel or a stray file would otherwise pass unseen.
void notice_irregular_names(const std::vector<NaturalName>& names, const Log& log) {
    for (std::size_t i = 1; log && i < names.size(); ++i) {
        const auto step = step_between(names[i - 1], names[i]);
        if (!step || step != step_between(names[0], names[1])) {
            log(text("the files are not evenly numbered: ", quote(names[i].path.string()),
                     " is taken as the slice after ", quote(names[i - 1].path.filename().string()),
                     "; ", one_by_one(names[i].path)));
            return;
        }
    }
}

std::vector<NaturalName> list_slices(const fs::path& folder) {
    std::vector<NaturalName> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (!entry.path().filename().string().starts_with('.') &&
            has_tiff_extension(entry.path()) && !entry.is_directory()) {
            names.emplace_back(entry.path());
        }
    }
    if (names.empty()) {
        refuse("it is a folder without TIFF files");
    }
    std::sort(names.begin(), names.end());
    return names;
}

std::vector<Dimension> longer_than_one(std::vector<Dimension> dimensions) {
    std::erase_if(dimensions, [](const Dimension& dimension) { return dimension.size == 1; });
    return dimensions;
}

void append(Stack& stack, const Stack& slice, const TiffReadOptions& options) {
    const auto describe = [](const Stack& part, std::size_t pages) {
        return text(quote(part.files.front().path.filename().string()), " has ", pages, " x ",
                    part.pages.front().format);
    };
    const auto dimensions = longer_than_one(slice.metadata.dimensions);
    if (slice.pages.front().format != stack.pages.front().format ||
        dimensions != longer_than_one(stack.metadata.dimensions)) {
        refuse("its files differ in shape or type: ",
               describe(stack, stack.pages.size() / stack.files.size()), ", but ",
               describe(slice, slice.pages.size()), "; ", one_by_one(slice.files.front().path));
    }
    const auto is_channels = [](const Dimension& dimension) { return dimension.letter == 'C'; };
    if (options.axes.empty() && !std::all_of(dimensions.begin(), dimensions.end(), is_channels)) {
        refuse("its files are stacks, not slices: ", describe(slice, slice.pages.size()),
               "; name them one by one, or give axes such as TZYX to join them");
    }
    if (stack.pages.size() + slice.pages.size() > max_pages) {
        refuse("it has more than the limit of ", max_pages, " pages");
    }
    for (Page page : slice.pages) {
        page.file = stack.files.size();
        stack.pages.push_back(page);
    }
    stack.files.push_back(slice.files.front());
    if (slice.metadata.channel_names != stack.metadata.channel_names) {
        stack.metadata.channel_names.clear();
    }
}

} // namespace

Stack open_folder(const fs::path& path, const TiffReadOptions& options) {
    const auto names = naming_file("read", path, [&] { return list_slices(path); });
    Stack stack = open_file(names.front().path, options);
    TiffReadOptions quiet = options; // The first file's notices stand for all.
    quiet.log = {};
    for (std::size_t i = 1; i < names.size(); ++i) {
        const Stack slice = open_file(names[i].path, quiet);
        naming_file("read", path, [&] { append(stack, slice, options); });
    }
    auto& dimensions = stack.metadata.dimensions;
    dimensions.insert(dimensions.begin(), {'Q', std::ssize(names)});
    notice_irregular_names(names, options.log);
    return stack;
}

} // namespace climg::io
