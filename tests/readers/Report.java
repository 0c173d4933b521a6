// java Report FILE... tells what ImageJ and Bio-Formats find in each file. For each reader it writes
// FILE.READER.json, and the pixels to FILE.READER.raw, as big-endian doubles in the order TCZYX.

import ij.ImagePlus;
import ij.io.Opener;
import ij.measure.Calibration;
import ij.process.ImageProcessor;
import ij.process.LUT;
import java.io.*;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import loci.formats.*;
import loci.formats.meta.IMetadata;
import ome.units.UNITS;
import ome.units.quantity.Length;
import ome.units.quantity.Time;
import ome.xml.model.primitives.Color;

public class Report {
    interface Reader {
        void read(String path, Map<String, Object> facts, DataOutputStream pixels) throws Exception;
    }

    static void imageJ(String path, Map<String, Object> facts, DataOutputStream pixels)
            throws IOException {
        ImagePlus image = new Opener().openImage(path);
        Calibration size = image.getCalibration();
        boolean rgb = image.getBitDepth() == 24;
        int channels = rgb ? 3 : image.getNChannels();
        facts.put("shape", List.of(image.getNFrames(), channels, image.getNSlices(),
                image.getHeight(), image.getWidth()));
        facts.put("spacing", List.of(size.pixelDepth, size.pixelHeight, size.pixelWidth));
        facts.put("units", List.of('"' + size.getZUnit() + '"', '"' + size.getXUnit() + '"',
                '"' + size.getTimeUnit() + '"'));
        facts.put("interval", size.frameInterval);
        facts.put("composite", image.isComposite());
        List<Object> tables = new ArrayList<>();
        List<Object> ranges = new ArrayList<>();
        for (LUT table : image.getLuts()) {
            List<Integer> colours = new ArrayList<>();
            for (int i = 0; i < 256; ++i) {
                colours.add(table.getRGB(i) & 0xffffff);
            }
            tables.add(colours);
            ranges.add(List.of(size.getCValue(table.min), size.getCValue(table.max)));
        }
        facts.put("tables", tables);
        facts.put("ranges", ranges);
        for (int t = 1; t <= image.getNFrames(); ++t) {
            for (int c = 1; c <= channels; ++c) {
                for (int z = 1; z <= image.getNSlices(); ++z) {
                    ImageProcessor plane = image.getStack().getProcessor(image.getStackIndex(c, z, t));
                    for (int i = 0; i < plane.getPixelCount(); ++i) {
                        pixels.writeDouble(rgb ? plane.get(i) >> 8 * (3 - c) & 255
                                : size.getCValue((double) plane.getf(i)));
                    }
                }
            }
        }
    }

    static double next(ByteBuffer bytes, int type) {
        return switch (type) {
            case FormatTools.INT8 -> bytes.get();
            case FormatTools.UINT8 -> Byte.toUnsignedInt(bytes.get());
            case FormatTools.INT16 -> bytes.getShort();
            case FormatTools.UINT16 -> Short.toUnsignedInt(bytes.getShort());
            case FormatTools.INT32 -> bytes.getInt();
            case FormatTools.UINT32 -> Integer.toUnsignedLong(bytes.getInt());
            case FormatTools.FLOAT -> bytes.getFloat();
            default -> bytes.getDouble();
        };
    }

    static Number micrometres(Length length) {
        return length == null ? null : length.value(UNITS.MICROMETER);
    }

    static void bioFormats(String path, Map<String, Object> facts, DataOutputStream pixels)
            throws Exception {
        IMetadata ome = MetadataTools.createOMEXMLMetadata();
        try (IFormatReader reader = new ChannelSeparator(new ImageReader())) {
            reader.setMetadataStore(ome);
            reader.setId(path);
            facts.put("shape", List.of(reader.getSizeT(), reader.getSizeC(), reader.getSizeZ(),
                    reader.getSizeY(), reader.getSizeX()));
            facts.put("spacing", Arrays.asList(micrometres(ome.getPixelsPhysicalSizeZ(0)),
                    micrometres(ome.getPixelsPhysicalSizeY(0)),
                    micrometres(ome.getPixelsPhysicalSizeX(0))));
            Time interval = ome.getPixelsTimeIncrement(0);
            facts.put("interval", interval == null ? null : interval.value(UNITS.SECOND));
            List<Object> colours = new ArrayList<>();
            List<Object> emissions = new ArrayList<>();
            for (int c = 0; c < ome.getChannelCount(0); ++c) {
                Color colour = ome.getChannelColor(0, c);
                colours.add(colour == null ? null : colour.getValue() >>> 8);
                emissions.add(micrometres(ome.getChannelEmissionWavelength(0, c)));
            }
            facts.put("colours", colours);
            facts.put("emissions", emissions);
            for (int t = 0; t < reader.getSizeT(); ++t) {
                for (int c = 0; c < reader.getSizeC(); ++c) {
                    for (int z = 0; z < reader.getSizeZ(); ++z) {
                        ByteBuffer bytes = ByteBuffer.wrap(reader.openBytes(reader.getIndex(z, c, t)));
                        bytes.order(reader.isLittleEndian() ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
                        while (bytes.hasRemaining()) {
                            pixels.writeDouble(next(bytes, reader.getPixelType()));
                        }
                    }
                }
            }
        }
    }

    static void report(String path, String name, Reader reader) throws IOException {
        Map<String, Object> facts = new TreeMap<>();
        String stem = path + "." + name;
        try (var pixels = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(stem + ".raw")))) {
            reader.read(path, facts, pixels);
        } catch (Exception failure) {
            facts = Map.of("failure", '"' + failure.toString().replaceAll("[^\\w .:]", " ") + '"');
        }
        StringJoiner json = new StringJoiner(", ", "{", "}");
        facts.forEach((key, value) -> json.add('"' + key + "\": " + value));
        Files.writeString(Path.of(stem + ".json"), json.toString());
    }

    public static void main(String[] paths) throws IOException {
        loci.common.DebugTools.setRootLevel("OFF");
        for (String path : paths) {
            report(path, "imagej", Report::imageJ);
            report(path, "bioformats", Report::bioFormats);
        }
    }
}
