# UNTRIED: this formula has never been run, and libclimg has never been built on a Mac.
# docs/install.md says how to try it. It builds the git repository that HOMEBREW_CLIMG_URL names.
class Climg < Formula
  desc "Portable OpenCL image processing"
  license "BSD-3-Clause"
  head ENV.fetch("HOMEBREW_CLIMG_URL", "file:///set/HOMEBREW_CLIMG_URL"), using: :git, branch: "main"

  depends_on "cli11" => :build
  depends_on "cmake" => :build
  depends_on "nlohmann-json" => :build
  depends_on "opencl-clhpp-headers" => :build
  depends_on "utf8cpp" => :build
  depends_on "libpng"
  depends_on "libtiff"
  depends_on "pugixml"
  on_macos do
    depends_on macos: :ventura
  end

  def install
    system "cmake", "-S", ".", "-B", "build", "-DBUILD_SHARED_LIBS=ON", "-DCLIMG_TESTS=OFF",
           "-DCMAKE_PREFIX_PATH=#{Formula["opencl-clhpp-headers"].opt_prefix}", *std_cmake_args
    system "cmake", "--build", "build"
    system "cmake", "--install", "build"
  end

  test do
    (testpath/"test.cpp").write <<~CPP
      #include <climg/climg.hpp>
      int main() {
          const climg::Image image({.y = 4, .x = 6}, climg::PixelType::uint8);
          climg::write_tiff("in.tif", image);
      }
    CPP
    system ENV.cxx, "-std=c++20", "test.cpp", "-I#{include}", "-L#{lib}", "-lclimg", "-o", "test"
    system "./test"
    assert_match "8x12", shell_output("#{bin}/climg zoom in.tif out.tif --factor 2 --device reference")
  end
end
