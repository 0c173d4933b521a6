#pragma once

#include <climg/export.hpp>
#include <climg/image.hpp>

namespace climg {

/// An image that is read a region at a time, so that it need not fit in memory.
/// A run calls it from one thread at a time, though not always the caller's. On that thread, it may
/// use the Context that is running it.
class CLIMG_API Source {
public:
    virtual ~Source() = default;

    [[nodiscard]] virtual const ImageInfo& info() const = 0;

    /// Fills `pixels`, which has the image's type, with the region that starts at `origin`.
    virtual void read(const Position& origin, const ImageView& pixels) = 0;

    /// The most memory that reading takes, which a run subtracts from its budget.
    [[nodiscard]] virtual std::size_t working_memory() const { return 0; }

    /// The natural block: a strip, page or chunk of which a part costs as much to read as all of
    /// it. Blocks start at the multiples of this shape. A run lays its tiles along them, or else
    /// reads each once into a temporary file. The default, one pixel, says that any region is
    /// cheap.
    [[nodiscard]] virtual Shape block() const { return {}; }

    /// How much of the working memory holds blocks for later reads. If it is 0, a run reads all
    /// that a tile needs of a block in one call.
    [[nodiscard]] virtual std::size_t cached_bytes() const { return working_memory() / 2; }
};

/// An image that is written a region at a time. The same threads rule holds as for Source.
class CLIMG_API Sink {
public:
    virtual ~Sink() = default;

    /// Called once, before the first write.
    virtual void open(const ImageInfo& info) = 0;

    /// Regions arrive in any order, and may arrive again when a run recovers from a driver fault.
    virtual void write(const Position& origin, const ConstImageView& pixels) = 0;

    /// Called once every pixel is written. A run that fails never calls it.
    virtual void commit() = 0;

    /// The most memory that writing takes, which a run asks after open().
    [[nodiscard]] virtual std::size_t working_memory() const { return 0; }

    /// The natural block, as for a Source, which a run asks after open(). It prefers tiles of
    /// whole blocks, but a small budget may split them.
    [[nodiscard]] virtual Shape block() const { return {}; }
};

} // namespace climg
