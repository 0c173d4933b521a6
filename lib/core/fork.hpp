#pragma once

#include <mutex>

// A child of fork() has only the thread that forked. A lock that another thread held at that moment
// would stay locked in the child for ever.

namespace climg {

/// A lock that fork() waits for, so a child finds it free and what it guards in one piece. The
/// whole process shares it: hold it for a few instructions, and call nothing that takes it.
[[nodiscard]] std::unique_lock<std::mutex> hold_off_fork();

/// One more in a child of fork() than in its parent.
unsigned fork_generation();

} // namespace climg
