#include "Engine/Export/Viewer/series_files.h"

#include "Engine/Base/json.h"
#include "Engine/Base/json_numbers.h"
#include "Engine/Export/Viewer/cleansing_file.h"
#include "Engine/Export/Viewer/wall_file.h"
#include "Engine/Model/centerline.h"
#include "Engine/Rendering/flight_path.h"

constexpr int FORMAT_VERSION = 1;
constexpr int MM_DECIMALS = 2;
constexpr int UNIT_DECIMALS = 5;

static json_t *length_to_json(float mm)
{
    return ctc_json_encode_rounded(mm, MM_DECIMALS);
}

static json_t *point_to_json(CtcVec3 point_mm)
{
    return ctc_json_encode_vec3(point_mm, MM_DECIMALS);
}

static char *build_path(const char *directory, const char *stem, const char *suffix)
{
    return g_strconcat(directory, G_DIR_SEPARATOR_S, stem, suffix, nullptr);
}

static json_t *overview_to_json(const CtcProjection *projection)
{
    double scale = projection->pixels_per_mm;
    return json_pack("{si si s[ffff] s[ffff]}", "Width", projection->width, "Height", projection->height, "X", scale,
                     0.0, 0.0, -projection->left_mm * scale, "Y", 0.0, 0.0, -scale, projection->top_mm * scale);
}

static json_t *centerline_to_json(const CtcAnatomy *anatomy)
{
    g_autoptr(CtcStoredCenterline) centerline = ctc_stored_centerline_new(anatomy->from_anus);
    for (int i = 0; i < anatomy->point_count; i++) {
        const CtcCenterlinePoint *point = &anatomy->points[i];
        CtcCenterlineSample sample = {point->point_mm, point->radius_mm, i * CTC_CENTERLINE_STEP_MM, point->segment,
                                      point->patency != CTC_PATENCY_OPEN};
        g_array_append_val(centerline->samples, sample);
    }
    return ctc_stored_centerline_to_json(centerline);
}

static json_t *segment_colors_to_json(void)
{
    json_t *colors = json_object();
    for (CtcSegment segment = CTC_SEGMENT_RECTUM; segment <= CTC_SEGMENT_UNKNOWN; segment++)
        json_object_set_new(colors, ctc_segment_get_name(segment),
                            json_sprintf("#%06x", ctc_segment_get_color(segment)));
    return colors;
}

static json_t *flight_path_to_json(const CtcFlightPath *path)
{
    json_t *positions = json_array();
    for (int i = 0; i < path->position_count; i++)
        json_array_append_new(positions, point_to_json(path->positions_mm[i]));
    return json_pack("{so s{so so}}", "Positions", positions, "End", "DistanceMm",
                     length_to_json(path->end_index * CTC_CENTERLINE_STEP_MM), "Direction",
                     ctc_json_encode_vec3(path->end_direction, UNIT_DECIMALS));
}

static bool write_colon_json(const CtcWall *wall, const CtcAnatomy *anatomy, json_t *overview, const char *path,
                             GError **error)
{
    g_autoptr(json_t) colon = json_pack("{si so}", "FormatVersion", FORMAT_VERSION, "Overview", overview);
    json_object_update_new(colon, centerline_to_json(anatomy));
    json_object_set_new(colon, "SegmentColors", segment_colors_to_json());
    json_object_set_new(colon, "Valve", anatomy->has_valve ? point_to_json(anatomy->valve_mm) : json_null());
    g_autoptr(CtcFlightPath) flight_path = ctc_flight_path_new(wall, anatomy);
    if (flight_path != nullptr)
        json_object_set_new(colon, "Flight", flight_path_to_json(flight_path));
    return ctc_json_write_file(colon, path, error);
}

bool ctc_write_lumen_files(const char *directory, const CtcLumen *lumen, const CtcAnatomy *anatomy,
                           CtcProjection *projection, GError **error)
{
    g_autoptr(CtcImage) overview = ctc_render_overview(lumen, anatomy, projection);
    g_autoptr(CtcWallSurface) fluid_surface = ctc_wall_surface_new_tagged_fluid(lumen);
    g_autofree char *overview_path = build_path(directory, "overview", ".png");
    g_autofree char *fluid_path = build_path(directory, "fluid", ".bin");
    g_autofree char *cleansing_path = build_path(directory, "cleansing", ".bin");
    return ctc_image_write_png(overview, overview_path, error) &&
           ctc_write_wall_file(fluid_surface, fluid_path, error) &&
           ctc_write_cleansing_file(lumen, cleansing_path, error);
}

bool ctc_write_wall_files(const char *directory, const CtcWall *wall, const CtcWallSurface *surface,
                          const CtcAnatomy *anatomy, const CtcProjection *projection, GError **error)
{
    g_autofree char *colon_path = build_path(directory, "colon", ".json");
    g_autofree char *wall_path = build_path(directory, "wall", ".bin");
    return write_colon_json(wall, anatomy, overview_to_json(projection), colon_path, error) &&
           ctc_write_wall_file(surface, wall_path, error);
}

/* Returns the members of @map other than its heights. */
static json_t *height_map_to_json(const CtcHeightMap *map)
{
    json_t *necks = json_array();
    for (int i = 0; i < CTC_DIRECTION_COUNT; i++)
        json_array_append_new(necks, point_to_json(map->necks[i]));
    const CtcFrame *frame = &map->frame;
    return json_pack("{so so so so so si so so}", "Origin", point_to_json(frame->origin), "U",
                     ctc_json_encode_vec3(frame->u, UNIT_DECIMALS), "V", ctc_json_encode_vec3(frame->v, UNIT_DECIMALS),
                     "Normal", ctc_json_encode_vec3(frame->normal, UNIT_DECIMALS), "SideMm",
                     length_to_json(map->side_mm), "Pixels", CTC_MAP_SIDE_PIXELS, "Tip", point_to_json(map->tip),
                     "Necks", necks);
}

static json_t *caliper_to_json(const CtcCaliper *caliper)
{
    return json_pack("{so so so}", "Mm", length_to_json(caliper->mm), "From", point_to_json(caliper->from_mm), "To",
                     point_to_json(caliper->to_mm));
}

static json_t *mask_to_json(const CtcField *mask)
{
    const CtcGrid *grid = &mask->grid;
    size_t count = ctc_grid_get_voxel_count(grid);
    g_autofree uint8_t *fractions = g_malloc(count);
    for (size_t i = 0; i < count; i++)
        fractions[i] = (uint8_t)lrintf(UINT8_MAX * ctc_clamp(mask->values[i], 0, 1));
    g_autofree char *text = g_base64_encode(fractions, count);
    return json_pack("{s[iii] so so ss}", "Size", grid->nx, grid->ny, grid->nz, "Origin",
                     point_to_json(grid->origin_mm), "Spacing", ctc_json_encode_vec3(grid->spacing_mm, UNIT_DECIMALS),
                     "Shares", text);
}

/* Appends the members of @object, whose reference it takes, to @text, and then @suffix. */
static void append_members(GString *text, json_t *object, const char *suffix)
{
    g_autofree char *members = json_dumps(object, CTC_JSON_FLAGS | JSON_EMBED);
    json_decref(object);
    g_string_append(g_string_append(text, members), suffix);
}

static bool write_finding_json(const CtcFinding *finding, const CtcCamera *camera, const char *path, GError **error)
{
    g_autoptr(GString) text = g_string_new("{");
    append_members(text,
                   json_pack("{si s{so so so} so s{so so}}", "FormatVersion", FORMAT_VERSION, "Calipers", "Diameter",
                             caliper_to_json(&finding->diameter), "Height", caliper_to_json(&finding->height), "Width",
                             caliper_to_json(&finding->width), "Body", mask_to_json(finding->mask), "Camera",
                             "Position", point_to_json(camera->position_mm), "Up",
                             ctc_json_encode_vec3(camera->up, UNIT_DECIMALS)),
                   ",\"HeightMap\":{");
    append_members(text, height_map_to_json(finding->map), ",\"HeightsMm\":");
    ctc_json_append_numbers(text, (const float *)finding->map->height_mm,
                            (size_t)CTC_MAP_SIDE_PIXELS * CTC_MAP_SIDE_PIXELS, MM_DECIMALS);
    g_string_append(text, "}}\n");
    return g_file_set_contents(path, text->str, (gssize)text->len, error);
}

/* Writes and frees @image. */
static bool write_image(CtcImage *image, const char *directory, const char *id, const char *suffix, GError **error)
{
    g_autoptr(CtcImage) owned_image = image;
    g_autofree char *path = build_path(directory, id, suffix);
    return ctc_image_write_png(owned_image, path, error);
}

bool ctc_write_finding_files(const char *directory, const char *id, const CtcFinding *finding, const CtcVolume *scan,
                             const CtcWall *wall, GError **error)
{
    CtcCamera camera = ctc_find_endoluminal_camera(finding, wall->field);
    g_autofree char *json_path = build_path(directory, id, ".json");
    return write_image(ctc_render_axial_slice(finding, scan), directory, id, "-ct.png", error) &&
           write_image(ctc_render_endoluminal_view(finding, wall, &camera), directory, id, "-view.png", error) &&
           write_image(ctc_render_height_map(finding->map), directory, id, "-height.png", error) &&
           write_finding_json(finding, &camera, json_path, error);
}
