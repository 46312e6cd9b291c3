/* The files of web/, which the program holds so that it needs none of them where it is installed.
 */
#pragma once

extern const char mk_report_style[], mk_suite_script[], mk_timeline_script[];
