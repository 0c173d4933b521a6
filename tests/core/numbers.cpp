#include "core/text.hpp"
#include "support/catch.hpp"

TEST_CASE("a plus sign changes nothing about a number") {
    const auto read = [](const std::string& word) {
        const auto number = climg::parse_scalar(word);
        return number ? climg::text(number->value().index(), ": ", *number) : "none";
    };
    for (const std::string word : {"5", "9007199254740993", "18446744073709551615", "0.5", "inf"}) {
        CHECK(read('+' + word) == read(word));
    }
    CHECK(read("+9007199254740993") == "0: 9007199254740993");
    for (const char* word : {"+", "++5", "+-5", "-+5"}) {
        CHECK(read(word) == "none");
    }
}
