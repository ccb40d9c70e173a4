// Shows each of Netty's findings through its own API. It asserts what Netty gives, which is wrong.

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DelimiterBasedFrameDecoder;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.multipart.HttpData;
import io.netty.handler.codec.http.multipart.HttpPostMultipartRequestDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

public class NettyTest {
  static ByteBuf bytes(String text) {
    return Unpooled.copiedBuffer(text, StandardCharsets.UTF_8);
  }

  static List<String> frames(ChannelHandler decoder, String... chunks) {
    var channel = new EmbeddedChannel(decoder);
    var frames = new ArrayList<String>();
    for (String chunk : chunks) {
      try {
        channel.writeInbound(bytes(chunk));
      } catch (TooLongFrameException error) {
        frames.add("too long");
      }
      for (ByteBuf frame; (frame = channel.readInbound()) != null; ) {
        frames.add(frame.toString(StandardCharsets.UTF_8));
      }
    }
    return frames;
  }

  static ChannelHandler delimited() {
    return new DelimiterBasedFrameDecoder(2, bytes("<>"));
  }

  static List<String> parts(String... chunks) throws Exception {
    var head = new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.POST, "/");
    head.headers().set("Content-Type", "multipart/form-data; boundary=b");
    var decoder = new HttpPostMultipartRequestDecoder(head);
    for (String chunk : chunks) decoder.offer(new DefaultHttpContent(bytes(chunk)));
    decoder.offer(LastHttpContent.EMPTY_LAST_CONTENT);
    var parts = new ArrayList<String>();
    for (var part : decoder.getBodyHttpDatas()) {
      parts.add(part.getName() + "=" + ((HttpData) part).getString());
    }
    return parts;
  }

  static String header(String name) {
    return "\r\nContent-Disposition: form-data; name=\"" + name + "\"\r\n\r\n";
  }

  static void gives(List<String> given, String... expected) {
    if (!given.equals(List.of(expected))) throw new AssertionError(given);
  }

  public static void main(String[] arguments) throws Exception {
    gives(frames(new LineBasedFrameDecoder(2), "aa\r\n"), "aa");
    gives(frames(new LineBasedFrameDecoder(2), "aa\r", "\n"), "too long");

    gives(frames(delimited(), "aa<>"), "aa");
    gives(frames(delimited(), "aa<", ">", "b<>", "c<>"), "too long", "c");
    gives(frames(delimited(), "aaaa<>", "b<>", "c<>"), "too long", "b", "c");
    gives(frames(delimited(), "aaaa<", ">", "b<>", "c<>"), "too long", "c");

    gives(parts("--b" + header("a") + "x\r\n--b--"), "a=x");
    gives(parts("--b" + header("a") + "x\r", "\n--b--"), "a=x\r");
    gives(parts("--b" + header("a") + "x--b\r\n--b--"), "a=x--b");
    gives(parts("--b" + header("a") + "x", "--b\r\n--b--"), "a=x");
    gives(parts("--b " + header("a") + "x\r\n--b--"));
    gives(parts("--b" + header("a:b") + "x\r\n--b--"), "a b=x");
  }
}
