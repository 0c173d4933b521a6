#include <climg/arrangement.hpp>
#include <climg/expression.hpp>

namespace climg {

Cast::operator Operation() const {
    return Calc{.type = type};
}

} // namespace climg
