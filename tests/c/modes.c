// Bakes MODE.abc into file/MODE and the same animation from memory into memory/MODE, and reads the results.
#include "support.h"

static const char *const NAMES[] = {"", "soft", "rigid", "fluid", "sprite"};

static void *copy_texture(const VatkitBake *bake, uint32_t index, uint32_t order, VatkitTextureInfo *info) {
    OK(vatkit_bake_texture(bake, index, info, E));
    CHECK(info->byte_count == (uint64_t)info->width * info->height * (4u << info->precision));
    void *texels = malloc(info->byte_count);
    OK(vatkit_bake_copy_texture(bake, index, order, texels, info->byte_count, E));
    return texels;
}

static float *copy_vertices(const VatkitBake *bake, VatkitMeshInfo *mesh) {
    OK(vatkit_bake_mesh(bake, 0, mesh, E));
    float *vertices = malloc(mesh->vertex_count * mesh->vertex_stride);
    OK(vatkit_bake_copy_vertices(bake, 0, vertices, mesh->vertex_count * mesh->vertex_stride, E));
    return vertices;
}

static void check_same_buffers(const VatkitBake *ours, const VatkitBake *opened) {
    SIZED(VatkitBakeInfo, info);
    SIZED(VatkitMeshInfo, mesh);
    SIZED(VatkitTextureInfo, texture);
    OK(vatkit_bake_info(ours, &info, E));
    float *a = copy_vertices(ours, &mesh), *b = copy_vertices(opened, &mesh);
    for (size_t i = 0; i < mesh.vertex_count * mesh.vertex_stride / sizeof(float); i++) CHECK(a[i] == b[i]);
    free(a), free(b);
    for (uint32_t index = 0; index < info.texture_count; index++) {
        uint32_t found;
        char *up = copy_texture(opened, index, VATKIT_ROW_ORDER_BOTTOM_FIRST, &texture);
        char *down = copy_texture(ours, index, VATKIT_ROW_ORDER_TOP_FIRST, &texture);
        size_t row = texture.byte_count / texture.height;
        for (size_t y = 0; y < texture.height; y++) CHECK(!memcmp(down + y * row, up + (texture.height - 1 - y) * row, row));
        OK(vatkit_bake_find_texture(ours, texture.role, &found, E));
        CHECK(found == index && texture.name[0] == '_');
        free(up), free(down);
    }
}

static float parameter(const VatkitBake *bake, const char *name) {
    SIZED(VatkitParameter, found);
    for (uint32_t index = 0;; index++) {
        OK(vatkit_bake_parameter(bake, index, &found, E));
        if (!strcmp(found.name, name)) return found.value;
    }
}

static void check_description(const VatkitBake *bake, VatkitMode mode) {
    SIZED(VatkitBakeInfo, info);
    SIZED(VatkitClipInfo, clip);
    SIZED(VatkitMeshInfo, mesh);
    SIZED(VatkitSubmeshInfo, submesh);
    SIZED(VatkitTextureInfo, texture);
    SIZED(VatkitEmbedded, embedded);
    const char *slot;
    uint32_t index;
    OK(vatkit_bake_info(bake, &info, E));
    CHECK(info.mode == mode && info.axes == VATKIT_AXES_LEFT_Y && info.frame_count == FRAMES && info.fps == 24);
    CHECK(info.lod_count == 1 && info.clip_count == 1 && info.piece_count == (mode == VATKIT_MODE_RIGID ? 2u : 0u));
    CHECK(strstr(info.report_json, "\"max_position\""));
    CHECK(parameter(bake, "_frameCount") == FRAMES && parameter(bake, "_boundMaxZ") == info.culling_bounds.max[2]);
    OK(vatkit_bake_clip(bake, 0, &clip, E));
    CHECK(!strcmp(clip.name, NAMES[mode]) && clip.frame_count == FRAMES);
    OK(vatkit_bake_mesh(bake, 0, &mesh, E));
    OK(vatkit_bake_submesh(bake, 0, 0, &submesh, E));
    OK(vatkit_bake_slot_name(bake, submesh.slot, &slot, E));
    CHECK(mesh.submesh_count == 1 && submesh.index_count == mesh.index_count && !strcmp(slot, "default"));
    OK(vatkit_bake_find_texture(bake, mode == VATKIT_MODE_FLUID ? VATKIT_ROLE_LOOKUP : VATKIT_ROLE_POSITION, &index, E));
    OK(vatkit_bake_texture(bake, index, &texture, E));
    OK(vatkit_bounds_decode(&info.culling_bounds, info.axes, 1, texture.height, &embedded, E));
    CHECK(embedded.frame_count == FRAMES);
}

// Every vertex of frame 3 is where the formula puts its point, in Unity's axes, and its faces look along +z.
static void check_soft_pose(const VatkitBake *bake) {
    float positions[200][3], normals[200][3], wanted[3];
    uint32_t indices[200];
    uint8_t visible[200];
    SIZED(VatkitMeshInfo, mesh);
    SIZED(VatkitPose, pose);
    pose.vertex_capacity = 200, pose.positions = positions[0], pose.normals = normals[0], pose.visible = visible;
    OK(vatkit_bake_mesh(bake, 0, &mesh, E));
    OK(vatkit_bake_copy_indices(bake, 0, indices, sizeof indices, E));
    OK(vatkit_bake_decode(bake, 0, 3 - FRAMES, &pose, E));
    int shown = 0;
    for (uint32_t corner = 0; corner < mesh.index_count; corner += 3) {
        float *a = positions[indices[corner]], *b = positions[indices[corner + 1]], *c = positions[indices[corner + 2]];
        if (!visible[indices[corner]]) continue;
        shown++;
        sheet_point((int)lroundf(-a[0] * 4), (int)lroundf(a[1] * 4), 3, wanted);
        // The default tolerance: 0.1% of the sheet's diagonal.
        NEAR(hypot(hypot(-a[0] - wanted[0], a[1] - wanted[1]), a[2] - wanted[2]), 0, 1.43e-3);
        CHECK((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]) > 0 && normals[indices[corner]][2] > 0);
    }
    CHECK(shown == 32);
}

// Half-way through the first step, the second piece has turned 45 degrees about z and risen a quarter.
static void check_piece(const VatkitBake *bake) {
    SIZED(VatkitPieceTransform, piece);
    OK(vatkit_bake_piece_transform(bake, 1, 0.5, &piece, E));
    CHECK(piece.visible && piece.scale == 1);
    NEAR(piece.rotation[2] / piece.rotation[3], -0.414214, 2e-3);
    NEAR(piece.position[1] - piece.pivot[1], 0.25, 0.2);
    OK(vatkit_bake_piece_transform(bake, 0, 2.5, &piece, E));
    NEAR(piece.position[1] - piece.pivot[1], 1.25, 2e-3), NEAR(piece.rotation[3], 1, 1e-6);
}

int main(void) {
    CHECK(vatkit_abi_version() == VATKIT_ABI_VERSION && strchr(vatkit_version(), '.'));
    for (VatkitMode mode = VATKIT_MODE_SOFT; mode <= VATKIT_MODE_SPRITE; mode++) {
        char cache[32], folder[32], settings[32], *json;
        const char *source;
        VatkitBake *from_file, *from_memory, *opened;
        sprintf(cache, "%s.abc", NAMES[mode]);
        sprintf(folder, "file/%s", NAMES[mode]);
        SIZED(VatkitRequest, request);
        request.path = cache, request.out_dir = folder;
        OK(vatkit_bake_new(&request, &from_file, E));
        OK(vatkit_bake_source(from_file, 0, &source, E));
        CHECK((source[0] == '/' || source[1] == ':') && strstr(source, cache));

        sprintf(settings, "{\"name\": \"%s\"}", NAMES[mode]);
        sprintf(folder, "memory/%s", NAMES[mode]);
        from_memory = bake_recording(mode, settings);
        OK(vatkit_bake_publish(from_memory, folder, E));
        OK(vatkit_bake_open(folder, NULL, &opened, E));
        OK(vatkit_verify(folder, NULL, &json, E));
        CHECK(strstr(json, "\"ok\":true"));
        vatkit_string_free(json);
        OK(vatkit_inspect(cache, NULL, &json, E));
        CHECK(strstr(json, "\"kind\":\"cache\"") && strstr(json, NAMES[mode]));
        vatkit_string_free(json);

        check_same_buffers(from_file, opened);
        VatkitBake *all[] = {from_file, from_memory, opened};
        for (int i = 0; i < 3; i++) {
            check_description(all[i], mode);
            if (mode == VATKIT_MODE_SOFT) check_soft_pose(all[i]);
            if (mode == VATKIT_MODE_RIGID) check_piece(all[i]);
            vatkit_bake_free(all[i]);
        }
    }
    return 0;
}
