/* What the CPU was doing, and what our own gaps mean for a verdict. */
#pragma once

#include "vmm/checks/outcome.h"
#include "vmm/runner/emulator.h"

/* "the CPU was asleep in idle (main.c:30) < main (main.c:41)". `cpu` may be NULL for its state now.
 * NULL if the emulator has gone. */
char *mk_diagnose_location(MkEmulator *emulator, const MkDevice *device, const MkCpuState *cpu);

/* The name under which `allow` takes an incident, and its flag there. */
const char *mk_incident_name(const MkIncident *incident);
MkAllowed mk_incident_flag(const MkIncident *incident);

/* "the watchdog reset the chip at 3.204 s" */
char *mk_incident_describe(const MkIncident *incident);

/* "the device tried to look up example.org at 3.204 s" */
char *mk_egress_describe(MkTime time, const char *deed);

/* "CAN1.MSR is not modelled; read 3 times, first at 0.020 s" */
char *mk_note_describe(const MkNote *note);

/* Firmware that waits on hardware that we do not model, or runs the chip outside its limits, has
 * not been tested. Adds such findings, and makes the failures that may follow from a wait
 * inconclusive. */
void mk_diagnose_gaps(const GArray *notes, MkTime end, GPtrArray *findings);

/* The peripherals that we do not model and whose interrupt is enabled now, as an array of names. */
GPtrArray *mk_diagnose_awaited(MkEmulator *emulator, const MkChipType *chip);

/* Such an interrupt never comes, so a failure after the firmware set its peripheral up may be our
 * gap. Makes those failures inconclusive, and says why. */
void mk_diagnose_interrupts(const GArray *notes, const GPtrArray *awaited, GPtrArray *findings);
