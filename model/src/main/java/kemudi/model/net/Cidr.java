package kemudi.model.net;

import java.math.BigInteger;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A range of addresses such as `10.244.0.0/16`. Bits of `network` past the prefix are cleared.
public record Cidr(IpAddress network, int prefix) {
  private static final Pattern FORM = Pattern.compile("(.+)/(0|[1-9]\\d{0,2})");

  public Cidr {
    int hostBits = network.width() - prefix;
    if (prefix < 0 || hostBits < 0) {
      throw new IllegalArgumentException("/" + prefix + " is no prefix for " + network);
    }
    network =
        new IpAddress(network.isV6(), network.bits().shiftRight(hostBits).shiftLeft(hostBits));
  }

  /// The range of one address.
  public static Cidr of(IpAddress address) {
    return new Cidr(address, address.width());
  }

  /// Reads a range, or throws [IllegalArgumentException].
  public static Cidr parse(String text) {
    return tryParse(text)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "\"" + text + "\" is not a range such as 10.9.8.0/24"));
  }

  public static Optional<Cidr> tryParse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    int prefix = Integer.parseInt(parts.group(2));
    return IpAddress.tryParse(parts.group(1))
        .filter(address -> prefix <= address.width())
        .map(address -> new Cidr(address, prefix));
  }

  /// How many addresses it has, counted no further than 2^62.
  public long size() {
    return 1L << Math.min(network.width() - prefix, 62);
  }

  public IpAddress address(long index) {
    return network.plus(index);
  }

  public boolean contains(IpAddress address) {
    return address.isV6() == network.isV6() && new Cidr(address, prefix).equals(this);
  }

  public boolean overlaps(Cidr other) {
    return contains(other.network) || other.contains(network);
  }

  /// One of the smaller ranges that this one divides into, counted from zero.
  public Cidr subnet(int longerPrefix, long index) {
    BigInteger offset = BigInteger.valueOf(index).shiftLeft(network.width() - longerPrefix);
    return new Cidr(new IpAddress(network.isV6(), network.bits().add(offset)), longerPrefix);
  }

  @Override
  public String toString() {
    return network + "/" + prefix;
  }
}
