#include "vmm/report/assets.h"

#include "vmm/report/web-text.h"

const char mk_report_style[] = MK_STYLE;
const char mk_suite_script[] = MK_SUITE_SCRIPT;
const char mk_timeline_script[] = MK_TIMELINE_SCRIPT;
