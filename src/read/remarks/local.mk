libcore_la_SOURCES += \
	src/read/remarks/remarks.c src/read/remarks/remarks.h
