// The embedded bounds: the format's worked example, every row count, and boxes without codes.
//
// With arguments (axes, six bounds, image height, mode), prints what a real export's box holds, and checks that encoding
// those values as Houdini does gives the same box.
#include "support.h"

static void check_box(VatkitBox found, VatkitBox wanted, double limit) {
    for (int axis = 0; axis < 3; axis++) NEAR(found.min[axis], wanted.min[axis], limit), NEAR(found.max[axis], wanted.max[axis], limit);
}

static void worked_example(void) {
    const struct { uint32_t axes; float units; VatkitBox content, coded; } cases[] = {
        {VATKIT_AXES_RIGHT_Y, 1, {{-1.23f, 0.04f, -0.77f}, {2.31f, 1.52f, 0.48f}}, {{-1.341406f, -0.003f, -0.8f}, {2.46f, 1.675f, 0.55f}}},
        {VATKIT_AXES_LEFT_Y, 1, {{-2.31f, 0.04f, -0.77f}, {1.23f, 1.52f, 0.48f}}, {{-2.46f, -0.003f, -0.8f}, {1.341406f, 1.675f, 0.55f}}},
        {VATKIT_AXES_RIGHT_Y, 100, {{-123, 4, -77}, {231, 152, 48}}, {{-134.140625f, -0.3f, -80}, {246, 167.5f, 55}}},
        {VATKIT_AXES_LEFT_Z, 100, {{-123, -77, 4}, {231, 48, 152}}, {{-134.140625f, -80, -0.3f}, {246, 55, 167.5f}}},
    };
    const VatkitEmbedded wanted = {sizeof wanted, 1, 0, 3, 1, 0.5859375f, 4, 2.5f, 0, 0};
    VatkitBox box;
    SIZED(VatkitEmbedded, found);
    for (int i = 0; i < 4; i++) {
        OK(vatkit_bounds_encode(&cases[i].content, cases[i].axes, cases[i].units, &wanted, VATKIT_MODE_RIGID, VATKIT_BOUNDS_STYLE_HOUDINI, &box, E));
        check_box(box, cases[i].coded, 1e-6 * cases[i].units);
        OK(vatkit_bounds_decode(&cases[i].coded, cases[i].axes, cases[i].units, 256, &found, E));
        CHECK(found.hdr && !found.split_positions && found.rows_per_frame == 3 && found.frame_count == 50 && found.used_width == 1);
        NEAR(found.used_height, 0.5859375, 1e-5), NEAR(found.max_scale, 4, 1e-3), NEAR(found.max_spin, 2.5, 1e-3);
    }
    OK(vatkit_bounds_encode(&cases[1].content, VATKIT_AXES_LEFT_Y, 1, &wanted, VATKIT_MODE_RIGID, VATKIT_BOUNDS_STYLE_SAFE, &box, E));
    NEAR(box.max[0], 1.358594, 1e-6), NEAR(box.max[2], 0.57, 1e-6);

    const uint32_t formats[][4] = {{1, 0, 3, 50}, {1, 0, 250, 52}, {0, 0, 1050, 11}, {0, 1, 1980, 29}};
    for (int i = 0; i < 4; i++) {
        VatkitEmbedded codes = {sizeof codes, formats[i][0], formats[i][1], formats[i][2], 1, 1, 1, 1, 0, 0};
        OK(vatkit_bounds_encode(&cases[0].content, VATKIT_AXES_RIGHT_Y, 1, &codes, VATKIT_MODE_SOFT, VATKIT_BOUNDS_STYLE_HOUDINI, &box, E));
        NEAR(box.max[2], 0.5 + formats[i][3] / 1000.0, 1e-6);
    }
}

static void every_row_count(void) {
    SIZED(VatkitEmbedded, found);
    srand(7);
    for (uint32_t rows = 1; rows <= 1980; rows++) {
        for (uint32_t bits = 0; bits < 16; bits++) {
            uint32_t axes = bits & 4 ? VATKIT_AXES_LEFT_Z : VATKIT_AXES_LEFT_Y, frames = 2 + rows % 3, height = 1;
            float units = bits & 4 ? 100 : 1;
            while (height < rows * frames) height *= 2;
            VatkitEmbedded wanted = {sizeof wanted, bits & 1, bits >> 1 & 1, rows, 0.75f, (float)(rows * frames) / (float)height, 3, 1, rows % 2, 0};
            VatkitBox content, box;
            for (int axis = 0; axis < 3; axis++) {
                content.min[axis] = (float)(rand() % 4000 - 2000) / 100 * units;
                content.max[axis] = content.min[axis] + (float)(rand() % 1000) / 100 * units;
            }
            OK(vatkit_bounds_encode(&content, axes, units, &wanted, VATKIT_MODE_FLUID, bits >> 3, &box, E));
            OK(vatkit_bounds_decode(&box, axes, units, height, &found, E));
            CHECK(found.hdr == wanted.hdr && found.split_positions == wanted.split_positions && found.hdr_lookup == wanted.hdr_lookup);
            CHECK(found.rows_per_frame == rows && found.frame_count == frames);
            NEAR(found.used_width, 0.75, 1e-4), NEAR(found.max_scale, 3, 1e-2);
        }
    }
}

static void boxes_without_codes(void) {
    const VatkitBox plain = {{-1, 0, -1}, {1, 2, 1}}, any = {{-0.4137f, -0.0271f, -0.33f}, {0.8f, 1.7f, 0.29163f}};
    const VatkitBox inverted = {{1, 1, 1}, {0, 0, 0}}, broken = {{NAN, 0, 0}, {1, 1, 1}};
    const VatkitBox good = {{-1, -0.003f, -1}, {1, 2, 1.07f}}, far = {{-1, -9000.003f, -1}, {1, 2, 1.07f}};
    const VatkitBox *without[] = {&plain, &any, &inverted, &broken};
    SIZED(VatkitEmbedded, found);
    for (int i = 0; i < 4; i++) GIVES(NO_CODES, vatkit_bounds_decode(without[i], VATKIT_AXES_LEFT_Y, 1, 0, &found, E));
    OK(vatkit_bounds_decode(&good, VATKIT_AXES_LEFT_Y, 1, 0, &found, E)), CHECK(found.frame_count == 0);
    GIVES(NO_CODES, vatkit_bounds_decode(&good, VATKIT_AXES_LEFT_Y, 1, 100, &found, E));
    GIVES(CODES_LOST, vatkit_bounds_decode(&far, VATKIT_AXES_LEFT_Y, 1, 0, &found, E));
}

static void real_box(char **arguments) {
    uint32_t axes = (uint32_t)atoi(arguments[0]), mode = (uint32_t)atoi(arguments[8]);
    VatkitBox box, content, again;
    SIZED(VatkitEmbedded, found);
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = strtof(arguments[1 + axis], NULL), box.max[axis] = strtof(arguments[4 + axis], NULL);
        content.min[axis] = (ceilf(box.min[axis] * 10 - 1e-3f) + 0.1f) / 10;
        content.max[axis] = (floorf(box.max[axis] * 10 + 1e-3f) - 0.1f) / 10;
    }
    OK(vatkit_bounds_decode(&box, axes, 1, (uint32_t)atoi(arguments[7]), &found, E));
    OK(vatkit_bounds_encode(&content, axes, 1, &found, mode, VATKIT_BOUNDS_STYLE_HOUDINI, &again, E));
    check_box(again, box, 0);
    printf("%u %u", found.hdr, found.frame_count);
}

int main(int count, char **arguments) {
    if (count == 10) {
        real_box(arguments + 1);
        return 0;
    }
    worked_example();
    every_row_count();
    boxes_without_codes();
    return 0;
}
