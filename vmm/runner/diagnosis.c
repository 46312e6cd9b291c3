#include "vmm/runner/diagnosis.h"

#include "device-models/chips/stock/stock.h"
#include "vmm/checks/wording.h"
#include "vmm/firmware/location.h"

/* A slow wait: so many reads, the last of them at most a second before a failure or the end. */
enum { SLOW_POLLS = 10 };

static const uint32_t NVIC_ISER = 0xE000E100;

char *mk_diagnose_location(MkEmulator *emulator, const MkDevice *device, const MkCpuState *cpu)
{
    MkRegisters present;

    if (cpu == NULL && !mk_emulator_registers(emulator, &present, NULL)) {
        return NULL;
    }
    cpu = cpu != NULL ? cpu : &present.cpu;
    if (cpu->activity == MK_CPU_OFF) {
        return g_strdup("the device had no power");
    }

    g_autofree char *chain =
        mk_runs_linux(device->chip)
            ? g_strdup_printf("0x%08x", cpu->r[MK_REGISTER_PC])
            : mk_firmware_locate(device->firmware, cpu, mk_emulator_read_word, emulator);
    const char *doing = cpu->activity == MK_CPU_ASLEEP      ? "asleep "
                        : cpu->activity == MK_CPU_LOCKED_UP ? "locked up "
                                                            : "";
    return g_strdup_printf("the CPU was %sin %s", doing, chain);
}

typedef struct {
    const char *name;
    MkAllowed flag;
    const char *deed;
} IncidentType;

static const IncidentType *type_of(const MkIncident *incident)
{
    static const IncidentType fault = {"cpu-fault", MK_ALLOW_CPU_FAULT, "the CPU faulted"};
    static const IncidentType lock_up = {"lock-up", MK_ALLOW_LOCK_UP, "the CPU locked up"};
    static const IncidentType watchdog = {"reset.watchdog", MK_ALLOW_WATCHDOG_RESET,
                                          "the watchdog reset the chip"};
    static const IncidentType software = {"reset.software", MK_ALLOW_SOFTWARE_RESET,
                                          "the firmware reset the chip"};

    if (incident->kind == MK_INCIDENT_RESET) {
        bool bitten =
            incident->number == MK_RESET_WATCHDOG || incident->number == MK_RESET_WINDOW_WATCHDOG;

        return bitten ? &watchdog : &software;
    }
    return incident->kind == MK_INCIDENT_LOCK_UP ? &lock_up : &fault;
}

const char *mk_incident_name(const MkIncident *incident)
{
    return type_of(incident)->name;
}

MkAllowed mk_incident_flag(const MkIncident *incident)
{
    return type_of(incident)->flag;
}

char *mk_incident_describe(const MkIncident *incident)
{
    g_autofree char *cause = incident->kind != MK_INCIDENT_RESET
                                 ? mk_cpu_fault_describe(&incident->cpu, incident->number)
                                 : NULL;

    return g_strconcat(type_of(incident)->deed, " at ", mk_instant_text(incident->time).text,
                       cause != NULL ? ": " : NULL, cause, NULL);
}

char *mk_egress_describe(MkTime time, const char *deed)
{
    return g_strdup_printf("the device tried to %s at %s", deed, mk_instant_text(time).text);
}

char *mk_note_describe(const MkNote *note)
{
    static const char *const remarks[] = {
        [MK_NOTE_UNMODELLED_READ] = " is not modelled (read ",
        [MK_NOTE_UNMODELLED_WRITE] = " is not modelled (used ",
        [MK_NOTE_OUT_OF_LIMITS] = " (",
        [MK_NOTE_HINT] = " (",
    };
    MkTimeText first = mk_instant_text(note->first);

    if (note->count == 1) {
        return g_strdup_printf("%s%sat %s)", note->text, remarks[note->kind], first.text);
    }
    return g_strdup_printf("%s%s%" G_GUINT64_FORMAT " times from %s)", note->text,
                           remarks[note->kind], note->count, first.text);
}

static gboolean may_explain(const MkNote *note, MkTime failure)
{
    return note->polled <= failure || (note->count >= SLOW_POLLS && note->first <= failure &&
                                       note->last >= failure - MK_SECOND);
}

static gboolean precedes(const MkNote *note, MkTime failure)
{
    return note->first <= failure;
}

static gboolean excuse_failures(const MkNote *note, gboolean (*explains)(const MkNote *, MkTime),
                                GPtrArray *findings)
{
    gboolean excused = FALSE;

    for (guint i = 0; i < findings->len; i++) {
        MkFinding *finding = g_ptr_array_index(findings, i);

        if (finding->verdict == MK_FAIL && explains(note, finding->time)) {
            finding->verdict = MK_INCONCLUSIVE;
            excused = TRUE;
        }
    }
    return excused;
}

void mk_diagnose_gaps(const GArray *notes, MkTime end, GPtrArray *findings)
{
    for (guint i = 0; i < notes->len; i++) {
        const MkNote *note = &g_array_index(notes, MkNote, i);
        char *doubt = NULL;

        if (note->kind == MK_NOTE_OUT_OF_LIMITS) {
            doubt = g_strdup_printf("outside the data sheet's limits from %s, where real hardware "
                                    "may do otherwise: %s",
                                    mk_instant_text(note->first).text, note->text);
        } else if (note->kind == MK_NOTE_UNMODELLED_READ &&
                   (excuse_failures(note, may_explain, findings) || may_explain(note, end))) {
            doubt = g_strdup_printf("from %s the firmware polled %s, which is not modelled",
                                    mk_instant_text(note->first).text, note->text);
        }
        if (doubt != NULL) {
            MkFinding *finding = mk_finding_new(
                MK_INCONCLUSIVE, NULL,
                note->kind == MK_NOTE_OUT_OF_LIMITS ? note->first : MIN(note->polled, note->last),
                doubt, NULL);

            finding->wants_location = TRUE;
            g_ptr_array_add(findings, finding);
        }
    }
}

GPtrArray *mk_diagnose_awaited(MkEmulator *emulator, const MkChipType *chip)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    uint32_t enabled[(UINT8_MAX + 1) / 32] = {0};
    MkPeripheralInfo info;

    mk_emulator_read(emulator, NVIC_ISER, enabled, sizeof enabled);
    for (size_t i = 0; chip->family->describe_peripheral(chip, i, &info); i++) {
        for (size_t k = 0; info.modelled == NULL && k < info.interrupt_count; k++) {
            uint32_t line = info.interrupts[k];

            if (GUINT32_FROM_LE(enabled[line / 32]) >> line % 32 & 1) {
                g_ptr_array_add(names, g_strdup(info.name));
                break;
            }
        }
    }
    return names;
}

/* The first note of a write to one of the peripheral's registers, or NULL. */
static const MkNote *first_write(const GArray *notes, const char *peripheral)
{
    const MkNote *first = NULL;

    for (guint i = 0; i < notes->len; i++) {
        const MkNote *note = &g_array_index(notes, MkNote, i);

        if (note->kind == MK_NOTE_UNMODELLED_WRITE && g_str_has_prefix(note->text, peripheral) &&
            g_ascii_ispunct(note->text[strlen(peripheral)]) &&
            (first == NULL || note->first < first->first)) {
            first = note;
        }
    }
    return first;
}

void mk_diagnose_interrupts(const GArray *notes, const GPtrArray *awaited, GPtrArray *findings)
{
    for (guint i = 0; i < awaited->len; i++) {
        const char *name = g_ptr_array_index(awaited, i);
        const MkNote *note = first_write(notes, name);

        if (note != NULL && excuse_failures(note, precedes, findings)) {
            char *doubt = g_strdup_printf("from %s the firmware may have waited for an interrupt "
                                          "of %s, which is not modelled",
                                          mk_instant_text(note->first).text, name);

            g_ptr_array_add(findings,
                            mk_finding_new(MK_INCONCLUSIVE, NULL, note->first, doubt, NULL));
        }
    }
}
