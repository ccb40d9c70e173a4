import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;

/**
 * Times Hadoop's line reader on FILE, as the median of ROUNDS reads after one that warms the JVM.
 * Prints the records, their bytes and the seconds.
 */
public final class HadoopLines {
  public static void main(String[] arguments) throws IOException {
    File file = new File(arguments[0]);
    var context = new TaskAttemptContextImpl(new Configuration(), new TaskAttemptID());
    double[] seconds = new double[Integer.parseInt(arguments[1])];
    long records = 0;
    long bytes = 0;
    for (int round = -1; round < seconds.length; round++) {
      records = bytes = 0;
      long start = System.nanoTime();
      try (var reader = new LineRecordReader()) {
        reader.initialize(new FileSplit(new Path(file.toURI()), 0, file.length(), null), context);
        while (reader.nextKeyValue()) {
          records++;
          bytes += reader.getCurrentValue().getLength();
        }
      }
      if (round >= 0) seconds[round] = (System.nanoTime() - start) / 1e9;
    }
    Arrays.sort(seconds);
    System.out.println(records + " " + bytes + " " + seconds[seconds.length / 2]);
  }
}
