#include "Engine/Simulation/Phantom/layout.h"

constexpr int BONE_HU = 650;
constexpr int MARROW_HU = 220;
constexpr int LUNG_HU = -860;
constexpr int LIVER_HU = 55;

static const CtcLayoutControlPoint FULL_CONTROL_POINTS[] = {
    {{0, 38, 0}, 14, CTC_SEGMENT_RECTUM},          {{0, 48, 32}, 21, CTC_SEGMENT_RECTUM},
    {{0, 60, 68}, 26, CTC_SEGMENT_RECTUM},         {{0, 50, 106}, 21, CTC_SEGMENT_RECTUM},
    {{-8, 20, 138}, 17, CTC_SEGMENT_SIGMOID},      {{-38, -14, 146}, 15, CTC_SEGMENT_SIGMOID},
    {{-54, -44, 108}, 15, CTC_SEGMENT_SIGMOID},    {{-24, -58, 64}, 15, CTC_SEGMENT_SIGMOID},
    {{24, -54, 62}, 14, CTC_SEGMENT_SIGMOID},      {{44, -46, 104}, 14, CTC_SEGMENT_SIGMOID},
    {{26, -46, 150}, 15, CTC_SEGMENT_SIGMOID},     {{52, -46, 188}, 15, CTC_SEGMENT_SIGMOID},
    {{88, -34, 160}, 15, CTC_SEGMENT_SIGMOID},     {{114, 0, 152}, 15, CTC_SEGMENT_SIGMOID},
    {{118, 26, 192}, 16, CTC_SEGMENT_DESCENDING},  {{116, 36, 240}, 17, CTC_SEGMENT_DESCENDING},
    {{113, 42, 290}, 18, CTC_SEGMENT_DESCENDING},  {{110, 44, 340}, 18, CTC_SEGMENT_DESCENDING},
    {{104, 34, 388}, 19, CTC_SEGMENT_DESCENDING},  {{94, -6, 400}, 20, CTC_SEGMENT_TRANSVERSE},
    {{86, -38, 362}, 21, CTC_SEGMENT_TRANSVERSE},  {{72, -54, 312}, 22, CTC_SEGMENT_TRANSVERSE},
    {{42, -66, 264}, 22, CTC_SEGMENT_TRANSVERSE},  {{-4, -70, 238}, 23, CTC_SEGMENT_TRANSVERSE},
    {{-44, -66, 270}, 23, CTC_SEGMENT_TRANSVERSE}, {{-62, -54, 322}, 23, CTC_SEGMENT_TRANSVERSE},
    {{-84, -22, 362}, 23, CTC_SEGMENT_TRANSVERSE}, {{-102, 22, 346}, 24, CTC_SEGMENT_ASCENDING},
    {{-106, 32, 294}, 25, CTC_SEGMENT_ASCENDING},  {{-106, 22, 246}, 26, CTC_SEGMENT_ASCENDING},
    {{-104, 6, 204}, 28, CTC_SEGMENT_CECUM},       {{-102, -8, 170}, 29, CTC_SEGMENT_CECUM},
    {{-100, -18, 136}, 27, CTC_SEGMENT_CECUM},
};

static const CtcLayoutOrgan FULL_ORGANS[] = {
    /* Liver, spleen, kidneys, aorta, psoas muscles, bladder and pelvic floor. */
    {{-62, 6, 420}, {-62, 6, 420}, 50, LIVER_HU, {1.45f, 1.5f, 1}},
    {{78, 62, 410}, {78, 62, 410}, 22, CTC_TISSUE_HU, {1.4f, 1, 1.4f}},
    {{-58, 62, 280}, {-50, 66, 335}, 21, 30, {0, 0, 0}},
    {{62, 62, 295}, {54, 66, 350}, 21, 30, {0, 0, 0}},
    {{10, 30, 210}, {16, 38, 470}, 9, CTC_TISSUE_HU, {0, 0, 0}},
    {{-56, 24, 120}, {-34, 58, 270}, 15, CTC_TISSUE_HU, {0, 0, 0}},
    {{56, 24, 120}, {34, 58, 270}, 15, CTC_TISSUE_HU, {0, 0, 0}},
    {{0, -18, 30}, {0, -18, 30}, 22, 10, {1.3f, 1, 1}},
    {{0, 34, -30}, {0, 38, 0}, 22, CTC_TISSUE_HU, {0, 0, 0}},
    /* Back muscles, spine with its canal, sacrum, iliac wings and hips. */
    {{0, 96, 170}, {0, 96, 470}, 17, CTC_TISSUE_HU, {3, 1, 1}},
    {{0, 64, 190}, {0, 66, 470}, 18, BONE_HU, {1.2f, 1, 1}},
    {{0, 92, 190}, {0, 94, 470}, 12, BONE_HU, {0, 0, 0}},
    {{0, 64, 190}, {0, 66, 470}, 15.5f, MARROW_HU, {1.2f, 1, 1}},
    {{0, 90, 190}, {0, 92, 470}, 7, 15, {0, 0, 0}},
    {{0, 80, 165}, {0, 102, 85}, 9, BONE_HU, {3, 1, 1}},
    {{-48, 86, 140}, {-128, 38, 112}, 5, BONE_HU, {1, 1, 6}},
    {{48, 86, 140}, {134, 42, 112}, 5, BONE_HU, {1, 1, 6}},
    {{-92, 6, 30}, {-112, 10, -30}, 22, BONE_HU, {0, 0, 0}},
    {{92, 6, 30}, {112, 10, -30}, 22, BONE_HU, {0, 0, 0}},
    {{-92, 6, 30}, {-112, 10, -30}, 19, MARROW_HU, {0, 0, 0}},
    {{92, 6, 30}, {112, 10, -30}, 19, MARROW_HU, {0, 0, 0}},
    /* Lung bases, with vessels. */
    {{-80, 18, 500}, {-80, 18, 500}, 58, LUNG_HU, {1, 1.25f, 1.3f}},
    {{82, 18, 504}, {82, 18, 504}, 58, LUNG_HU, {1, 1.25f, 1.3f}},
    {{-60, 20, 470}, {-90, 35, 435}, 1.6f, CTC_TISSUE_HU, {0, 0, 0}},
    {{-62, 10, 470}, {-85, -8, 438}, 1.4f, CTC_TISSUE_HU, {0, 0, 0}},
    {{62, 20, 470}, {92, 35, 438}, 1.6f, CTC_TISSUE_HU, {0, 0, 0}},
    {{64, 10, 470}, {87, -8, 440}, 1.4f, CTC_TISSUE_HU, {0, 0, 0}},
    /* Stomach: wall, then gas. */
    {{34, 4, 404}, {24, -36, 372}, 27, CTC_TISSUE_HU, {0, 0, 0}},
    {{24, -40, 368}, {-8, -50, 338}, 18, CTC_TISSUE_HU, {0, 0, 0}},
    {{34, 4, 404}, {24, -36, 372}, 23, CTC_GAS_HU, {0, 0, 0}},
    {{24, -40, 368}, {-8, -50, 338}, 14, CTC_GAS_HU, {0, 0, 0}},
    /* Small bowel: walls, then gas in some loops and tagged fluid in one. */
    {{60, -4, 290}, {20, -14, 262}, 11, CTC_TISSUE_HU, {0, 0, 0}},
    {{20, -14, 262}, {62, 0, 232}, 11, CTC_TISSUE_HU, {0, 0, 0}},
    {{-8, -10, 290}, {-44, 0, 250}, 10, CTC_TISSUE_HU, {0, 0, 0}},
    {{-12, -40, 192}, {-44, -48, 200}, 11, CTC_TISSUE_HU, {0, 0, 0}},
    {{-20, 0, 216}, {-76, 4, 204}, 8, CTC_TISSUE_HU, {0, 0, 0}},
    {{60, -4, 290}, {20, -14, 262}, 9, CTC_GAS_HU, {0, 0, 0}},
    {{20, -14, 262}, {62, 0, 232}, 9, CTC_GAS_HU, {0, 0, 0}},
    {{-8, -10, 290}, {-44, 0, 250}, 8, 350, {0, 0, 0}},
    {{-12, -40, 192}, {-44, -48, 200}, 9, CTC_GAS_HU, {0, 0, 0}},
};

static const CtcPhantomLesion FULL_LESIONS[] = {
    {CTC_SEGMENT_RECTUM, CTC_MORPHOLOGY_SESSILE, 8, 0, 0.62f, 100},
    {CTC_SEGMENT_SIGMOID, CTC_MORPHOLOGY_SESSILE, 6, 0, 0.14f, 250},
    {CTC_SEGMENT_SIGMOID, CTC_MORPHOLOGY_PEDUNCULATED, 9, 0, 0.3f, 90},
    {CTC_SEGMENT_SIGMOID, CTC_MORPHOLOGY_SESSILE, 12, 0, 0.82f, 110},
    {CTC_SEGMENT_DESCENDING, CTC_MORPHOLOGY_SESSILE, 7, 0, 0.25f, 260},
    {CTC_SEGMENT_DESCENDING, CTC_MORPHOLOGY_SESSILE, 9, 0, 0.58f, 0},
    {CTC_SEGMENT_TRANSVERSE, CTC_MORPHOLOGY_SESSILE, 10, 0, 0.24f, 80},
    {CTC_SEGMENT_TRANSVERSE, CTC_MORPHOLOGY_FLAT, 12, 0, 0.4f, 0},
    {CTC_SEGMENT_TRANSVERSE, CTC_MORPHOLOGY_SESSILE, 6, 0, 0.56f, 270},
    {CTC_SEGMENT_TRANSVERSE, CTC_MORPHOLOGY_PEDUNCULATED, 14, 0, 0.76f, 90},
    {CTC_SEGMENT_ASCENDING, CTC_MORPHOLOGY_SESSILE, 8, 0, 0.36f, 0},
    {CTC_SEGMENT_ASCENDING, CTC_MORPHOLOGY_SESSILE, 15, 0, 0.68f, 250},
    {CTC_SEGMENT_CECUM, CTC_MORPHOLOGY_SESSILE, 11, 0, 0.45f, 270},
};

static const CtcLayoutControlPoint SMALL_CONTROL_POINTS[] = {
    {{0, 22, 0}, 14, CTC_SEGMENT_RECTUM},          {{0, 28, 24}, 18, CTC_SEGMENT_RECTUM},
    {{0, 24, 52}, 18, CTC_SEGMENT_RECTUM},         {{2, -2, 74}, 15, CTC_SEGMENT_SIGMOID},
    {{12, -30, 56}, 14, CTC_SEGMENT_SIGMOID},      {{32, -30, 24}, 14, CTC_SEGMENT_SIGMOID},
    {{62, -10, 22}, 14, CTC_SEGMENT_SIGMOID},      {{68, 10, 54}, 15, CTC_SEGMENT_DESCENDING},
    {{68, 18, 92}, 16, CTC_SEGMENT_DESCENDING},    {{66, 14, 134}, 16, CTC_SEGMENT_DESCENDING},
    {{46, -12, 150}, 17, CTC_SEGMENT_TRANSVERSE},  {{20, -28, 124}, 17, CTC_SEGMENT_TRANSVERSE},
    {{-14, -28, 116}, 18, CTC_SEGMENT_TRANSVERSE}, {{-42, -14, 142}, 18, CTC_SEGMENT_TRANSVERSE},
    {{-66, 12, 130}, 18, CTC_SEGMENT_ASCENDING},   {{-64, 14, 92}, 19, CTC_SEGMENT_ASCENDING},
    {{-62, 2, 58}, 21, CTC_SEGMENT_CECUM},         {{-58, -8, 18}, 20, CTC_SEGMENT_CECUM},
};

static const CtcLayoutOrgan SMALL_ORGANS[] = {
    {{0, 46, 96}, {0, 44, 200}, 12, BONE_HU, {1.2f, 1, 1}},
    {{0, 46, 96}, {0, 44, 200}, 9, MARROW_HU, {1.2f, 1, 1}},
};

static const CtcPhantomLesion SMALL_LESIONS[] = {
    {CTC_SEGMENT_DESCENDING, CTC_MORPHOLOGY_SESSILE, 12, 0, 0.3f, 90},
    {CTC_SEGMENT_TRANSVERSE, CTC_MORPHOLOGY_SESSILE, 8, 0, 0.45f, 90},
    {CTC_SEGMENT_ASCENDING, CTC_MORPHOLOGY_SESSILE, 11, 0, 0.6f, 270},
};

#define LAYOUT_ARRAYS(prefix)                                                                                          \
    prefix##_CONTROL_POINTS, prefix##_ORGANS, prefix##_LESIONS, G_N_ELEMENTS(prefix##_CONTROL_POINTS),                 \
        G_N_ELEMENTS(prefix##_ORGANS), G_N_ELEMENTS(prefix##_LESIONS)

static const CtcPhantomLayout FULL_LAYOUT = {
    LAYOUT_ARRAYS(FULL),   .half_width_mm = 172, .half_depth_mm = 126, .field_of_view_mm = 358.4f,
    .bottom_mm = -16,      .top_mm = 454,        .pixel_mm = 0.8f,     .step_mm = 1,
    .thickness_mm = 1.25f, .noise_hu = 25,       .mobility = 1,        .collapse_length_mm = 40,
};

static const CtcPhantomLayout SMALL_LAYOUT = {
    LAYOUT_ARRAYS(SMALL), .half_width_mm = 103, .half_depth_mm = 72, .field_of_view_mm = 216,
    .bottom_mm = -8,      .top_mm = 174,        .pixel_mm = 1.5f,    .step_mm = 2,
    .thickness_mm = 2,    .noise_hu = 12,       .mobility = 0.35f,   .collapse_length_mm = 36,
};

const CtcPhantomLayout *ctc_phantom_get_layout(const CtcPhantomOptions *options)
{
    return options->small ? &SMALL_LAYOUT : &FULL_LAYOUT;
}
