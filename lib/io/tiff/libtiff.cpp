#include "io/tiff/libtiff.hpp"

#include "io/tiff/limits.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>

namespace climg::io {

/// libtiff is C, so no exception may leave these.
struct Libtiff::Callbacks {
    static Libtiff& self(void* handle) { return *static_cast<Libtiff*>(handle); }

    static toff_t size(thandle_t handle) {
        const Libtiff& tiff = self(handle);
        return tiff.output_ != nullptr ? tiff.output_->size() : tiff.input_size_;
    }

    static toff_t seek(thandle_t handle, toff_t offset, int whence) {
        std::uint64_t& position = self(handle).position_;
        position = offset + (whence == SEEK_CUR ? position : whence == SEEK_END ? size(handle) : 0);
        return position;
    }

    static tmsize_t read(thandle_t handle, void* data, tmsize_t wanted) try {
        Libtiff& tiff = self(handle);
        if (tiff.position_ >= tiff.input_size_) {
            return 0;
        }
        const std::size_t count =
            std::min(static_cast<std::uint64_t>(wanted), tiff.input_size_ - tiff.position_);
        const std::span bytes(static_cast<std::byte*>(data), count);
        tiff.input_->read(tiff.position_, bytes);
        apply(*tiff.repairs_, tiff.position_, bytes);
        tiff.position_ += count;
        tiff.bytes_read_ += count;
        return static_cast<tmsize_t>(count);
    } catch (const std::exception&) {
        return -1;
    }

    static tmsize_t write(thandle_t handle, void* data, tmsize_t count) try {
        Libtiff& tiff = self(handle);
        const std::size_t end = tiff.position_ + static_cast<std::size_t>(count);
        tiff.output_->resize(std::max(tiff.output_->size(), end));
        std::memcpy(tiff.output_->data() + tiff.position_, data, static_cast<std::size_t>(count));
        tiff.position_ = end;
        return count;
    } catch (const std::exception&) {
        return -1;
    }

    static int close(thandle_t /*handle*/) { return 0; }

    static int error(TIFF* /*tiff*/, void* handle, const char* /*module*/, const char* format,
                     va_list arguments) try {
        std::array<char, 256> words{};
        if (self(handle).error_.empty() &&
            std::vsnprintf(words.data(), words.size(), format, arguments) > 0) {
            std::replace(words.begin(), words.end(), '\n', ' ');
            self(handle).error_ = words.data();
        }
        return 1;
    } catch (const std::exception&) {
        return 1;
    }

    /// Ordinary files draw warnings. But libjpeg also only warns when it makes up missing pixels.
    static int warning(TIFF* tiff, void* handle, const char* module, const char* format,
                       va_list arguments) {
        Libtiff& owner = self(handle);
        if (module != nullptr && std::string_view(module) == "JPEGLib" && owner.error_.empty()) {
            error(tiff, handle, module, format, arguments);
            owner.lost_pixels_ = owner.error_.find("remature end") != std::string::npos;
        }
        return 1;
    }
};

// m: no mapping, whose pages would count as ours. c: strips as they are stored.
Libtiff::Libtiff(const File& file, const Repairs& repairs)
    : input_(&file), repairs_(&repairs), input_size_(file.size()) {
    open("rmc");
}

Libtiff::Libtiff(std::vector<std::byte>& output) : output_(&output) {
    open("w");
}

void Libtiff::open(const char* mode) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    if (!options) {
        throw std::bad_alloc();
    }
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), max_chunk_bytes);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), Callbacks::error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), Callbacks::warning, this);
    handle_.reset(TIFFClientOpenExt("TIFF", mode, this, Callbacks::read, Callbacks::write,
                                    Callbacks::seek, Callbacks::close, Callbacks::size, nullptr,
                                    nullptr, options.get()));
    require(handle_ != nullptr, "its first page is damaged");
}

void Libtiff::require(bool succeeded, std::string_view what) {
    const std::string error = std::exchange(error_, {});
    if (std::exchange(lost_pixels_, false) || !succeeded) {
        refuse(what, error.empty() ? "" : text(" (", error, ")"));
    }
}

} // namespace climg::io
