// Turns on the bounds checks of the C++ standard library. libc++ has renamed its switch twice, and refuses old names.

#define _GLIBCXX_ASSERTIONS 1

#if __has_include(<__assertion_handler>)
#define _LIBCPP_HARDENING_MODE _LIBCPP_HARDENING_MODE_DEBUG
#elif __has_include(<__assert>)
#define _LIBCPP_ENABLE_ASSERTIONS 1
#else
#define _LIBCPP_DEBUG 0
#endif
