// Bakes a cache in the background, publishes it, and lists what an engine would upload.
#include <stdio.h>

#ifdef _WIN32
#include <windows.h>
#define pause_briefly() Sleep(50)
#else
#include <poll.h>
#define pause_briefly() poll(NULL, 0, 50)
#endif

#include "vatkit.h"

static int report(VatkitError *error) {
    fprintf(stderr, "error: %s\nhelp: %s\n", vatkit_error_message(error), vatkit_error_remedy(error));
    vatkit_error_free(error);
    return 1;
}

int main(int count, char **arguments) {
    if (count != 3 || vatkit_abi_version() != VATKIT_ABI_VERSION) {
        fprintf(stderr, "usage: example CACHE FOLDER, with a library of ABI %d\n", VATKIT_ABI_VERSION);
        return 2;
    }
    VatkitRequest request = {.struct_size = sizeof request, .path = arguments[1], .out_dir = arguments[2]};
    request.settings_json = "{\"tolerance\": \"1mm\"}";
    VatkitError *error;
    VatkitJob *job;
    if (vatkit_job_new(&request, &job, &error)) return report(error);

    VatkitProgress progress = {.struct_size = sizeof progress};
    while (vatkit_job_poll(job, &progress, NULL) == VATKIT_STATUS_OK && !progress.finished) {
        if (progress.stage[0]) printf("%s %.0f%%\n", progress.stage, 100.0 * progress.fraction);
        pause_briefly();
    }
    VatkitBake *bake;
    VatkitStatus status = vatkit_job_wait(job, &bake, &error);
    vatkit_job_free(job);
    if (status) return report(error);

    VatkitBakeInfo info = {.struct_size = sizeof info};
    VatkitMeshInfo mesh = {.struct_size = sizeof mesh};
    vatkit_bake_info(bake, &info, NULL);
    vatkit_bake_mesh(bake, 0, &mesh, NULL);
    printf("%u frames, %u vertices\n", info.frame_count, mesh.vertex_count);
    for (uint32_t index = 0; index < info.texture_count; index++) {
        VatkitTextureInfo texture = {.struct_size = sizeof texture};
        vatkit_bake_texture(bake, index, &texture, NULL);
        printf("%s: %u x %u\n", texture.name, texture.width, texture.height);
    }
    vatkit_bake_free(bake);
    return 0;
}
