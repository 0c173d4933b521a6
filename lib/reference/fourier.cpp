#include "reference/fourier.hpp"

#include "core/parallel.hpp"

#include <algorithm>
#include <numbers>

namespace climg::reference {
namespace {

using Complex = std::complex<double>;

/// Several lines are transformed side by side, which a compiler turns into vectors.
constexpr std::size_t abreast = 4;
constexpr Index numbers_worth_a_thread = Index{1} << 14;

/// Stockham's algorithm, which sorts as it goes from one copy of the lines to another.
class LineTransform {
public:
    LineTransform(Index length, double sign)
        : roots_(static_cast<std::size_t>(length)), now_(roots_.size()), next_(roots_.size()) {
        const double step = sign * 2 * std::numbers::pi / static_cast<double>(length);
        for (std::size_t k = 0; k < roots_.size(); ++k) {
            roots_[k] = std::polar(1.0, step * static_cast<double>(k));
        }
    }

    void set(std::size_t line, Index index, Complex value) {
        Numbers& numbers = now_[static_cast<std::size_t>(index)];
        numbers.real[line] = value.real();
        numbers.imaginary[line] = value.imag();
    }

    [[nodiscard]] Complex get(std::size_t line, Index index) const {
        const Numbers& numbers = now_[static_cast<std::size_t>(index)];
        return {numbers.real[line], numbers.imaginary[line]};
    }

    void run() {
        const std::size_t length = roots_.size();
        for (std::size_t done = 1, factor = 2; done < length; done *= factor) {
            while (length / done % factor != 0) {
                ++factor;
            }
            join(done, factor);
            std::swap(now_, next_);
        }
    }

private:
    struct Numbers {
        std::array<double, abreast> real;
        std::array<double, abreast> imaginary;
    };

    /// Joins transforms of `done` numbers, `factor` at a time.
    void join(std::size_t done, std::size_t factor) {
        const std::size_t rest = roots_.size() / done / factor;
        for (std::size_t k = 0; k < done * factor; ++k) {
            const Numbers* parts = &now_[k % done * factor * rest];
            Numbers* sums = &next_[k * rest];
            std::copy_n(parts, rest, sums);
            for (std::size_t part = 1; part < factor; ++part) {
                add(sums, {parts + part * rest, rest}, roots_[k * part * rest % roots_.size()]);
            }
        }
    }

    static void add(Numbers* sums, std::span<const Numbers> terms, Complex root) {
        for (const Numbers term : terms) {
            for (std::size_t i = 0; i < abreast; ++i) {
                sums->real[i] += term.real[i] * root.real() - term.imaginary[i] * root.imag();
                sums->imaginary[i] += term.real[i] * root.imag() + term.imaginary[i] * root.real();
            }
            ++sums;
        }
    }

    std::vector<Complex> roots_;
    std::vector<Numbers> now_;
    std::vector<Numbers> next_;
};

/// Moves a line, by its number, into or out of a place in the transform.
using MoveLine = std::function<void(LineTransform&, std::size_t place, Index line)>;

void transform_lines(Index count, Index length, double sign, const MoveLine& load,
                     const MoveLine& store) {
    parallel_for(count, divide_up(numbers_worth_a_thread, length), [&](Index begin, Index end) {
        LineTransform transform(length, sign);
        const auto move = [&](const MoveLine& how, Index first) {
            for (std::size_t place = 0; place < abreast && first < end; ++place) {
                how(transform, place, first++);
            }
        };
        for (Index first = begin; first < end; first += Index{abreast}) {
            move(load, first);
            transform.run();
            move(store, first);
        }
    });
}

Index half_width(const Zyx<Index>& lengths) {
    return lengths[2] / 2 + 1;
}

/// Along y, and along z.
void transform_columns(Spectrum& spectrum, double sign) {
    Index stride = half_width(spectrum.lengths);
    for (const Index length : {spectrum.lengths[1], spectrum.lengths[0]}) {
        const auto start = [&](Index line) {
            return spectrum.values.data() + line / stride * stride * length + line % stride;
        };
        const auto load = [&](LineTransform& transform, std::size_t place, Index line) {
            const Complex* numbers = start(line);
            for (Index i = 0; i < length; ++i) {
                transform.set(place, i, numbers[i * stride]);
            }
        };
        const auto store = [&](LineTransform& transform, std::size_t place, Index line) {
            Complex* numbers = start(line);
            for (Index i = 0; i < length; ++i) {
                numbers[i * stride] = transform.get(place, i);
            }
        };
        if (length > 1) {
            transform_lines(std::ssize(spectrum.values) / length, length, sign, load, store);
        }
        stride *= length;
    }
}

} // namespace

Index smooth_length(Index least) {
    for (Index length = least;; ++length) {
        Index rest = length;
        for (const Index prime : {2, 3, 5, 7}) {
            while (rest % prime == 0) {
                rest /= prime;
            }
        }
        if (rest == 1) {
            return length;
        }
    }
}

Spectrum fourier_transform(const Zyx<Index>& lengths, const RowAccess& read) {
    const Index rows = lengths[0] * lengths[1];
    const Index width = half_width(lengths);
    Spectrum spectrum{lengths, std::vector<Complex>(static_cast<std::size_t>(rows * width))};
    const auto load = [&](LineTransform& transform, std::size_t place, Index line) {
        std::vector<double> row(static_cast<std::size_t>(lengths[2]));
        read(line / lengths[1], line % lengths[1], row);
        for (Index x = 0; const double value : row) {
            transform.set(place, x++, value);
        }
    };
    const auto store = [&](LineTransform& transform, std::size_t place, Index line) {
        for (Index k = 0; k < width; ++k) {
            spectrum.values[static_cast<std::size_t>(line * width + k)] = transform.get(place, k);
        }
    };
    transform_lines(rows, lengths[2], -1, load, store);
    transform_columns(spectrum, -1);
    return spectrum;
}

void inverse_fourier_transform(Spectrum spectrum, const RowAccess& write) {
    const Zyx<Index>& lengths = spectrum.lengths;
    const Index rows = lengths[0] * lengths[1];
    const Index width = half_width(lengths);
    const auto load = [&](LineTransform& transform, std::size_t place, Index line) {
        const Complex* half = spectrum.values.data() + line * width;
        for (Index k = 0; k < lengths[2]; ++k) {
            transform.set(place, k, k < width ? half[k] : std::conj(half[lengths[2] - k]));
        }
    };
    const auto store = [&](LineTransform& transform, std::size_t place, Index line) {
        std::vector<double> row(static_cast<std::size_t>(lengths[2]));
        for (Index x = 0; double& value : row) {
            value = transform.get(place, x++).real() / static_cast<double>(rows * lengths[2]);
        }
        write(line / lengths[1], line % lengths[1], row);
    };
    transform_columns(spectrum, 1);
    transform_lines(rows, lengths[2], 1, load, store);
}

std::size_t spectrum_bytes(const Zyx<Index>& lengths) {
    const Index numbers = lengths[0] * lengths[1] * half_width(lengths);
    const Index threads = std::min<Index>(2 * numbers / numbers_worth_a_thread + 1, thread_count());
    const Index longest = *std::max_element(lengths.begin(), lengths.end());
    return static_cast<std::size_t>(numbers + threads * longest * Index{2 * abreast + 2}) *
           sizeof(Complex);
}

} // namespace climg::reference
