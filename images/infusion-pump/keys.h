/* A real pump gets keys of its own when it is made, and has its flash locked against reading. */
#pragma once

#define COMMAND_KEY "example key for commands"
#define UPDATE_KEY "example key for updates"
