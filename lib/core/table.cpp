#include "core/text.hpp"

#include <climg/error.hpp>
#include <climg/table.hpp>

#include <algorithm>
#include <array>

namespace climg {
namespace {

std::size_t length_of(const Column& column) {
    return std::visit([](const auto& values) { return values.size(); }, column.values);
}

std::string_view type_of(const Column::Values& values) {
    return std::array{"int64", "uint64", "double", "text"}[values.index()];
}

} // namespace

Table::Table(std::vector<Column> columns) : columns_(std::move(columns)) {
    for (auto column = columns_.begin(); column != columns_.end(); ++column) {
        if (length_of(*column) != rows()) {
            throw InvalidArgument(text("the column ", quote(column->name), " has ",
                                       length_of(*column), " rows; the first has ", rows()));
        }
        if (std::any_of(columns_.begin(), column,
                        [&](const Column& earlier) { return earlier.name == column->name; })) {
            throw InvalidArgument(text("two columns are called ", quote(column->name)));
        }
    }
}

std::size_t Table::rows() const {
    return columns_.empty() ? 0 : length_of(columns_.front());
}

const Column& Table::find(std::string_view name, const Column::Values& like) const {
    std::vector<std::string> names;
    for (const Column& column : columns_) {
        if (column.name != name) {
            names.push_back(column.name);
        } else if (column.values.index() == like.index()) {
            return column;
        } else {
            throw InvalidArgument(text("the column ", quote(name), " holds ",
                                       type_of(column.values), ", not ", type_of(like)));
        }
    }
    throw InvalidArgument(
        text("there is no column ", quote(name), "; the table has ", join(names, ", ")));
}

} // namespace climg
