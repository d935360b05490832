import com.yahoo.labs.samoa.instances.Attribute;
import com.yahoo.labs.samoa.instances.DenseInstance;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.Instances;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.ShortBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import moa.classifiers.Classifier;
import moa.core.Utils;
import moa.options.ClassOption;

/**
 * Runs a MOA classifier under wescatter's protocol, on one of its cached tables. Prints the accuracy, and the seconds
 * spent in predicting and training alone.
 *
 * Arguments: the classifier as MOA's command line names it; the files of features, of labels, and of one byte for each
 * row that is 1 if its label was bought; the batch size; the number of classes; each feature's number of categories,
 * separated by commas, with 0 for a numeric one.
 */
public class MoaPeer {
  static ByteBuffer map(String path) throws Exception {
    try (FileChannel file = FileChannel.open(Path.of(path))) {
      return file.map(FileChannel.MapMode.READ_ONLY, 0, file.size()).order(ByteOrder.LITTLE_ENDIAN);
    }
  }

  static Attribute attribute(String name, int categories) {
    List<String> values = new ArrayList<>();
    for (int at = 0; at < categories; at++) values.add("v" + at);
    return categories == 0 ? new Attribute(name) : new Attribute(name, values);
  }

  /** SLEADE's fork has this method, and MOA's releases need not. */
  static java.lang.reflect.Method unlabelledTraining(Classifier learner) {
    for (java.lang.reflect.Method method : learner.getClass().getMethods()) {
      if (method.getName().equals("trainOnUnlabeledInstance")) return method;
    }
    return null;
  }

  public static void main(String[] args) throws Exception {
    FloatBuffer features = map(args[1]).asFloatBuffer();
    ShortBuffer labels = map(args[2]).asShortBuffer();
    ByteBuffer bought = map(args[3]);
    int batchSize = Integer.parseInt(args[4]);
    List<Attribute> attributes = new ArrayList<>();
    for (String count : args[6].split(",")) attributes.add(attribute("x" + attributes.size(), Integer.parseInt(count)));
    int width = attributes.size();
    attributes.add(attribute("class", Integer.parseInt(args[5])));
    Instances empty = new Instances("stream", attributes, 0);
    empty.setClassIndex(width);
    InstancesHeader header = new InstancesHeader(empty);

    Classifier learner = (Classifier) ClassOption.cliStringToObject(args[0], Classifier.class, null);
    learner.prepareForUse();
    learner.setModelContext(header);
    java.lang.reflect.Method trainUnlabelled = unlabelledTraining(learner);

    long nanoseconds = 0, right = 0, scored = 0;
    for (int start = 0; start < labels.limit(); start += batchSize) {
      Instance[] batch = new Instance[Math.min(batchSize, labels.limit() - start)];
      for (int row = 0; row < batch.length; row++) {
        double[] values = new double[width + 1];
        for (int column = 0; column < width; column++) values[column] = features.get();
        values[width] = Double.NaN;
        batch[row] = new DenseInstance(1, values);
        batch[row].setDataset(header);
      }
      long began = System.nanoTime();
      for (int row = 0; start > 0 && row < batch.length; row++) {
        if (Utils.maxIndex(learner.getVotesForInstance(batch[row])) == labels.get(start + row)) right++;
        scored++;
      }
      boolean hasLearned = start > 0;
      for (int row = 0; row < batch.length; row++) {
        if (bought.get(start + row) == 1) {
          batch[row].setClassValue(labels.get(start + row));
          learner.trainOnInstance(batch[row]);
          hasLearned = true;
        } else if (trainUnlabelled != null && hasLearned) trainUnlabelled.invoke(learner, batch[row]);
      }
      nanoseconds += System.nanoTime() - began;
    }
    System.out.println("{\"accuracy\": " + (double) right / scored + ", \"loopSeconds\": " + nanoseconds / 1e9 + "}");
  }
}
