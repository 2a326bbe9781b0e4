#ifndef OBJSIZEDIFF_H
#define OBJSIZEDIFF_H

enum osd_cause {
	OSD_IO = 1,	 /* the system could not read or write the file */
	OSD_MALFORMED,	 /* cut short, or against its own format */
	OSD_UNSUPPORTED, /* sound, but not something that can be measured */
	OSD_NO_MEMORY,
};

#endif
