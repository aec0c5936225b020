package kemudi.model.net;

import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/// An IPv4 or IPv6 address. IPv4 addresses sort first.
public record IpAddress(boolean isV6, BigInteger bits) implements Comparable<IpAddress> {
  private static final Pattern V4 = Pattern.compile("((0|[1-9]\\d{0,2})\\.){3}(0|[1-9]\\d{0,2})");
  private static final Pattern V6 =
      Pattern.compile("([0-9a-fA-F]{0,4}:){2,8}([0-9a-fA-F]{0,4}|" + V4.pattern() + ")");

  public static final IpAddress LOOPBACK = parse("127.0.0.1");
  public static final IpAddress ANY = parse("0.0.0.0");

  public static IpAddress of(InetAddress address) {
    return new IpAddress(address instanceof Inet6Address, new BigInteger(1, address.getAddress()));
  }

  public static IpAddress ofV4(int bits) {
    return new IpAddress(false, BigInteger.valueOf(Integer.toUnsignedLong(bits)));
  }

  /// Reads an address, or throws [IllegalArgumentException].
  public static IpAddress parse(String text) {
    return tryParse(text)
        .orElseThrow(() -> new IllegalArgumentException("\"" + text + "\" is not an IP address"));
  }

  /// Reads an address that a cluster's network can carry: IPv4 alone, so far.
  public static Optional<IpAddress> tryParseV4(String text) {
    return tryParse(text).filter(address -> !address.isV6);
  }

  /// Takes no leading zeros, which some programs read as octal, and no zone.
  public static Optional<IpAddress> tryParse(String text) {
    try {
      if (V4.matcher(text).matches()) {
        return Optional.of(of(Inet4Address.ofLiteral(text)));
      }
      return V6.matcher(text).matches()
          ? Optional.of(of(Inet6Address.ofLiteral(text)))
          : Optional.empty();
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  /// The number of bits: 32 or 128.
  public int width() {
    return isV6 ? 128 : 32;
  }

  public boolean isLoopback() {
    return isV6 ? inet().isLoopbackAddress() : bits.intValue() >>> 24 == 127;
  }

  public IpAddress plus(long offset) {
    return new IpAddress(isV6, bits.add(BigInteger.valueOf(offset)));
  }

  public byte[] bytes() {
    byte[] padded = bits.setBit(width()).toByteArray();
    return Arrays.copyOfRange(padded, padded.length - width() / Byte.SIZE, padded.length);
  }

  public InetAddress inet() {
    try {
      return InetAddress.getByAddress(bytes());
    } catch (UnknownHostException e) {
      throw new IllegalStateException(e); // only for a wrong length
    }
  }

  @Override
  public int compareTo(IpAddress other) {
    return isV6 == other.isV6 ? bits.compareTo(other.bits) : Boolean.compare(isV6, other.isV6);
  }

  @Override
  public String toString() {
    return io.netty.util.NetUtil.bytesToIpAddress(bytes());
  }
}
