libcore_la_SOURCES += \
	src/isa/isa.h
