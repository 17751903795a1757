/* Live images from any probe: frames go to a glbeam server through shared memory, and images come back.
 * docs/live.md has an example. Link with -lglbeam, which needs only the C library.
 *
 * Texts are UTF-8, and paths start from the caller's folder. A link belongs to one thread at a time. What a
 * function gives by pointer is the link's, and lasts until that function is next called or the link is
 * closed.
 */
#ifndef GLBEAM_H
#define GLBEAM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct glbeam_link glbeam_link;

/* A call that fails changes no option and takes no frame. glbeam_error tells the cause. */
typedef enum {
  GLBEAM_OK = 0,
  GLBEAM_BAD_INPUT = 1,
  GLBEAM_TIMED_OUT = 2, /* The call may be repeated. */
  GLBEAM_NO_SERVER =
      3,            /* None runs, or it has exited. Once one is back, the link goes on as it was set up. */
  GLBEAM_FAILED = 4 /* Memory ran out, or earlier frames could not be processed. */
} glbeam_status;

typedef struct {
  const float* values; /* In C order: image, z, y, x, part. */
  size_t bytes;        /* Of all of them. */
  size_t count;        /* May be 0. */
  size_t first;        /* The first one's number since the last restart. It skips those that were dropped. */
  size_t z, y, x;      /* Voxels along each axis; for a sector, depth, elevation and azimuth. */
  size_t parts;        /* 1; 2 for a real and an imaginary part; or 3 for vx, vy and vz. */
} glbeam_images;

/* Connects to a running `glbeam serve`. `server` is its name; NULL for GLBEAM_SERVER, or else the default.
 * Even if this fails, *link is to be closed, and can be asked for the cause. */
glbeam_status glbeam_connect(const char* server, int timeout_ms, glbeam_link** link);

/* The same with a server of the link's own, which ends with the link or this process. `program` is the path
 * of the glbeam program, or NULL to search PATH. `options` are those of `glbeam serve`, such as "--headless",
 * and end with NULL; without any it opens its window. */
glbeam_status glbeam_start(const char* program, const char* const* options, int timeout_ms,
                           glbeam_link** link);

/* Replaces the timeout that the link was made with. No call waits longer, and none waits for a server that
 * has gone. -1 is for ever. With 0 nothing waits for beamforming, but other answers may take 0.5 s. */
void glbeam_set_timeout(glbeam_link* link, int timeout_ms);

/* Sets an option by its name and in its units in a settings file: ("z", "10:40:301"), ("mode", "power").
 * NULL takes it back. Two more names take files: "settings" lies under all other options, and each "stage"
 * adds a stage. Whether options suit one another is checked by the next call that needs them. After a
 * change, or a new description, the next push restarts. */
glbeam_status glbeam_set(glbeam_link* link, const char* name, const char* value);

/* An option's value, with automatic choices filled in. "settings" gives all, as the text of a settings file.
 */
glbeam_status glbeam_get(glbeam_link* link, const char* name, const char** value);

/* Says what the frames are. `file` is any recording or description. The frames take the place of its own
 * samples, which it need not have, so its channel map or connector applies to them too. Set "acquisition"
 * first, and "sound_speed" and "center_frequency" if the file lacks them.
 *
 * `type` is "int16", "float32", "complex64" or another of NumPy's names. `axes` lists those of one frame with
 * their lengths, the slowest first: "event=11,channel=128,sample=2048". The others are "trace" and "iq". For
 * a Verasonics buffer, "channel" counts its columns and "sample" its rows. */
glbeam_status glbeam_describe(glbeam_link* link, const char* file, const char* type, const char* axes);

/* Copies one or more whole frames, and returns without waiting for their images. It waits only while three
 * pushes are queued. Frames that do not yet fill an ensemble or an average are kept for the next push. The
 * default "ensemble" is the frames of each push, up to 256. */
glbeam_status glbeam_push(glbeam_link* link, const void* frames, size_t bytes);

/* Waits for what has been pushed, and gives the images that have not been read, oldest first. The server
 * keeps all of the latest push's, and earlier ones while it has room. */
glbeam_status glbeam_read(glbeam_link* link, const glbeam_images** images);

/* Forgets kept frames and unread images, as after a pause in scanning. */
glbeam_status glbeam_restart(glbeam_link* link);

/* Waits for what has been pushed, and gives the notes and warnings that have not been read. Each is a line
 * that starts with "note: " or "warning: ". */
glbeam_status glbeam_notes(glbeam_link* link, const char** notes);

/* Has the server write the frames that follow to a recording, NAME.toml with NAME.npy and
 * NAME-settings.toml. None of them may exist. NULL stops that. */
glbeam_status glbeam_record(glbeam_link* link, const char* file);

/* Why the latest call failed; empty if it did not. */
const char* glbeam_error(const glbeam_link* link);

/* A server that was connected to still processes what has been pushed. NULL is allowed. */
void glbeam_close(glbeam_link* link);

#ifdef __cplusplus
}
#endif

#endif
