#pragma once

#include "kineo/support/exception.h"

namespace kineo::test {

/// The value, or an exception that fails the test with the error's message.
template <class T>
T unwrap(Result<T> result) {
    return value_or_throw(std::move(result));
}

}  // namespace kineo::test
