// error.hpp

#include "release/pins.hpp"

using namespace climg;

static_assert(std::derived_from<Error, std::runtime_error>);

TEMPLATE_TEST_CASE("An error is caught as Error, with its message", "", Error, InvalidArgument,
                   OutOfMemory, DeviceError, FileError, Cancelled) {
    static_assert(std::derived_from<TestType, Error> && std::copyable<TestType>);
    CHECK_THROWS_WITH(throw TestType("a literal"), "a literal");
    CHECK_THROWS_WITH(throw TestType(std::string("a string")), "a string");
}

TEMPLATE_TEST_CASE("A handler for one kind of error catches no other kind", "", InvalidArgument,
                   OutOfMemory, DeviceError, FileError, Cancelled) {
    static_assert(std::ranges::count(std::array{std::derived_from<InvalidArgument, TestType>,
                                                std::derived_from<OutOfMemory, TestType>,
                                                std::derived_from<DeviceError, TestType>,
                                                std::derived_from<FileError, TestType>,
                                                std::derived_from<Cancelled, TestType>},
                                     true) == 1);
}
