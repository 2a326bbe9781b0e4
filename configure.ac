AC_PREREQ([2.69])
AC_INIT([objsizediff], [0.2.0])
AC_CONFIG_SRCDIR([include/objsizediff.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_ARG_VAR([CC_FOR_BUILD], [C compiler for a program that runs during the build])
AS_IF([test "$cross_compiling" = yes], [: "${CC_FOR_BUILD=cc}"], [: "${CC_FOR_BUILD=$CC}"])
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
LT_INIT([disable-static])

PKG_CHECK_MODULES([DEPS], [libelf libdw >= 0.186 jansson yaml-0.1 zlib libzstd liblz4 liblzma])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

AC_CHECK_HEADERS([libiberty/demangle.h demangle.h], [have_demangle_h=yes; break])
AC_CHECK_LIB([iberty], [rust_demangle_callback], [:], [have_demangle_h=])
AS_IF([test -z "$have_demangle_h"], [AC_MSG_ERROR([libiberty and its demangle.h are needed])])

OSD_CHECK_LLVM_DEMANGLE
OSD_CHECK_BFD

WARNINGS="-Wall -Wextra -Wconversion -Wshadow -Wvla -Wformat=2 -Wundef -Wwrite-strings"
WARNINGS="$WARNINGS -Wstrict-prototypes -Wmissing-prototypes -Wpointer-arith"
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_CONFIG_FILES([Makefile src/api/objsizediff.pc])
AC_OUTPUT
