#include "vmm/libvirt/embedded.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

/* No daemon takes the log, and the emulator runs as its user does, as in a direct launch. */
static const char configuration[] = "stdio_handler = \"file\"\n"
                                    "security_driver = \"none\"\n"
                                    "user = \"+%u\"\n"
                                    "group = \"+%u\"\n"
                                    "namespaces = []\n"
                                    "cgroup_controllers = []\n";

/* The driver would take a killed command's domains for live ones, and signal whichever processes
 * have their ids by now. */
static void forget_old_domains(const char *root, const char *place)
{
    g_autofree char *path = g_build_filename(root, place, NULL);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);

    for (const char *name = NULL; folder != NULL && (name = g_dir_read_name(folder)) != NULL;) {
        g_autofree char *file = g_build_filename(path, name, NULL);

        if (g_regex_match_simple("^manikin-\\d+-\\d+\\.(xml|pid|log)$", name, G_REGEX_RAW, 0)) {
            g_unlink(file);
        }
    }
}

int mk_embedded_prepare(const char *root, GError **error)
{
    g_autofree char *etc = g_build_filename(root, "etc", NULL);
    g_autofree char *path = g_build_filename(etc, "qemu.conf", NULL);
    g_autofree char *text = g_strdup_printf(configuration, geteuid(), getegid());
    int lock = g_mkdir_with_parents(etc, 0700) == 0 ? open(root, O_RDONLY | O_CLOEXEC) : -1;

    if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) != 0 ||
        (access(path, F_OK) != 0 && !g_file_set_contents(path, text, -1, NULL))) {
        g_set_error(error, MK_ERROR, MK_ERROR_INPUT,
                    "--connect: cannot use \"%s\": %s; name another root", root,
                    errno == EWOULDBLOCK ? "another command is using it" : g_strerror(errno));
        close(lock);
        return -1;
    }
    forget_old_domains(root, "run/qemu");
    forget_old_domains(root, "log/qemu");

    /* libvirt splits this setting at spaces, which the root's name may have. */
    g_autofree char *log = g_strdup_printf("3:file:/proc/%d/fd/%d/libvirt.log", getpid(), lock);
    g_setenv("LIBVIRT_LOG_OUTPUTS", log, FALSE);
    return lock;
}
