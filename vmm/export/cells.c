#include "vmm/export/cells.h"

#include "vmm/evidence/text.h"

#include <csv.h>

void mk_csv_text(FILE *file, const char *text)
{
    g_autofree char *printable = mk_printable(text);
    char first = printable[strspn(printable, " ")];
    g_autofree char *cell =
        g_strconcat(first != '\0' && strchr("=+-@", first) != NULL ? "'" : "", printable, NULL);

    csv_fwrite(file, cell, strlen(cell));
}

void mk_csv_time(FILE *file, MkTime time)
{
    fprintf(file, "%jd.%09jd", (intmax_t)(time / MK_SECOND), (intmax_t)(time % MK_SECOND));
}
