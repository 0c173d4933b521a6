import ij.IJ;
import ij.ImagePlus;
import ij.plugin.filter.BackgroundSubtracter;

import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Runs ImageJ's rolling ball. Each line of the file that it is given holds an input, an output, a
 * radius, and any of climg's flags.
 */
public class SubtractBackground {
    public static void main(String[] arguments) throws Exception {
        for (String line : Files.readAllLines(Path.of(arguments[0]))) {
            String[] words = line.split(" ");
            ImagePlus image = IJ.openImage(words[0]);
            for (int slice = 1; slice <= image.getStackSize(); ++slice) {
                new BackgroundSubtracter().rollingBallBackground(
                        image.getStack().getProcessor(slice), Double.parseDouble(words[2]),
                        line.contains("--only-background"), line.contains("--light-background"),
                        false, !line.contains("--no-smooth"), true);
            }
            IJ.saveAsTiff(image, words[1]);
        }
    }
}
