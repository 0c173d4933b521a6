// Words that work-items read while others change them. Algorithms that use these must stay right
// if a read gives an older value.
//
// ALWAYS_ATOMIC   for a race detector, which then still sees every access that is not meant to race

#include "common/base.cl"

#if ALWAYS_ATOMIC
#define peek(word) atomic_or(word, 0)
#define poke(word, value) atomic_xchg(word, value)
#else
#define peek(word) (*(volatile global uint*)(word))
#define poke(word, value) (*(volatile global uint*)(word) = (value))
#endif
