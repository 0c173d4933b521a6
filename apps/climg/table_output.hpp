#pragma once

#include <climg/table.hpp>

#include <filesystem>

namespace climg::apps {

/// Whether a name ends in .csv or .json.
bool names_table(const std::filesystem::path& path);

/// The table with a last column `file`, which has this text in every row.
Table with_file_column(const Table& table, const std::string& file);

/// Puts the tables of a batch one below the other: in a CSV or JSON file, or on standard output.
class TableOutput {
public:
    /// An empty path means standard output. Throws FileError at once if the file could not be made.
    TableOutput(std::filesystem::path path, bool overwrite);

    /// A file gets the columns of all its tables, with NaN where one lacks some. On standard output
    /// the header is already printed, so other columns throw InvalidArgument.
    void add(Table table);

    /// Writes the file, unless no table was added. Throws FileError.
    void commit() const;

private:
    std::filesystem::path path_;
    bool overwrite_;
    std::string header_;
    std::vector<Table> tables_;
};

} // namespace climg::apps
