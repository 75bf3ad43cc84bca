# strtod and snprintf follow the locale, which a host program may have set to one with a decimal comma.

cdef extern from * nogil:
    """
    #include <locale.h>
    #ifdef __APPLE__
    #include <xlocale.h>
    #endif
    """
    ctypedef void *locale_t
    int LC_ALL_MASK
    locale_t newlocale(int mask, const char *name, locale_t base)
    locale_t uselocale(locale_t locale)
    void freelocale(locale_t locale)


cdef inline locale_t enter_c_locale() noexcept nogil:
    """For this thread only. Returns what `leave_c_locale` needs."""
    return uselocale(newlocale(LC_ALL_MASK, "C", NULL))


cdef inline void leave_c_locale(locale_t earlier) noexcept nogil:
    freelocale(uselocale(earlier))
