#include "core/text.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

#include <climg/error.hpp>
#include <climg/table.hpp>

#include <bit>
#include <cmath>
#include <limits>
#include <random>

namespace {

std::string csv_of(const climg::Table& table) {
    std::ostringstream stream;
    climg::write_csv(stream, table);
    return stream.str();
}

template <class T> std::string csv_of_cells(const std::vector<T>& values) {
    return csv_of(climg::Table({{"a", values}})).substr(2);
}

std::string csv_of_text(const std::string& words) {
    return csv_of_cells(std::vector{words});
}

} // namespace

TEST_CASE("a CSV has the names of the columns, and then a line for each row") {
    const climg::Table table({{"t", std::vector<std::int64_t>{0, -1}},
                              {"mean", std::vector{0.1, 2.0}},
                              {"=a,b", std::vector<std::string>{"µm", "a b"}}});
    CHECK(csv_of(table) == "t,mean,\"'=a,b\"\n0,0.1,µm\n-1,2,a b\n");
    CHECK(csv_of(climg::Table({{"t"}, {"c"}})) == "t,c\n");
}

TEST_CASE("the numbers of a CSV read back exactly") {
    CHECK(csv_of_cells(std::vector{std::numeric_limits<std::int64_t>::min()}) ==
          "-9223372036854775808\n");
    CHECK(csv_of_cells(std::vector{std::numeric_limits<std::uint64_t>::max()}) ==
          "18446744073709551615\n");
    const double nan = std::numeric_limits<double>::quiet_NaN();
    const double infinity = std::numeric_limits<double>::infinity();
    CHECK(csv_of_cells(std::vector{nan, -nan, infinity, -infinity}) == "nan\nnan\ninf\n-inf\n");

    std::mt19937_64 random(1);
    for (int i = 0; i < 1000; ++i) {
        if (const auto value = std::bit_cast<double>(random()); !std::isnan(value)) {
            CHECK(std::strtod(csv_of_cells(std::vector{value}).c_str(), nullptr) == value);
        }
    }
}

TEST_CASE("text in a CSV stays in its cell") {
    CHECK(csv_of_text("a,b") == "\"a,b\"\n");
    CHECK(csv_of_text("a;b") == "\"a;b\"\n");
    CHECK(csv_of_text("5\" dish") == "\"5\"\" dish\"\n");
    CHECK(csv_of_text("a\r\nb") == "\"a\r\nb\"\n");
    CHECK(csv_of_text("") == "\"\"\n");
}

TEST_CASE("text in a CSV is neither a formula nor a number") {
    for (const std::string words : {"=1+1", "+A1", "-a.tif", "@SUM(A1)"}) {
        CHECK(csv_of_text(words) == climg::text('\'', words, '\n'));
    }
    for (const std::string words : {" =1+1", "\tA1", "\rA1", "=IF(A1,1,2)", "-5"}) {
        CHECK(csv_of_text(words) == climg::text("\"'", words, "\"\n"));
    }
    CHECK(csv_of_text("a=b") == "a=b\n");
    CHECK(csv_of_text("007") == "\"007\"\n");
}

TEST_CASE("a CSV file replaces the old one, or is an error that leaves nothing") {
    const ScratchFolder folder;
    const climg::Table table({{"t", std::vector<std::int64_t>{7}}});
    write_file(folder / "a.csv", "something longer than the table");
    climg::write_csv(folder / "a.csv", table);
    CHECK(read_file(folder / "a.csv") == "t\n7\n");
    CHECK_THROWS_AS(climg::write_csv(folder / "missing/a.csv", table), climg::FileError);
    CHECK_THROWS_AS(climg::write_csv(folder.path(), table), climg::FileError);
    CHECK(folder.file_count() == 1);
}
