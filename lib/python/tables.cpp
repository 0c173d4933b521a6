#include "core/pixel.hpp"
#include "python/binding.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/vector.h>

namespace climg::python {
namespace {

template <class T> nb::object to_column(const nb::module_& numpy, const std::vector<T>& values) {
    if constexpr (std::is_same_v<T, std::string>) {
        return numpy.attr("array")(values, "str");
    } else {
        const nb::bytearray bytes(values.data(), values.size() * sizeof(T));
        return numpy.attr("frombuffer")(bytes, to_string(pixel_type_of<T>));
    }
}

template <class T> std::vector<T> from_column(nb::handle array) {
    return nb::cast<std::vector<T>>(array.attr("tolist")());
}

} // namespace

Table to_table(const nb::dict& columns) {
    std::vector<Column> table;
    for (const auto [name, array] : columns) {
        const auto kind = nb::cast<std::string>(array.attr("dtype").attr("kind"));
        table.push_back({nb::cast<std::string>(name),
                         kind == "i"   ? Column::Values(from_column<std::int64_t>(array))
                         : kind == "u" ? Column::Values(from_column<std::uint64_t>(array))
                         : kind == "f" ? Column::Values(from_column<double>(array))
                                       : Column::Values(from_column<std::string>(array))});
    }
    return Table(std::move(table));
}

Columns to_columns(const Table& table) {
    const nb::module_ numpy = nb::module_::import_("numpy");
    Columns columns;
    for (const Column& column : table.columns()) {
        columns[nb::cast(column.name)] =
            std::visit([&](const auto& values) { return to_column(numpy, values); }, column.values);
    }
    return columns;
}

void bind_tables(nb::module_& module) {
    module.def("write_csv", [](const std::filesystem::path& path, const nb::dict& columns) {
        write_csv(path, to_table(columns));
    });
}

} // namespace climg::python
