import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/**
 * The path of a local file. If it is small, it is read from the disk once for all its splits.
 * Everything but opening the file is left to Hadoop's own local file system.
 */
final class CachedPath extends Path {
  private static final long LARGEST = 1 << 20;
  private static final FileSystem FILES = new CachingFileSystem();

  private final byte[] content;

  private CachedPath(URI uri, byte[] content) {
    super(uri);
    this.content = content;
  }

  static Path of(File file) throws IOException {
    if (file.length() > LARGEST) return new Path(file.toURI());
    return new CachedPath(file.toURI(), Files.readAllBytes(file.toPath()));
  }

  @Override
  public FileSystem getFileSystem(Configuration conf) throws IOException {
    if (FILES.getConf() == null) FILES.initialize(URI.create("file:///"), conf);
    return FILES;
  }

  private static final class CachingFileSystem extends RawLocalFileSystem {
    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
      return path instanceof CachedPath cached
          ? new FSDataInputStream(new Stream(cached.content))
          : super.open(path, bufferSize);
    }
  }

  /** Like a local file, it gives full reads and allows a seek past the end. */
  private static final class Stream extends FSInputStream {
    private final byte[] content;
    private long position;

    Stream(byte[] content) {
      this.content = content;
    }

    @Override
    public int read() {
      return position < content.length ? content[(int) position++] & 0xff : -1;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) {
      if (length == 0) return 0;
      int count = Math.min(length, available());
      if (count == 0) return -1;
      System.arraycopy(content, (int) position, buffer, offset, count);
      position += count;
      return count;
    }

    @Override
    public int available() {
      return (int) Math.max(content.length - position, 0);
    }

    @Override
    public void seek(long target) throws IOException {
      if (target < 0) throw new java.io.EOFException("Cannot seek to a negative offset");
      position = target;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public boolean seekToNewSource(long target) {
      return false;
    }
  }
}
