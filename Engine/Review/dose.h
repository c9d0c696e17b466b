/* The radiation dose of a study, as its dose report or its images state it. */
#pragma once

constexpr int CTC_MAX_DOSE_SCAN_COUNT = 8;

/** Plain data. All zero means that the study states no dose. */
typedef struct {
    int scan_count;
    double ctdi_vol_mgy[CTC_MAX_DOSE_SCAN_COUNT]; /* the mean of each of the first scans */
    double total_dlp_mgy_cm;                      /* 0 if it is not stated */
} CtcDose;
