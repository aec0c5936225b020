package kemudi.node.network.dns;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static kemudi.node.network.Samples.service;
import static kemudi.node.network.Samples.slice;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.dns.DefaultDnsRecordDecoder;
import io.netty.handler.codec.dns.DnsPtrRecord;
import io.netty.handler.codec.dns.DnsRawRecord;
import io.netty.handler.codec.dns.DnsRecordType;
import io.netty.handler.codec.dns.DnsResponse;
import io.netty.handler.codec.dns.DnsResponseCode;
import io.netty.handler.codec.dns.DnsSection;
import io.netty.handler.codec.dns.TcpDnsResponseDecoder;
import io.netty.util.NetUtil;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kemudi.model.lifecycle.ManualTimers;
import kemudi.model.net.Cidr;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.model.settings.Setting;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Asks a real listener on loopback, and reads its replies with Netty's codec rather than our own.
/// A second listener, whose zone is `outside.test`, plays the host's resolver.
class DnsServerTest {
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(IpAddress.LOOPBACK.inet(), 0);
  private static final String WEB = "web.default.svc.cluster.local";

  private final ManualTimers timers = new ManualTimers();
  private final Zone zone = new Zone(ClusterNetwork.DEFAULT);
  private final Zone outsideZone =
      new Zone(
          new ClusterNetwork(
              Cidr.parse("192.0.2.0/25"), Cidr.parse("192.0.2.128/25"), "outside.test"));
  private final List<InetSocketAddress> upstreams = new CopyOnWriteArrayList<>();
  private final List<InetSocketAddress> outsideUpstreams = new CopyOnWriteArrayList<>();
  private final AtomicInteger askedOutside = new AtomicInteger();
  @AutoClose private final Forwarder forwarder = new Forwarder(_ -> upstreams, timers);

  @AutoClose
  private final Forwarder outsideForwarder = new Forwarder(_ -> outsideUpstreams, timers);

  @AutoClose private DnsListener server;
  @AutoClose private DnsListener outside;

  @BeforeEach
  void start() throws IOException {
    server = new DnsListener(ANY_PORT, new Resolver(zone, forwarder), _ -> true);
    outside =
        new DnsListener(
            ANY_PORT,
            new Resolver(outsideZone, outsideForwarder),
            _ -> askedOutside.incrementAndGet() > 0);
    upstreams.add(addressOf(outside));
    outsideZone.put(
        "www", List.of(DnsRecord.address("www.outside.test", IpAddress.parse("192.0.2.7"))));
    put(
        "web",
        "clusterIP: 10.96.0.5, ports: [{name: http, port: 80}]",
        "{addresses: [10.244.0.9]}");
    put(
        "db",
        "clusterIP: None",
        "{addresses: [10.244.0.2], hostname: db-0}",
        "{addresses: [10.244.1.2]}",
        "{addresses: [10.244.1.3], conditions: {ready: false}}");
    put("idle", "clusterIP: None");
    put("away", "type: ExternalName, externalName: WWW.outside.test.");
    put("near", "type: ExternalName, externalName: " + WEB);
    put("loop", "type: ExternalName, externalName: loop.default.svc.cluster.local");
  }

  private void put(String name, String spec, String... endpoints) {
    zone.put(
        name,
        ServiceRecords.of(
            service(spec).editMetadata(metadata -> metadata.withName(name)),
            List.of(slice("{name: sql, port: 5432}", endpoints)),
            "cluster.local"));
  }

  /// `~` stands for `.default.svc.cluster.local`.
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      web~                          | A     | NoError 10.96.0.5
      WeB~                          | A     | NoError 10.96.0.5
      web~                          | AAAA  | NoError
      _http._tcp.web~               | SRV   | NoError 80:web~
      _http._udp.web~               | SRV   | NXDomain
      5.0.96.10.in-addr.arpa        | PTR   | NoError web~
      6.0.96.10.in-addr.arpa        | PTR   | NXDomain
      db~                           | A     | NoError 10.244.0.2 10.244.1.2
      db-0.db~                      | A     | NoError 10.244.0.2
      10-244-1-2.db~                | A     | NoError 10.244.1.2
      10-244-1-3.db~                | A     | NXDomain
      _sql._tcp.db~                 | SRV   | NoError 5432:10-244-1-2.db~ 5432:db-0.db~
      2.0.244.10.in-addr.arpa       | PTR   | NoError db-0.db~
      2.1.244.10.in-addr.arpa       | PTR   | NoError 10-244-1-2.db~
      idle~                         | A     | NXDomain
      away~                         | CNAME | NoError www.outside.test
      away~                         | A     | NoError 192.0.2.7 www.outside.test
      near~                         | A     | NoError 10.96.0.5 web~
      loop~                         | A     | ServFail
      10-1-2-3.x.pod.cluster.local  | A     | NoError 10.1.2.3
      10-1-2.x.pod.cluster.local    | A     | NXDomain
      default.svc.cluster.local     | A     | NoError
      other.svc.cluster.local       | A     | NXDomain
      dns-version.cluster.local     | TXT   | NoError 1.1.0
      www.outside.test              | A     | NoError 192.0.2.7
      nope.outside.test             | A     | NXDomain
      cluster.local                 | AXFR  | Refused
      """)
  void answersOverUdpAndTcp(String name, String type, String expected) throws IOException {
    byte[] query =
        query(
            name.replace("~", ".default.svc.cluster.local"),
            DnsRecordType.valueOf(type).intValue(),
            false);
    assertThat(summary(overUdp(query))).isEqualTo(expected);
    assertThat(summary(overTcp(query))).isEqualTo(expected);
  }

  @Test
  void aNameGoesWithItsService() throws IOException {
    Stream.of("web", "db", "away", "near", "loop").forEach(name -> zone.put(name, List.of()));
    assertThat(summary(overUdp(query(WEB, DnsRecord.A, false)))).isEqualTo("NXDomain");
    assertThat(summary(overUdp(query("default.svc.cluster.local", DnsRecord.A, false))))
        .isEqualTo("NXDomain");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cluster.local", "outside.test"})
  void whatDoesNotFitADatagramIsMarkedAndComesWholeOverTcp(String domain) throws IOException {
    String name = "many." + domain;
    (domain.equals("cluster.local") ? zone : outsideZone)
        .put(
            name,
            IntStream.range(0, 200)
                .mapToObj(i -> DnsRecord.address(name, IpAddress.ofV4(i)))
                .toList());
    for (boolean extended : List.of(false, true)) {
      byte[] reply = overUdp(query(name, DnsRecord.A, extended));
      assertThat(reply.length).isLessThanOrEqualTo(extended ? 1232 : 512);
      assertThat(decode(reply).isTruncated()).isTrue();
      assertThat(decode(overTcp(query(name, DnsRecord.A, extended))).count(DnsSection.ANSWER))
          .isEqualTo(200);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"www.outside.test", "nope.outside.test"})
  void repliesAreKeptForTheirTtl(String name) throws IOException {
    overUdp(query(name, DnsRecord.A, false));
    timers.advance(Duration.ofSeconds(3));
    DnsResponse kept = decode(overUdp(query(name.toUpperCase(Locale.ROOT), DnsRecord.A, false)));
    assertThat(kept.recordAt(DnsSection.QUESTION).name()).isUpperCase();
    assertThat(
            kept.recordAt(name.startsWith("www") ? DnsSection.ANSWER : DnsSection.AUTHORITY)
                .timeToLive())
        .isEqualTo(2);
    assertThat(askedOutside).hasValue(1);
    timers.advance(Duration.ofSeconds(3));
    overUdp(query(name, DnsRecord.A, false));
    assertThat(askedOutside).hasValue(2);
  }

  @Test
  void aResolverThatIsDownIsPassedOver() throws IOException {
    try (DatagramSocket closed = new DatagramSocket(ANY_PORT)) {
      upstreams.addFirst((InetSocketAddress) closed.getLocalSocketAddress());
    }
    assertThat(summary(overUdp(query("www.outside.test", DnsRecord.A, true))))
        .isEqualTo("NoError 192.0.2.7");
  }

  @Test
  void aResolverThatAsksUsBackIsAskedOnce() throws IOException {
    outsideUpstreams.add(addressOf(server));
    assertThat(summary(overUdp(query("example.test", DnsRecord.A, false)))).isEqualTo("ServFail");
    assertThat(askedOutside).hasValue(1);
  }

  @Test
  void aStrangerGetsNoReply() throws IOException {
    try (DnsListener closed = new DnsListener(ANY_PORT, new Resolver(zone, forwarder), _ -> false);
        Socket socket = new Socket()) {
      socket.connect(addressOf(closed));
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void asksTheHostsResolversButNeverItself(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("resolv.conf"),
            "# nameserver 192.0.2.1\r\nnameserver 10.96.0.10\r\nnameserver\t127.0.0.53 # stub\r\n");
    Upstreams chosen =
        new Upstreams(
            file,
            ClusterNetwork.DEFAULT.services(),
            () ->
                Setting.DNS_STUB_DOMAINS
                    .parser()
                    .apply("corp=192.0.2.2, lab.corp.=192.0.2.3:5353"));
    assertThat(Stream.of("notcorp", "a.corp", "a.lab.corp").map(name -> chosen.of(name).toString()))
        .containsExactly("[/127.0.0.53:53]", "[/192.0.2.2:53]", "[/192.0.2.3:5353]");
  }

  @Property
  void aDamagedQueryGetsAnOrderlyReplyOrNone(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] whole = query(WEB, DnsRecord.A, true);
    whole[random.nextInt(whole.length)] = (byte) random.nextInt();
    byte[] damaged =
        Arrays.copyOf(whole, random.nextBoolean() ? whole.length : random.nextInt(whole.length));
    DnsQuery.read(ByteBuffer.wrap(damaged), false)
        .ifPresent(
            query -> {
              ByteBuffer reply = query.reply(Answer.of(query.objection()));
              assertThat(reply.getShort(0)).isEqualTo(ByteBuffer.wrap(damaged).getShort(0));
              assertThat(reply.remaining()).isBetween(Wire.HEADER, damaged.length);
            });
  }

  private static InetSocketAddress addressOf(DnsListener listener) {
    return new InetSocketAddress(IpAddress.LOOPBACK.inet(), listener.port());
  }

  private static byte[] query(String name, int type, boolean extended) {
    return new Question(name, type, Wire.RECURSION_DESIRED, extended, false).encode(4711);
  }

  private byte[] overUdp(byte[] query) throws IOException {
    try (DatagramSocket socket = new DatagramSocket(ANY_PORT)) {
      socket.setSoTimeout(30_000);
      socket.send(new DatagramPacket(query, query.length, addressOf(server)));
      DatagramPacket reply = new DatagramPacket(new byte[4096], 4096);
      socket.receive(reply);
      return Arrays.copyOf(reply.getData(), reply.getLength());
    }
  }

  private byte[] overTcp(byte[] query) throws IOException {
    try (Socket socket = new Socket()) {
      socket.connect(addressOf(server));
      Frames.write(socket.getOutputStream(), ByteBuffer.wrap(query));
      return Frames.read(new DataInputStream(socket.getInputStream()));
    }
  }

  private static DnsResponse decode(byte[] reply) {
    EmbeddedChannel channel = new EmbeddedChannel(new TcpDnsResponseDecoder());
    channel.writeInbound(Unpooled.buffer().writeShort(reply.length).writeBytes(reply));
    DnsResponse response = channel.readInbound();
    assertThat(response.id()).isEqualTo(4711);
    return response;
  }

  private static String summary(byte[] reply) {
    DnsResponse response = decode(reply);
    DnsResponseCode code = response.code();
    Stream<String> records =
        IntStream.range(0, response.count(DnsSection.ANSWER))
            .mapToObj(i -> text(response.recordAt(DnsSection.ANSWER, i)))
            .sorted();
    return Stream.concat(
            Stream.of(code.toString().replaceAll("\\(.*", "")),
            records.map(text -> text.replaceAll("\\.$", "")))
        .collect(joining(" "))
        .replace(".default.svc.cluster.local", "~");
  }

  private static String text(io.netty.handler.codec.dns.DnsRecord record) {
    if (record instanceof DnsPtrRecord pointer) {
      return pointer.hostname();
    }
    ByteBuf data = ((DnsRawRecord) record).content().duplicate();
    return switch (record.type().intValue()) {
      case DnsRecord.A -> NetUtil.bytesToIpAddress(ByteBufUtil.getBytes(data));
      case DnsRecord.SRV ->
          data.skipBytes(4).readUnsignedShort() + ":" + DefaultDnsRecordDecoder.decodeName(data);
      case DnsRecord.TXT -> data.skipBytes(1).toString(UTF_8);
      default -> DefaultDnsRecordDecoder.decodeName(data);
    };
  }
}
