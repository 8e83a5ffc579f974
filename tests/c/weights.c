// Weight transfer on plain arrays: a worked example, progress, cancelling and misuse.
#include "support.h"

static uint32_t count_and_answer(void *user, float fraction) {
    CHECK(fraction >= 0 && fraction <= 1);
    return ++((uint32_t *)user)[0] > 0 && ((uint32_t *)user)[1];
}

int main(void) {
    // Each corner of the body has a joint of its own, so a point above it gets its barycentric shares.
    float body_points[] = {0, 0, 0, 1, 0, 0, 0, 1, 0}, body_weights[] = {1, 1, 1}, weights[6], mask[] = {0, 0, 1};
    float points[] = {0.25f, 0, 0.001f, 0.6f, 0, 0.001f, 0, 0.9f, 0.001f};
    uint32_t triangle[] = {0, 1, 2}, body_joints[] = {7, 8, 9}, joints[6], calls[2] = {0, 0};
    SIZED(VatkitTransfer, transfer);
    SIZED(VatkitTransferCounts, counts);
    GIVES(ARGUMENT, vatkit_transfer_weights(&transfer, NULL, E));
    transfer.body_point_count = transfer.point_count = 3;
    transfer.body_triangle_count = transfer.triangle_count = transfer.body_influences = 1, transfer.influences = 2;
    transfer.body_points = body_points, transfer.body_joints = body_joints, transfer.body_weights = body_weights;
    transfer.points = points, transfer.body_triangles = transfer.triangles = triangle;
    GIVES(ARGUMENT, vatkit_transfer_weights(&transfer, NULL, E));
    transfer.joints = joints, transfer.weights = weights, transfer.on_progress = count_and_answer, transfer.user = calls;

    OK(vatkit_transfer_weights(&transfer, &counts, E));
    CHECK(calls[0] > 0 && counts.matched == 3 && joints[0] == 7 && joints[1] == 8 && joints[2] == 8 && joints[4] == 9);
    NEAR(weights[0], 0.75, 1e-6), NEAR(weights[3], 0.4, 1e-6), NEAR(weights[4], 0.9, 1e-6);

    transfer.mask = mask, transfer.mask_count = 2;
    GIVES(ARGUMENT, vatkit_transfer_weights(&transfer, &counts, E));
    transfer.mask_count = 3;
    OK(vatkit_transfer_weights(&transfer, &counts, E));
    CHECK(counts.inpainted == 1 && joints[4] != 9 && joints[5] != 9);

    transfer.settings_json = "{\"body_transform\": [0, 0, 0, 0, 0, 0, 0]}";
    GIVES(SETTINGS, vatkit_transfer_weights(&transfer, &counts, E));
    transfer.settings_json = NULL, calls[1] = 1;
    GIVES(CANCELLED, vatkit_transfer_weights(&transfer, &counts, E));
    calls[1] = 0, body_weights[0] = body_weights[1] = body_weights[2] = 0;
    GIVES(INPUT, vatkit_transfer_weights(&transfer, &counts, E));
    triangle[2] = 3;
    GIVES(ARGUMENT, vatkit_transfer_weights(&transfer, &counts, E));
    return 0;
}
