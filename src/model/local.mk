libcore_la_SOURCES += \
	src/model/build.c src/model/build.h \
	src/model/figures.c src/model/figures.h \
	src/model/gpu_links.h \
	src/model/metric.c src/model/metric.h \
	src/model/origins.c src/model/origins.h \
	src/model/row.h \
	src/model/snapshot_format.h
