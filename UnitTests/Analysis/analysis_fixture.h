// A fixture that runs ctc-cad on studies generated from the small phantom.
#pragma once

#include "Engine/Base/json.h"
#include "UnitTests/Support/phantoms.h"
#include "UnitTests/Support/programs.h"
#include "UnitTests/Support/series.h"
#include "UnitTests/Support/temporary_directory.h"

// A value in a JSON document, which it keeps alive. These tests read the JSON itself, not through the codec.
struct JsonView {
    std::shared_ptr<json_t> root;
    const json_t *node;

    static JsonView parse_text(const std::string &text);
    JsonView operator[](const std::string &key) const;
    JsonView operator[](int index) const;
    std::vector<JsonView> get_elements() const;
    std::string get_text() const; // the value of a string; for any other type, its JSON
    double get_number() const;
    CtcVec3 get_point() const;
};

// Returns the small phantom in `position`, which is cached.
const CtcPhantom &get_phantom(CtcPosition position = CTC_POSITION_SUPINE);

// Returns the cached result of the supine phantom, written with the default options.
const JsonView &get_baseline_series();

std::vector<JsonView> get_marks(const JsonView &series);
// Returns the candidate of `series` whose center is nearest to `point_mm`.
JsonView find_nearest_candidate(const JsonView &series, CtcVec3 point_mm);
std::string format_warning_codes(const JsonView &result_or_series);

class Analysis : public testing::Test
{
  protected:
    // Writes the phantom as series `number`, to a subdirectory with that name.
    void add_series(int number, CtcPosition position, const DataSetEditor &edit_dataset = {});
    // Returns the result of the only study in `directory`.
    JsonView run_analysis(std::vector<std::string> options = {}, int expected_status = 0);

    TemporaryDirectory directory;
};
