#pragma once

#include <climg/matrix.hpp>
#include <climg/weights.hpp>

#include <string>
#include <string_view>

// Matrices and weights as spreadsheets and editors save them. The notation itself is the library's.

namespace climg::apps {

/// The bytes of a file: UTF-8, or UTF-16 after a byte-order mark. Throws InvalidArgument.
Matrix parse_saved_matrix(std::string_view bytes);
Weights parse_saved_weights(std::string_view bytes);

/// Throws FileError or InvalidArgument, which names the file.
Matrix read_matrix_file(const std::string& path);
Weights read_weights_file(const std::string& path);

} // namespace climg::apps
