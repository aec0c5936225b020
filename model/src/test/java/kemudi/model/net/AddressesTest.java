package kemudi.model.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressesTest {
  @ParameterizedTest
  @CsvSource({
    "10.0.0.1,10.0.0.1",
    "255.255.255.255,255.255.255.255",
    "::,::",
    "FD00:0:0:0:0:0:0:01,fd00::1",
    "1:0:0:2:0:0:0:3,1:0:0:2::3",
    "1:0:2:3:4:5:6:7,1:0:2:3:4:5:6:7",
    "::ffff:1.2.3.4,1.2.3.4"
  })
  void printsAnAddressCanonically(String text, String printed) {
    assertThat(IpAddress.parse(text)).hasToString(printed);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "1",
        "1.2.3",
        "1.2.3.256",
        "01.2.3.4",
        " 1.2.3.4",
        "localhost",
        "fe80::1%eth0",
        "[::1]",
        ":::",
        "1::2::3",
        "::ffff:01.2.3.4",
        "00001::"
      })
  void refusesOtherTexts(String text) {
    assertThat(IpAddress.tryParse(text)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"10.0.0.0", "10.0.0.0/33", "10.0.0.0/08", "10.0.0.0/-1", "::/129", "/8"})
  void refusesOtherRanges(String text) {
    assertThat(Cidr.tryParse(text)).isEmpty();
  }

  @Test
  void dividesARange() {
    Cidr range = Cidr.parse("10.244.7.7/16");
    assertThat(range).hasToString("10.244.0.0/16");
    assertThat(range.size()).isEqualTo(65_536);
    assertThat(range.subnet(24, 3).address(1)).hasToString("10.244.3.1");
    assertThat(range.overlaps(Cidr.parse("10.0.0.0/8"))).isTrue();
    assertThat(range.overlaps(Cidr.parse("10.245.0.0/16"))).isFalse();
    assertThat(range.overlaps(Cidr.parse("::/0"))).isFalse();
  }

  @Provide
  Arbitrary<IpAddress> addresses() {
    return Arbitraries.randomValue(
        random ->
            random.nextBoolean()
                ? new IpAddress(false, new BigInteger(32, random))
                : new IpAddress(true, new BigInteger(64, random).shiftLeft(64)));
  }

  @Property
  void aRangeReadsBackAndHoldsItsAddresses(
      @ForAll("addresses") IpAddress address, @ForAll int bits) {
    Cidr range = new Cidr(address, Math.floorMod(bits, address.width() + 1));
    assertThat(IpAddress.parse(address.toString()))
        .isEqualTo(address)
        .isEqualTo(IpAddress.of(address.inet()));
    assertThat(Cidr.parse(range.toString())).isEqualTo(range);
    assertThat(List.of(address, range.address(0), range.address(range.size() - 1)))
        .allMatch(range::contains);
  }
}
