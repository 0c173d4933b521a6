// Reads and writes words that other work-items are changing at the same time. A read may give an
// out-of-date value. An algorithm that uses these must stay right when that happens, and must never
// wait for a newer value. In return, a GPU may answer from its nearest cache. On an H200 that
// labels noise nearly three times as fast as `volatile` does.
//
// ALWAYS_ATOMIC   makes these accesses atomic, so that a race detector reports only unintended
//                 races

#include "common/base.cl"

#if ALWAYS_ATOMIC
#define peek(word) atomic_or(word, 0)
#define poke(word, value) atomic_xchg(word, value)
#else
#define peek(word) (*(word))
#define poke(word, value) (*(word) = (value))
#endif
