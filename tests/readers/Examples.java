// java Examples has ImageJ and Bio-Formats write files into the current folder. Each image has 3
// frames, 4 slices and 20 x 24 pixels, whose values are those of value().

import ij.CompositeImage;
import ij.IJ;
import ij.ImagePlus;
import ij.io.FileSaver;
import ij.measure.Calibration;
import ij.process.LUT;
import java.io.File;
import java.nio.ByteBuffer;
import loci.formats.*;
import loci.formats.meta.IMetadata;
import loci.formats.out.OMETiffWriter;
import ome.units.UNITS;
import ome.units.quantity.Length;
import ome.units.quantity.Time;
import ome.xml.model.primitives.Color;

public class Examples {
    static final int FRAMES = 3, SLICES = 4, HEIGHT = 20, WIDTH = 24;

    static int value(int t, int c, int z, int pixel) {
        return (50 * t + 20 * c + 7 * z + pixel) % 251;
    }

    static ImagePlus hyperstack(int bits, int channels) {
        ImagePlus image = IJ.createHyperStack("", WIDTH, HEIGHT, channels, SLICES, FRAMES, bits);
        for (int n = 1; n <= image.getStackSize(); ++n) {
            int[] czt = image.convertIndexToPosition(n);
            for (int i = 0; i < HEIGHT * WIDTH; ++i) {
                image.getStack().getProcessor(n).setf(i, value(czt[2] - 1, czt[0] - 1, czt[1] - 1, i));
            }
        }
        Calibration size = image.getCalibration();
        size.setUnit("micron");
        size.pixelDepth = 2;
        size.pixelHeight = 0.25;
        size.pixelWidth = 0.5;
        size.setTimeUnit("ms");
        size.frameInterval = 1500;
        java.awt.Color[] colours = {java.awt.Color.cyan, java.awt.Color.magenta};
        for (int c = 0; c < channels; ++c) {
            LUT table = LUT.createLutFromColor(colours[c]);
            table.min = 10 + c;
            table.max = 200 + c;
            if (image instanceof CompositeImage composite) {
                composite.setChannelLut(table, c + 1);
            } else {
                image.setLut(table);
            }
        }
        return image;
    }

    static void withImageJ() {
        for (int bits : new int[] {8, 16, 32}) {
            for (int channels = 1; channels <= 2; ++channels) {
                new FileSaver(hyperstack(bits, channels)).saveAsTiff("imagej-" + bits + "x" + channels + ".tif");
            }
        }
        ImagePlus signed = hyperstack(16, 2);
        signed.getCalibration().setSigned16BitCalibration();
        new FileSaver(signed).saveAsTiff("signed.tif");

        ImagePlus calibrated = hyperstack(16, 2);
        calibrated.getCalibration().setFunction(Calibration.STRAIGHT_LINE, new double[] {5, 2}, "photons");
        calibrated.getCalibration().pixelDepth = 1;
        new FileSaver(calibrated).saveAsTiff("calibrated.tif");
    }

    static IMetadata describe(String order, int images) {
        IMetadata ome = MetadataTools.createOMEXMLMetadata();
        for (int i = 0; i < images; ++i) {
            MetadataTools.populateMetadata(ome, i, "well " + i, false, order, "uint16", WIDTH, HEIGHT, SLICES, 2, FRAMES, 1);
            ome.setPixelsPhysicalSizeZ(new Length(2e6, UNITS.PICOMETER), i);
            ome.setPixelsPhysicalSizeY(new Length(250, UNITS.NANOMETER), i);
            ome.setPixelsPhysicalSizeX(new Length(0.5, UNITS.MICROMETER), i);
            ome.setPixelsTimeIncrement(new Time(0.025, UNITS.MINUTE), i);
            ome.setChannelColor(new Color(0, 255, 255, 255), i, 0);
            ome.setChannelColor(new Color(255, 0, 255, 255), i, 1);
            ome.setChannelEmissionWavelength(new Length(0.48, UNITS.MICROMETER), i, 0);
        }
        return ome;
    }

    /** A name with %d gives a file for each frame. Image i has i added to its pixels. */
    static void save(OMETiffWriter writer, String name, String order, int images) throws Exception {
        writer.setMetadataRetrieve(describe(order, images));
        writer.setId(name.formatted(0));
        int planes = FRAMES * 2 * SLICES;
        for (int image = 0; image < images; ++image) {
            writer.setSeries(image);
            for (int n = 0; n < planes; ++n) {
                int[] zct = FormatTools.getZCTCoords(order, SLICES, 2, FRAMES, planes, n);
                ByteBuffer bytes = ByteBuffer.allocate(2 * HEIGHT * WIDTH);
                for (int i = 0; i < HEIGHT * WIDTH; ++i) {
                    bytes.putShort((short) (value(zct[2], zct[1], zct[0], i) + image));
                }
                writer.changeOutputFile(name.formatted(zct[2]));
                writer.saveBytes(n, bytes.array());
            }
        }
        writer.close();
    }

    static void withBioFormats() throws Exception {
        for (String compression : new String[] {"Uncompressed", "LZW", "zlib"}) {
            OMETiffWriter writer = new OMETiffWriter();
            writer.setCompression(compression);
            save(writer, compression + ".ome.tif", "XYZCT", 1);
        }
        save(new OMETiffWriter(), "big.ome.btf", "XYTCZ", 1);
        save(new OMETiffWriter(), "wells.ome.tif", "XYCZT", 3);

        new File("set").mkdir();
        save(new OMETiffWriter(), "set/part%d.ome.tif", "XYCZT", 1);

        new File("companion").mkdir();
        var options = new loci.formats.in.DynamicMetadataOptions();
        options.set(OMETiffWriter.COMPANION_KEY, "companion/all.companion.ome");
        OMETiffWriter writer = new OMETiffWriter();
        writer.setMetadataOptions(options);
        save(writer, "companion/part%d.ome.tif", "XYCZT", 1);
    }

    public static void main(String[] unused) throws Exception {
        loci.common.DebugTools.setRootLevel("OFF");
        withImageJ();
        withBioFormats();
    }
}
