# strtod and snprintf follow the locale, which a host program may have set to one with a decimal comma.

cdef extern from "system.h" nogil:
    ctypedef struct locale_t "w2v_locale":
        pass

    # For this thread only. It returns what `leave_c_locale` needs.
    locale_t enter_c_locale "w2v_enter_c_locale"()
    void leave_c_locale "w2v_leave_c_locale"(locale_t earlier)
