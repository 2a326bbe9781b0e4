libcore_la_SOURCES += \
	src/report/annotate.c src/report/annotate.h \
	src/report/compare_report.c src/report/compare_report.h \
	src/report/diff_json.c \
	src/report/diff_lines.c \
	src/report/diff_markdown.c \
	src/report/diff_report.h \
	src/report/diff_table.c \
	src/report/escape.c src/report/escape.h \
	src/report/grid.c src/report/grid.h \
	src/report/json_stream.c src/report/json_stream.h \
	src/report/llvm_order.c src/report/llvm_order.h \
	src/report/markdown.c src/report/markdown.h \
	src/report/report.c src/report/report.h \
	src/report/row_json.c src/report/row_json.h \
	src/report/size_gnu.c \
	src/report/size_report.h \
	src/report/size_rows.c \
	src/report/snapshot.c src/report/snapshot.h \
	src/report/spills_data.c \
	src/report/spills_notes.c src/report/spills_notes.h \
	src/report/spills_report.h \
	src/report/spills_table.c \
	src/report/verdict_json.c \
	src/report/verdict_report.h \
	src/report/verdict_table.c
