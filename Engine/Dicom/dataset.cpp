#include "Engine/Dicom/dataset_private.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <span>
#include <spanstream>
#include <vector>

#include <gdcmDicts.h>
#include <gdcmGlobal.h>
#include <gdcmReader.h>
#include <gdcmSequenceOfItems.h>
#include <gdcmWriter.h>

#include "Engine/Dicom/file_meta.h"

namespace
{

// Where the standard allows two representations, returns the unsigned 16-bit one, which holds the same bits.
gdcm::VR get_dictionary_vr(CtcTag tag)
{
    gdcm::VR vr = gdcm::Global::GetInstance().GetDicts().GetDictEntry(gdcm::Tag(tag)).GetVR();
    if (vr == gdcm::VR::INVALID) // a private attribute
        return gdcm::VR::OB;
    if (vr == gdcm::VR::US_SS)
        return gdcm::VR::US;
    return vr == gdcm::VR::OB_OW ? gdcm::VR(gdcm::VR::OW) : vr;
}

void set_value(CtcDataSet *set, CtcTag tag, std::string value)
{
    gdcm::VR vr = get_dictionary_vr(tag);
    if (value.size() % 2 != 0)
        value += gdcm::VR::IsASCII(vr) && vr != gdcm::VR::UI ? ' ' : '\0';
    gdcm::DataElement element(gdcm::Tag(tag), 0, vr);
    if (vr != gdcm::VR::SQ)
        element.SetByteValue(value.data(), value.size());
    set->elements.Replace(element);
    set->texts.erase(tag);
}

std::string_view get_stored_value(const CtcDataSet *set, CtcTag tag)
{
    const gdcm::ByteValue *value = set ? set->elements.GetDataElement(gdcm::Tag(tag)).GetByteValue() : nullptr;
    return value ? std::string_view(value->GetPointer(), value->GetLength()) : std::string_view();
}

template <typename Binary> std::string encode_binary(Binary number)
{
    return {reinterpret_cast<const char *>(&number), sizeof number};
}

std::string encode_number(double number, gdcm::VR vr)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    switch (vr) {
    case gdcm::VR::US:
        return encode_binary(static_cast<uint16_t>(std::lround(number)));
    case gdcm::VR::UL:
        return encode_binary(static_cast<uint32_t>(number));
    case gdcm::VR::AT: // the group, then the element
        return encode_binary(std::rotl(static_cast<uint32_t>(number), 16));
    case gdcm::VR::FL:
        return encode_binary(static_cast<float>(number));
    case gdcm::VR::FD:
        return encode_binary(number);
    case gdcm::VR::IS:
        return std::to_string(std::lround(number));
    default:
        // Seven digits are a float's precision, and fit in the 16 characters of a decimal string.
        return g_ascii_formatd(text, sizeof text, "%.7g", number + 0.0);
    }
}

template <typename Binary> std::vector<double> decode_binary(std::string_view bytes)
{
    std::vector<double> numbers(bytes.size() / sizeof(Binary));
    for (size_t i = 0; i < numbers.size(); i++) {
        Binary number;
        std::memcpy(&number, &bytes[i * sizeof number], sizeof number);
        numbers[i] = number;
    }
    return numbers;
}

// Accepts a decimal comma, which programs write when they format numbers in the user's locale.
std::vector<double> decode_text(const char *stored_text)
{
    g_autofree char *normalized_text = g_strdelimit(g_strdup(stored_text), ",", '.');
    const char *text = normalized_text;
    std::vector<double> numbers;
    for (char *end = nullptr; *text != '\0'; text = end + (*end == '\\')) {
        double number = g_ascii_strtod(text, &end);
        bool converted = end != text;
        end += std::strspn(end, " ");
        if (!converted || (*end != '\\' && *end != '\0'))
            break;
        numbers.push_back(number);
    }
    return numbers;
}

std::vector<double> decode_numbers(const CtcDataSet *set, CtcTag tag)
{
    switch (get_dictionary_vr(tag)) {
    case gdcm::VR::US:
        return decode_binary<uint16_t>(get_stored_value(set, tag));
    case gdcm::VR::UL:
        return decode_binary<uint32_t>(get_stored_value(set, tag));
    case gdcm::VR::FL:
        return decode_binary<float>(get_stored_value(set, tag));
    case gdcm::VR::FD:
        return decode_binary<double>(get_stored_value(set, tag));
    default:
        return decode_text(ctc_dataset_get_text(set, tag));
    }
}

std::deque<CtcDataSet> &get_items(const CtcDataSet *set, CtcTag tag) noexcept
{
    auto [entry, is_new] = set->sequences.try_emplace(tag);
    const gdcm::DataElement &element = set->elements.GetDataElement(gdcm::Tag(tag));
    if (is_new && !element.IsEmpty())
        if (gdcm::SmartPointer<gdcm::SequenceOfItems> sequence = element.GetValueAsSQ())
            for (const gdcm::Item &item : sequence->Items)
                entry->second.emplace_back().elements = item.GetNestedDataSet();
    return entry->second;
}

gdcm::DataSet build_gdcm_dataset(const CtcDataSet &set)
{
    gdcm::DataSet elements = set.elements;
    for (const auto &[tag, items] : set.sequences) {
        if (items.empty())
            continue;
        gdcm::SmartPointer<gdcm::SequenceOfItems> sequence = new gdcm::SequenceOfItems;
        for (const CtcDataSet &child : items) {
            gdcm::Item item;
            item.SetNestedDataSet(build_gdcm_dataset(child));
            sequence->AddItem(item);
        }
        gdcm::DataElement element(gdcm::Tag(tag), 0, gdcm::VR::SQ);
        element.SetValue(*sequence);
        element.SetVLToUndefined();
        elements.Replace(element);
    }
    return elements;
}

} // namespace

CtcDataSet *ctc_dataset_new(void)
{
    return new CtcDataSet;
}

void ctc_dataset_free(CtcDataSet *set)
{
    delete set;
}

void ctc_dataset_set_text(CtcDataSet *set, CtcTag tag, const char *text)
{
    set_value(set, tag, text ? text : "");
}

void ctc_dataset_set_texts(CtcDataSet *set, const CtcTextAttribute *texts, size_t count)
{
    for (const auto &[tag, text] : std::span(texts, count))
        ctc_dataset_set_text(set, tag, text);
}

void ctc_dataset_set_numbers(CtcDataSet *set, CtcTag tag, const double *numbers, int count)
{
    gdcm::VR vr = get_dictionary_vr(tag);
    std::string value;
    for (int i = 0; i < count; i++)
        value += (i > 0 && gdcm::VR::IsASCII(vr) ? "\\" : "") + encode_number(numbers[i], vr);
    set_value(set, tag, value);
}

void ctc_dataset_set_number(CtcDataSet *set, CtcTag tag, double number)
{
    ctc_dataset_set_numbers(set, tag, &number, 1);
}

void ctc_dataset_set_bytes(CtcDataSet *set, CtcTag tag, const void *bytes, size_t size)
{
    set_value(set, tag, {static_cast<const char *>(bytes), size});
}

CtcDataSet *ctc_dataset_add_item(CtcDataSet *set, CtcTag tag)
{
    return &get_items(set, tag).emplace_back();
}

bool ctc_dataset_write(const CtcDataSet *set, const char *path, GError **error)
{
    std::ostringstream stream;
    gdcm::Writer writer;
    writer.SetStream(stream);
    writer.GetFile().SetDataSet(build_gdcm_dataset(*set));
    writer.GetFile().GetHeader().SetDataSetTransferSyntax(gdcm::TransferSyntax::ExplicitVRLittleEndian);
    if (!writer.Write()) {
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "cannot encode %s", path);
        return false;
    }
    std::string bytes = stream.str();
    return g_file_set_contents_full(path, bytes.data(), bytes.size(), G_FILE_SET_CONTENTS_CONSISTENT, 0666, error);
}

CtcDataSet *ctc_dataset_read(const char *path, GError **error)
{
    const gdcm::Tag pixels(CTC_TAG_PIXEL_DATA);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, nullptr);
    std::string_view bytes;
    if (file != nullptr)
        bytes = {g_mapped_file_get_contents(file), g_mapped_file_get_length(file)};
    size_t parse_offset = ctc_file_meta_get_parse_offset(ctc_file_meta_parse(bytes), bytes);
    std::ispanstream stream(bytes.substr(parse_offset));
    gdcm::Reader reader;
    if (parse_offset > 0)
        reader.SetStream(stream);
    else
        reader.SetFileName(path);
    if (!reader.ReadUpToTag(pixels, {pixels})) {
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "cannot read %s as DICOM", path);
        return nullptr;
    }
    return new CtcDataSet{reader.GetFile().GetDataSet(), {}, {}};
}

const char *ctc_dataset_get_text(const CtcDataSet *set, CtcTag tag)
{
    std::string_view value = get_stored_value(set, tag);
    value = value.substr(0, value.find_last_not_of(std::string_view(" \0", 2)) + 1);
    return value.empty() ? "" : set->texts.try_emplace(tag, value).first->second.c_str();
}

bool ctc_dataset_get_numbers(const CtcDataSet *set, CtcTag tag, double *numbers, int count)
{
    std::vector<double> values = decode_numbers(set, tag);
    values.resize(count, NAN);
    if (!std::ranges::all_of(values, [](double number) { return std::isfinite(number); }))
        return false;
    std::ranges::copy(values, numbers);
    return true;
}

double ctc_dataset_get_number(const CtcDataSet *set, CtcTag tag, double fallback)
{
    double number = 0;
    return ctc_dataset_get_numbers(set, tag, &number, 1) ? number : fallback;
}

char *ctc_dataset_describe_attribute(const CtcDataSet *set, CtcTag tag)
{
    constexpr size_t max_value_bytes = 100;
    const gdcm::Tag key(tag);
    GString *text = g_string_new(gdcm::Global::GetInstance().GetDicts().GetDictEntry(key).GetName());
    g_string_append_printf(text, " (%04X,%04X) is ", key.GetGroup(), key.GetElement());
    if (set == nullptr || !set->elements.FindDataElement(key)) {
        g_string_append(text, "absent");
    } else if (double number = 0;
               get_dictionary_vr(tag) == gdcm::VR::US && ctc_dataset_get_numbers(set, tag, &number, 1)) {
        g_string_append_printf(text, "%.0f", number);
    } else if (std::string_view value = ctc_dataset_get_text(set, tag); value.empty()) {
        g_string_append(text, "empty");
    } else {
        g_string_append_c(text, '"');
        for (char character : value.substr(0, max_value_bytes))
            g_string_append_c(text, g_ascii_isprint(character) ? character : '?');
        g_string_append(text, value.size() > max_value_bytes ? "...\"" : "\"");
    }
    return g_string_free(text, false);
}

const CtcDataSet *ctc_dataset_get_item(const CtcDataSet *set, CtcTag tag, int index)
{
    if (set == nullptr)
        return nullptr;
    const std::deque<CtcDataSet> &items = get_items(set, tag);
    return static_cast<size_t>(index) < items.size() ? &items[index] : nullptr;
}
