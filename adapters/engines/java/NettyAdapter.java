// Netty's decoders, fed one buffer for each chunk.
//
//   NettyAdapter line|delimiter|json|multipart

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.DelimiterBasedFrameDecoder;
import io.netty.handler.codec.Delimiters;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.multipart.DefaultHttpDataFactory;
import io.netty.handler.codec.http.multipart.HttpData;
import io.netty.handler.codec.http.multipart.HttpPostMultipartRequestDecoder;
import io.netty.handler.codec.json.JsonObjectDecoder;
import io.netty.util.ResourceLeakDetector;
import io.netty.util.Version;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

public record NettyAdapter(String decoder) implements Protocol.Adapter {
  static final int UNLIMITED = Integer.MAX_VALUE;
  static final long MOST_SCANNED_BYTES = 50_000_000;
  static final Map<String, Object> FRAMES =
      Map.of(
          "settings",
          Map.of("maxLength", List.of(UNLIMITED, 1, 2, 5), "stripDelimiter", List.of(true, false)),
          "tuning",
          Map.of("failFast", List.of(false, true)),
          "dialect",
          Map.of(
              "line_ends", List.of("lf", "crlf"),
              "terminator", "strip",
              "bom", "keep",
              "empty_lines", "keep",
              "bytes", "any"));

  @Override
  public Map<String, Object> hello() {
    var hello = new HashMap<String, Object>(Map.of("drive", "chunks", "empty_chunks", true));
    String version = Version.identify().get("netty-common").artifactVersion();
    hello.put("name", "netty-" + decoder + " " + version);
    switch (decoder) {
      case "line", "delimiter" -> hello.putAll(FRAMES);
      case "json" -> hello.put("grammar", "jsonl");
      case "multipart" -> hello.put("grammar", "multipart");
      default -> throw new IllegalArgumentException("usage: line|delimiter|json|multipart");
    }
    if (decoder.equals("delimiter")) hello.put("options", List.of("delimiter"));
    return hello;
  }

  @Override
  public Map<String, Object> answer(Protocol.Request request) throws Exception {
    if (decoder.equals("delimiter") && !request.options().has("delimiter")) refuseSlowScan(request);
    var records = new Protocol.Records(request);
    switch (decoder) {
      case "multipart" -> decodeParts(request, records);
      case "json" -> decodeFrames(new JsonObjectDecoder(UNLIMITED), request, records);
      default -> decodeFrames(framer(request), request, records);
    }
    return Map.of("records", records.values);
  }

  /** For each line that ends in a lone LF, a subclass searches its whole buffer for a CRLF. */
  static void refuseSlowScan(Protocol.Request request) throws Protocol.Refused {
    for (byte[] chunk : request.chunks()) {
      long loneLfs = 0;
      for (int at = 1; at < chunk.length; at++) {
        if (chunk[at] == '\n' && chunk[at - 1] != '\r') loneLfs++;
      }
      if (loneLfs * chunk.length > MOST_SCANNED_BYTES) {
        throw new Protocol.Refused("a chunk of so many lines that its quadratic scan is too slow");
      }
    }
  }

  /** Netty leaves an unterminated last frame to decodeLast. With no limit, it is a record. */
  ByteToMessageDecoder framer(Protocol.Request request) {
    int limit = Integer.parseInt(request.setting("maxLength"));
    boolean strip = Boolean.parseBoolean(request.setting("stripDelimiter"));
    boolean failFast = Boolean.parseBoolean(request.setting("failFast"));
    if (decoder.equals("line")) {
      return new LineBasedFrameDecoder(limit, strip, failFast) {
        @Override
        protected void decodeLast(ChannelHandlerContext context, ByteBuf rest, List<Object> out) {
          if (limit == UNLIMITED) takeRest(rest, out);
        }
      };
    }
    var hex = request.options().get("delimiter");
    ByteBuf[] delimiters =
        hex == null
            ? Delimiters.lineDelimiter()
            : new ByteBuf[] {Unpooled.wrappedBuffer(Protocol.HEX.parseHex(hex.getAsString()))};
    return new DelimiterBasedFrameDecoder(limit, strip, failFast, delimiters) {
      @Override
      protected void decodeLast(ChannelHandlerContext context, ByteBuf rest, List<Object> out) {
        if (limit == UNLIMITED) takeRest(rest, out);
      }
    };
  }

  static void takeRest(ByteBuf rest, List<Object> out) {
    if (rest.isReadable()) out.add(rest.readRetainedSlice(rest.readableBytes()));
  }

  static void decodeFrames(
      ByteToMessageDecoder decoder, Protocol.Request request, Protocol.Records records) {
    var interrupted = new AtomicBoolean();
    var goOnAfterLongFrames =
        new ChannelInboundHandlerAdapter() {
          @Override
          public void exceptionCaught(ChannelHandlerContext context, Throwable error) {
            if (error instanceof TooLongFrameException) interrupted.set(true);
            else context.fireExceptionCaught(error);
          }
        };
    var channel = new EmbeddedChannel(decoder, goOnAfterLongFrames);
    for (byte[] chunk : request.chunks()) {
      channel.writeInbound(Unpooled.wrappedBuffer(chunk));
      // After an exception, the frames that follow wait in the decoder for the next read.
      while (interrupted.getAndSet(false)) channel.writeInbound(Unpooled.EMPTY_BUFFER);
    }
    channel.finish();
    for (ByteBuf frame; (frame = channel.readInbound()) != null; frame.release()) {
      records.add(ByteBufUtil.getBytes(frame));
    }
  }

  static void decodeParts(Protocol.Request request, Protocol.Records records) throws IOException {
    var head = new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.POST, "/");
    head.headers().set("Content-Type", "multipart/form-data; boundary=boundary");
    var inMemory = new DefaultHttpDataFactory(false);
    var decoder =
        new HttpPostMultipartRequestDecoder(inMemory, head, StandardCharsets.UTF_8, -1, -1);
    try {
      for (byte[] chunk : request.chunks()) {
        decoder.offer(new DefaultHttpContent(Unpooled.wrappedBuffer(chunk)));
      }
      decoder.offer(LastHttpContent.EMPTY_LAST_CONTENT);
      for (var part : decoder.getBodyHttpDatas()) {
        records.addRow(part.getName().getBytes(StandardCharsets.UTF_8), ((HttpData) part).get());
      }
    } finally {
      decoder.destroy();
    }
  }

  public static void main(String[] arguments) throws Exception {
    ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
    Protocol.serve(() -> new NettyAdapter(String.join(" ", arguments)));
  }
}
