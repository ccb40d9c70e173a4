import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.mapred.JobConf;

/**
 * A job's settings, which can be put back as they were for the next request. Copying Hadoop's
 * thousand defaults, or scanning them for a prefix, takes longer than reading a small split.
 */
final class ReusableConf extends JobConf {
  private final JobConf original;
  private final int originalSize;
  // Both are null while JobConf's constructor runs.
  private final Map<String, String> replaced = new HashMap<>();
  private final Map<String, Map<String, String>> byPrefix = new HashMap<>();

  ReusableConf(JobConf original) {
    super(original);
    this.original = original;
    originalSize = size();
  }

  /** These settings with every change undone, or a new copy if a resource has been added. */
  ReusableConf reset() {
    for (var change : new HashMap<>(replaced).entrySet()) {
      if (change.getValue() == null) {
        unset(change.getKey());
      } else {
        set(change.getKey(), change.getValue());
      }
    }
    replaced.clear();
    return size() == originalSize ? this : new ReusableConf(original);
  }

  @Override
  public Map<String, String> getPropsWithPrefix(String prefix) {
    return new HashMap<>(byPrefix.computeIfAbsent(prefix, super::getPropsWithPrefix));
  }

  @Override
  public void set(String name, String value, String source) {
    beforeChange(name);
    super.set(name, value, source);
  }

  @Override
  public synchronized void unset(String name) {
    beforeChange(name);
    super.unset(name);
  }

  private void beforeChange(String name) {
    if (replaced == null) return;
    if (!replaced.containsKey(name)) replaced.put(name, getRaw(name));
    byPrefix.keySet().removeIf(name::startsWith);
  }
}
