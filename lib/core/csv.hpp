#pragma once

#include <climg/table.hpp>

#include <string>

// The two parts of what write_csv() writes, for putting several tables under one header.

namespace climg {

std::string csv_header(const Table& table);
std::string csv_rows(const Table& table);

} // namespace climg
