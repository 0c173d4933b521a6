// The CPU path's Fourier transform against NumPy's, which goldens/generate.py wrote.

#include "reference/fourier.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <fstream>

using namespace climg;

TEST_CASE("the CPU path's Fourier transform gives NumPy's spectra, and goes back") {
    std::ifstream file(CLIMG_GOLDENS "/fourier.txt");
    std::string comment;
    std::getline(file, comment);
    int cases = 0;
    for (Zyx<Index> lengths{}; file >> lengths[0] >> lengths[1] >> lengths[2]; ++cases) {
        CAPTURE(lengths);
        const auto pixel = [&](Index z, Index y, Index x) {
            const Index i = (z * lengths[1] + y) * lengths[2] + x;
            return static_cast<double>((37 * i * i + 11 * i) % 251);
        };
        const reference::Spectrum spectrum =
            reference::fourier_transform(lengths, [&](Index z, Index y, std::span<double> row) {
                for (Index x = 0; double& value : row) {
                    value = pixel(z, y, x++);
                }
            });
        REQUIRE(std::ssize(spectrum.values) == lengths[0] * lengths[1] * (lengths[2] / 2 + 1));
        for (const std::complex<double>& value : spectrum.values) {
            double real = 0;
            double imaginary = 0;
            REQUIRE(file >> real >> imaginary);
            // The file holds nine decimals.
            CHECK(std::abs(value - std::complex(real, imaginary)) < 1e-8);
        }

        std::vector<double> errors(static_cast<std::size_t>(lengths[0] * lengths[1]), HUGE_VAL);
        inverse_fourier_transform(spectrum, [&](Index z, Index y, std::span<double> row) {
            double& error = errors[static_cast<std::size_t>(z * lengths[1] + y)] = 0;
            for (Index x = 0; const double value : row) {
                error += std::abs(value - pixel(z, y, x++));
            }
        });
        CHECK(
            std::all_of(errors.begin(), errors.end(), [](double error) { return error < 1e-10; }));
    }
    CHECK(cases == 6);
}
