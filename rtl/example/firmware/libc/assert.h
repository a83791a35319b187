/* assert, which may be included again with another NDEBUG. */
#undef assert
#ifdef NDEBUG
#define assert(claim) ((void)0)
#else
#define assert(claim) ((claim) ? (void)0 : libc_assertion_failed(__FILE__, __LINE__, #claim))
#endif
#define static_assert _Static_assert

__attribute__((noreturn)) void libc_assertion_failed(const char *file, int line, const char *claim);
