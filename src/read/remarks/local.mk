libcore_la_SOURCES += \
	src/read/remarks/bitstream.c src/read/remarks/bitstream.h \
	src/read/remarks/container.c src/read/remarks/container.h \
	src/read/remarks/remarks.c src/read/remarks/remarks.h \
	src/read/remarks/separate.c src/read/remarks/separate.h \
	src/read/remarks/tally.c src/read/remarks/tally.h \
	src/read/remarks/yaml_feed.c src/read/remarks/yaml_feed.h \
	src/read/remarks/yaml_stream.c src/read/remarks/yaml_stream.h
