package kemudi.model.pki;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AgeTest {
  private static final int CHUNK = 64 << 10;
  private static final String WORDS = "kata sandi é";

  private static byte[] seal(byte[] plain) throws IOException {
    ByteArrayOutputStream sealed = new ByteArrayOutputStream();
    try (OutputStream out = Age.encrypting(sealed, WORDS, 2)) {
      out.write(plain);
    }
    return sealed.toByteArray();
  }

  private static byte[] open(byte[] sealed, String passphrase) throws IOException {
    return Age.decrypting(new ByteArrayInputStream(sealed), passphrase).readAllBytes();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, CHUNK - 1, CHUNK, CHUNK + 1, 3 * CHUNK})
  void whatIsSealedOpens(int size) throws IOException {
    byte[] plain = new byte[size];
    new Random(size).nextBytes(plain);
    assertThat(open(seal(plain), WORDS)).isEqualTo(plain);
  }

  @Test
  void anotherPassphraseIsNamedAsTheCause() {
    assertThatThrownBy(() -> open(seal(new byte[1]), "other"))
        .isInstanceOf(Age.WrongPassphrase.class);
  }

  @Test
  void aCutBetweenChunksIsNoticed() throws IOException {
    byte[] sealed = seal(new byte[2 * CHUNK]);
    assertThatThrownBy(() -> open(Arrays.copyOf(sealed, sealed.length - CHUNK - 16), WORDS))
        .isInstanceOf(IOException.class);
  }

  @Test
  void everyCutAndEveryChangedByteIsNoticed() throws IOException {
    byte[] sealed = seal(new byte[10]);
    for (int i = 0; i < sealed.length; i++) {
      byte[] cut = Arrays.copyOf(sealed, i);
      byte[] changed = sealed.clone();
      changed[i] ^= 0x20;
      assertThatThrownBy(() -> open(cut, WORDS)).isInstanceOf(IOException.class);
      assertThatThrownBy(() -> open(changed, WORDS)).isInstanceOf(IOException.class);
    }
  }
}
