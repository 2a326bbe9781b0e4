// The page's own files, each ending in a NUL. The build makes these arrays with embed.sh.
#pragma once

extern const unsigned char html_page[], html_style[], html_script[];
