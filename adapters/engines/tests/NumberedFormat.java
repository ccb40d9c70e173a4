import java.io.IOException;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.KeyValueLineRecordReader;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;

/** A user's own format, with a fault in its keys: line numbers start again in each split. */
public class NumberedFormat extends FileInputFormat<Text, Text> {
  @Override
  public RecordReader<Text, Text> getRecordReader(InputSplit split, JobConf conf, Reporter reporter)
      throws IOException {
    return new KeyValueLineRecordReader(conf, (FileSplit) split) {
      int number;

      @Override
      public synchronized boolean next(Text key, Text value) throws IOException {
        if (!super.next(key, value)) return false;
        value.set(key);
        key.set(Integer.toString(++number));
        return true;
      }
    };
  }
}
