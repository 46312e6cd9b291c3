#include "vmm/bundle/inputs.h"

#include "vmm/runner/steps.h"

const char *const mk_role_names[MK_ROLES + 1] = {
    [MK_ROLE_SCENARIO] = "scenario",   [MK_ROLE_DEVICE] = "device", [MK_ROLE_FIRMWARE] = "firmware",
    [MK_ROLE_RECORDING] = "recording", [MK_ROLE_DATA] = "data",
};

/* `path` may be NULL. */
static void add(GArray *inputs, MkRole role, const char *path)
{
    MkInput input = {role, path};

    for (guint i = 0; path != NULL && i < inputs->len; i++) {
        if (g_str_equal(g_array_index(inputs, MkInput, i).path, path)) {
            return;
        }
    }
    if (path != NULL) {
        g_array_append_val(inputs, input);
    }
}

static void add_step(const MkStep *step, void *inputs)
{
    add(inputs, MK_ROLE_DATA, step->file);
    add(inputs, MK_ROLE_DATA, step->train != NULL ? step->train->file : NULL);
    for (guint i = 0; step->kind == MK_STEP_SET && i < step->settings->len; i++) {
        const MkBeats *beats = g_array_index(step->settings, MkSetting, i).beats;

        for (guint n = 0; beats != NULL && beats->files[n] != NULL; n++) {
            add(inputs, MK_ROLE_RECORDING, beats->files[n]);
        }
    }
}

GArray *mk_inputs_list(const MkScenario *scenario)
{
    const MkDevice *device = scenario->device;
    GArray *inputs = g_array_new(FALSE, FALSE, sizeof(MkInput));
    g_autoptr(GPtrArray) recordings = mk_run_list_recordings(scenario);

    add(inputs, MK_ROLE_SCENARIO, scenario->path);
    add(inputs, MK_ROLE_DEVICE, device->path);
    for (guint i = 0; i < device->firmware_files->len; i++) {
        add(inputs, MK_ROLE_FIRMWARE,
            g_array_index(device->firmware_files, MkFirmwareFile, i).path);
    }
    for (guint i = 0; i < device->part_files->len; i++) {
        add(inputs, MK_ROLE_DATA, g_ptr_array_index(device->part_files, i));
    }
    for (guint i = 0; i < recordings->len; i++) {
        for (char **path = ((MkRecording *)recordings->pdata[i])->files; *path != NULL; path++) {
            add(inputs, MK_ROLE_RECORDING, *path);
        }
    }
    mk_steps_visit(scenario->steps, add_step, inputs);
    return inputs;
}
