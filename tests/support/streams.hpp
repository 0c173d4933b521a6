#pragma once

#include "common/samples.hpp"
#include "core/grid.hpp"

#include <climg/stream.hpp>

/// An image in memory that poses as a file with these blocks.
class CountingSource : public climg::Source {
public:
    explicit CountingSource(climg::Image image, const climg::Shape& block = {})
        : image_(std::move(image)), blocks_{image_.shape(), block} {}

    [[nodiscard]] const climg::ImageInfo& info() const override { return image_.info(); }
    [[nodiscard]] climg::Shape block() const override { return blocks_.block; }

    void read(const climg::Position& origin, const climg::ImageView& pixels) override {
        ++reads;
        pixels_read += pixels.shape().pixels();
        blocks_read_ += blocks_.under({origin, pixels.shape()}).shape.pixels();
        copy(image_.view().crop({origin, pixels.shape()}), pixels);
    }

    /// How often the whole image has been decoded, if part of a block costs as much as all of it.
    [[nodiscard]] double times_decoded() const {
        return static_cast<double>(blocks_read_) / static_cast<double>(blocks_.count());
    }

    climg::Index reads = 0;
    climg::Index pixels_read = 0;

private:
    climg::Image image_;
    climg::Grid blocks_;
    climg::Index blocks_read_ = 0;
};

class GatheringSink : public climg::Sink {
public:
    void open(const climg::ImageInfo& info) override { image = climg::apps::noise(info, 99); }
    void write(const climg::Position& origin, const climg::ConstImageView& pixels) override {
        copy(pixels, image.view().crop({origin, pixels.shape()}));
    }
    void commit() override { committed = true; }

    climg::Image image;
    bool committed = false;
};

/// The same, posing as storage with these chunks.
class ChunkedSink : public GatheringSink {
public:
    explicit ChunkedSink(const climg::Shape& chunk) : chunk_(chunk) {}

    [[nodiscard]] climg::Shape block() const override { return chunk_; }

    void write(const climg::Position& origin, const climg::ConstImageView& pixels) override {
        written_ += chunks().under({origin, pixels.shape()}).shape.pixels();
        GatheringSink::write(origin, pixels);
    }

    [[nodiscard]] double times_encoded() const {
        return static_cast<double>(written_) / static_cast<double>(chunks().count());
    }

private:
    [[nodiscard]] climg::Grid chunks() const { return {image.shape(), chunk_}; }

    climg::Shape chunk_;
    climg::Index written_ = 0;
};
