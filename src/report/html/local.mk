HTML_CODE = \
	$(srcdir)/src/report/html/model.js \
	$(srcdir)/src/report/html/reasons.js \
	$(srcdir)/src/report/html/portrait.js \
	$(srcdir)/src/report/html/treemap.js \
	$(srcdir)/src/report/html/table.js \
	$(srcdir)/src/report/html/view.js \
	$(srcdir)/src/report/html/main.js
HTML_PAGE = $(srcdir)/src/report/html/page.html
HTML_STYLE = $(srcdir)/src/report/html/page.css
HTML_EMBED = $(srcdir)/src/report/html/embed.sh

html_assets.c: $(HTML_EMBED) $(HTML_PAGE) $(HTML_STYLE) $(HTML_CODE)
	$(AM_V_GEN){ echo '#include "report/html/assets.h"' && \
		$(SHELL) $(HTML_EMBED) html_page $(HTML_PAGE) && \
		$(SHELL) $(HTML_EMBED) html_style $(HTML_STYLE) && \
		$(SHELL) $(HTML_EMBED) html_script $(HTML_CODE); } >$@.tmp && mv $@.tmp $@

CLEANFILES += html_assets.c
EXTRA_DIST += $(HTML_EMBED) $(HTML_PAGE) $(HTML_STYLE) $(HTML_CODE)
nodist_libcore_la_SOURCES += html_assets.c
libcore_la_SOURCES += \
	src/report/html/assets.h \
	src/report/html/contents.c src/report/html/contents.h \
	src/report/html/families.c src/report/html/families.h \
	src/report/html/groupings.c src/report/html/groupings.h \
	src/report/html/packing.c src/report/html/packing.h \
	src/report/html/page.c src/report/html/page.h \
	src/report/html/page_data.c src/report/html/page_data.h \
	src/report/html/pieces.c src/report/html/pieces.h \
	src/report/html/reasons.c src/report/html/reasons.h \
	src/report/html/writer.c src/report/html/writer.h
