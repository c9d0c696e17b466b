// The definition of CtcDataSet, shared by the C++ files of this directory.
#pragma once

#include <deque>
#include <map>
#include <string>

#include <gdcmDataSet.h>

#include "Engine/Dicom/dataset.h"

struct CtcDataSet {
    gdcm::DataSet elements;
    // Sequence items are stored here until the data set is written, because GDCM would invalidate pointers to them.
    // The getters fill both maps lazily.
    mutable std::map<CtcTag, std::deque<CtcDataSet>> sequences;
    mutable std::map<CtcTag, std::string> texts;
};
