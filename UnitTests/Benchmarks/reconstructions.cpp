// Prints how far the colon's length, segments and searched wall agree between a scan and other reconstructions of it.
// Usage: benchmark-reconstructions [SERIES_DIRECTORY...]
// Without arguments it compares phantoms that have tagged small bowel with the same phantoms without it.
#include <cstdio>

#include "Engine/Dicom/catalog.h"
#include "UnitTests/Support/reconstruction.h"

namespace
{

constexpr Reconstruction RECONSTRUCTIONS[] = {
    {2, 0, 0, 0},  {2, 0.5f, 0, 0}, {2.5f, 0, 0, 0},        {2.5f, 0.33f, 0, 0}, {2.5f, 0.67f, 0, 0},
    {3, 0, 0, 0},  {3, 0.5f, 0, 0}, {5, 0.25f, 0, 0},       {5, 0.75f, 0, 0},    {0, 0, 1.5f, 0},
    {0, 0, 3, 30}, {0, 0, 0, 110},  {2.5f, 0.5f, 1.5f, 30},
};

void print_agreements(const std::string &name, const AnalyzedSeries &reference, const CtcVolume *scan)
{
    printf("%s: %.0f mm\n", name.c_str(), reference.anatomy->length_mm);
    for (const Reconstruction &reconstruction : RECONSTRUCTIONS) {
        if (reconstruction.slice_mm > 0 && reconstruction.slice_mm < scan->grid.spacing_mm.z)
            continue;
        ColonAgreement agreement = compare_colons(reference, AnalyzedSeries(reconstruction.simulate(scan).get()));
        printf("  %s: length %+5.1f%%, same segment %5.1f%%, searched %5.1f%%, fluid %+4.0f ml\n",
               reconstruction.format_name().c_str(), 100 * agreement.length_change,
               100 * agreement.same_segment_fraction, 100 * agreement.searched_fraction, agreement.added_fluid_ml);
    }
}

void print_phantom_agreements(CtcPosition position)
{
    CtcPhantomOptions options = {};
    options.seed = position;
    AnalyzedSeries reference(make_phantom(options, position));
    options.tagged_small_bowel = true;
    print_agreements(std::string("Phantom, ") + ctc_position_get_name(position), reference,
                     make_phantom(options, position)->ct);
}

} // namespace

int main(int argc, char **argv)
{
    if (argc == 1)
        for (CtcPosition position :
             {CTC_POSITION_SUPINE, CTC_POSITION_PRONE, CTC_POSITION_LEFT_DECUBITUS, CTC_POSITION_RIGHT_DECUBITUS})
            print_phantom_agreements(position);
    for (int i = 1; i < argc; i++) {
        g_autoptr(GError) error = nullptr;
        Volume scan = wrap_volume(ctc_volume_read(argv[i], &error));
        if (!scan) {
            fprintf(stderr, "%s\n", error->message);
            return 1;
        }
        print_agreements(argv[i], AnalyzedSeries(scan.get()), scan.get());
    }
    return 0;
}
