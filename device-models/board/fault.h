/* Faults on a board. Their meetings are reported as MK_EVENT_FAULT_MET with `injection`. */
#pragma once

#include "device-models/board/crystal.h"
#include "device-models/board/fault-catalogue.h"

/* Starts or ends a fault that fits its target. A start ends any that clashes with it. */
void mk_board_inject(MkBoard *board, const MkFaultOrder *order, uint32_t injection);
void mk_board_mend(MkBoard *board, const MkFaultOrder *order);

/* The short form of a fault below MK_PLAIN_FAULTS, which strikes all that a part does. */
void mk_part_inject(MkPart *part, MkFault fault, uint32_t injection);
void mk_part_clear(MkPart *part, MkFault fault);
