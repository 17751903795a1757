/* [status, result] = glbeam_mex(command, link, ...) calls the function of that name in glbeam.h.
 * Texts are UTF-8 in uint8 arrays. If the status is not 0, the result is the cause. */
#include <string.h>

#include "glbeam.h"
#include "mex.h"

enum { MOST_LINKS = 1024, START_MS = 60000, POLL_MS = 100 };

/* A link's number is never given again, so a stale one cannot reach another's helper. */
static struct {
  double number;
  glbeam_link* link;
} links[MOST_LINKS];
static double latest_number;

static void misuse(const char* what) { mexErrMsgIdAndTxt("glbeam:failed", "%s", what); }

static void close_all(void) {
  int slot;
  for (slot = 0; slot < MOST_LINKS; ++slot) glbeam_close(links[slot].link);
  memset(links, 0, sizeof links);
}

/* A free slot has the number 0. Gives -1 if there is none. */
static int slot_of(double number) {
  int slot;
  for (slot = 0; slot < MOST_LINKS; ++slot) {
    if (links[slot].number == number) return slot;
  }
  return -1;
}

/* MATLAB frees it when the call returns. */
static const char* text_of(const mxArray* bytes) {
  const size_t length = mxGetNumberOfElements(bytes);
  char* text = mxCalloc(length + 1, 1);
  if (!mxIsUint8(bytes)) misuse("a text must be uint8");
  if (length > 0) memcpy(text, mxGetData(bytes), length);
  return text;
}

static mxArray* bytes_of(const char* text) {
  const size_t length = strlen(text);
  mxArray* bytes = mxCreateNumericMatrix(1, (mwSize)length, mxUINT8_CLASS, mxREAL);
  if (length > 0) memcpy(mxGetData(bytes), text, length);
  return bytes;
}

/* The words are the program and its options. */
static glbeam_status start(int count, const mxArray* words[], mxArray** result) {
  const char** texts = mxCalloc((size_t)count + 1, sizeof *texts);
  const int slot = slot_of(0);
  glbeam_link* link = NULL;
  glbeam_status status;
  int word;
  if (slot < 0) misuse("too many beamformers and viewers are open");
  for (word = 0; word < count; ++word) texts[word] = text_of(words[word]);
  status = glbeam_start(texts[0], texts + 1, START_MS, &link);
  if (status != GLBEAM_OK) {
    *result = bytes_of(glbeam_error(link));
    glbeam_close(link);
    return status;
  }
  glbeam_set_timeout(link, POLL_MS);
  links[slot].link = link;
  links[slot].number = ++latest_number;
  mexLock(); /* Or `clear all` would unload this file under its links. */
  mexAtExit(close_all);
  *result = mxCreateDoubleScalar(latest_number);
  return status;
}

static glbeam_status push(glbeam_link* link, const mxArray* frames) {
  if (!(mxIsInt16(frames) || mxIsSingle(frames)) || mxIsComplex(frames) || mxIsSparse(frames))
    misuse("frames must be a real array of int16 or single");
  return glbeam_push(link, mxGetData(frames), mxGetNumberOfElements(frames) * mxGetElementSize(frames));
}

/* As (part, x, y, z, image). */
static glbeam_status read_images(glbeam_link* link, mxArray** result) {
  const glbeam_images* images = NULL;
  const glbeam_status status = glbeam_read(link, &images);
  mwSize size[5];
  if (status != GLBEAM_OK) return status;
  size[0] = (mwSize)images->parts;
  size[1] = (mwSize)images->x;
  size[2] = (mwSize)images->y;
  size[3] = (mwSize)images->z;
  size[4] = (mwSize)images->count;
  *result = mxCreateNumericArray(5, size, mxSINGLE_CLASS, mxREAL);
  if (mxGetNumberOfElements(*result) * sizeof(float) != images->bytes) misuse("the images have another size");
  if (images->bytes > 0) memcpy(mxGetData(*result), images->values, images->bytes);
  return status;
}

static glbeam_status call(const char* command, glbeam_link* link, int count, const mxArray* given[],
                          mxArray** result) {
  const char* text = NULL;
  glbeam_status status = GLBEAM_FAILED;
  if (strcmp(command, "set") == 0 && count == 2) {
    status = glbeam_set(link, text_of(given[0]), text_of(given[1]));
  } else if (strcmp(command, "get") == 0 && count == 1) {
    status = glbeam_get(link, text_of(given[0]), &text);
  } else if (strcmp(command, "describe") == 0 && count == 3) {
    status = glbeam_describe(link, text_of(given[0]), text_of(given[1]), text_of(given[2]));
  } else if (strcmp(command, "push") == 0 && count == 1) {
    status = push(link, given[0]);
  } else if (strcmp(command, "read") == 0) {
    status = read_images(link, result);
  } else if (strcmp(command, "restart") == 0) {
    status = glbeam_restart(link);
  } else if (strcmp(command, "notes") == 0) {
    status = glbeam_notes(link, &text);
  } else {
    misuse("there is no such command");
  }
  if (status != GLBEAM_OK) text = glbeam_error(link);
  if (text != NULL) *result = bytes_of(text);
  return status;
}

void mexFunction(int nlhs, mxArray* plhs[], int nrhs, const mxArray* prhs[]) {
  char command[16];
  mxArray* result = NULL;
  glbeam_status status = GLBEAM_OK;
  if (nlhs != 2 || nrhs < 2 || mxGetString(prhs[0], command, sizeof command) != 0)
    misuse("usage: [status, result] = glbeam_mex(command, link, ...)");

  if (strcmp(command, "start") == 0) {
    status = start(nrhs - 1, prhs + 1, &result);
  } else {
    const int slot = mxIsDouble(prhs[1]) && !mxIsEmpty(prhs[1]) ? slot_of(mxGetScalar(prhs[1])) : -1;
    glbeam_link* link = slot < 0 ? NULL : links[slot].link;
    if (strcmp(command, "close") != 0) {
      if (link == NULL) misuse("the link is closed");
      status = call(command, link, nrhs - 2, prhs + 2, &result);
    } else if (link != NULL) {
      glbeam_close(link);
      memset(&links[slot], 0, sizeof links[slot]);
      mexUnlock();
    }
  }
  plhs[0] = mxCreateDoubleScalar(status);
  plhs[1] = result != NULL ? result : mxCreateDoubleMatrix(0, 0, mxREAL);
}
