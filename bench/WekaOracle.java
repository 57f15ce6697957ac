import java.io.BufferedReader;
import java.io.FileReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.core.AdditionalMeasureProducer;
import weka.core.Instances;

/** Does for a Weka classifier what table_learner does for riddle's: TABLE.arff CLASS, folds in. */
public final class WekaOracle {
  private WekaOracle() {}

  public static void main(String[] arguments) throws Exception {
    Instances table = new Instances(new BufferedReader(new FileReader(arguments[0])));
    table.setClassIndex(table.numAttributes() - 1);
    BufferedReader folds = new BufferedReader(new InputStreamReader(System.in));
    for (String line = folds.readLine(); line != null; line = folds.readLine()) {
      int[] heldOut = Arrays.stream(line.split(" "))
                          .filter(word -> !word.isEmpty())
                          .mapToInt(Integer::parseInt)
                          .sorted()
                          .toArray();
      System.out.println(runFold(table, Classifier.forName(arguments[1], null), heldOut));
    }
  }

  private static String runFold(Instances table, Classifier classifier, int[] heldOut)
      throws Exception {
    Instances training = new Instances(table, 0);
    for (int row = 0; row < table.numInstances(); row++) {
      if (Arrays.binarySearch(heldOut, row) < 0) training.add(table.instance(row));
    }
    long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    classifier.buildClassifier(training);
    double seconds = (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start) / 1e9;

    int[] labels = new int[heldOut.length];
    for (int i = 0; i < heldOut.length; i++) {
      double label = classifier.classifyInstance(table.instance(heldOut[i]));
      labels[i] = Double.isNaN(label) ? -1 : (int) label;
    }
    // Id3 has no measures; it prints a line for each branch, with a colon at a leaf.
    String text = classifier.toString();
    double size = classifier instanceof AdditionalMeasureProducer
        ? ((AdditionalMeasureProducer) classifier).getMeasure("measureNumRules")
        : text.chars().filter(c -> c == ':').count();
    String firstWord = text.trim().split("\\s+")[1];
    return "{\"seconds\": " + seconds + ", \"size\": " + size + ", \"root\": \"" + firstWord
        + "\", \"labels\": " + Arrays.toString(labels) + "}";
  }
}
