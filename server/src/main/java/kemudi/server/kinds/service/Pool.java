package kemudi.server.kinds.service;

import java.util.OptionalLong;
import java.util.random.RandomGenerator;

/// A run of numbered things to hand out, such as addresses or ports.
///
/// People who pick their own tend to pick low ones, so the first few are handed out last.
///
/// @param reserved how many of the first are kept for those who ask for them
record Pool(long size, long reserved) {
  /// Reserves one in every `share`, but no fewer than 16 and no more than `most`.
  static Pool of(long size, int share, int most) {
    return new Pool(size, size <= 16 ? 0 : Math.clamp(size / share, 16, most));
  }

  /// A free index, searched from a random one so that concurrent writers rarely want the same.
  OptionalLong pick(RandomGenerator random, java.util.function.LongPredicate isFree) {
    OptionalLong high = search(reserved, size - reserved, random, isFree);
    return high.isPresent() ? high : search(0, reserved, random, isFree);
  }

  private static OptionalLong search(
      long first, long count, RandomGenerator random, java.util.function.LongPredicate isFree) {
    long start = count <= 0 ? 0 : random.nextLong(count);
    for (long step = 0; step < count; step++) {
      long index = first + (start + step) % count;
      if (isFree.test(index)) {
        return OptionalLong.of(index);
      }
    }
    return OptionalLong.empty();
  }
}
