import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader;

/** A user's own format, with a fault: each split reads one byte too many. */
public class GreedyFormat extends FileInputFormat<LongWritable, Text> {
  @Override
  public RecordReader<LongWritable, Text> createRecordReader(InputSplit s, TaskAttemptContext c) {
    return new LineRecordReader() {
      @Override
      public void initialize(InputSplit given, TaskAttemptContext context) throws IOException {
        var split = (FileSplit) given;
        super.initialize(
            new FileSplit(split.getPath(), split.getStart(), split.getLength() + 1, null), context);
      }
    };
  }
}
