#pragma once

/// Marks what a shared libclimg exports. Everything else is hidden.
#if defined(__GNUC__)
#define CLIMG_API __attribute__((visibility("default")))
#else
#define CLIMG_API
#endif
