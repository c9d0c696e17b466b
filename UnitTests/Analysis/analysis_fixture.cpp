#include "UnitTests/Analysis/analysis_fixture.h"
#include "UnitTests/Support/json.h"

JsonView JsonView::parse_text(const std::string &text)
{
    std::shared_ptr<json_t> root(json_loads(text.c_str(), 0, nullptr), json_decref);
    EXPECT_TRUE(root) << "not one JSON value: " << text;
    return {root, root.get()};
}

JsonView JsonView::operator[](const std::string &key) const
{
    return {root, json_object_get(node, key.c_str())};
}

JsonView JsonView::operator[](int index) const
{
    return {root, json_array_get(node, index)};
}

std::vector<JsonView> JsonView::get_elements() const
{
    std::vector<JsonView> elements;
    for (size_t i = 0; i < json_array_size(node); i++)
        elements.push_back({root, json_array_get(node, i)});
    return elements;
}

std::string JsonView::get_text() const
{
    if (node == nullptr)
        throw std::runtime_error("a member is absent");
    g_autofree char *dump = json_dumps(node, CTC_JSON_FLAGS | JSON_ENCODE_ANY);
    return json_is_string(node) ? json_string_value(node) : dump;
}

double JsonView::get_number() const
{
    return json_is_number(node) ? json_number_value(node) : NAN;
}

CtcVec3 JsonView::get_point() const
{
    return read_vec3(node);
}

const CtcPhantom &get_phantom(CtcPosition position)
{
    static std::map<CtcPosition, Phantom> cache;
    if (cache.count(position) == 0)
        cache.emplace(position, make_phantom(make_small_options(), position));
    return *cache.at(position);
}

const JsonView &get_baseline_series()
{
    static const JsonView series = [] {
        TemporaryDirectory directory;
        write_series(*get_phantom().ct, directory.path);
        return JsonView::parse_text(
            run_program({CTC_CAD, "analyze", directory.path, "--json", "--threads", "1"}).out)["Series"][0];
    }();
    return series;
}

std::vector<JsonView> get_marks(const JsonView &series)
{
    std::vector<JsonView> marks;
    for (const JsonView &candidate : series["Candidates"].get_elements())
        if (candidate["Marked"].get_text() == "true")
            marks.push_back(candidate);
    return marks;
}

JsonView find_nearest_candidate(const JsonView &series, CtcVec3 point_mm)
{
    JsonView nearest_candidate = series["Candidates"][0];
    for (const JsonView &candidate : series["Candidates"].get_elements())
        if (ctc_vec3_get_distance(candidate["Center"].get_point(), point_mm) <
            ctc_vec3_get_distance(nearest_candidate["Center"].get_point(), point_mm))
            nearest_candidate = candidate;
    return nearest_candidate;
}

std::string format_warning_codes(const JsonView &result_or_series)
{
    std::string codes;
    for (const JsonView &warning : result_or_series["Warnings"].get_elements())
        codes += warning["Code"].get_text() + " ";
    return codes;
}

void Analysis::add_series(int number, CtcPosition position, const DataSetEditor &edit_dataset)
{
    CtcSeriesOptions options = {};
    options.series_number = number;
    options.position = position;
    write_series(*get_phantom(position).ct, directory / std::to_string(number), options, edit_dataset);
}

JsonView Analysis::run_analysis(std::vector<std::string> options, int expected_status)
{
    options.insert(options.begin(), {CTC_CAD, "analyze", directory.path, "--json"});
    ProgramResult program = run_program(options);
    EXPECT_EQ(program.status, expected_status) << program.err << program.out;
    return JsonView::parse_text(program.out);
}
