// Writes what ufbx makes of an FBX or OBJ file, as the records of records.py.
//
// usage: judge_ufbx FILE                   the settings, takes and caches
//        judge_ufbx FILE SECONDS TAKE...   the meshes, with those takes playing together
//
// The content comes on standard input. FILE gives its format, and the folder of its companions.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ufbx.h"

#define EACH(item, list) for (size_t item = 0; item < (list).count; item++)

static void begin(const char *key, size_t count) { printf("%s n %zu\n", key, count); }
static void put(double number) { fwrite(&number, sizeof number, 1, stdout); }
static void number(const char *key, double value) { begin(key, 1), put(value); }

static void numbers(const char *key, const void *values, size_t count) {
    begin(key, count);
    fwrite(values, sizeof(double), count, stdout);
}

static void text(const char *key, ufbx_string string) {
    printf("%s s %zu\n", key, string.length);
    fwrite(string.data, 1, string.length, stdout);
}

static int fail(const ufbx_error *error) {
    fprintf(stderr, "%s %s", error->description.data, error->info);
    return 1;
}

static void attribute(const char *key, const void *typed) {
    const ufbx_vertex_attrib *own = typed;
    if (!own->exists) return;
    begin(key, own->indices.count * own->value_reals);
    EACH(corner, own->indices) {
        size_t index = own->indices.data[corner];
        for (size_t lane = 0; lane < own->value_reals; lane++)
            put(index < own->values.count ? ((double *)own->values.data)[index * own->value_reals + lane] : NAN);
    }
}

static void survey(const ufbx_scene *scene) {
    const ufbx_scene_settings *settings = &scene->settings;
    number("fps", settings->frames_per_second);
    number("states_fps", settings->time_mode != UFBX_TIME_MODE_DEFAULT);
    number("metres", settings->unit_meters);
    numbers("axes", (double[]){settings->axes.right, settings->axes.up, settings->axes.front}, 3);
    text("application", scene->metadata.original_application.name);
    text("creator", scene->metadata.creator);
    EACH(i, scene->metadata.warnings) {
        const ufbx_warning *warning = &scene->metadata.warnings.data[i];
        if (warning->type == UFBX_WARNING_TRUNCATED_ARRAY) text("flaw", warning->description);
    }
    EACH(i, scene->cache_deformers) {
        const ufbx_cache_deformer *deformer = scene->cache_deformers.data[i];
        const ufbx_cache_channel *channel = deformer->external_channel;
        if (deformer->file && !deformer->external_cache) text("missing", deformer->file->relative_filename);
        if (channel && channel->frames.count) {
            const ufbx_cache_frame *frames = channel->frames.data;
            numbers("cache*", (double[]){frames[0].time, frames[channel->frames.count - 1].time}, 2);
        }
    }
    EACH(i, scene->anim_stacks) {
        const ufbx_anim_stack *stack = scene->anim_stacks.data[i];
        text("take", stack->name);
        numbers("span", (double[]){stack->time_begin, stack->time_end}, 2);
        EACH(j, stack->layers) EACH(k, stack->layers.data[j]->anim_props) for (int lane = 0; lane < 3; lane++) {
            const ufbx_anim_prop *own = &stack->layers.data[j]->anim_props.data[k];
            const ufbx_anim_curve *curve = own->anim_value->curves[lane];
            if (curve && curve->keyframes.count)
                numbers("curve*", (double[]){own->element->element_id, curve->min_time, curve->max_time}, 3);
        }
    }
}

static bool is_in_hidden_layer(const ufbx_node *node) {
    EACH(i, node->element.scene->display_layers) {
        const ufbx_display_layer *layer = node->element.scene->display_layers.data[i];
        EACH(j, layer->nodes) if (!layer->visible && layer->nodes.data[j] == node) return true;
    }
    return false;
}

static bool shows(const ufbx_node *node) {
    for (bool inherits = true; node; node = node->parent) {
        // ufbx's own flag cuts the number down to an integer, but Autodesk's header says that only 0 hides.
        if (inherits && (ufbx_find_real(&node->props, "Visibility", 1) == 0 || is_in_hidden_layer(node))) return false;
        inherits = inherits && ufbx_find_int(&node->props, "Visibility Inheritance", 1);
        const ufbx_node *group = node->parent;
        if (group && group->attrib_type == UFBX_ELEMENT_LOD_GROUP && group->children.data[0] != node) return false;
    }
    return true;
}

static void material(const ufbx_material *own) {
    const ufbx_texture *texture = own->pbr.base_color.texture;
    if (!texture) texture = own->fbx.diffuse_color.texture;
    if (texture && texture->file_textures.count) texture = texture->file_textures.data[0];
    text("material*", own->name);
    text("uv_set*", texture ? texture->uv_set : ufbx_empty_string);
    // The transform as stated, which Autodesk's SDK and the importers built on it apply to the UVs.
    numbers("uv_matrix*", texture ? &texture->texture_to_uv : &ufbx_identity_matrix, 12);
    const ufbx_props *props = texture ? &texture->props : &(ufbx_props){0};
    numbers("uv_scaling*", ufbx_find_vec3(props, "Scaling", (ufbx_vec3){{{1, 1, 1}}}).v, 2);
    number("uv_rotation*", ufbx_find_vec3(props, "Rotation", ufbx_zero_vec3).z);
    const ufbx_prop *scale = texture ? ufbx_find_prop(&texture->props, "s") : NULL;
    const ufbx_prop *offset = texture ? ufbx_find_prop(&texture->props, "o") : NULL;
    text("mtl_scale*", scale ? scale->value_str : ufbx_empty_string);
    text("mtl_offset*", offset ? offset->value_str : ufbx_empty_string);
}

static void skin(const ufbx_node *node, const ufbx_mesh *mesh) {
    const ufbx_skin_deformer *own = mesh->skin_deformers.data[0];
    begin("skin", mesh->num_vertices * 12);
    EACH(i, mesh->vertices) {
        ufbx_matrix matrix = ufbx_get_skin_vertex_matrix(own, i, &node->geometry_to_world);
        fwrite(&matrix, sizeof matrix, 1, stdout);
    }
    begin("weighted", mesh->num_vertices);
    EACH(i, mesh->vertices) put(i < own->vertices.count && own->vertices.data[i].num_weights);
    if (own->clusters.count) {
        const ufbx_skin_cluster *first = own->clusters.data[0];
        ufbx_matrix bind = ufbx_matrix_mul(&first->bind_to_world, &first->geometry_to_bone);
        numbers("bind", &bind, 12);
    }
}

static const char *attribute_name(const ufbx_mesh *own) {
    const ufbx_dom_node *name = own->element.dom_node ? ufbx_dom_find(own->element.dom_node, "NodeAttributeName") : NULL;
    return name && name->values.count ? name->values.data[0].value_str.data : NULL;
}

// Version 6 repeats an instanced mesh under one name, and only one copy has the skin. Maya's OBJs show it on all.
static const ufbx_mesh *original(const ufbx_mesh *own) {
    const char *name = attribute_name(own);
    if (!name || own->skin_deformers.count) return own;
    EACH(i, own->element.scene->meshes) {
        const ufbx_mesh *other = own->element.scene->meshes.data[i];
        if (other->skin_deformers.count && attribute_name(other) && !strcmp(name, attribute_name(other))) return other;
    }
    return own;
}

static void mesh(const ufbx_node *node) {
    const ufbx_mesh *own = original(node->mesh);
    text("mesh", node->name);
    numbers("matrix", &node->geometry_to_world, 12);
    numbers("points", own->skinned_position.values.data, own->num_vertices * 3);
    begin("corners", own->vertex_indices.count);
    EACH(i, own->vertex_indices) put(own->vertex_indices.data[i]);
    begin("sizes", own->faces.count);
    EACH(i, own->faces) put(own->faces.data[i].num_indices);
    begin("holes", own->face_hole.count);
    EACH(i, own->face_hole) put(own->face_hole.data[i]);
    begin("slots", own->face_material.count);
    EACH(i, own->face_material) put(own->face_material.data[i]);
    EACH(i, node->materials) material(node->materials.data[i]);
    EACH(i, own->uv_sets) if (own->uv_sets.data[i].vertex_uv.exists) {
        text("set*", own->uv_sets.data[i].name);
        attribute("uvs*", &own->uv_sets.data[i].vertex_uv);
    }
    attribute("colours", &own->vertex_color);
    // The file's normals are those of the base shape.
    bool is_base = own->cache_deformers.count == 0;
    EACH(i, own->blend_deformers) EACH(j, own->blend_deformers.data[i]->channels)
        is_base = is_base && own->blend_deformers.data[i]->channels.data[j]->weight == 0;
    if (is_base) attribute("normals", &own->vertex_normal);
    if (!own->skinned_is_local && own->skin_deformers.count) skin(node, own);
}

// By the reference of Autodesk's SDK. ufbx reads neither switch.
static bool plays(const ufbx_anim_stack *stack, const ufbx_anim_layer *layer) {
    if (ufbx_find_int(&layer->props, "Mute", 0)) return false;
    EACH(i, stack->layers) if (ufbx_find_int(&stack->layers.data[i]->props, "Solo", 0))
        return ufbx_find_int(&layer->props, "Solo", 0);
    return true;
}

// ufbx's own reader of a FILE seeks past embedded images, which a pipe cannot do.
static size_t read_input(void *input, void *data, size_t size) { return fread(data, 1, size, input); }

int main(int count, char **words) {
    ufbx_load_opts options = {
        .filename = {words[1], strlen(words[1])},
        .retain_dom = true,
        .ignore_embedded = true,
        .load_external_files = true,
        .ignore_missing_external_files = true,
        .index_error_handling = UFBX_INDEX_ERROR_HANDLING_NO_INDEX,
    };
    ufbx_error error;
    ufbx_scene *scene = ufbx_load_stream(&(ufbx_stream){.read_fn = read_input, .user = stdin}, &options, &error);
    if (!scene) return fail(&error);
    if (count == 2) return survey(scene), 0;

    // ufbx takes a layer's visibility without keys for 0, whatever value the file gives it. Maya's OBJs show the mesh.
    EACH(i, scene->anim_values) {
        ufbx_anim_value *own = scene->anim_values.data[i];
        own->default_value.x = ufbx_find_real(&own->props, "d|Visibility", own->default_value.x);
    }
    uint32_t *layers = calloc(scene->anim_layers.count * count + 1, sizeof *layers);
    ufbx_anim_opts together = {.layer_ids.data = layers};
    for (int word = 3; word < count; word++) {
        const ufbx_anim_stack *stack = scene->anim_stacks.data[atoi(words[word])];
        // A take's base layer replaces what is there, so it must not be added to another take's.
        if (stack->layers.count) stack->layers.data[0]->additive = stack->layers.data[0]->blended = false;
        EACH(i, stack->layers) if (i == 0 || plays(stack, stack->layers.data[i]))
            layers[together.layer_ids.count++] = stack->layers.data[i]->typed_id;
    }
    ufbx_anim *anim = ufbx_create_anim(scene, &together, &error);
    ufbx_evaluate_opts fully = {.evaluate_skinning = true, .evaluate_caches = true, .load_external_files = true};
    ufbx_scene *posed = anim ? ufbx_evaluate_scene(scene, anim, atof(words[2]), &fully, &error) : NULL;
    if (!posed) return fail(&error);
    EACH(i, posed->nodes) if (posed->nodes.data[i]->mesh && shows(posed->nodes.data[i])) mesh(posed->nodes.data[i]);
    return 0;
}
