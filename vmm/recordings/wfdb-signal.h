/* The signal files of a WFDB record, as the WFDB Applications Guide gives them in signal(5). */
#pragma once

#include "vmm/recordings/wfdb-header.h"

/* The samples of one of the header's signals, as in an MkRecording. Sets MK_ERROR_INPUT. */
GBytes *mk_wfdb_signal_read(MkFiles *files, const MkWfdbHeader *header, const MkWfdbSignal *signal,
                            GError **error);
