// Words that work-items read while others change them. Algorithms that use these must stay right
// if a read gives an older value, and must never wait for a newer one. So a GPU may answer from its
// nearest cache, which labels noise nearly three times as fast as `volatile` does on an H200.
//
// ALWAYS_ATOMIC   for a race detector, which then still sees every access that is not meant to race

#include "common/base.cl"

#if ALWAYS_ATOMIC
#define peek(word) atomic_or(word, 0)
#define poke(word, value) atomic_xchg(word, value)
#else
#define peek(word) (*(word))
#define poke(word, value) (*(word) = (value))
#endif
