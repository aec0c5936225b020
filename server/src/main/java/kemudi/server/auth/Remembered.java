package kemudi.server.auth;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/// Remembers the results of a costly function for the arguments that were used lately. Reading
/// takes no lock.
public final class Remembered<K, V> {
  private final int generationSize;
  private final Function<K, V> function;
  private volatile Map<K, V> young = new ConcurrentHashMap<>();
  private volatile Map<K, V> old = Map.of();

  /// Holds about twice `generationSize` results at most. A call that throws is not remembered.
  public Remembered(int generationSize, Function<K, V> function) {
    this.generationSize = generationSize;
    this.function = function;
  }

  public V get(K argument) {
    V known = young.get(argument);
    if (known != null) {
      return known;
    }
    V aged = old.get(argument);
    V result = aged != null ? aged : function.apply(argument);
    put(argument, result);
    return result;
  }

  /// Notes a result that is known without computing it.
  public synchronized void put(K argument, V result) {
    if (young.size() >= generationSize) {
      old = young;
      young = new ConcurrentHashMap<>();
    }
    young.put(argument, result);
  }
}
