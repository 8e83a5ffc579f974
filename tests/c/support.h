// What the C tests share: checks, and one small animation for each mode. tests/c_api.rs has the same formulas.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "vatkit.h"

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define NEAR(found, wanted, limit) CHECK(fabs((double)(found) - (double)(wanted)) <= (limit))
// The call's last argument must be E.
#define GIVES(status, call) (expect(__FILE__, __LINE__, VATKIT_STATUS_##status, call))
#define OK(call) GIVES(OK, call)
#define E (&last_error)
#define SIZED(type, name) type name; memset(&name, 0, sizeof name); name.struct_size = sizeof name

enum { FRAMES = 6 };

static __thread VatkitError *last_error;

static inline void fail(const char *file, int line, const char *what) {
    fprintf(stderr, "%s:%d: %s\n", file, line, what);
    exit(1);
}

static inline void expect(const char *file, int line, VatkitStatus wanted, VatkitStatus found) {
    if (found != wanted) {
        fprintf(stderr, "status %u, not %u\n", (unsigned)found, (unsigned)wanted);
        fail(file, line, vatkit_error_message(last_error));
    }
    CHECK((last_error == NULL) == (found == VATKIT_STATUS_OK));
    CHECK(vatkit_error_code(last_error) == found);
    CHECK(found == VATKIT_STATUS_OK || (*vatkit_error_message(last_error) && *vatkit_error_remedy(last_error)));
    vatkit_error_free(last_error);
    last_error = NULL;
}

static inline void sheet_point(int x, int y, int t, float *out) {
    out[0] = (float)x / 4;
    out[1] = (float)y / 4;
    out[2] = (float)((3 * x + 5 * y + t * x) % 7) / 32;
}

// Clockwise quads, as Alembic stores them.
static inline void set_sheet(VatkitClip *clip, uint32_t object, int side, int t, int with_faces) {
    int row = side + 1;
    float *points = malloc(sizeof(float) * 3 * (size_t)(row * row));
    uint32_t *corners = malloc(sizeof(uint32_t) * 5 * (size_t)(side * side)), *sizes = corners + 4 * side * side;
    for (int i = 0; i < row * row; i++) sheet_point(i % row, i / row, t, points + 3 * i);
    for (int i = 0; i < side * side; i++) {
        uint32_t first = (uint32_t)(i / side * row + i % side), up = (uint32_t)row;
        uint32_t quad[4] = {first + up, first + up + 1, first + 1, first};
        memcpy(corners + 4 * i, quad, sizeof quad);
        sizes[i] = 4;
    }
    SIZED(VatkitFaces, faces);
    faces.reversed = 1;
    faces.face_count = (size_t)(side * side);
    faces.face_sizes = sizes;
    faces.corner_count = 4 * faces.face_count;
    faces.corners = corners;
    if (with_faces) OK(vatkit_clip_set_faces(clip, object, &faces, E));
    OK(vatkit_clip_set_points(clip, object, points, NULL, (size_t)(row * row), E));
    free(points);
    free(corners);
}

// Piece 0 slides; piece 1 also makes a quarter turn about z on each frame.
static inline void piece_matrix(int piece, int t, float *m) {
    static const float cosines[4] = {1, 0, -1, 0};
    float c = cosines[piece * t % 4], s = cosines[(piece * t + 3) % 4];
    float matrix[16] = {c, s, 0, 0, -s, c, 0, 0, 0, 0, 1, 0, (float)(3 * piece), (float)t / 2, 0, 1};
    memcpy(m, matrix, sizeof matrix);
}

static inline VatkitClip *record(VatkitMode mode) {
    VatkitClip *clip;
    uint32_t object;
    OK(vatkit_clip_new(24, 1, VATKIT_AXES_RIGHT_Y, 1, &clip, E));
    OK(vatkit_clip_add_object(clip, "first", &object, E));
    if (mode == VATKIT_MODE_RIGID) OK(vatkit_clip_add_object(clip, "second", &object, E));
    for (int t = 0; t < FRAMES; t++) {
        if (mode == VATKIT_MODE_SOFT) set_sheet(clip, 0, 4, t, t == 0);
        if (mode == VATKIT_MODE_FLUID) set_sheet(clip, 0, 2 + t % 3, t, 1);
        for (uint32_t piece = 0; piece < 2 && mode == VATKIT_MODE_RIGID; piece++) {
            float matrix[16];
            piece_matrix((int)piece, t, matrix);
            if (t == 0) set_sheet(clip, piece, 2, 0, 1);
            OK(vatkit_clip_set_transform(clip, piece, matrix, 1, E));
        }
        if (mode == VATKIT_MODE_SPRITE) {
            float points[4][3], widths[4];
            uint64_t ids[4];
            for (int i = 0; i < 4; i++) {
                ids[i] = (uint64_t)(t + i);
                points[i][0] = (float)ids[i] / 2, points[i][1] = (float)t / 4, points[i][2] = (float)(ids[i] % 3);
                widths[i] = 0.125f;
            }
            OK(vatkit_clip_set_points(clip, 0, points[0], ids, 4, E));
            OK(vatkit_clip_set_attribute(clip, 0, "width", VATKIT_SCOPE_POINT, 1, widths, 4, E));
        }
        OK(vatkit_clip_push_frame(clip, E));
    }
    return clip;
}

static inline VatkitBake *bake_recording(VatkitMode mode, const char *settings) {
    VatkitClip *clip = record(mode);
    VatkitBake *bake;
    SIZED(VatkitRequest, request);
    request.clip = clip;
    request.settings_json = settings;
    OK(vatkit_bake_new(&request, &bake, E));
    vatkit_clip_free(clip);
    return bake;
}
